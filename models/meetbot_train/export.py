"""From a checkpoint to the int8 ONNX file that ships."""

import os
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from meetbot_train.augment import enlarge, standardise
from meetbot_train.fer import Split
from meetbot_train.resnet import ExpressionNet
from meetbot_train.train import FINE_SIZE

CALIBRATION_BATCHES = 32
CALIBRATION_BATCH = 8


class _Shipped(nn.Module):
    """Takes 48 px faces in 0-1, so that preprocessing at run time is the training code's."""

    def __init__(self, net: ExpressionNet) -> None:
        super().__init__()
        self.net = net

    def forward(self, faces: Tensor) -> tuple[Tensor, Tensor]:
        ferplus, fer2013 = self.net(standardise(enlarge(faces, FINE_SIZE)))
        return ferplus.softmax(1), fer2013.softmax(1)


class _Calibration:
    def __init__(self, training: Split) -> None:
        faces = training.images[: CALIBRATION_BATCHES * CALIBRATION_BATCH, None] / np.float32(255)
        self._batches = iter(np.array_split(faces, max(1, len(faces) // CALIBRATION_BATCH)))

    def get_next(self) -> dict[str, NDArray[Any]] | None:
        return next(({"faces": batch} for batch in self._batches), None)


def export(checkpoint: Path, training: Split, target: Path) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import quantization

    # Folding batch norm is thousands of tiny operations, which crawl on threads that share cores.
    torch.set_num_threads(1)
    net = ExpressionNet()
    net.load_state_dict(torch.load(checkpoint)["net"])
    with tempfile.TemporaryDirectory() as folder:
        full_precision = Path(folder, "expression.onnx")
        torch.onnx.export(
            _Shipped(net).eval(),
            (torch.zeros(1, 1, 48, 48),),
            full_precision,
            input_names=["faces"],
            output_names=["ferplus", "fer2013"],
            dynamic_axes={name: {0: "batch"} for name in ("faces", "ferplus", "fer2013")},
            opset_version=17,
            dynamo=False,
        )
        quantization.quantize_static(
            full_precision,
            target,
            _Calibration(training),
            quant_format=quantization.QuantFormat.QOperator,
            op_types_to_quantize=["Conv", "Relu", "Add", "MaxPool"],
            nodes_to_exclude=["/Add"],  # the contrast floor in `standardise`
            activation_type=quantization.QuantType.QUInt8,
            weight_type=quantization.QuantType.QInt8,
            per_channel=True,
            # 7-bit weights cannot overflow the 16-bit sums of x86 processors without VNNI.
            reduce_range=True,
            # Averaged extremes clip rare outliers, which leaves finer steps for the rest.
            extra_options={"CalibMovingAverage": True},
        )
