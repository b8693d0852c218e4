"""From a checkpoint to an int8 ONNX file, such as the one that ships."""

import logging
import os
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from meetbot.faces.expression import HEADS
from meetbot_train.fer import Split
from meetbot_train.geometry import geometry_of
from meetbot_train.loop import read_checkpoint
from meetbot_train.networks import ExpressionNet

CALIBRATION_FACES, CALIBRATION_BATCH = 256, 8
_Feed = dict[str, NDArray[Any]]


class _Shipped(nn.Module):
    """Probabilities in place of logits."""

    def __init__(self, net: ExpressionNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, faces: Tensor, geometry: Tensor | None = None) -> tuple[Tensor, Tensor]:
        ferplus, fer2013 = self.net(faces, geometry)
        return ferplus.softmax(1), fer2013.softmax(1)


class _Calibration:
    def __init__(self, feeds: Iterable[_Feed]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> _Feed | None:
        return next(self._feeds, None)


def write_onnx(
    module: nn.Module, feed: _Feed, outputs: list[str], axes: dict[str, Any], target: Path
) -> None:
    # Folding batch norm is thousands of tiny operations, which crawl on threads that share cores.
    torch.set_num_threads(1)
    with warnings.catch_warnings(action="ignore"):  # the tracer's, about code that is not ours
        torch.onnx.export(
            module.eval(),
            tuple(map(torch.from_numpy, feed.values())),
            target,
            input_names=list(feed),
            output_names=outputs,
            dynamic_axes=axes,
            opset_version=17,
            dynamo=False,
        )


def quantise(source: Path, target: Path, feeds: Iterable[_Feed], within: str) -> None:
    """The layers whose names have `within` in them become int8."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import quantization

    logging.getLogger().addFilter(lambda record: "pre-processing" not in record.getMessage())
    quantization.quantize_static(
        source,
        target,
        _Calibration(feeds),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool"],
        nodes_to_exclude=[n.name for n in onnx.load(source).graph.node if within not in n.name],
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
        per_channel=True,
        # 7-bit weights cannot overflow the 16-bit sums of x86 processors without VNNI.
        reduce_range=True,
        # Averaged extremes clip rare outliers, which leaves finer steps for the rest.
        extra_options={"CalibMovingAverage": True},
    )


def export(checkpoint: Path, training: Split, target: Path) -> None:
    saved = read_checkpoint(checkpoint)
    net = ExpressionNet.of(saved)
    images = training.images[:CALIBRATION_FACES]
    inputs: _Feed = {"faces": images[:, None] / np.float32(255)}
    inputs |= {"geometry": geometry_of(images)} if net.fusion else {}
    feeds = [
        {name: values[start : start + CALIBRATION_BATCH] for name, values in inputs.items()}
        for start in range(0, len(images), CALIBRATION_BATCH)
    ]
    with tempfile.TemporaryDirectory() as folder:
        full_precision = Path(folder, "expression.onnx")
        axes = {name: {0: "batch"} for name in (*inputs, *HEADS)}
        write_onnx(_Shipped(net), feeds[0], HEADS, axes, full_precision)
        quantise(full_precision, target, feeds, within="/net/")
    model = onnx.load(target)
    model.graph.name = saved["kind"]["network"]
    onnx.save(model, target)
