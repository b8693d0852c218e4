"""Every architecture, under a FER+ head and a FER2013 head."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self, cast

import timm
import torch
from timm.models.resnet import Bottleneck, ResNet
from torch import Tensor, nn

from meetbot.cues.cues import EXPRESSIONS
from meetbot.errors import MeetbotError
from meetbot.faces.landmarks import FEATURES
from meetbot_train import papers
from meetbot_train.augment import enlarge, standardise
from meetbot_train.fer import FER2013_CLASSES

GEOMETRY_WIDTH = 64
DROP_PATH = 0.1
# Of each stage's 3x3 convolutions; its output is twice as wide. Chosen by their cost in int8.
NARROW_WIDTHS = (32, 64, 128, 192)


def narrow_resnet50(widths: tuple[int, ...] = NARROW_WIDTHS) -> tuple[nn.Module, int]:
    """All 50 layers. The stem has no stride, so a face needs no enlarging."""
    stem = widths[0]
    net = ResNet(
        Bottleneck,  # type: ignore[arg-type]
        (3, 4, 6, 3),
        num_classes=0,
        channels=tuple(width // 2 for width in widths),
        base_width=128,
        stem_type="deep",  # the only kind whose width timm lets us choose
        stem_width=stem // 2,
    )
    net.set_submodule("conv1", nn.Conv2d(1, stem, 5, padding=2, bias=False))
    return net, net.num_features


class Architecture(NamedTuple):
    source: str | Callable[[], tuple[nn.Module, int]]
    """timm's name for it and its weights, or what builds it and says how wide it is."""
    coarse_size: int = 64
    size: int = 96
    frozen: tuple[str, ...] = ()
    """Edges and textures carry over from ImageNet. Keeping them saves a quarter of the time."""
    is_transformer: bool = False
    rate: float = 0.006


def _dinov2(size: str) -> Architecture:
    return Architecture(
        f"vit_{size}_patch14_dinov2.lvd142m", 98, 98, is_transformer=True, rate=1e-4
    )


ARCHITECTURES = {
    "resnet50": Architecture("resnet50.tv_in1k", 64, 80, frozen=("conv1", "bn1", "layer1")),
    "resnet50-narrow": Architecture(narrow_resnet50, 48, 48),
    "cnn7": Architecture(papers.cnn7, 48, 48),
    "cnn9": Architecture(papers.cnn9, 48, 48),
    "deep-cnn": Architecture(papers.deep_cnn, 48, 48),
    "vgg16": Architecture("vgg16.tv_in1k", 48, 64),
    "vgg19": Architecture("vgg19.tv_in1k", 48, 64),
    "inception-v3": Architecture("inception_v3.tv_in1k", 107, 139),
    "inception-resnet-v2": Architecture("inception_resnet_v2.tf_in1k", 107, 139),
    "xception": Architecture("legacy_xception.tf_in1k"),
    "densenet": Architecture("densenet121.tv_in1k"),
    "efficientnet-b2": Architecture("efficientnet_b2.ra_in1k"),
    "dinov2-small": _dinov2("small"),
    "dinov2-base": _dinov2("base"),
}


def from_timm(name: str, pretrained: bool, **options: Any) -> Any:
    try:
        return timm.create_model(name, pretrained=pretrained, **options)
    except OSError:
        raise MeetbotError(
            f"The weights timm/{name} cannot be downloaded. Check the network, or pass "
            "--from-scratch."
        ) from None


class ExpressionNet(nn.Module):
    """Grey faces (N, 1, 48, 48) in 0-1, and perhaps their geometry, to each head's logits."""

    def __init__(
        self, name: str, pretrained: bool = False, landmarks: bool = False, size: int | None = None
    ) -> None:
        super().__init__()
        self.architecture = ARCHITECTURES[name]
        self.size = size or self.architecture.size
        source = self.architecture.source
        self._from_timm = isinstance(source, str)
        if isinstance(source, str):
            options: dict[str, Any] = {"in_chans": 1, "num_classes": 0}
            if self.architecture.is_transformer:
                options |= {"img_size": self.size, "drop_path_rate": DROP_PATH}
            self.backbone = from_timm(source, pretrained, **options)
            self.backbone.pre_logits = nn.Identity()  # VGG's dense layers, made for 224 px
            width = self.backbone.num_features
        else:
            self.backbone, width = source()
        self.ferplus = nn.Linear(width, len(EXPRESSIONS))
        self.fer2013 = nn.Linear(width, len(FER2013_CLASSES))
        self.fusion = _Fusion() if landmarks else None

    @classmethod
    def of(cls, checkpoint: dict[str, Any]) -> Self:
        kind = checkpoint["kind"]
        net = cls(kind["network"], landmarks=kind["landmarks"], size=kind.get("size"))
        net.load_state_dict(checkpoint["net"])
        return net

    def on(self, device: torch.device) -> Self:
        self.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        return self

    def features(self, faces: Tensor, size: int | None = None) -> Tensor:
        prepared = standardise(enlarge(faces, size or self.size))
        if not self._from_timm:
            return cast(Tensor, self.backbone(prepared))
        found: Tensor = self.backbone.forward_features(prepared)
        if self.architecture.is_transformer:
            return (found[:, 0] + found[:, 1:].mean(1)) / 2
        return found.mean((2, 3))

    def heads(self, features: Tensor, geometry: Tensor | None) -> tuple[Tensor, Tensor]:
        ferplus, fer2013 = self.ferplus(features), self.fer2013(features)
        if not self.fusion:
            return ferplus, fer2013
        more_plus, more_2013 = self.fusion(geometry).split(
            [len(EXPRESSIONS), len(FER2013_CLASSES)], 1
        )
        return ferplus + more_plus, fer2013 + more_2013

    def forward(self, faces: Tensor, geometry: Tensor | None = None) -> tuple[Tensor, Tensor]:
        return self.heads(self.features(faces), geometry)


class _Fusion(nn.Sequential):
    """The heads' weights for the geometry, kept apart so that a model without it can be a start."""

    def __init__(self) -> None:
        last = nn.Linear(GEOMETRY_WIDTH, len(EXPRESSIONS) + len(FER2013_CLASSES), bias=False)
        nn.init.zeros_(last.weight)
        super().__init__(
            nn.BatchNorm1d(FEATURES), nn.Linear(FEATURES, GEOMETRY_WIDTH), nn.ReLU(), last
        )
