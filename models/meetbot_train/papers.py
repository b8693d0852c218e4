"""The papers' own networks for 48 px faces. Each gives a vector of features for the heads."""

from collections.abc import Sequence

from torch import nn


def _network(blocks: Sequence[tuple[int, int, int]], dense: Sequence[int]) -> tuple[nn.Module, int]:
    """Each block is a count of convolutions, their channels and their kernel, then a pool."""
    layers: list[nn.Module] = []
    width, side = 1, 48
    for count, channels, kernel in blocks:
        for _ in range(count):
            convolution = nn.Conv2d(width, channels, kernel, padding=kernel // 2, bias=False)
            layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
            width = channels
        layers += [nn.MaxPool2d(2), nn.Dropout(0.1)]
        side //= 2
    layers.append(nn.Flatten())
    width *= side * side
    for units in dense:
        layers += [nn.Linear(width, units), nn.BatchNorm1d(units), nn.ReLU(), nn.Dropout(0.25)]
        width = units
    return nn.Sequential(*layers), width


def cnn7() -> tuple[nn.Module, int]:
    return _network([(1, 64, 3), (1, 128, 5), (1, 512, 3), (1, 512, 3)], [256, 512])


def cnn9() -> tuple[nn.Module, int]:
    """Only its depth is known from the paper. The widths are ours."""
    return _network([(1, 32, 3), (2, 64, 3), (2, 128, 3), (2, 256, 3)], [256])


def deep_cnn() -> tuple[nn.Module, int]:
    return _network([(3, 64, 3), (3, 128, 3), (4, 256, 3), (4, 512, 3), (4, 1024, 3)], [])
