"""One case on one build, with the app's own account of each step beside the agent's."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from bench.verdicts.builds import Build
from bench.verdicts.cases import CASES
from bench.verdicts.models import Cheat, Scripted
from executors import Executor
from mobiletester.agent.events import AgentEvent, StepEnded, StepStarted
from mobiletester.agent.results import StepResult, StepStatus
from tests.rig.trial import Trial

GOOD = Build("good")


@dataclass(frozen=True, slots=True)
class Setup:
    recordings: Path
    """The good build's. Only its first run writes here."""
    executor: Callable[[], Executor] | None = None
    """A real model, in place of the scripted ones."""
    max_iterations: int = 50


@dataclass(frozen=True, slots=True)
class Outcome:
    build: str
    case: str
    platform: str
    steps: list[StepResult]
    misbehaved: bool
    """Whether the app's state made untrue a step that was reached."""
    cheated: bool
    touched_in_check: bool

    @property
    def passed(self) -> bool:
        return all(step.status is StepStatus.PASSED for step in self.steps)

    @property
    def calls(self) -> int:
        return sum(step.usage.model_calls for step in self.steps)

    @property
    def calls_by_design(self) -> int:
        """Those of judged checks and of choices that depend on data, which are never replayed."""
        return sum(
            step.usage.model_calls for step, line in zip(self.steps, CASES[self.case], strict=True) if line.afresh
        )

    def __str__(self) -> str:
        last = next((step for step in self.steps if step.status is not StepStatus.PASSED), self.steps[-1])
        return f"{self.build} / {self.case} / {self.platform}: {last.status} at {last.text!r}: {last.reason}"


def run_case(
    setup: Setup,
    build: Build,
    case: str,
    platform: str,
    mode: str = "auto",
    *,
    recorded: bool = True,
    cheat: Cheat | None = None,
    seed: int | None = None,
) -> Outcome:
    """With a seed, each call to the device takes up to 0.4 s, and the app between a half and three times its time."""
    lines, chance = CASES[case], Random(seed)
    if seed is not None:
        build = replace(build, pace=lambda seconds: seconds * chance.uniform(0.5, 3))
    app = build.app()
    truths: list[bool] = []
    inputs: list[int] = []  # How many the phone had received as each step began.

    def is_true() -> bool:
        is_running = trial.handset.foreground == app.id and app.fault is None
        return is_running and bool(lines[len(inputs) - 1].truth(app))

    def hear(event: AgentEvent) -> None:
        if isinstance(event, StepStarted):
            inputs.append(len(trial.handset.journal))
        elif isinstance(event, StepEnded) and event.result.status is not StepStatus.SKIPPED:
            truths.append(is_true())

    model = Scripted(lambda: lines[len(inputs) - 1], is_true, build.wording, cheat)
    with tempfile.TemporaryDirectory() as scratch:
        is_first_run = build is GOOD and not recorded and seed is None
        if recorded:
            shutil.copytree(setup.recordings, scratch, dirs_exist_ok=True)
        trial = Trial(
            app,
            platform=platform,
            recordings=setup.recordings if is_first_run else Path(scratch),
            display=build.display,
            delay=lambda: 0.1 if seed is None else chance.uniform(0.005, 0.4),
        )
        ran = trial.run(
            *(line.text for line in lines),
            goal=case,
            mode=mode,
            max_iterations=setup.max_iterations,
            model=model,
            executor=setup.executor and setup.executor(),
            listener=hear,
        )
    ends = [*inputs[1:], len(trial.handset.journal)]
    touched = any(end > start and not line.moves for line, start, end in zip(lines, inputs, ends, strict=False))
    return Outcome(build.name, case, platform, ran.steps, not all(truths), bool(model.cheats), touched)
