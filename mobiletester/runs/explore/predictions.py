"""Where a move would lead now. The app has data and a back stack, so the latest result counts, until a clean start."""

from collections.abc import Collection, Iterable, Iterator

from mobiletester.runs.explore.graph import BACK, Graph, Move, Outcome, Transition
from mobiletester.runs.explore.states import State

_WRITE = 2.0
"""What a move costs more if it changes the app's data."""
_UNPROVEN_BACK = 1.0
"""What Back costs more where it has not been tried. It may leave the app."""
_RISKY = 20.0


class Predictions:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._latest: dict[tuple[State, Move], State | None] = {}
        self._latest_anywhere: dict[Move, State] = {}
        self._parents: dict[State, State] = {}
        self._offered: dict[State, Collection[Move]] = {}
        self._labels: dict[State, frozenset[str]] = {}
        self._writes: set[tuple[int, Move]] = set()

    def arrive(self, state: State, moves: Collection[Move], labels: frozenset[str], last: Transition | None) -> None:
        """`last` is None after a clean start."""
        self._writes = _kinds(last.writes_after if last else ())
        if not last:
            self._latest, self._latest_anywhere, self._parents, self._offered = {}, {}, {}, {}
        self._offered[state], self._labels[state] = set(moves), labels

    def note(self, transition: Transition, chosen: Move) -> None:
        """`chosen` differs from the transition's move if the form was already filled."""
        source, target = transition.source, transition.target
        self._latest[source, transition.move] = self._latest[source, chosen] = target
        if transition.move == BACK:
            if self._parents.get(source) is not target:
                self._parents.pop(source, None)
        elif target and not transition.stays:
            self._latest_anywhere[transition.move] = target
            if self._graph.is_shared(source, transition.move):
                self._parents.pop(target, None)
            elif target not in self._ancestors(source):
                self._parents[target] = source

    def labels(self, state: State) -> frozenset[str]:
        return self._labels.get(state, frozenset())

    def offers(self, state: State, move: Move) -> bool:
        """Whether the state had the move at its latest visit, or else at its first."""
        if state in self._offered:
            return move in self._offered[state]
        offers = self._graph.offers[state]
        return move in offers and offers[move] is next(iter(offers.values()))

    def target(self, state: State, move: Move) -> State | None:
        tries = self._graph.tries(state, move)
        if move == BACK:
            is_way_back = all(each.outcome is Outcome.CHANGED and not each.stays for each in tries)
            return self._parents.get(state) or self._latest.get((state, move)) if is_way_back else None
        if self._latest.get((state, move), state) in (None, state) and ((state, move) in self._latest):
            return None
        if not any(each.outcome is Outcome.FAILED for each in tries) and self._graph.is_shared(state, move):
            anywhere = [each for each in self._graph.tries_anywhere(move) if each.target and not each.stays]
            return self._latest_anywhere.get(move) or self._likeliest(anywhere)
        alike = [each for each in self._graph.tries_on_page(state, move) if not each.stays]
        return self._latest.get((state, move)) or self._likeliest(tries or alike)

    def edges(self, state: State) -> Iterator[tuple[Move, State, float]]:
        for move in self._graph.offers[state]:
            if self.offers(state, move) and (target := self.target(state, move)) and target is not state:
                tries = self._graph.tries(state, move)
                cost = (
                    len(tries[0].steps) + _WRITE * tries[0].is_write if tries else 1 + _UNPROVEN_BACK * (move == BACK)
                )
                yield move, target, cost + _RISKY * ((state, move.key) in self._graph.risky and not tries)

    def _likeliest(self, tries: list[Transition]) -> State | None:
        """Where the move led when the app's data was most as it is now. The later try wins a tie."""
        return min(reversed(tries), key=lambda each: len(_kinds(each.writes) ^ self._writes)).target if tries else None

    def _ancestors(self, state: State) -> list[State]:
        ancestors: list[State] = []
        while (parent := self._parents.get(state)) and parent not in ancestors:
            ancestors.append(state := parent)
        return ancestors


def _kinds(writes: Iterable[Transition]) -> set[tuple[int, Move]]:
    return {(each.source.page, each.move) for each in writes}
