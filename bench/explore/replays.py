"""Runs written cases from their files, as `mobiletester run DIR --recordings DIR/recordings --mode replay` does."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bench.explore.scoring import Replay
from bench.explore.subject import RunningApp
from mobiletester import Case, Run, RunOptions, RunStatus, read_cases
from mobiletester.agent import StepStatus
from mobiletester.runs.lab import Lab
from tests.rig.browser.lab import LentDevice
from tests.rig.server import lab_in


@asynccontextmanager
async def lab_for(
    app: RunningApp, config: Mapping[str, Any], environ: Mapping[str, str] | None = None
) -> AsyncIterator[Lab]:
    """A lab with an empty data folder. It has no key for any model, unless `environ` gives one."""
    agent = {"check_timeout": 5, "screenshots": False, **config.get("agent", {})}
    config, environ = {**app.config, **config, "agent": agent}, {**app.environ, **(environ or {})}
    with TemporaryDirectory() as folder:
        async with lab_in(Path(folder), [LentDevice(app.device)], config=config, environ=environ, server=False) as lab:
            yield lab


@dataclass(frozen=True, slots=True)
class Replayer:
    app: RunningApp
    lab: Lab
    folder: Path

    def read(self, file: str) -> list[Case]:
        return read_cases([self.folder / file])

    async def run(self, case: Case, *, is_buggy: bool) -> Replay:
        self.app.set_buggy(is_buggy)
        earlier = len(self.app.hits())
        queued = await self.lab.runs.submit(case, RunOptions.model_validate({"mode": "replay", "retries": 0}))
        run = await self.lab.runs.wait(queued.id)
        hits = self.app.hits()[earlier:]
        return Replay(
            case.title,
            passed=run.status is RunStatus.PASSED and not run.usage.model_calls,
            failed_at_last_step=_failed_at_last_step(run),
            last_hit=hits[-1] if hits else None,
            reason=run.reason,
        )


@asynccontextmanager
async def replaying(app: RunningApp, folder: Path) -> AsyncIterator[Replayer]:
    async with lab_for(app, {"recordings": str(folder / "recordings"), "agent": {"a11y": "off"}}) as lab:
        yield Replayer(app, lab, folder)


def _failed_at_last_step(run: Run) -> bool:
    *earlier, last = (step.status for step in run.steps if step.section != "teardown")
    return run.status is RunStatus.FAILED and last is StepStatus.FAILED and set(earlier) <= {StepStatus.PASSED}
