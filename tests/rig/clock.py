"""Simulated time for asyncio: a wait of a minute takes none, and no load on the machine changes an outcome."""

import asyncio
import selectors
from contextlib import contextmanager


class Clock:
    """It jumps to the next timer when every task waits, and stands still while a thread or a socket is at work."""

    def __init__(self):
        self.now = 1000.0
        self.holds = 0

    def __call__(self):
        return self.now

    @contextmanager
    def held(self):
        self.holds += 1
        try:
            yield
        finally:
            self.holds -= 1

    def run(self, coroutine):
        with asyncio.Runner(loop_factory=lambda: _Loop(self)) as runner:
            return runner.run(coroutine)


class _Selector(selectors.DefaultSelector):
    def __init__(self, clock):
        super().__init__()
        self._clock = clock

    def select(self, timeout=None):
        if timeout is None or (timeout and self._clock.holds):
            return super().select(None)
        if not (events := super().select(0)):
            self._clock.now += timeout
        return events


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self, clock):
        self._clock = clock
        super().__init__(_Selector(clock))

    def time(self):
        return self._clock.now

    def run_in_executor(self, executor, function, *arguments):
        async def work():
            with self._clock.held():
                return await asyncio.SelectorEventLoop.run_in_executor(self, executor, function, *arguments)

        return self.create_task(work())
