"""Runs a written case through the run queue, from a clean start and with no model."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from devices import DeviceInfo
from mobiletester.agent import AuditMode, Mode, Recordings, StepStatus, VideoMode
from mobiletester.cases.tree import Section
from mobiletester.reports.error import ErrorInfo
from mobiletester.reports.run import Run, RunStatus, StepReport
from mobiletester.runs.case_export import ExportedCase, PassedStep, export_case
from mobiletester.runs.explore.graph import Transition
from mobiletester.runs.explore.request import ExploreRequest
from mobiletester.runs.job import RunOptions
from mobiletester.runs.service import Runs

TAG = "exploration"

_MAX_ERRORS = 3
"""After this many runs in a row that could not begin their steps, the cause is not in the cases."""


class ReplayError(Exception):
    """No case can be replayed, because of the device or the set-up."""

    def __init__(self, error: ErrorInfo | None, reason: str) -> None:
        super().__init__(f"The exploration's cases cannot be replayed. {reason}")
        self.error = error


@dataclass(frozen=True, slots=True)
class Replay:
    exported: ExportedCase
    steps: tuple[PassedStep, ...]
    run: Run

    @property
    def has_passed(self) -> bool:
        return self.run.status is RunStatus.PASSED

    @property
    def failed_at(self) -> int | None:
        """The index of the step that failed. None if none did, as when the case to run first fails."""
        return next((index for index, row in enumerate(self._rows) if row.status is StepStatus.FAILED), None)

    @property
    def last_failure(self) -> StepReport | None:
        """The last step, if it is the one that failed."""
        return self._rows[-1] if self.failed_at == len(self.steps) - 1 else None

    @property
    def has_begun(self) -> bool:
        return any(row.status in (StepStatus.PASSED, StepStatus.FAILED) for row in self._rows)

    @property
    def _rows(self) -> list[StepReport]:
        return [row for row in self.run.steps if row.section is Section.STEPS]


def steps_of(route: Iterable[Transition]) -> list[PassedStep]:
    return [step for transition in route for step in transition.steps]


class Replayer:
    def __init__(
        self, id: str, request: ExploreRequest, device: DeviceInfo, runs: Runs, recordings: Recordings, *, reset: bool
    ) -> None:
        self._suite, self._request, self._device = f"{TAG}-{id}", request, device
        self._runs, self._recordings, self._reset = runs, recordings, reset
        self._unkept: list[str] = []
        self._names: set[str] = set()
        self._errors = 0

    async def run(self, name: str, goal: str, tag: str, steps: Sequence[PassedStep], *, audit: bool = False) -> Replay:
        """Raises `ReplayError`."""
        numbered = (f"{name} ({number})" for number in range(2, len(self._names) + 3))
        name = next(each for each in (name, *numbered) if each not in self._names)
        exported = await self._export(name, goal, tag, steps)
        # It has an id of its own, so that it shares no recording and no history with a case of the team's.
        queued = await self._export(f"{self._suite} {name}", goal, TAG, steps)
        case = queued.case.model_copy(update={"name": name, "device": self._device.id})
        options = RunOptions(
            mode=Mode.REPLAY,
            retries=0,
            suite=self._suite,
            video=VideoMode.OFF,
            a11y=AuditMode.REPORT if audit else AuditMode.OFF,
        )
        folder, run = self._recordings.folder, None
        try:
            await asyncio.to_thread(queued.write_recordings, folder)
            submitting = asyncio.ensure_future(self._runs.submit(case, options))
            try:
                run = await self._runs.wait((await asyncio.shield(submitting)).id)
            finally:
                self._unkept.append(id := (await submitting).id)
                if not run:
                    self._runs.stop(id)
                    await self._runs.wait(id)
        finally:
            _remove([folder / path for path in queued.recordings], folder)
        replay = Replay(exported, tuple(steps), run)
        self._errors = 0 if replay.has_begun else self._errors + 1
        if self._errors >= _MAX_ERRORS:
            raise ReplayError(run.error, run.reason)
        return replay

    def keep(self, replay: Replay) -> None:
        """The case is among the exploration's results, so its name is taken and its run stays in the history."""
        self._unkept.remove(replay.run.id)
        self._names.add(replay.exported.case.title)

    async def delete_unkept(self) -> None:
        while self._unkept:
            await self._runs.delete(self._unkept.pop())

    async def _export(self, name: str, goal: str, tag: str, steps: Sequence[PassedStep]) -> ExportedCase:
        return await asyncio.to_thread(
            export_case,
            name,
            self._request.package_name,
            self._device.platform,
            steps,
            before=self._request.before,
            recordings=self._recordings,
            reset=self._reset,
            goal=goal,
            tags=[tag],
        )


def _remove(files: Iterable[Path], root: Path) -> None:
    """Remove the files, and the folders that this leaves empty. The team may have `root` under version control."""
    for file in files:
        with suppress(OSError):
            file.unlink()
            for folder in file.relative_to(root).parents[:-1]:
                (root / folder).rmdir()
