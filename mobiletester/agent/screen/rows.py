"""Tells which texts and controls belong to the same row or card."""

from collections.abc import Sequence
from itertools import pairwise

from devices import Bounds, Element, Obstacle, Screen
from mobiletester.agent.screen.text import id_words, masked

_ROW_HEIGHT = 0.15  # of the screen: nothing further away than this is a neighbour
_OWN_ROW = 2 / 3  # of a row's height: how far its name may be from its control
_MAX_NEIGHBOURS = 8
_ROUNDING = 1  # The same size in dp can differ by a pixel from row to row.


def neighbours(element: Element, screen: Screen) -> list[Element]:
    """The labelled elements of its row or card, nearest first."""
    close = [
        other
        for other in screen.elements
        if other.label and other is not element and other.obstacle not in (Obstacle.HIDDEN, Obstacle.COVERED)
        if _gap(element.bounds, other.bounds) <= screen.bounds.height * _ROW_HEIGHT
    ]
    close.sort(key=lambda other: _distance(element, other))
    # Of several product names, only the one closest in the tree is this row's.
    closest: dict[object, int] = {}
    own = []
    for other in close:
        if closest.setdefault(_kind_key(other), common_ancestor_depth(element, other)) == common_ancestor_depth(
            element, other
        ):
            own.append(other)
    return own[:_MAX_NEIGHBOURS]


def owned_by(marks: Sequence[Element], candidates: Sequence[Element], screen: Screen) -> list[Element]:
    """For each mark, such as a product's name, the candidate that shares its row."""
    rivals = [element for element in candidates if element not in marks]
    owners = [_owner(mark, rivals, screen) for mark in marks]
    return [element for element in rivals if element in owners]


def _owner(mark: Element, rivals: Sequence[Element], screen: Screen) -> Element | None:
    """The candidate that the mark belongs to, or None if that is ambiguous."""
    ranked = sorted(rivals, key=lambda rival: _distance(rival, mark))
    if not ranked or (len(ranked) > 1 and _distance(ranked[0], mark) == _distance(ranked[1], mark)):
        return None
    owner, around = ranked[0], neighbours(ranked[0], screen)
    return owner if mark in around and not _is_of_another_row(mark, owner, around, ranked[1:], screen) else None


def _is_of_another_row(
    mark: Element, control: Element, around: Sequence[Element], others: Sequence[Element], screen: Screen
) -> bool:
    """Whether the mark names a row that lacks the control, so that the nearest one is that of the next row."""
    depth, gap = common_ancestor_depth(mark, control), _gap(mark.bounds, control.bounds)
    # Two lines of one card look like two rows, unless each control has such a card or the texts have ids.
    is_card = bool(others) and all(common_ancestor_depth(mark, other) < depth for other in others)
    if not is_card and _are_in_two_rows(mark, control, screen):
        return True
    nearer = [text for text in around if _distance(control, text)[:2] < (-depth, gap) and text not in others]
    if not (names := [text for text in nearer if any(map(str.isalpha, text.label))]):
        return False
    if not gap:  # The tiles of a grid share their ids. So may a table's cells, but its controls are in one column.
        is_table = is_card and all(other.bounds.left == control.bounds.left for other in others)
        return not is_table and any(name.id == mark.id != "" for name in names)
    twins = [name for name in names if _row_kind(name) == _row_kind(mark) and (mark.id or not is_card)]
    if any(common_ancestor_depth(twin, control) > depth for twin in twins):
        return True
    # Compose and Flutter leave out the rows' wrappers, so only the layout shows where a row ends.
    if not is_card and any(_starts_another_row(twin.bounds, mark.bounds, control.bounds, screen) for twin in twins):
        return True
    # Where the tree ties the mark to several of the controls, their spacing is the height of a row.
    spacings = (_gap(control.bounds, other.bounds) for other in others if common_ancestor_depth(mark, other) == depth)
    return any(0 < spacing * _OWN_ROW < gap for spacing in spacings)


def _are_in_two_rows(mark: Element, control: Element, screen: Screen) -> bool:
    """Whether their wrappers have one id and are one above the other. The control's may show no name of its own."""
    depth = common_ancestor_depth(mark, control)

    def row_of(element: Element) -> Element | None:
        return next((each for each in screen.ancestors(element) if len(each.path) == depth + 1 and each.id), None)

    one, other = row_of(mark), row_of(control)
    return bool(one and other and masked(one.id) == masked(other.id) and _gap(one.bounds, other.bounds))


def _starts_another_row(text: Bounds, name: Bounds, control: Bounds, screen: Screen) -> bool:
    """Whether a text beside the control is laid out like the name, with room for a line between the two."""

    def is_like_name(box: Bounds) -> bool:
        return abs(box.height - name.height) <= _ROUNDING and (box.left == name.left or box.right == name.right)

    if not (is_like_name(text) and text.top < control.bottom and control.top < text.bottom):
        return False
    first, last = sorted((name.top, text.top))
    tops = sorted(e.bounds.top for e in screen.shown if e.label and is_like_name(e.bounds))
    between = [first, *(top for top in tops if first < top < last), last]
    return any(lower - upper >= 2 * name.height for upper, lower in pairwise(between))


def _row_kind(element: Element) -> tuple[object, ...]:
    """What the same text of each row has in common, although ids such as `name_2` and `name_tea` differ."""
    own = id_words(element.label).split()
    ids = [word for word in id_words(masked(f"{element.id} {element.inner_id}")).split() if word not in own]
    return element.role, ids, len(element.path)


def _kind_key(element: Element) -> tuple[object, ...]:
    return element.role, element.id, element.inner_id, element.bounds.left


def _distance(one: Element, other: Element) -> tuple[int, int, int]:
    return (
        -common_ancestor_depth(one, other),
        _gap(one.bounds, other.bounds),
        abs(one.bounds.centre.x - other.bounds.centre.x),
    )


def common_ancestor_depth(one: Element, other: Element) -> int:
    """The depth in the tree at which the two elements' paths diverge."""
    turns = enumerate(zip(one.path, other.path, strict=False))
    return next((depth for depth, pair in turns if pair[0] != pair[1]), min(len(one.path), len(other.path)))


def _gap(one: Bounds, other: Bounds) -> int:
    """Zero for two things on one line, and otherwise how far apart their middles are."""
    if one.top <= other.centre.y <= one.bottom or other.top <= one.centre.y <= other.bottom:
        return 0
    return abs(one.centre.y - other.centre.y)
