"""What the walk has done: the moves that it made in each state, and where each led."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count
from typing import Generic, TypeVar

from devices import Role
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.states import State, States

Edge = TypeVar("Edge")


class Verb(StrEnum):
    TAP = "tap"
    SUBMIT = "submit"
    """Fills the form, then taps."""
    ENTER = "enter"
    """Fills the form, then presses Enter in its last field."""
    CLEAR = "clear"
    SCROLL = "scroll"
    BACK = "back"


@dataclass(frozen=True, slots=True, order=True)
class Move:
    verb: Verb
    key: str = ""
    """That of its control."""


BACK, SCROLL = Move(Verb.BACK), Move(Verb.SCROLL)


class Outcome(StrEnum):
    CHANGED = "changed"
    UNCHANGED = "unchanged"
    NOT_SENT = "not sent"
    """The control could not be reached, or stayed disabled."""
    LEFT = "left"
    """Another app came to the front."""
    FAILED = "failed"
    """The app crashed, stopped responding or showed a script's error."""


@dataclass(frozen=True, eq=False, slots=True)
class Transition:
    """One move, as it was made once."""

    source: State
    move: Move
    outcome: Outcome
    target: State | None
    steps: tuple[PassedStep, ...]
    previous: "Transition | None" = field(repr=False)
    """None for the first move after a clean start."""
    labels: frozenset[str] = frozenset()
    """The texts of the screen on which it was made."""
    result: frozenset[str] = frozenset()
    """The texts of the screen that it led to."""
    news: frozenset[str] = frozenset()
    """The texts that it brought, and that its target had never had."""
    is_write: bool = False
    """Whether it seems to have changed the app's data, and not only the screen."""
    writes: tuple["Transition", ...] = field(default=(), repr=False)
    """The writes since the clean start, before it."""

    @property
    def control(self) -> Control | None:
        return self.source.controls.get(self.move.key)

    @property
    def stays(self) -> bool:
        return self.target is self.source

    @property
    def writes_after(self) -> tuple["Transition", ...]:
        return (*self.writes, self) if self.is_write else self.writes

    def trail(self) -> list["Transition"]:
        """The moves from the clean start up to this one, without it."""
        trail, each = [], self.previous
        while each:
            trail.append(each)
            each = each.previous
        return trail[::-1]


@dataclass(frozen=True, slots=True)
class Path(Generic[Edge]):
    cost: float
    edges: tuple[Edge, ...]


class Graph:
    def __init__(self) -> None:
        self.states = States()
        self.start: State | None = None
        """Where the latest clean start ended."""
        self.restart_cost = 1
        """The actions that a clean start takes."""
        self.transitions: list[Transition] = []
        self.offers: dict[State, dict[Move, Transition | None]] = defaultdict(dict)
        """The moves that each state has offered, each with the transition after which it first did."""
        self.risky: set[tuple[State, str]] = set()
        """The controls that may undo what the case to run first did, such as by signing out."""
        self.dangerous: set[str] = set()
        """The names of the controls that are avoided on some screen, where a case with a wrong route could tap them."""
        self._tries: dict[tuple[State, Move], list[Transition]] = {}
        self._by_move: dict[Move, list[Transition]] = {}

    def add(self, transition: Transition) -> None:
        self.transitions.append(transition)
        self._tries.setdefault((transition.source, transition.move), []).append(transition)
        self._by_move.setdefault(transition.move, []).append(transition)

    def tries(self, state: State, move: Move) -> list[Transition]:
        return self._tries.get((state, move), [])

    def tries_on_page(self, state: State, move: Move) -> list[Transition]:
        """Those in this state, or else in the other states of its page."""
        return self.tries(state, move) or [each for each in self.tries_anywhere(move) if each.source.page == state.page]

    def tries_anywhere(self, move: Move) -> list[Transition]:
        return self._by_move.get(move, [])

    def edges(self, state: State) -> Iterator[Transition]:
        """For each move and each other state that it has led to, the try that followed the fewest writes."""
        for move in self.offers[state]:
            tries = sorted(self.tries(state, move), key=lambda each: len(each.writes), reverse=True)
            moved = (each for each in tries if each.outcome is Outcome.CHANGED and not each.stays)
            yield from {each.target: each for each in moved}.values()

    def is_shared(self, state: State, move: Move) -> bool:
        """Whether the move has one result on every screen that offers it, as a tab or a breadcrumb has."""
        if move.verb is not Verb.TAP or not (control := state.controls.get(move.key)):
            return False
        if control.element.role is Role.TAB:
            return True
        tries = [each for each in self.tries_anywhere(move) if each.outcome is Outcome.CHANGED and not each.stays]
        sources, targets = {each.source for each in tries}, {each.target for each in tries}
        if len(targets) != 1 or len(sources) > 1 or control.element.role is not Role.LINK:
            return len(targets) == 1 and len(sources) > 1
        return self.is_common(move) or not targets.isdisjoint(state.ancestors())

    def is_common(self, move: Move) -> bool:
        """Whether most states have the control."""
        having = sum(move.key in state.controls for state in self.states.all)
        return having > 2 and 2 * having > len(self.states.all)


def shortest_paths(
    start: State, edges: Callable[[State], Iterable[tuple[Edge, State, float]]]
) -> dict[State, Path[Edge]]:
    """Dijkstra's algorithm. `edges` gives each edge of a state with its target and cost. The earlier wins a tie."""
    order = count()
    paths: dict[State, Path[Edge]] = {}
    pending: list[tuple[float, int, State, tuple[Edge, ...]]] = [(0, next(order), start, ())]
    while pending:
        cost, _, state, path = heapq.heappop(pending)
        if state not in paths:
            paths[state] = Path(cost, path)
            for edge, target, price in edges(state):
                heapq.heappush(pending, (cost + price, next(order), target, (*path, edge)))
    return paths
