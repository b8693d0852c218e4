"""The training loop that every model shares: seeded at each step, so that it resumes exactly."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from meetbot.errors import MeetbotError
from meetbot.text import clock
from meetbot_train.hardware import best_device

WARM_UP_SHARE, MOST_WARM_UP_STEPS = 0.08, 200
SAVE_EVERY_SECONDS = 60
LONGEST_GRADIENT = 5.0
Log = Callable[[str], None]


def read_checkpoint(path: Path, kind: dict[str, Any] | None = None) -> dict[str, Any]:
    try:
        saved: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
        made, wanted = saved["kind"], kind or {}
        differences = [f"{key} {made.get(key)}" for key in wanted if made.get(key) != wanted[key]]
    except Exception:  # torch raises many kinds for a file that is not its own
        raise MeetbotError(f"{path} is not one of meetbot's checkpoints. Choose another.") from None
    if differences:
        raise MeetbotError(f"{path} was made with {differences[0]}. Use that, or another file.")
    return saved


class Loop:
    def __init__(
        self,
        net: nn.Module,
        optimisers: dict[str, Optimizer],
        kind: dict[str, Any],
        checkpoint: Path,
        log: Log,
    ) -> None:
        """`kind` is what a run must share with its checkpoint in order to carry on from it."""
        self._net, self._optimisers = net, optimisers
        self._kind, self._checkpoint, self._log = kind, checkpoint, log
        self._loss = torch.zeros((), device=best_device())
        self.done, self.seconds = 0, 0.0
        self.extras: dict[str, Any] = {}
        """Whatever else the checkpoint should hold."""
        if checkpoint.exists():
            self._resume(read_checkpoint(checkpoint, kind))

    def _resume(self, saved: dict[str, Any]) -> None:
        self.done, self.seconds = saved["step"], saved.get("seconds", 0.0)
        self.extras = saved.get("extras", {})
        self._net.load_state_dict(saved["net"])
        for name, state in saved.get("optimisers", {}).items():
            optimiser = self._optimisers[name]
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})

    def steps(self, total: int, falling: int) -> Iterator[int]:
        """The rate holds steady, then falls to zero through the last `falling` steps."""
        saved_at, saved_step = time.monotonic(), self.done
        warm_up = min(MOST_WARM_UP_STEPS, WARM_UP_SHARE * total)
        for step in range(self.done, total):
            pace = min(1, (step + 1) / warm_up, (total - step) / max(1, falling))
            for optimiser in self._optimisers.values():
                for group in optimiser.param_groups:
                    group["lr"].fill_(pace * group["peak"])
            yield step
            self.done = step + 1
            if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS or self.done == total:
                loss, spent = self._loss.item(), time.monotonic() - saved_at
                self.seconds += spent
                self._save()
                left = spent * (total - self.done) / (self.done - saved_step)
                saved_at, saved_step = time.monotonic(), self.done
                self._log(f"step {self.done} of {total}, loss {loss:.2f}, {clock(left)} left")

    def learn(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._net.parameters(), LONGEST_GRADIENT)
        for optimiser in self._optimisers.values():
            optimiser.step()
        self._net.zero_grad()
        self._loss.lerp_(loss.detach(), 0.1)

    def _save(self) -> None:
        saved = {
            "step": self.done,
            "seconds": self.seconds,
            "kind": self._kind,
            "net": self._net.state_dict(),
            "optimisers": {n: one.state_dict()["state"] for n, one in self._optimisers.items()},
            "extras": self.extras,
        }
        unfinished = self._checkpoint.with_suffix(".part")
        torch.save(saved, unfinished)
        unfinished.replace(self._checkpoint)
