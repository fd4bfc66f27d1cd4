"""The random walk and the scripted model. Neither knows anything of the apps."""

import re
from random import Random

from mobiletester.runs.explore.graph import Graph, Move
from mobiletester.runs.explore.strategy import Position


class RandomWalk:
    """The explorer's own walker gives it the moves, fills the forms and recovers. It only chooses."""

    def __init__(self, _: Graph, seed: int) -> None:
        self._random = Random(seed)

    def choose(self, position: Position) -> Move:
        return self._random.choice(position.moves)


def describe_screen(request: str) -> dict[str, object]:
    """Names a screen for its first text. It has no text for any field, and calls no control dangerous."""
    first = re.search(r'"([^"\n]+)"', request)
    nothing: dict[str, object] = {key: [] for key in ("fields", "dangerous", "signsOut", "mayChangeNothing")}
    return {"name": first[1][:40] if first else "Screen", "errorText": "", **nothing}
