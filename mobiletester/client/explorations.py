"""The operations on explorations that are the same in this process and on a server."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from io import BytesIO
from typing import Protocol
from urllib.parse import quote
from zipfile import BadZipFile, ZipFile

from mobiletester.client.connection import ServerConnection
from mobiletester.reports.exploration import Exploration, ExplorationStatus
from mobiletester.runs.errors import ServerError
from mobiletester.runs.explore.request import ExploreRequest


class ExplorationClient(Protocol):
    """The `explorations` of a `RunClient` or of a lab. A call with an unknown id raises `NotFoundError`."""

    async def start(self, request: ExploreRequest) -> Exploration:
        """Starts one and returns at once. Raises `CaseError`, `OptionsError`, `ConflictError` or `QueueFullError`."""

    async def get(self, id: str) -> Exploration:
        """The exploration as it is now."""

    def follow(self, id: str) -> AsyncIterator[Exploration]:
        """The whole exploration now, and after changes, until it has ended."""

    async def wait(self, id: str) -> Exploration:
        """The exploration, once it has ended."""

    async def stop(self, id: str) -> Exploration:
        """Ends it, and returns it with what it had found. Raises `ConflictError` if it has ended."""

    async def files(self, id: str) -> dict[str, bytes]:
        """Its pictures, written cases and recordings, by relative path."""


class HttpExplorations:
    def __init__(self, server: ServerConnection) -> None:
        self._server = server

    async def start(self, request: ExploreRequest) -> Exploration:
        response = await self._server.send("POST", "explorations", json=request.model_dump(mode="json"))
        if response.status_code in (404, 405):
            raise ServerError(f"{self._server.url} cannot explore apps. Upgrade it.")
        return self._server.read(Exploration, response)

    async def get(self, id: str) -> Exploration:
        return await self._server.get(Exploration, _path(id))

    async def follow(self, id: str) -> AsyncIterator[Exploration]:
        async with aclosing(self._server.events(f"{_path(id)}/events")) as events:
            async for _, data in events:
                yield (state := self._server.parse(Exploration, data))
                if state.status is not ExplorationStatus.RUNNING:
                    return
        raise ServerError(f"Lost {self._server.url} during exploration {id}. Its history will have what was found.")

    async def wait(self, id: str) -> Exploration:
        async for state in self.follow(id):
            last = state
        return last

    async def stop(self, id: str) -> Exploration:
        return self._server.read(Exploration, await self._server.send("POST", f"{_path(id)}/stop"))

    async def files(self, id: str) -> dict[str, bytes]:
        try:
            with ZipFile(BytesIO(await self._server.download(f"{_path(id)}/archive"))) as archive:
                return {path: archive.read(path) for path in archive.namelist()}
        except BadZipFile:
            raise ServerError(f"{self._server.url} sent a damaged archive of exploration {id}. Ask again.") from None


def _path(id: str) -> str:
    return f"explorations/{quote(id, safe='')}"
