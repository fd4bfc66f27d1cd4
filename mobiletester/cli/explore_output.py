"""Prints an exploration: the warning before it, its progress, and its map, findings and smoke suite."""

import os
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from mobiletester.cli.context import CommandContext
from mobiletester.cli.plural import counted
from mobiletester.reports.exploration import (
    Exploration,
    ExplorationFinding,
    ExplorationPhase,
    ExplorationStatus,
    MapEdge,
    MapScreen,
    ProblemKind,
)
from mobiletester.reports.text import one_line, usage_line
from mobiletester.runs.explore.request import ExploreRequest

_PHASES = {
    ExplorationPhase.STARTING: "Starting",
    ExplorationPhase.WALKING: "Walking",
    ExplorationPhase.REPRODUCING: "Reproducing what looked wrong",
    ExplorationPhase.WRITING: "Writing and replaying the smoke suite",
    ExplorationPhase.COVERING: "Running your cases",
}
_KINDS = {ProblemKind.ANR: "ANR"}


def show_warning(context: CommandContext, request: ExploreRequest) -> None:
    device = request.device or "any device that has it"
    minutes = f"{request.minutes:g} minute{'s' * (request.minutes != 1)}"
    context.print(
        one_line(
            f"This clears the data of {request.package_name} on {device}, and taps whatever it finds for up to "
            f"{minutes}. It may buy, send or delete things, so use a test account."
        ),
        "bold yellow",
    )
    avoided = (
        f"It leaves alone: {', '.join(request.avoid)}." if request.avoid else "--avoid LABEL keeps it off a control."
    )
    context.print(one_line(f"{avoided} Ctrl-C stops it and keeps what it has found."))


class ExploreProgress:
    """A line for each phase, new screen and finding. A terminal also shows the counts and the latest action."""

    def __init__(self, context: CommandContext) -> None:
        self._context, self._spinner = context, Spinner("dots")
        self._shown: set[object] = set()
        console = context.console
        self._live = Live(self._spinner, console=console, transient=True) if console.is_interactive else None

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def show(self, exploration: Exploration) -> None:
        for key, line, style in _progress_lines(exploration):
            if key not in self._shown:
                self._shown.add(key)
                self._context.print(one_line(line), style)
        status = Text(one_line(self._context.secrets.redact(f"{_counts(exploration)}  {exploration.doing}")), "cyan")
        status.truncate(max(self._context.console.width - 2, 1), overflow="ellipsis")
        self._spinner.update(text=status)


def show_exploration(
    context: CommandContext, exploration: Exploration, folder: Path | None, run_flags: Sequence[str]
) -> None:
    """`folder` has its files, if they were written. `run_flags` make `mobiletester run` find the device."""

    def show(line: str, style: str = "") -> None:
        context.print(one_line(line), style)

    if exploration.screens:
        context.print("\nMap", "bold")
        for branches, step, screen in _tree(exploration):
            show(f"{branches}{_screen_line(screen, step)}", "yellow" if screen.reached_by == () else "")
        if any(screen.reached_by is not None for screen in exploration.screens):
            reached = sum(bool(screen.reached_by) for screen in exploration.screens)
            show(f"Your cases reach {reached} of {counted(len(exploration.screens), 'screen')}.")
    if exploration.findings:
        context.print("\nFindings", "bold")
        names = {screen.id: screen.name for screen in exploration.screens}
        for finding in exploration.findings:
            show(_finding_line(finding), "red")
            show(f"  On screen {finding.screen}, {names.get(finding.screen, 'unknown')}. {finding.detail}".rstrip())
            if folder:
                show(f"  {folder / finding.case.file}")
        if folder:
            show("Each of these cases fails for as long as its problem exists. To run them:")
            show(f"  {_run_command(folder, 'findings', run_flags)}", "cyan")
    if folder and exploration.suite:
        context.print("\nSmoke suite", "bold")
        show(
            f"{counted(len(exploration.suite), 'case')} in {folder / 'smoke'}, replayed once with no model. To run it:"
        )
        show(f"  {_run_command(folder, 'smoke', run_flags)}", "cyan")
    context.print("")
    for note in exploration.notes:
        show(f"Note: {note}", "yellow")
    if exploration.error:
        show(f"Error: {exploration.error.message}", "bold yellow")
    if folder:
        show(f"Wrote {folder}", "dim")
    is_finished = exploration.status is ExplorationStatus.FINISHED
    colour = "red" if exploration.findings else "green" if is_finished else "yellow"
    ending = "ended by an error" if exploration.status is ExplorationStatus.ERROR else exploration.status
    facts = f"{_counts(exploration)}; {usage_line(exploration.usage)}; seed {exploration.seed}"
    show(f"Exploration {exploration.id} {ending}: {facts}", f"bold {colour}")


def _progress_lines(exploration: Exploration) -> Iterator[tuple[object, str, str]]:
    """In the order in which things happen, since one state may bring several."""

    def phase(*wanted: ExplorationPhase) -> Iterator[tuple[object, str, str]]:
        if exploration.phase in wanted:
            yield exploration.phase, _PHASES[exploration.phase], "bold"

    if exploration.device:
        where = f"Exploration {exploration.id} on {exploration.device}, seed {exploration.seed}"
        yield "device", where, "dim"
    yield from phase(ExplorationPhase.WALKING)
    for screen in exploration.screens:
        yield screen.id, f"  Screen {screen.id}: {screen.name}", ""
    yield from phase(ExplorationPhase.REPRODUCING)
    for finding in exploration.findings:
        yield finding.case.file, f"  {_finding_line(finding)}", "red"
    yield from phase(ExplorationPhase.WRITING, ExplorationPhase.COVERING)


def _counts(exploration: Exploration) -> str:
    counts = {"screen": len(exploration.screens), "action": exploration.actions, "finding": len(exploration.findings)}
    return ", ".join(counted(number, noun) for noun, number in counts.items())


def _finding_line(finding: ExplorationFinding) -> str:
    return f"{_KINDS.get(finding.kind) or finding.kind.replace('_', ' ').capitalize()}: {finding.title}"


def _screen_line(screen: MapScreen, step: str) -> str:
    facts = ["none of your cases reaches it"] * (screen.reached_by == ())
    if untried := max(screen.controls - screen.tried - len(screen.avoided), 0):
        facts.append(f"{counted(untried, 'control')} not tried")
    if screen.avoided:
        facts.append(f"left alone: {', '.join(screen.avoided)}")
    return "".join([f"{screen.id}. {screen.name}", f"  ← {step}" * bool(step), f"  ({'; '.join(facts)})" * bool(facts)])


def _tree(exploration: Exploration) -> Iterator[tuple[str, str, MapScreen]]:
    """Each screen once, under the screen before it on a shortest way: its tree lines, the step to it, and itself."""
    screens = {screen.id: screen for screen in exploration.screens}
    leaving: dict[int, list[MapEdge]] = defaultdict(list)
    for edge in exploration.edges:
        leaving[edge.source].append(edge)
    unplaced = set(screens)
    while unplaced:
        unplaced.remove(root := min(unplaced))
        children: dict[int, list[MapEdge]] = defaultdict(list)
        for source in (queue := [root]):
            for edge in leaving[source]:
                if edge.target in unplaced:
                    unplaced.remove(edge.target)
                    children[source].append(edge)
                    queue.append(edge.target)
        stack = [("", "", "", root)]
        while stack:
            branches, indent, step, id = stack.pop()
            yield branches, step, screens[id]
            for place, edge in enumerate(reversed(children[id])):
                branch, below = ("├─ ", "│  ") if place else ("└─ ", "   ")
                stack.append((indent + branch, indent + below, edge.step, edge.target))


def _run_command(folder: Path, cases: str, flags: Sequence[str]) -> str:
    folder = folder.absolute() if str(folder).startswith("-") else folder
    words = ["mobiletester", "run", str(folder / cases), "--recordings", str(folder / "recordings"), "--mode", "replay"]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*words, *flags])
