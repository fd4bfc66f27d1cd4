"""How much text a request to a model holds."""

import json
import os
from pathlib import Path
from statistics import median

from bench.figures import Figure
from devices import HierarchyError, Platform, Screen
from devices.hierarchy import parse_hierarchy
from executors.answers import schema_of
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.model.answers import shape_for
from mobiletester.agent.model.prompt import INSTRUCTIONS, Situation, write_request

_MEDIAN = 7_000


def request_figures() -> list[Figure]:
    if not (corpus := os.environ.get("SCREEN_CORPUS")):
        return [Figure("Request text", "not measured: SCREEN_CORPUS names no folder of screens")]
    screens = []
    for file in sorted(Path(corpus).glob("*/*")):
        try:
            screens += [parse_hierarchy(file.read_bytes())] if file.suffix in (".xml", ".json") else []
        except HierarchyError:
            continue
    first, tenth, last = (median(_size(screen, step) for screen in screens) for step in (1, 10, 500))
    return [
        Figure(
            f"Request text on {len(screens)} real screens, median characters at step 1, 10 and 500",
            f"{first:,.0f}, {tenth:,.0f}, {last:,.0f}",
            f"at most {_MEDIAN:,}, and flat",
            last <= _MEDIAN and last - tenth <= 20,  # The digest's step numbers gain two digits each.
        )
    ]


def _size(screen: Screen, step: int) -> int:
    """With the largest of the answer schemas."""
    earlier = [f"{number}. Put test@example.com in as the username and go on" for number in range(1, step)]
    clause = Clause("Open the first entry of the list", Kind.GOAL)
    situation = Situation(clause, screen, "Verify that an entry can be opened", Platform.ANDROID, earlier)
    schema = schema_of(shape_for(Kind.OPEN, conditional=True, may_ask_to_see=True))
    return len(INSTRUCTIONS) + len(json.dumps(schema)) + len(write_request(situation, None))
