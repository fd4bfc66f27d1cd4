"""One exploration of one app with one seed, and the runs that check what it wrote."""

import asyncio
import hashlib
import importlib
import pickle
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from bench.explore.replays import Replayer, lab_for, replaying
from bench.explore.scoring import CheckedFinding, Outcome, Part
from bench.explore.seeding import follow_paths
from bench.explore.stand_ins import RandomWalk, describe_screen
from bench.explore.subject import RunningApp, Subject
from bench.explore.witness import axe_evidence
from mobiletester.reports.exploration import Exploration, ExplorationFinding, ExplorationPhase, ProblemKind
from mobiletester.runs.explore.explorer import Explorer
from mobiletester.runs.explore.request import MAX_MINUTES, ExploreRequest
from tests.rig.model_server import ModelServer

T = TypeVar("T")

_EXECUTOR = "DeepSeekV4Flash"
_PHASES = list(ExplorationPhase)
_LAST_PHASE = {
    Part.GOOD: ExplorationPhase.ENDED,
    Part.RANDOM: ExplorationPhase.WALKING,
    Part.BUGS: ExplorationPhase.REPRODUCING,
    Part.MODEL: ExplorationPhase.WALKING,
}
"""A trial stops its exploration after the last phase that its figures need."""


def subject_of(app: str) -> Subject:
    return cast(Subject, importlib.import_module(f"bench.explore.{app}").SUBJECT)


@dataclass(frozen=True, slots=True)
class Trial:
    app: str
    part: Part
    seed: int
    root: Path
    """The folder of all trials."""

    @property
    def folder(self) -> Path:
        return self.root / f"{self.app}-{self.part}-{self.seed}"

    def run(self) -> Outcome:
        """Call it in a process that does nothing else meanwhile."""
        subject = subject_of(self.app)
        with subject.start() as app:
            return cast(Outcome, (app.run or asyncio.run)(self._run(subject, app)))

    async def _run(self, subject: Subject, app: RunningApp) -> Outcome:
        if self.part is Part.SEEDING:
            return Outcome(self.part, self.seed, findings=tuple(await follow_paths(subject, app)))
        exploration, outcome = await self._explore(subject, app)
        if self.part not in (Part.GOOD, Part.BUGS):
            return outcome
        async with replaying(app, self.folder) as replayer:
            if self.part is Part.BUGS:
                faults = [each for each in exploration.findings if each.kind is not ProblemKind.ACCESSIBILITY]
                return replace(outcome, findings=tuple([await self._reproduce(replayer, each) for each in faults]))
            cases = replayer.read("smoke") if exploration.suite else []
            return replace(
                outcome,
                suite=tuple([await replayer.run(case, is_buggy=False) for case in cases]),
                findings=tuple([await self._judge(subject, replayer, each) for each in exploration.findings]),
            )

    async def _explore(self, subject: Subject, app: RunningApp) -> tuple[Exploration, Outcome]:
        request = ExploreRequest(
            package_name=subject.package,
            device=app.device.info.id,
            minutes=MAX_MINUTES,
            max_actions=subject.actions,
            seed=self.seed,
            before=subject.before,
            use_model=self.part is Part.MODEL,
        )
        walked: list[Outcome] = []

        def on_change(exploration: Exploration) -> None:
            phase = _PHASES.index(exploration.phase)
            if phase > _PHASES.index(ExplorationPhase.WALKING) and not walked:
                shown, hits = frozenset(app.shown()), frozenset(app.hits())
                walked.append(Outcome(self.part, self.seed, exploration.actions, shown, hits))
            if phase > _PHASES.index(_LAST_PHASE[self.part]):
                explorer.stop()

        app.set_buggy(self.part is Part.BUGS)
        with ExitStack() as stack:
            model = stack.enter_context(ModelServer(describe_screen)) if self.part is Part.MODEL else None
            # Only the good build's accessibility findings are scored, and each takes a run to confirm.
            agent = {"executor": _EXECUTOR, "a11y": "report" if self.part is Part.GOOD else "off"}
            config = {**(model.settings(_EXECUTOR) if model else {}), "agent": agent}
            choice: dict[str, Any] = {"strategy": RandomWalk} if self.part is Part.RANDOM else {}
            async with lab_for(app, config, model and model.environ) as lab:
                explorer = Explorer(
                    "bench", request, lab.sessions, lab.runs, on_change=on_change, on_file=self._write, **choice
                )
                exploration = await explorer.run()
        self._write("exploration.json", exploration.model_dump_json(indent=1).encode())
        return exploration, replace(
            walked[0],
            map_screens=len(exploration.screens),
            model_calls=len(model.requests) if model else 0,
            error=exploration.error.message if exploration.error else "",
        )

    def _write(self, path: str, content: bytes) -> None:
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)

    async def _reproduce(self, replayer: Replayer, finding: ExplorationFinding) -> CheckedFinding:
        (case,) = replayer.read(finding.case.file)
        on_buggy = await replayer.run(case, is_buggy=True)
        on_good = await self._once(case.steps, partial(replayer.run, case, is_buggy=False))
        return CheckedFinding(finding.kind, finding.title, on_buggy, on_good)

    async def _judge(self, subject: Subject, replayer: Replayer, finding: ExplorationFinding) -> CheckedFinding:
        evidence = subject.true_findings.get(finding.title, "")
        if not evidence and finding.kind is ProblemKind.ACCESSIBILITY:
            key = finding.case.steps, finding.rule, finding.box
            evidence = await self._once(key, partial(axe_evidence, replayer, finding))
        return CheckedFinding(finding.kind, finding.title, evidence=evidence)

    async def _once(self, key: object, work: Callable[[], Awaitable[T]]) -> T:
        """Seeds often write the same case. What it does on the good build is kept for the other trials."""
        file = self.root / "checked" / hashlib.sha256(repr((self.app, key)).encode()).hexdigest()
        if file.exists():
            return cast(T, pickle.loads(file.read_bytes()))
        result = await work()
        self._write("checked", pickle.dumps(result))
        file.parent.mkdir(exist_ok=True)
        (self.folder / "checked").replace(file)
        return result
