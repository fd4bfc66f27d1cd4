"""Explores one app: walks it, reproduces what looked wrong, and writes a smoke suite."""

from collections.abc import Callable
from datetime import UTC, datetime

from mobiletester.cases.fresh import new_seed
from mobiletester.reports.exploration import Exploration
from mobiletester.runs.explore.request import ExploreRequest
from mobiletester.runs.service import Runs
from mobiletester.runs.session_factory import SessionFactory


class Explorer:
    def __init__(
        self,
        id: str,
        request: ExploreRequest,
        sessions: SessionFactory,
        runs: Runs,
        *,
        on_change: Callable[[Exploration], None],
        on_file: Callable[[str, bytes], None],
    ) -> None:
        """Raises `OptionsError` or `CaseError` for a request that cannot be run."""
        request.require_usable()
        self.exploration = Exploration(
            id=id,
            package_name=request.package_name,
            seed=new_seed() if request.seed is None else request.seed,
            minutes=request.minutes,
            started_at=datetime.now(UTC),
        )

    async def run(self) -> Exploration:
        raise NotImplementedError

    def stop(self) -> None:
        """End promptly, with the map and whatever is already confirmed."""

    def finish_walk(self) -> None:
        """End the walk, and go on to reproduce the findings and write the suite."""
