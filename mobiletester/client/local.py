"""A `RunClient` that runs cases in this process."""

from collections.abc import AsyncIterator, Sequence

from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets
from mobiletester.client.explorations import ExplorationClient
from mobiletester.reports.html import Pictures
from mobiletester.reports.run import Run
from mobiletester.runs.events import RunEvent
from mobiletester.runs.execution import DeviceList
from mobiletester.runs.job import RunOptions
from mobiletester.runs.lab import Lab
from mobiletester.runs.store.history import CaseHistory, RunFilter, RunPage


class LocalRunClient:
    def __init__(self, lab: Lab, secrets: Secrets) -> None:
        self.lab, self.settings, self.secrets = lab, lab.settings, secrets

    @property
    def explorations(self) -> ExplorationClient:
        return self.lab.explorations

    async def submit(self, case: Case, options: RunOptions | None = None) -> Run:
        return await self.lab.runs.submit(case, options)

    async def get(self, run_id: str) -> Run:
        return await self.lab.runs.get(run_id)

    def follow(self, run_id: str) -> AsyncIterator[tuple[int, RunEvent]]:
        return self.lab.runs.follow(run_id)

    async def stop(self, run_id: str) -> None:
        self.lab.runs.stop(run_id)

    async def devices(self, app: str | None = None) -> DeviceList:
        return await self.lab.runs.devices(app)

    async def runs(self, wanted: RunFilter, limit: int, offset: int = 0) -> RunPage:
        return await self.lab.history.page(wanted, limit, offset)

    async def history(self, days: int) -> CaseHistory:
        return await self.lab.history.figures(RunFilter(), days)

    async def pictures(self, runs: Sequence[Run]) -> Pictures:
        return await self.lab.runs.pictures(runs)

    async def attachment(self, run_id: str, number: int) -> bytes:
        return await self.lab.attachments.read(run_id, number)
