"""Runs an ONNX model."""

import logging
import os
from contextlib import nullcontext
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from meetbot.errors import MeetbotError
from meetbot.geometry import Floats

log = logging.getLogger(__name__)

CPU = "CPUExecutionProvider"
REMOTE = "AzureExecutionProvider"  # for models that call a web service
_ONE_AT_A_TIME = Lock()  # which DirectML needs


def _device_of(provider: str) -> str:
    return provider.lower().removesuffix("executionprovider")


def _runtime() -> Any:
    # onnxruntime reports to Microsoft unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def provider_for(device: str) -> str:
    """`auto` is the first in onnxruntime's own order, which puts the CPU last."""
    installed = {_device_of(p): str(p) for p in _runtime().get_available_providers() if p != REMOTE}
    installed["auto"] = next(iter(installed.values()))
    if provider := installed.get(_device_of(device)):
        return provider
    raise MeetbotError(
        f"onnxruntime has no {device} device here. Use {' or '.join(installed)}, or install the "
        "build of onnxruntime that has it."
    )


@lru_cache(maxsize=8)
def _session(path: Path, modified: int, provider: str) -> Any:
    """Kept from one meeting to the next, as loading it again and again fragments memory."""
    options = _runtime().SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    # Its own fallback would print to standard output, which may have to be JSON.
    return _runtime().InferenceSession(path, options, [provider], enable_fallback=0)


class OnnxModel:
    """Each run is on its caller's thread, and several threads may call it at once."""

    def __init__(self, path: Path, device: str | None = None) -> None:
        wanted = provider_for(device or "cpu")
        try:
            self._session = _session(path, path.stat().st_mtime_ns, wanted)
        except Exception:  # its errors share no base class
            cause = "is not an ONNX model" if path.is_file() else "does not exist"
            raise MeetbotError(
                f"{path} {cause}. Give the .onnx file that `meetbot train` wrote."
                if wanted == CPU or not path.is_file()
                else f"{path} cannot be run on {_device_of(wanted)}. Use --device cpu."
            ) from None
        used = self._session.get_providers()[0]
        if device:
            instead = "" if used == wanted else f", as {_device_of(wanted)} did not start"
            log.info("%s runs on %s%s.", path.name, _device_of(used), instead)
        self._turn = nullcontext() if used == CPU else _ONE_AT_A_TIME
        self.inputs: list[str] = [one.name for one in self._session.get_inputs()]
        self.outputs: list[str] = [one.name for one in self._session.get_outputs()]

    def __call__(self, **given: Floats) -> list[Floats]:
        with self._turn:
            return list(self._session.run(None, {name: given[name] for name in self.inputs}))
