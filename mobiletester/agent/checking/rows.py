"""Which elements are the rows of one list, for counting them and reading their order."""

from collections import defaultdict
from collections.abc import Sequence

from devices import Element, Obstacle, Screen
from mobiletester.agent.language.matching import id_words, masked, mentions, says
from mobiletester.agent.plans.locator import Locator, describe, find


def describe_rows(row: Element, screen: Screen) -> Locator:
    """A locator for this row and its like: the id that they share, else the row itself as an example."""
    if shared := _shared_id(row):
        return Locator(role=row.role, id=shared)
    return describe(row, screen, step="")


def rows_like(target: Locator, screen: Screen) -> list[Element]:
    """Rows that the tree holds out of sight count too."""
    present = [element for element in screen.elements if element.obstacle not in (Obstacle.HIDDEN, Obstacle.COVERED)]
    if target.role is None:
        return [element for element in present if not element.captioned and says(element.label, target.label)]
    if target.id and not target.label:
        return [element for element in present if element.role is target.role and _shared_id(element) == target.id]
    return next((_same_place_in_each_row(example, present) for example in find(target, screen)), [])


def may_go_on(rows: Sequence[Element], screen: Screen) -> bool:
    """Whether the rows reach the end of a list that scrolls. Android leaves out of its tree what lies beyond."""
    holder = next((holder for row in rows[:1] for holder in screen.ancestors(row) if holder.scrollable), None)
    if holder is None or not all(row.shown for row in rows):
        return False
    pitch = rows[-1].bounds.top - rows[-2].bounds.top if len(rows) > 1 else rows[-1].bounds.height
    return rows[-1].bounds.top + pitch >= holder.bounds.bottom


def _shared_id(row: Element) -> str:
    """`item-3` and `item-oat-milk` are both `item`."""
    words = masked(id_words(row.id or row.inner_id)).replace("#", " ").split()
    while len(words) > 1 and mentions(row.label, words[-1]):
        words.pop()
    return " ".join(words)


def _same_place_in_each_row(example: Element, elements: Sequence[Element]) -> list[Element]:
    """Rows are branches of one parent, so the paths to the same part of each differ in a single turn."""
    by_turn: dict[int, list[Element]] = defaultdict(list)
    for other in elements:
        if (
            other.role is example.role
            and len(other.path) == len(example.path)
            and bool(other.label) == bool(example.label)
        ):
            turns = [turn for turn, pair in enumerate(zip(other.path, example.path, strict=True)) if pair[0] != pair[1]]
            if len(turns) == 1:
                by_turn[turns[0]].append(other)
    return [example, *max(by_turn.values(), key=len, default=[])]
