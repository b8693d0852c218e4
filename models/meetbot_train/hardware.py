"""What training runs on."""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

EAGER_CALLS = 3  # in which the libraries allocate what a graph may not


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@cache
def _has_bfloat16() -> bool:
    if (kind := best_device().type) == "cpu":
        return any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
    return kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def mixed_precision() -> torch.autocast:
    """Three times as fast where the hardware has it, and far slower where it is emulated."""
    return torch.autocast(best_device().type, torch.bfloat16, _has_bfloat16(), cache_enabled=False)


class CudaGraphed:
    """Replays a function's kernels as one graph: launching them takes longer than running them."""

    def __init__(self, function: Callable[..., None]) -> None:
        self._function, self._calls = function, 0
        self._inputs: list[Tensor] = []
        self._graph = torch.cuda.CUDAGraph()
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def __call__(self, *inputs: Tensor) -> None:
        self._calls += 1
        if self._calls <= EAGER_CALLS:
            torch.cuda.synchronize()
            with torch.cuda.stream(self._stream):
                self._function(*inputs)
            torch.cuda.synchronize()
            return
        if not self._inputs:
            self._inputs = [tensor.clone() for tensor in inputs]
            with torch.cuda.graph(self._graph, stream=self._stream):
                self._function(*self._inputs)
        for fixed, tensor in zip(self._inputs, inputs, strict=True):
            fixed.copy_(tensor)
        self._graph.replay()


def accelerated(function: Callable[..., None]) -> Callable[..., None]:
    """`function` must take tensors of the same shapes each time, and never read their values."""
    return CudaGraphed(function) if best_device().type == "cuda" else function
