"""The training loop that every model shares: seeded at each step, so that it resumes exactly."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from meetbot.errors import MeetbotError
from meetbot.text import clock
from meetbot_train.shampoo import Shampoo

WARM_UP_STEPS = 30
SAVE_EVERY_STEPS = 50
OTHER_RATE = 1e-3
Log = Callable[[str], None]


def read_checkpoint(path: Path, kind: dict[str, Any] | None = None) -> dict[str, Any]:
    try:
        saved: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        differences = [
            f"{k} {saved['kind'][k]}" for k in kind or () if saved["kind"][k] != (kind or {})[k]
        ]
    except Exception:  # torch raises many kinds for a file that is not its own
        raise MeetbotError(f"{path} is not one of meetbot's checkpoints. Choose another.") from None
    if differences:
        raise MeetbotError(f"{path} was made with {differences[0]}. Use that, or another file.")
    return saved


class Loop:
    """Shampoo for the convolutions and AdamW for the rest."""

    def __init__(
        self, net: nn.Module, kind: dict[str, Any], rate: float, checkpoint: Path, log: Log
    ) -> None:
        """`kind` is what a run must share with its checkpoint in order to carry on from it."""
        trained = [weight for weight in net.parameters() if weight.requires_grad]
        self._shampoo = Shampoo([weight for weight in trained if _is_whitened(weight)], rate)
        others = [weight for weight in trained if not _is_whitened(weight)]
        self._adam = torch.optim.AdamW(others, OTHER_RATE, weight_decay=0)
        self._parts: dict[str, Any] = {"net": net, "shampoo": self._shampoo, "adam": self._adam}
        self._kind, self._rate, self._checkpoint, self._log = kind, rate, checkpoint, log
        self.done, self._loss = 0, 0.0
        if checkpoint.exists():
            saved = read_checkpoint(checkpoint, kind)
            self.done = saved["step"]
            for name, part in self._parts.items():
                part.load_state_dict(saved[name])

    def steps(self, total: int, falling: int) -> Iterator[int]:
        """The rate holds steady, then falls to zero through the last `falling` steps."""
        started, first = time.monotonic(), self.done
        for step in range(first, total):
            pace = min(1, (step + 1) / WARM_UP_STEPS, (total - step) / max(1, falling))
            self._shampoo.param_groups[0]["lr"] = pace * self._rate
            self._adam.param_groups[0]["lr"] = pace * OTHER_RATE
            yield step
            self.done = step + 1
            if self.done % SAVE_EVERY_STEPS == 0 or self.done == total:
                self._save()
                left = (time.monotonic() - started) * (total - self.done) / (self.done - first)
                self._log(f"step {self.done} of {total}, loss {self._loss:.2f}, {clock(left)} left")

    def learn(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        self._shampoo.update(self.done)
        self._adam.step()
        self._parts["net"].zero_grad()
        self._loss += (loss.item() - self._loss) * (0.1 if self._loss else 1)

    def _save(self) -> None:
        unfinished = self._checkpoint.with_suffix(".part")
        states = {name: part.state_dict() for name, part in self._parts.items()}
        torch.save({"step": self.done, "kind": self._kind} | states, unfinished)
        unfinished.replace(self._checkpoint)


def _is_whitened(weight: Tensor) -> bool:
    """Shampoo holds a weight's norm, which suits a convolution, but not a small output layer."""
    return weight.ndim == 4 and len(weight) >= 32
