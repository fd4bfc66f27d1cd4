"""The random walk and the scripted model. Neither knows anything of the apps."""

import re
from collections import deque
from random import Random

from mobiletester.runs.explore.graph import Graph, Move
from mobiletester.runs.explore.strategy import Position, Restart

_STUCK_MOVES, _STUCK_SCREENS = 12, 2


class RandomWalk:
    """The explorer's own walker gives it the moves, fills the forms and recovers. It only chooses."""

    def __init__(self, _: Graph, seed: int) -> None:
        self._random = Random(seed)
        self._visited: deque[int] = deque(maxlen=_STUCK_MOVES)

    def choose(self, position: Position) -> Move | Restart:
        # The explorer may choose a clean start. Without one, a walk that has logged out would stay on the login page.
        self._visited.append(position.state.id)
        if len(self._visited) == _STUCK_MOVES and len(set(self._visited)) <= _STUCK_SCREENS:
            self._visited.clear()
            return Restart()
        return self._random.choice(position.moves)


def describe_screen(request: str) -> dict[str, object]:
    """Names a screen for its first text. It has no text for any field, and calls no control dangerous."""
    first = re.search(r'"([^"\n]+)"', request)
    nothing: dict[str, object] = {key: [] for key in ("fields", "dangerous", "signsOut", "mayChangeNothing")}
    return {"name": first[1][:40] if first else "Screen", "errorText": "", **nothing}
