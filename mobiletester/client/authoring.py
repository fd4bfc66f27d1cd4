"""An authoring session on a server's devices, through its HTTP API."""

import asyncio
from contextlib import suppress

import httpx2

from mobiletester.client.connection import TIMEOUT, ServerConnection
from mobiletester.runs.authoring.messages import (
    CaseFiles,
    CheckRequest,
    DoRequest,
    DropRequest,
    ExportRequest,
    NewSession,
    OpenRequest,
    SessionAnswer,
    SessionSteps,
    StoreRequest,
)
from mobiletester.runs.errors import ConflictError, NotFoundError, OptionsError, ServerError
from mobiletester.value import Value

# A step may wait for minutes, and the server bounds it.
_STEP_TIMEOUT = httpx2.Timeout(TIMEOUT, read=None)


class HttpAuthoring:
    """Implements `Authoring`. The server's session begins with the first call, and again if the server has lost it."""

    def __init__(self, server: ServerConnection) -> None:
        self._server = server
        self._id: str | None = None

    async def open(self, request: OpenRequest) -> SessionAnswer:
        if not request.replay:
            with suppress(NotFoundError):
                return self._server.read(SessionAnswer, await self._call("open", request))
        return self._server.read(SessionAnswer, await self._call("open", request))

    async def look(self) -> SessionAnswer:
        return self._server.read(SessionAnswer, await self._call("look"))

    async def screenshot(self) -> bytes:
        return (await self._call("screenshot", method="GET")).content

    async def do(self, request: DoRequest) -> SessionAnswer:
        return self._server.read(SessionAnswer, await self._call("do", request))

    async def check(self, request: CheckRequest) -> SessionAnswer:
        return self._server.read(SessionAnswer, await self._call("check", request))

    async def drop(self, request: DropRequest) -> SessionSteps:
        return self._server.read(SessionSteps, await self._call("drop", request))

    async def export(self, request: ExportRequest) -> CaseFiles:
        return self._server.read(CaseFiles, await self._call("export", request))

    async def store(self, request: StoreRequest) -> None:
        await self._call("store", request)

    async def release(self) -> None:
        if self._id:
            with suppress(NotFoundError):
                await self._call("release")

    async def close(self) -> None:
        if self._id:
            with suppress(ServerError):  # The server releases the device of an idle session.
                await self._server.send("DELETE", f"sessions/{self._id}")

    async def _call(self, name: str, request: Value | None = None, *, method: str = "POST") -> httpx2.Response:
        self._id = self._id or await self._create()
        body = request and request.model_dump(mode="json", exclude_defaults=True)
        try:
            response = await self._server.send(method, f"sessions/{self._id}/{name}", json=body, timeout=_STEP_TIMEOUT)
        except asyncio.CancelledError:
            with suppress(ServerError):  # The server goes on with a request whose client has left.
                await self._server.send("POST", f"sessions/{self._id}/interrupt")
            raise
        if response.status_code == 404:
            self._id = None
            raise NotFoundError(f"{self._server.url} has lost this session and its steps. Call open to begin again.")
        # These messages are written for the caller, so they are passed on whole.
        if kind := {400: OptionsError, 409: ConflictError}.get(response.status_code):
            raise kind(response.text)
        self._server.check(response)
        return response

    async def _create(self) -> str:
        response = await self._server.send("POST", "sessions")
        if response.status_code in (404, 405):
            raise ServerError(f"{self._server.url} has no sessions. Upgrade mobiletester there.")
        return self._server.read(NewSession, response).id
