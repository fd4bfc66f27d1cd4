"""Requests to a server. Their errors are those that the same call would raise in this process."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from mobiletester.cases.case import CaseError
from mobiletester.reports.error import ErrorCode
from mobiletester.runs.errors import ConflictError, NotFoundError, OptionsError, QueueFullError, ServerError

Model = TypeVar("Model", bound=BaseModel)

# Long enough for a server to restart, after which its queued runs go on.
TIMEOUT = 60.0
_RECONNECT_DELAY = 1.0

_ERRORS: dict[str, type[Exception]] = {
    ErrorCode.INVALID_CASE: CaseError,
    ErrorCode.NOT_FOUND: NotFoundError,
    ErrorCode.CONFLICT: ConflictError,
    ErrorCode.QUEUE_FULL: QueueFullError,
}


class ServerConnection:
    def __init__(self, client: httpx2.AsyncClient) -> None:
        self.url = str(client.base_url.copy_with(userinfo=b""))
        """The address to show in messages. It contains no password."""
        self._client = client

    async def send(self, method: str, path: str, **arguments: Any) -> httpx2.Response:
        try:
            return await self._client.request(method, path, **arguments)
        except httpx2.TransportError as error:
            cause = str(error) or type(error).__name__
            raise ServerError(f"Cannot reach {self.url} ({cause}). Is `mobiletester serve` running there?") from None

    async def get(self, model: type[Model], path: str, **arguments: Any) -> Model:
        return self.read(model, await self.send("GET", path, **arguments))

    async def download(self, path: str) -> bytes:
        response = await self.send("GET", path)
        self.check(response)
        return response.content

    async def events(self, path: str) -> AsyncGenerator[tuple[str, str]]:
        """The id and the data of each server-sent event. It reconnects, and ends only when the server is lost."""
        last_id, heard_at = "0", time.monotonic()
        while time.monotonic() - heard_at < TIMEOUT:
            with suppress(httpx2.TransportError):
                async with self._client.sse(path, headers={"Last-Event-ID": last_id}, max_event_size=None) as stream:
                    if stream.response.is_client_error:
                        await stream.response.aread()
                        self.check(stream.response)
                    if stream.response.is_success:
                        try:
                            async for message in stream:
                                last_id = message.id or last_id
                                yield last_id, message.data
                        finally:
                            heard_at = time.monotonic()
            await asyncio.sleep(_RECONNECT_DELAY)

    def check(self, response: httpx2.Response) -> None:
        if response.status_code == 401:
            raise ServerError(f"{self.url} wants its access token. Set MOBILETESTER_TOKEN to it.")
        if not response.is_success:
            default = OptionsError if response.status_code in (400, 413) else ServerError
            kind = _ERRORS.get(response.headers.get("X-Error-Code", ""), default)
            raise kind(f"{self.url} answered {response.status_code}: {response.text[:500]}")

    def read(self, model: type[Model], response: httpx2.Response) -> Model:
        self.check(response)
        return self.parse(model, response.content)

    def parse(self, model: type[Model], text: str | bytes) -> Model:
        try:
            return model.model_validate_json(text)
        except ValidationError:
            raise ServerError(f"{self.url} does not answer as this version of mobiletester does.") from None
