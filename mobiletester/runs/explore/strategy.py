"""Chooses the walk's next move: the cheapest untried one, counting the way to it."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Protocol

from devices import Role
from mobiletester.runs.explore.graph import Graph, Move, Path, Transition, Verb, shortest_paths
from mobiletester.runs.explore.predictions import Predictions
from mobiletester.runs.explore.priorities import LAST, LATE, LATER, SOON, is_promising, price
from mobiletester.runs.explore.routes import Routes
from mobiletester.runs.explore.states import State

_MAX_MISSES = 3
"""How often the way to one goal may lead elsewhere, and how many routes from a clean start it then gets."""
_EMPTY_TRY = 0.3
"""What each try that found nothing adds to the prices of its state, so that a long form does not use up the walk."""
_MAX_EMPTY_TRIES = 25
_TRAVEL = 1.5
"""What an action costs that only leads to a goal. It is over 1, since the walk must mostly come back too."""
_RESTART = 1.0
"""What a clean start costs more than its actions, since it loses the app's data."""


@dataclass(frozen=True, slots=True)
class Position:
    state: State
    moves: tuple[Move, ...]
    """What may be done here. Back is always among them."""
    labels: frozenset[str]
    last: Transition | None
    """None after a clean start."""


class Restart:
    """The choice of a clean start."""


class Strategy(Protocol):
    def choose(self, position: Position) -> Move | Restart | None:
        """None ends the walk."""


StrategyFactory = Callable[[Graph, int], Strategy]
"""Takes the graph that the walker fills, and the seed."""


@dataclass(frozen=True, slots=True, order=True)
class _Goal:
    cost: float
    rank: float
    state: State = field(compare=False)
    move: Move | None = field(compare=False)
    """None to only look at the state."""
    path: tuple[Move, ...] | None = field(compare=False)
    """None if it needs a clean start."""

    @property
    def key(self) -> tuple[State, Move | None]:
        return self.state, self.move


class NearestUntried:
    def __init__(self, graph: Graph, seed: int) -> None:
        self._graph, self._seed = graph, seed
        self._predictions, self._routes = Predictions(graph), Routes(graph, for_cases=False)
        self._read = 0
        self._ranks: dict[Hashable, float] = {}
        self._misses = Counter[Hashable]()
        self._empty_tries = Counter[Hashable]()
        self._looks = Counter[State]()
        self._chosen = Counter[Hashable]()
        self._looked: set[tuple[State, Move, State]] = set()
        """Each write, with a state that has been looked at after it."""
        self._goal: _Goal | None = None
        self._made: tuple[Move, State | None] | None = None
        """The latest move, and where it should lead if it was on the way to the goal."""
        self._route: deque[Transition] = deque()
        self._on_route: Transition | None = None

    def choose(self, position: Position) -> Move | Restart | None:
        self._learn(position)
        if move := self._follow_route(position):
            return move
        paths = shortest_paths(position.state, self._predictions.edges)
        for goal in sorted(self._goals(position, paths)):
            self._goal = goal
            if goal.path is not None:
                move = goal.path[0] if goal.path else goal.move
                assert move is not None
                self._chosen[goal.key] += not goal.path
                self._looks[goal.state] += goal.move is None and len(goal.path) == 1
                self._made = move, self._predictions.target(position.state, move) if goal.path else None
                return move
            if self._plan_route(goal):
                return Restart()
        return None

    def _learn(self, position: Position) -> None:
        made, self._made = self._made, None
        for transition in self._graph.transitions[self._read :]:
            self._predictions.note(transition, made[0] if made else transition.move)
            if self._graph.tries(transition.source, transition.move)[0] is transition:
                is_find = transition.target and next(iter(self._graph.offers[transition.target].values())) is transition
                is_find = is_find and transition.target and transition.target.page != transition.source.page
                self._empty_tries[transition.source.page] += -1 if is_find else 1
            if made and made[1] and self._goal and transition.target is not made[1]:
                self._misses[self._goal.key] += 1
                self._note_look(transition, made[1])
            made = None
        self._read = len(self._graph.transitions)
        self._predictions.arrive(position.state, position.moves, position.labels, position.last)
        if position.last:
            self._note_look(position.last, position.state)

    def _note_look(self, last: Transition, state: State) -> None:
        self._looked |= {(write.source, write.move, state) for write in last.writes_after}

    def _goals(self, position: Position, paths: dict[State, Path[Move]]) -> Iterator[_Goal]:
        from_start = self._routes.paths_from(self._graph.start or position.state)
        restart = self._graph.restart_cost + _RESTART
        for state in self._graph.states.all:
            path, offers = paths.get(state), self._graph.offers[state]
            far = restart + (from_start[state].cost if state in from_start else LATE)
            detours = _detours(from_start[state]) if state is position.state and state in from_start else 0.0
            for move, offered_by in offers.items():
                if (cost := self._price(state, move, position)) is None:
                    continue
                is_near = path and self._misses[state, move] < _MAX_MISSES
                if path and is_near and self._predictions.offers(state, move):
                    saved = detours if move.key and not state.controls[move.key].in_bar else 0.0
                    yield _Goal(cost + _TRAVEL * (path.cost - saved), self._rank(state, move), state, move, path.edges)
                elif (
                    path
                    and is_near
                    and offered_by
                    and offered_by.stays
                    and self._may_reveal(offered_by, move, position)
                ):
                    yield _Goal(
                        cost + _TRAVEL * (path.cost + 1),
                        self._rank(state, move),
                        state,
                        move,
                        (*path.edges, offered_by.move),
                    )
                elif cost < LAST and self._misses[offered_by, move] < _MAX_MISSES > self._misses[offered_by]:
                    yield _Goal(cost + _TRAVEL * far, self._rank(state, move), state, move, None)
            if path and path.edges and (cost := self._price_of_looking(state, position)) is not None:
                yield _Goal(cost + path.cost, self._rank(state, None), state, None, path.edges)

    def _price(self, state: State, move: Move, position: Position) -> float | None:
        # The walker may note a tap as the submission of a form that was already filled, so the graph cannot tell.
        if self._chosen[state, move] > len(self._graph.tries(state, move)):
            return None
        cost = price(self._graph, state, move, self._predictions.labels(state))
        if cost is None and self._is_lost_write(state, move, position):
            return LATE
        if cost is None or is_promising(self._graph, state, move):
            return cost
        return cost + _EMPTY_TRY * min(max(0, self._empty_tries[state.page]), _MAX_EMPTY_TRIES)

    def _may_reveal(self, offered_by: Transition, move: Move, position: Position) -> bool:
        """Whether to repeat the move that brought the control, such as one that opens a section."""
        repeats = len(self._graph.tries(offered_by.source, offered_by.move))
        is_useless = position.last and (position.last.source, position.last.move) == (
            offered_by.source,
            offered_by.move,
        )
        return (
            self._predictions.offers(offered_by.source, offered_by.move)
            and not is_useless
            and repeats < 2 * _MAX_MISSES
        )

    def _price_of_looking(self, state: State, position: Position) -> float | None:
        """A screen that was empty, or had a disabled control, may have more to offer after a write."""
        writes = position.last.writes_after if position.last else ()
        if self._misses[state, None] >= 2 * _MAX_MISSES or not any(self._may_affect(each, state) for each in writes):
            return None
        looks_empty, is_top_level = _looks_empty(state), self._is_top_level(state)
        looks = self._looks[state]
        if looks_empty and is_top_level:
            return SOON + LATER * looks
        return (LATE + LATER * looks if is_top_level else LAST) if (is_top_level or looks_empty) and looks < 2 else None

    def _is_lost_write(self, state: State, move: Move, position: Position) -> bool:
        """Whether a clean start undid the write before the screens that wait for data were looked at."""
        tries = self._graph.tries(state, move)
        if len(tries) != 1 or not tries[0].is_write or (position.last and tries[0] in position.last.writes_after):
            return False
        affected = (each for each in self._graph.states.all if self._may_affect(tries[0], each))
        return any(_looks_empty(each) and self._is_top_level(each) for each in affected)

    def _may_affect(self, write: Transition, state: State) -> bool:
        is_setting = write.control and (write.control.is_toggle or write.control.element.role is Role.LINK)
        return not is_setting and state is not write.source and (write.source, write.move, state) not in self._looked

    def _is_top_level(self, state: State) -> bool:
        """Whether a bar, or the first screen, opens it."""
        arrival = next(iter(self._graph.offers[state].values()))
        is_close = not arrival or arrival.source is self._graph.start or (arrival.control and arrival.control.in_bar)
        return bool(is_close) and state.first.structure.layer == "page"

    def _plan_route(self, goal: _Goal) -> bool:
        assert goal.move is not None
        offered_by = self._graph.offers[goal.state][goal.move]
        self._misses[offered_by, goal.move] += 1
        if (route := self._routes.through(offered_by) if offered_by else ()) is None:
            self._misses[offered_by] = _MAX_MISSES
            return False
        # The walker clears a filter unasked.
        self._route, self._on_route = deque(each for each in route if each.move.verb is not Verb.CLEAR), None
        self._misses[goal.key] = min(self._misses[goal.key], _MAX_MISSES - 1)
        return True

    def _follow_route(self, position: Position) -> Move | None:
        """The route's next move, and at its end the goal's. A route that leads elsewhere is given up."""
        goal, done, self._on_route = self._goal, self._on_route, None
        if not goal or not goal.move or goal.path is not None:
            return None
        move = self._route[0].move if self._route else goal.move
        has_arrived = not done or (position.state is done.target and position.last is not None)
        if has_arrived and move in position.moves and (self._route or position.state is goal.state):
            self._on_route = self._route.popleft() if self._route else None
            self._goal = goal if self._on_route else None
            return move
        offered_by = self._graph.offers[goal.state][goal.move]
        failed_move = self._route[0] if has_arrived and self._route else done
        if not (failed_move and self._routes.reject(failed_move)) and offered_by:
            self._routes.reject(offered_by)
        self._misses[offered_by] += 1
        self._goal = None
        return None

    def _rank(self, state: State, move: Move | None) -> float:
        """Breaks ties. It depends on nothing but the seed and the move."""
        if (state, move) not in self._ranks:
            self._ranks[state, move] = Random(f"{self._seed} {state.id} {move}").random()
        return self._ranks[state, move]


def _detours(path: Path[Transition]) -> float:
    """What the path costs more than its actions. A state that it leads to is best finished before the walk leaves."""
    return path.cost - sum(len(each.steps) for each in path.edges)


def _looks_empty(state: State) -> bool:
    """Whether it looks as a screen does that has no data yet."""
    own = [each.element for each in state.first.controls.values() if not each.in_bar and each.element.tappable]
    return len(own) < 2 or not all(each.enabled for each in own)
