"""Runs the team's own cases, to see which screens of the map they reach."""

from collections.abc import Callable, Sequence
from functools import partial

from devices import Screen, UnsupportedError
from mobiletester.agent import BackendError, SetupError
from mobiletester.cases.case import Case, CaseError
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.explore.progress import Progress
from mobiletester.runs.explore.states import State, States, View
from mobiletester.runs.session import DeviceSession


async def measure_coverage(
    session: DeviceSession, cases: Sequence[Case], states: States, progress: Progress, announce: Callable[[str], None]
) -> None:
    reached_by: dict[State, list[str]] = {}

    def note(title: str, screen: Screen) -> None:
        if (state := states.find(View.of(screen))) and title not in reached_by.setdefault(state, []):
            reached_by[state].append(title)

    waiting = [case for case in cases if not case.skip]
    try:
        while waiting:
            title = progress.redact(waiting[0].title)
            announce(f"Run {title}")
            try:
                outcome = await session.run_case(waiting[0], on_screen=partial(note, title))
                progress.reached_by = reached_by
                problem = "" if outcome.passed else outcome.reason
            except (SetupError, BackendError, CaseError, OptionsError, UnsupportedError) as error:
                problem = str(error)
            if problem:
                progress.note(
                    f"The case {title[:80]!r} did not pass, so it may reach more than the map shows. {problem}"
                )
            waiting.pop(0)
            progress.draw_map()
    finally:
        if waiting:
            progress.note(f"{len(waiting)} of the team's cases were not run, so the map does not show what they reach.")
