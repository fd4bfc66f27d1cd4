"""The operations on runs that are the same in this process and on a server."""

from collections.abc import AsyncIterator, Sequence
from typing import Protocol

from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets
from mobiletester.client.explorations import ExplorationClient
from mobiletester.reports.html import Pictures
from mobiletester.reports.run import Run
from mobiletester.runs.errors import NotFoundError
from mobiletester.runs.events import RunEvent
from mobiletester.runs.execution import DeviceList
from mobiletester.runs.job import RunOptions
from mobiletester.runs.store.history import CaseHistory, RunFilter, RunPage
from mobiletester.settings import Settings


class RunClient(Protocol):
    """Get one from `open_client`. Any call to a server can raise `ServerError`."""

    settings: Settings
    """This process's settings. A server runs cases with its own."""
    secrets: Secrets
    """This process's secrets. A server runs cases with its own."""

    @property
    def explorations(self) -> ExplorationClient:
        """Starts, follows and stops explorations."""
        raise NotImplementedError(f"{type(self).__name__} cannot explore apps. Give it the property `explorations`.")

    async def submit(self, case: Case, options: RunOptions | None = None) -> Run:
        """Queues a run and returns at once. Raises `CaseError`, `OptionsError` or `QueueFullError`."""

    async def get(self, run_id: str) -> Run:
        """The run as it is now. Raises `NotFoundError`."""

    def follow(self, run_id: str) -> AsyncIterator[tuple[int, RunEvent]]:
        """Every event of the run with its number, from the first until the run ends. Raises `NotFoundError`."""

    async def stop(self, run_id: str) -> None:
        """Asks the run to stop and returns at once. It does nothing if the run has ended or does not exist."""

    async def devices(self, app: str | None = None) -> DeviceList:
        """With `app`, each device also says whether it has that app."""

    async def runs(self, wanted: RunFilter, limit: int, offset: int = 0) -> RunPage:
        """The runs in the history that match, without their steps, newest first."""

    async def history(self, days: int) -> CaseHistory:
        """Each case's results over the last `days`."""

    async def pictures(self, runs: Sequence[Run]) -> Pictures:
        """The saved screenshots of these runs."""

    async def attachment(self, run_id: str, number: int) -> bytes:
        """The content of a file that the run, an attempt or a step lists. Raises `NotFoundError`."""
        raise NotFoundError(f"{type(self).__name__} cannot read attachments. Give it the method `attachment`.")
