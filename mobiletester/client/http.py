"""A `RunClient` that runs cases on a server, through its HTTP API."""

from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing
from dataclasses import asdict
from urllib.parse import quote

import httpx2
from pydantic import ValidationError
from pydantic.alias_generators import to_camel

from mobiletester.agent import AuditMode, VideoMode
from mobiletester.cases.case import Case, CaseError
from mobiletester.cases.secrets import Secrets
from mobiletester.client.connection import TIMEOUT, ServerConnection
from mobiletester.client.explorations import ExplorationClient, HttpExplorations
from mobiletester.reports.html import Pictures, picture_numbers
from mobiletester.reports.run import Run
from mobiletester.runs.errors import OptionsError, ServerError
from mobiletester.runs.events import RUN_EVENT, RunEnded, RunEvent
from mobiletester.runs.execution import DeviceList
from mobiletester.runs.job import RunOptions
from mobiletester.runs.store.history import CaseHistory, RunFilter, RunPage
from mobiletester.settings import Settings


class HttpRunClient:
    def __init__(self, client: httpx2.AsyncClient, settings: Settings, secrets: Secrets) -> None:
        self._server, self.settings, self.secrets = ServerConnection(client), settings, secrets

    @property
    def explorations(self) -> ExplorationClient:
        return HttpExplorations(self._server)

    async def submit(self, case: Case, options: RunOptions | None = None) -> Run:
        options = options or RunOptions()
        body = case.model_dump() | options.model_dump(exclude_none=True)
        try:
            run = self._server.read(Run, await self._server.send("POST", "runs", json=body))
        except CaseError as error:
            raise CaseError(f"{case.key[:200]}: {error}") from None
        await self._require_options(run, options)
        return run

    async def get(self, run_id: str) -> Run:
        return await self._server.get(Run, _run_path(run_id))

    async def follow(self, run_id: str) -> AsyncIterator[tuple[int, RunEvent]]:
        async with aclosing(self._server.events(f"{_run_path(run_id)}/events?all=true")) as messages:
            async for number, data in messages:
                if event := _known_event(data):
                    yield int(number), event
                if isinstance(event, RunEnded):
                    return
        raise ServerError(f"Lost {self._server.url} during run {run_id}. Its history will have the result.")

    async def stop(self, run_id: str) -> None:
        response = await self._server.send("POST", "stop-test", json={"runId": run_id})
        if response.status_code != 409:
            self._server.check(response)

    async def devices(self, app: str | None = None) -> DeviceList:
        return await self._server.get(DeviceList, "devices", params={"packageName": app} if app else {})

    async def runs(self, wanted: RunFilter, limit: int, offset: int = 0) -> RunPage:
        query = {to_camel(key): value for key, value in asdict(wanted).items() if value is not None}
        query |= {"status": list(map(str, query.pop("statuses"))), "limit": limit, "offset": offset}
        return await self._server.get(RunPage, "runs", params=query)

    async def history(self, days: int) -> CaseHistory:
        return await self._server.get(CaseHistory, "history", params={"days": days})

    async def pictures(self, runs: Sequence[Run]) -> Pictures:
        pictures = {}
        for run in runs:
            for number in picture_numbers(run):
                response = await self._server.send("GET", f"runs/{run.id}/screenshots/{number}")
                if response.is_success:
                    pictures[run.id, number] = response.content
        return pictures

    async def attachment(self, run_id: str, number: int) -> bytes:
        return await self._server.download(f"{_run_path(run_id)}/attachments/{number}")

    async def _require_options(self, run: Run, options: RunOptions) -> None:
        """An earlier release ignores options that it does not know, and would pass a run that `a11y` must fail."""
        is_older = run.options is None or run.options.a11y is None
        wants_video = options.video not in (None, VideoMode.OFF)
        if is_older and (options.a11y is AuditMode.FAIL or wants_video or options.update_baselines):
            await self.stop(run.id)
            raise ServerError(f"{self._server.url} has no video, visual baselines or accessibility audit. Upgrade it.")


def _known_event(text: str) -> RunEvent | None:
    """None for a type that a later release of the server has added."""
    try:
        return RUN_EVENT.validate_json(text)
    except ValidationError as error:
        if [(fault["type"], fault["loc"]) for fault in error.errors()] == [("union_tag_invalid", ())]:
            return None
        raise


def _run_path(run_id: str) -> str:
    return f"runs/{quote(run_id, safe='')}"


def http_client(url: str, settings: Settings) -> httpx2.AsyncClient:
    """Sends the access token of the settings with every request."""
    try:
        address = httpx2.URL(url)
    except httpx2.InvalidURL:
        address = httpx2.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise OptionsError("The server's address is not a URL. Give one such as http://127.0.0.1:8080")
    headers = {"Authorization": f"Bearer {settings.token.get_secret_value()}"} if settings.token else {}
    # Every run that is followed keeps a connection open.
    limits = httpx2.Limits(max_connections=None)
    return httpx2.AsyncClient(base_url=address, headers=headers, timeout=TIMEOUT, limits=limits)
