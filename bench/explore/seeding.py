"""Checks the benchmark itself: on the build with all bugs, each can be reached and makes a case fail."""

from pathlib import Path
from tempfile import TemporaryDirectory

from bench.explore.replays import replaying
from bench.explore.scoring import CheckedFinding
from bench.explore.subject import RunningApp, SeededBug, Subject
from mobiletester import Case
from mobiletester.reports.exploration import ProblemKind


async def follow_paths(subject: Subject, app: RunningApp) -> list[CheckedFinding]:
    """Each bug's own path is scored as a finding's case is."""
    with TemporaryDirectory() as folder:
        async with replaying(app, Path(folder)) as replayer:
            checked = []
            for bug in subject.bugs:
                case = _case(subject, bug)
                on_buggy, on_good = [await replayer.run(case, is_buggy=each) for each in (True, False)]
                checked.append(CheckedFinding(bug.kind, bug.name, on_buggy, on_good))
            return checked


def _case(subject: Subject, bug: SeededBug) -> Case:
    *way, last = bug.path
    steps = (*way, last + " and expect an effect" * (bug.kind is ProblemKind.DEAD_CONTROL))
    if subject.before:
        return subject.before.model_copy(update={"name": bug.name, "steps": (*subject.before.steps, *steps)})
    return Case(goal=bug.name, package_name=subject.package, reset=True, steps=steps)
