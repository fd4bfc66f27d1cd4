"""An activity's heartbeat, as the worker's leave to touch a phone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta

from temporalio import activity
from temporalio.client import AsyncActivityCancelledError, Client
from temporalio.service import RPCError, RPCStatusCode

# A cancellation comes in the answer to a heartbeat, so this is how long a stop can take.
_BEAT = 0.5
# The worker lets go at this share of the timeout, before Temporal gives the run to another.
_MARGIN = 0.7


@asynccontextmanager
async def pulse(client: Client, timeout: float) -> AsyncIterator[None]:
    """The block ends in `TimeoutError` once Temporal has cancelled the activity, or has not confirmed it for long.

    The deadline is the calling task's own, so a process that was frozen meets it before it does anything else.
    """
    loop, handle = asyncio.get_running_loop(), client.get_async_activity_handle(task_token=activity.info().task_token)

    async def beat() -> None:
        # The SDK's own heartbeat does not tell whether it arrived, but the SDK times out an activity that sends none.
        activity.heartbeat()
        sent_at, until = loop.time(), None
        try:
            await handle.heartbeat(rpc_timeout=timedelta(seconds=timeout / 3))
            until = sent_at + timeout * _MARGIN
        except AsyncActivityCancelledError:
            until = sent_at
        except RPCError as error:
            until = sent_at if error.status is RPCStatusCode.NOT_FOUND else None
        if until is not None and not leave.expired():
            leave.reschedule(until)
            if until > sent_at:
                confirmed.set()

    async def keep_beating() -> None:
        while True:
            await beat()
            await asyncio.sleep(_BEAT)

    confirmed = asyncio.Event()
    async with asyncio.timeout(timeout * _MARGIN) as leave:
        beating = asyncio.create_task(keep_beating())
        try:
            await confirmed.wait()
            yield
        finally:
            beating.cancel()
