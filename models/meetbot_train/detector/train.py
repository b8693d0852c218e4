"""torchvision's Faster R-CNN on the first three stages of a ResNet-18."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torchvision.models.detection import FasterRCNN
from torchvision.models.detection.anchor_utils import AnchorGenerator
from torchvision.models.detection.faster_rcnn import FastRCNNPredictor, TwoMLPHead
from torchvision.ops import MultiScaleRoIAlign

from meetbot.faces.rcnn import SIDE, as_input
from meetbot_train.detector.examples import Example
from meetbot_train.detector.tiles import compose
from meetbot_train.export import quantise, write_onnx
from meetbot_train.hardware import best_device
from meetbot_train.loop import Log, Loop, read_checkpoint
from meetbot_train.networks import from_timm
from meetbot_train.optimisers import for_convolutions

BATCH, RATE = 8, 0.004
CHANNELS, ROI_SIDE, HIDDEN = 64, 5, 192
CALIBRATION_TILES = 64


class _Backbone(nn.Module):
    """Features at a stride of 8, as the smallest faces need."""

    out_channels = CHANNELS

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        self.body = from_timm(
            "resnet18.a1_in1k", pretrained, features_only=True, out_indices=(2, 3)
        )
        for part in ("conv1", "bn1", "layer1") if pretrained else ():
            self.body.get_submodule(part).requires_grad_(False)
        self.fine, self.coarse = (
            nn.Sequential(nn.Conv2d(width, CHANNELS, 1, bias=False), nn.BatchNorm2d(CHANNELS))
            for width in (128, 256)
        )

    def forward(self, pictures: Tensor) -> Tensor:
        fine, coarse = self.body(pictures.contiguous(memory_format=torch.channels_last))
        enlarged = nn.functional.interpolate(self.coarse(coarse), scale_factor=2.0)
        return torch.relu(self.fine(fine) + enlarged).contiguous()


def _network(pretrained: bool) -> nn.Module:
    net: nn.Module = FasterRCNN(
        _Backbone(pretrained),
        rpn_anchor_generator=AnchorGenerator(((18, 32, 56, 96, 160),), ((1.0,),)),
        box_roi_pool=MultiScaleRoIAlign(["0"], ROI_SIDE, 2),
        box_head=TwoMLPHead(CHANNELS * ROI_SIDE**2, HIDDEN),
        box_predictor=FastRCNNPredictor(HIDDEN, 2),
        # Pictures come at their final size, which these leave alone.
        min_size=SIDE,
        max_size=SIDE,
        size_divisible=16,
        rpn_pre_nms_top_n_train=200,
        rpn_post_nms_top_n_train=48,
        rpn_pre_nms_top_n_test=200,
        rpn_post_nms_top_n_test=40,
        rpn_batch_size_per_image=128,
        box_batch_size_per_image=32,
        box_score_thresh=0.3,
        box_nms_thresh=0.3,
    )
    return net


def train(
    examples: Sequence[Example], steps: int, seed: int, pretrained: bool, checkpoint: Path, log: Log
) -> None:
    torch.manual_seed(seed)
    net, device = _network(pretrained), best_device()
    net.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    kind = {"network": "faster-rcnn", "pretrained": pretrained, "seed": seed}
    loop = Loop(net, for_convolutions(net, RATE), kind, checkpoint, log)
    for step in loop.steps(steps, steps // 2):
        torch.manual_seed(hash((seed, step)))
        rng = np.random.default_rng([seed, step])
        tiles = [compose(examples, rng) for _ in range(BATCH)]
        pictures = [torch.from_numpy(as_input(tile)[0]).to(device) for tile, _ in tiles]
        boxes = [torch.tensor(found, dtype=torch.float32, device=device) for _, found in tiles]
        targets = [
            {"boxes": one, "labels": one.new_ones(len(one), dtype=torch.int64)} for one in boxes
        ]
        loop.learn(torch.stack(list(net(pictures, targets).values())).sum())


class _Shipped(nn.Module):
    def __init__(self, net: nn.Module) -> None:
        super().__init__()
        self.net = net

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        (found,) = self.net([picture])
        return found["boxes"], found["scores"]


def export(checkpoint: Path, examples: Sequence[Example], target: Path) -> None:
    net, rng = _network(pretrained=False), np.random.default_rng(0)
    net.load_state_dict(read_checkpoint(checkpoint)["net"])
    feeds = [{"picture": as_input(compose(examples, rng)[0])[0]} for _ in range(CALIBRATION_TILES)]
    axes = {"picture": {1: "height", 2: "width"}, "boxes": {0: "faces"}, "scores": {0: "faces"}}
    with tempfile.TemporaryDirectory() as folder:
        full_precision = Path(folder, "detector.onnx")
        write_onnx(_Shipped(net), feeds[0], ["boxes", "scores"], axes, full_precision)
        quantise(full_precision, target, feeds, within="/body/")
