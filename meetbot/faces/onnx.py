"""Opening an ONNX model."""

import os
from pathlib import Path
from typing import Any

from meetbot.errors import MeetbotError


def open_model(path: Path) -> Any:
    """Each run is on its caller's thread, and several threads may run it at once."""
    # onnxruntime reports to Microsoft unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    try:
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
    except Exception:  # its errors share no base class
        cause = "is not an ONNX model" if path.is_file() else "does not exist"
        raise MeetbotError(
            f"{path} {cause}. Give the .onnx file that `meetbot train` wrote."
        ) from None
