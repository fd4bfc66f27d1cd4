"""Lets runs take turns on the event loop, so that a busy server still answers a request at once.

The loop runs all that is ready before it reads its sockets again, and a request needs several such iterations. With
50 runs ready together, each iteration would take tens of milliseconds.
"""

import asyncio
from weakref import WeakValueDictionary

_LOCKS: WeakValueDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakValueDictionary()


async def take_turn() -> None:
    """Return in an iteration in which no other run has had its turn. Callers go on in the order in which they came.

    Do not call it between a read of the screen and an input that relies on it.
    """
    loop = asyncio.get_running_loop()
    lock = _LOCKS.setdefault(loop, asyncio.Lock())
    await lock.acquire()
    loop.call_soon(lock.release)
