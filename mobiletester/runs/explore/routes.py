"""Ways to repeat a move from a clean start.

The shortest path is not always enough: a cart is full only after something was added on another screen. So each move
has several routes, from the shortest to all that the walk did before it. One that turns out wrong is rejected.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

from devices import Role
from mobiletester.agent import needs_model
from mobiletester.runs.explore.graph import Graph, Outcome, Path, Transition, Verb, shortest_paths
from mobiletester.runs.explore.states import State

Route = tuple[Transition, ...]

MAX_ROUTE = 60

_WRITES_TRIED = 3
_DETOUR = 2.0
"""What an edge costs more if it changes the app's data, depends on it, or depends on the screens before it."""


class Routes:
    def __init__(self, graph: Graph, *, for_cases: bool) -> None:
        """`for_cases` leaves out the steps that only a model could repeat, or that are dangerous elsewhere."""
        self._graph, self._for_cases = graph, for_cases
        self._rejected: dict[Transition, set[Hashable]] = defaultdict(set)
        self._chosen: dict[Transition, Hashable] = {}
        self._planning: set[Transition] = set()
        self._paths: dict[State, dict[State, Path[Transition]]] = {}
        self._needs_model: dict[Transition, bool] = {}
        self._size = 0

    def to(self, state: State) -> Route | None:
        """The best route that ends in this state, or None if none is left."""
        path = self.paths_from(self._graph.start).get(state) if self._graph.start else None
        if not path:
            return None
        return self.through(path.edges[-1]) if path.edges else ()

    def through(self, last: Transition) -> Route | None:
        """The best route that ends with this move, or None if none is left."""
        if last in self._planning:
            return None
        self._planning.add(last)
        try:
            for name, approach in self._approaches(last):
                if name in self._rejected[last] or (route := approach()) is None:
                    continue
                if len(route) < MAX_ROUTE and all(map(self._is_usable, (*route, last))):
                    self._chosen[last] = name
                    return (*route, last)
            return None
        finally:
            self._planning.discard(last)

    def reject(self, transition: Transition) -> bool:
        """Give up the latest route to a move that went wrong. False if the move was only a part of another's route."""
        if (name := self._chosen.pop(transition, None)) is None:
            return False
        self._rejected[transition].add(name)
        return True

    def is_unshortened(self, transition: Transition) -> bool:
        """Whether its latest route repeats the walk, and so may have steps that it does not need."""
        return self._chosen.get(transition) in ("without loops", "whole")

    def paths_from(self, start: State) -> dict[State, Path[Transition]]:
        if self._size != len(self._graph.transitions):
            self._size, self._paths = len(self._graph.transitions), {}
        if start not in self._paths:
            self._paths[start] = shortest_paths(start, self._edges)
        return self._paths[start]

    def needs_write(self, transition: Transition) -> bool:
        """Whether the move went elsewhere, or was not offered, before some of the writes that it followed."""
        offers, writes = self._graph.offers[transition.source], len(transition.writes)
        tries = self._graph.tries(transition.source, transition.move)
        if transition.control and transition.control.element.role is Role.TAB:
            tries = [each for each in self._graph.tries_anywhere(transition.move) if each.target and not each.stays]
        if any(each.target is not transition.target and len(each.writes) < writes for each in tries):
            return True
        return bool(writes) and offers.get(transition.move) is not next(iter(offers.values()), None)

    def _edges(self, state: State) -> Iterator[tuple[Transition, State, float]]:
        for edge in map(self._with_its_typing, self._graph.edges(state)):
            if edge.target and self._is_usable(edge):
                varies = any(each.target is not edge.target for each in self._graph.tries(state, edge.move))
                doubts = edge.is_write + self.needs_write(edge) + (varies or edge.move.verb is Verb.BACK)
                yield edge, edge.target, len(edge.steps) + _DETOUR * doubts

    def _with_its_typing(self, edge: Transition) -> Transition:
        """A form that was still filled from an earlier visit was submitted without the steps that a case needs."""
        if not self._for_cases or edge.move.verb not in (Verb.SUBMIT, Verb.ENTER):
            return edge
        alike = (each for each in self._graph.tries(edge.source, edge.move) if each.target is edge.target)
        return max((edge, *alike), key=lambda each: len(each.steps))

    def _is_usable(self, transition: Transition) -> bool:
        if not self._for_cases:
            return True
        if transition not in self._needs_model:
            self._needs_model[transition] = any(needs_model(step.recorded) for step in transition.steps)
        is_dangerous = transition.control and transition.control.name in self._graph.dangerous
        return not (is_dangerous or self._needs_model[transition])

    def _approaches(self, last: Transition) -> list[tuple[Hashable, Callable[[], Route | None]]]:
        shortest: list[tuple[Hashable, Callable[[], Route | None]]] = [("shortest", partial(self.to, last.source))]
        detours: list[tuple[Hashable, Callable[[], Route | None]]]
        detours = [(write, partial(self._after, write, last)) for write in _likely_writes(last)]
        return [
            *(detours + shortest if self.needs_write(last) else shortest + detours),
            ("without loops", lambda: without_loops(_sent(last.trail()))),
            ("whole", lambda: _sent(last.trail())),
        ]

    def _after(self, write: Transition, last: Transition) -> Route | None:
        if not write.target or not (route := self.through(write)):
            return None
        if last.move.key in write.target.first.controls and self._graph.is_shared(last.source, last.move):
            return route
        path = self.paths_from(write.target).get(last.source)
        return (*route, *path.edges) if path else None


def without_loops(trail: Sequence[Transition]) -> Route:
    """The trail without the parts that came back to a state and changed no data."""
    kept: list[Transition] = []
    for transition in trail:
        kept.append(transition)
        for position in reversed(range(len(kept))):
            if kept[position].is_write:
                break
            if kept[position].source is transition.target:
                del kept[position:]
                break
    return tuple(kept)


def _sent(trail: Sequence[Transition]) -> Route:
    """A step that needs scrolling says so itself."""
    return tuple(each for each in trail if each.move.verb is not Verb.SCROLL and each.outcome is not Outcome.NOT_SENT)


def _likely_writes(last: Transition) -> list[Transition]:
    """The latest writes, led by those whose screen had texts that the move's own screens repeat, such as a product."""
    spread = {label: sum(label in each.labels for each in last.writes) for label in last.result}

    def likelihood(write: Transition) -> tuple[bool, float]:
        is_toggle = bool(write.control and write.control.is_toggle)
        return not is_toggle, sum(1 / spread[label] for label in sorted(write.labels & last.result))

    # A write on the screen that the move opens cannot be what it takes to get there.
    earlier = (each for each in last.writes if last.stays or each.source is not last.target)
    latest = list({(each.source, each.move): each for each in earlier}.values())[::-1]
    here = [each for each in latest[:1] if each is last.previous]
    return list(dict.fromkeys([*here, *sorted(latest, key=likelihood, reverse=True)]))[:_WRITES_TRIED]
