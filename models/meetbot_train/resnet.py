"""ResNet-50 with a FER+ head and a FER2013 head."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn

IMAGENET_WEIGHTS = "timm/resnet50.tv_in1k"
FERPLUS_CLASSES = 8
FER2013_CLASSES = 7


class Bottleneck(nn.Module):
    """One residual block. Attribute names are those of the ImageNet checkpoint."""

    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(inputs, width, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(width)
        self.conv2 = nn.Conv2d(width, width, 3, stride, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(width)
        self.conv3 = nn.Conv2d(width, 4 * width, 1, bias=False)
        self.bn3 = nn.BatchNorm2d(4 * width)
        self.downsample: nn.Module = nn.Identity()
        if inputs != 4 * width:
            self.downsample = nn.Sequential(
                nn.Conv2d(inputs, 4 * width, 1, stride, bias=False), nn.BatchNorm2d(4 * width)
            )

    def forward(self, features: Tensor) -> Tensor:
        branch = self.bn1(self.conv1(features)).relu_()
        branch = self.bn2(self.conv2(branch)).relu_()
        return torch.relu_(self.bn3(self.conv3(branch)) + self.downsample(features))


def _stage(inputs: int, width: int, blocks: int, stride: int) -> nn.Sequential:
    rest = [Bottleneck(4 * width, width, 1) for _ in range(blocks - 1)]
    return nn.Sequential(Bottleneck(inputs, width, stride), *rest)


class ExpressionNet(nn.Module):
    """Standardised grey faces (N, 1, S, S) to FER+ and FER2013 logits."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(1, 64, 7, 2, 3, bias=False)
        self.bn1 = nn.BatchNorm2d(64)
        self.layer1 = _stage(64, 64, 3, 1)
        self.layer2 = _stage(256, 128, 4, 2)
        self.layer3 = _stage(512, 256, 6, 2)
        self.layer4 = _stage(1024, 512, 3, 2)
        self.ferplus = nn.Linear(2048, FERPLUS_CLASSES)
        self.fer2013 = nn.Linear(2048, FER2013_CLASSES)

    def forward(self, faces: Tensor) -> tuple[Tensor, Tensor]:
        features = nn.functional.max_pool2d(self.bn1(self.conv1(faces)).relu_(), 3, 2, 1)
        features = self.layer4(self.layer3(self.layer2(self.layer1(features))))
        pooled = nn.functional.adaptive_avg_pool2d(features, 1).flatten(1)
        return self.ferplus(pooled), self.fer2013(pooled)

    def load_imagenet(self) -> None:
        weights = load_file(hf_hub_download(IMAGENET_WEIGHTS, "model.safetensors"))
        # A grey pixel is the same value in all three colour channels.
        weights["conv1.weight"] = weights["conv1.weight"].sum(1, keepdim=True)
        self.load_state_dict(weights, strict=False)
