"""An event loop on which waiting takes no time."""

import asyncio
import selectors


class _SkippingSelector(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        self.now += timeout or 0
        return super().select(0)


def run_on_fake_clock(coroutine):
    """The coroutine's result, and the seconds that it would have taken."""
    selector = _SkippingSelector()
    loop = asyncio.SelectorEventLoop(selector)
    loop.time = lambda: selector.now
    with asyncio.Runner(loop_factory=lambda: loop) as runner:
        return runner.run(coroutine), selector.now
