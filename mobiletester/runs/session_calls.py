"""Keeps a session's calls apart, and ends them when the session closes."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from mobiletester.agent import BadPlanError
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.errors import ConflictError, OptionsError
from mobiletester.runs.session_redaction import redact_error

T = TypeVar("T")


class SessionCalls:
    def __init__(self, device: str, secrets: Secrets) -> None:
        self.is_busy = self.is_closed = False
        self._device, self._secrets = device, secrets
        self._calls: set[asyncio.Future[Any]] = set()

    async def alone(self, work: Callable[[], Awaitable[T]]) -> T:
        with self.exclusively():
            return await self.call(work)

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        self._require_open()
        if self.is_busy:
            raise ConflictError(
                f"The session on {self._device} is busy with another call. "
                "Await that first, or open a second session on another device."
            )
        self.is_busy = True
        try:
            yield
        finally:
            self.is_busy = False

    async def call(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work` as a separate task, so that `cancel` can end it before the device is released."""
        self._require_open()
        call = asyncio.ensure_future(work())
        self._calls.add(call)
        try:
            return await call
        except BadPlanError as error:
            raise OptionsError(self._secrets.redact(str(error))) from None
        except Exception as error:
            raise redact_error(error, self._secrets) from None
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and not caller.cancelling():
                self._require_open()
            raise
        finally:
            self._calls.discard(call)

    async def cancel(self) -> None:
        await asyncio.gather(*[call for call in self._calls if call.cancel()], return_exceptions=True)

    def _require_open(self) -> None:
        if self.is_closed:
            raise ConflictError(f"The session on {self._device} is closed. Open a new one.") from None
