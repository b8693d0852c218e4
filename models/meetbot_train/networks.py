"""Every architecture, under a FER+ head and a FER2013 head."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

import timm
from torch import Tensor, nn

from meetbot.cues.cues import EXPRESSIONS
from meetbot.errors import MeetbotError
from meetbot.faces.landmarks import FEATURES
from meetbot_train import papers
from meetbot_train.fer import FER2013_CLASSES

GEOMETRY_WIDTH = 64


class Architecture(NamedTuple):
    source: str | Callable[[], tuple[nn.Module, int]]
    """timm's name for it and its ImageNet weights, or one of the papers' own."""
    coarse_size: int = 64
    size: int = 96
    frozen: tuple[str, ...] = ()
    """Edges and textures carry over from ImageNet. Keeping them saves a quarter of the time."""


ARCHITECTURES = {
    "resnet50": Architecture("resnet50.tv_in1k", 64, 80, frozen=("conv1", "bn1", "layer1")),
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
}


def from_timm(name: str, pretrained: bool, **options: Any) -> Any:
    try:
        return timm.create_model(name, pretrained=pretrained, **options)
    except OSError:
        raise MeetbotError(
            f"The ImageNet weights timm/{name} cannot be downloaded. Check the network, or pass "
            "--from-scratch."
        ) from None


class ExpressionNet(nn.Module):
    """Standardised grey faces (N, 1, S, S), and perhaps their geometry, to each head's logits."""

    def __init__(self, name: str, pretrained: bool = False, landmarks: bool = False) -> None:
        super().__init__()
        self.architecture = ARCHITECTURES[name]
        source = self.architecture.source
        self._from_timm = isinstance(source, str)
        if isinstance(source, str):
            self.backbone = from_timm(source, pretrained, in_chans=1, num_classes=0)
            self.backbone.pre_logits = nn.Identity()  # VGG's dense layers, made for 224 px
            width = self.backbone.num_features
        else:
            self.backbone, width = source()
        self.ferplus = nn.Linear(width, len(EXPRESSIONS))
        self.fer2013 = nn.Linear(width, len(FER2013_CLASSES))
        self.fusion = _Fusion() if landmarks else None

    def features(self, faces: Tensor) -> Tensor:
        if not self._from_timm:
            return cast(Tensor, self.backbone(faces))
        maps = self.backbone.forward_features(faces)
        return nn.functional.adaptive_avg_pool2d(maps, 1).flatten(1)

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
