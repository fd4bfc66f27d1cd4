"""What an exploration of an app has found: its map, its findings and its smoke suite."""

from datetime import datetime
from enum import StrEnum

from devices import Platform
from mobiletester.accessibility.finding import Box
from mobiletester.agent import Usage
from mobiletester.reports.error import ErrorInfo
from mobiletester.value import Value


class ExplorationStatus(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    STOPPED = "stopped"
    ERROR = "error"


class ExplorationPhase(StrEnum):
    STARTING = "starting"
    WALKING = "walking"
    REPRODUCING = "reproducing"
    WRITING = "writing"
    """Writes the smoke suite and replays it."""
    COVERING = "covering"
    """Runs the team's own cases, to see which screens they reach."""
    ENDED = "ended"


class ProblemKind(StrEnum):
    CRASH = "crash"
    ANR = "anr"
    ERROR_SCREEN = "error_screen"
    DEAD_CONTROL = "dead_control"
    ACCESSIBILITY = "accessibility"


class MapScreen(Value):
    """All screens of one structure."""

    id: int
    """Counts from 1, in the order of discovery."""
    name: str
    path: tuple[str, ...] = ()
    """The steps that reach it from the start."""
    controls: int = 0
    tried: int = 0
    avoided: tuple[str, ...] = ()
    """The controls that were left alone, since the request or the model said so."""
    has_picture: bool = False
    reached_by: tuple[str, ...] | None = None
    """The titles of the team's cases that reach it. None if no case was run."""


class MapEdge(Value):
    source: int
    target: int
    step: str


class WrittenCase(Value):
    """A case that the exploration wrote. Its file and its recording are among the exploration's files."""

    name: str
    steps: tuple[str, ...]
    file: str
    """The path of its YAML among the exploration's files."""
    run_id: str
    """The run that replayed it from a clean start, with no model."""
    screens: tuple[int, ...] = ()
    """The screens that it checks."""


class ExplorationFinding(Value):
    kind: ProblemKind
    title: str
    detail: str = ""
    rule: str | None = None
    """The audit's rule, for an accessibility error."""
    screen: int
    box: Box | None = None
    """The control, on the screen's picture."""
    case: WrittenCase
    """Fails at its last step for as long as the problem exists."""


class Exploration(Value):
    id: str
    package_name: str
    seed: int
    minutes: float
    started_at: datetime
    ended_at: datetime | None = None
    device: str | None = None
    platform: Platform | None = None
    status: ExplorationStatus = ExplorationStatus.RUNNING
    phase: ExplorationPhase = ExplorationPhase.STARTING
    doing: str = ""
    """The latest action or task, for a line of progress."""
    actions: int = 0
    """The inputs that the walk has sent, launches included."""
    screens: tuple[MapScreen, ...] = ()
    edges: tuple[MapEdge, ...] = ()
    findings: tuple[ExplorationFinding, ...] = ()
    suite: tuple[WrittenCase, ...] = ()
    notes: tuple[str, ...] = ()
    """What a reader must know to trust the rest, such as a screen that the suite leaves out, and why."""
    usage: Usage = Usage()
    error: ErrorInfo | None = None
