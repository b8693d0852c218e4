"""What training runs on."""

from functools import cache

import torch


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


@cache
def _has_bfloat16() -> bool:
    if (kind := best_device().type) == "cpu":
        return any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
    return kind == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


def mixed_precision() -> torch.autocast:
    """Three times as fast where the hardware has it, and far slower where it is emulated."""
    return torch.autocast(best_device().type, torch.bfloat16, _has_bfloat16())
