"""What the benchmark knows of an app that it has explored. The explorer is told none of it."""

from collections.abc import Callable, Coroutine, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from devices import Device
from mobiletester.cases.case import Case
from mobiletester.reports.exploration import ProblemKind


@dataclass(frozen=True, slots=True)
class SeededBug:
    """One rule places the bugs of all apps.

    Each screen, in the order of the app's source, gets a bug on its last button, link, row or switch, up to 12 bugs.
    A control is passed over if the screens share it, if the before case needs it, or if it is the only way to another
    bug. The rows of a list of data are one control. Crashes and dead controls alternate. On a phone, the second crash
    is an ANR and the fourth an error screen.
    """

    name: str
    kind: ProblemKind
    path: tuple[str, ...]
    """Steps after the before case that end on its control. They show that no other bug hides it."""


@dataclass(frozen=True, slots=True)
class RunningApp:
    """An app on a device of its own, with its first data. It starts as the good build."""

    device: Device
    set_buggy: Callable[[bool], None]
    """Chooses the build of the next launch."""
    shown: Callable[[], set[str]]
    """The screens that the app has shown so far, by its own account."""
    hits: Callable[[], list[str]]
    """The name of a seeded bug for each time that its control got an input."""
    config: Mapping[str, Any] = field(default_factory=dict)
    """The settings that the before case needs."""
    environ: Mapping[str, str] = field(default_factory=dict)
    run: Callable[[Coroutine[Any, Any, Any]], Any] | None = None
    """In place of `asyncio.run`, for an app on simulated time."""


@dataclass(frozen=True, slots=True)
class Subject:
    package: str
    actions: int
    """The length of each walk."""
    screens: tuple[str, ...]
    bugs: tuple[SeededBug, ...]
    start: Callable[[], AbstractContextManager[RunningApp]]
    before: Case | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The routes that no input opens as a screen, each with the reason."""
    true_findings: Mapping[str, str] = field(default_factory=dict)
    """The titles of the good build's real problems, each with the evidence from the app's source."""
