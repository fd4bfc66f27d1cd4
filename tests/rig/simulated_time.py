"""A whole lab on simulated time: its queue, its database and its sessions.

with simulated_time() as clock:
    phone = VirtualDevice(Handset("android", [app], clock=clock))
    clock.run(use_a_lab(phone))
"""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

from devices.worker import DeviceWorker
from executors.model import _ModelExecutor
from tests.rig.clock import Clock


@contextmanager
def simulated_time(device_seconds=0.08):
    """Each call to a device takes `device_seconds`. The clock stands still while a thread or a model is at work."""
    clock = Clock()
    wrap_future, call, ask = asyncio.wrap_future, DeviceWorker.call, _ModelExecutor.ask

    def held_future(future, **options):
        def release(_):
            clock.holds -= 1

        clock.holds += 1
        wrapped = wrap_future(future, **options)
        wrapped.add_done_callback(release)
        return wrapped

    async def slow_call(worker, *arguments, **options):
        await asyncio.sleep(device_seconds)
        return await call(worker, *arguments, **options)

    async def held_ask(executor, *arguments, **options):
        with clock.held():
            return await ask(executor, *arguments, **options)

    with (
        patch("asyncio.wrap_future", held_future),
        patch.object(DeviceWorker, "call", slow_call),
        patch.object(_ModelExecutor, "ask", held_ask),
    ):
        yield clock
