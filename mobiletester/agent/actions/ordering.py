"""Dragging a row to its place in a list, and reading the order back."""

from dataclasses import dataclass

from devices import Element, Point, Screen, SupportsDrag, require
from devices.outline import on_one_line
from mobiletester.agent import waits
from mobiletester.agent.actions.actionability import touch_point
from mobiletester.agent.errors import NoEffectError, StepFailedError
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.screen.rows import common_ancestor_depth
from mobiletester.agent.session import AppSession

_MAX_DRAGS = 4
_HANDLE = 0.07  # of the screen's width: how far a handle lies from the end of its row
_FURTHEST_NEIGHBOUR = 0.25  # of the screen's height


@dataclass(frozen=True, slots=True)
class _Rows:
    """The row to move, and the row that it must end up next to."""

    screen: Screen
    moved: Element
    fixed: Element

    @property
    def is_sideways(self) -> bool:
        return on_one_line(self.moved.bounds, self.fixed.bounds)

    def position(self, element: Element) -> int:
        return element.bounds.centre[not self.is_sideways]

    @property
    def gap(self) -> int:
        return self.position(self.moved) - self.position(self.fixed)

    @property
    def apart(self) -> int:
        """The moved row's offset from the fixed one, in rows: 1 is directly after, and -1 directly before."""
        fixed, depth = self.fixed, common_ancestor_depth(self.moved, self.fixed)
        low, high = sorted(map(self.position, (self.moved, fixed)))
        ends = {self.moved.path[: depth + 1], fixed.path[: depth + 1]}
        between = {
            other.path[: depth + 1]
            for other in self.screen.shown
            if other.role is fixed.role and other.path[:depth] == fixed.path[:depth]
            if low < self.position(other) < high and (len(fixed.path) > depth + 1 or _is_as_tall(other, fixed))
        }
        return (len(between - ends) + 1) * (1 if self.gap > 0 else -1)

    def drag(self, side: int, *, by_handle: bool) -> list[Point]:
        """The drag's path. It overshoots a little, since a list reorders once a row passes the middle of another."""
        pitch = abs(self.gap / self.apart)
        is_crossing = side * self.gap < 0
        distance = round(-self.gap + side * pitch * (0.3 if is_crossing else 0.7))
        x, y = touch_point(self.moved, self.screen)
        if by_handle:
            holders = (each.visible for each in self.screen.ancestors(self.moved) if each.scrollable)
            x = next(holders, self.screen.bounds).right - round(self.screen.bounds.width * _HANDLE)
        end = Point(x + distance, y) if self.is_sideways else Point(x, y + distance)
        return [Point(x, y), self.screen.bounds.nearest(end)]


async def move_row(session: AppSession, target: Locator, other: Locator, *, after: bool) -> None:
    """Drag the row to its place. If nothing moves, drag by its end, where a handle may be missing from the tree."""
    side, by_handle = 1 if after else -1, False
    rows = _rows(session.screen, target, other)
    if rows.apart == side and abs(rows.gap) < rows.screen.bounds.height * _FURTHEST_NEIGHBOUR:
        return
    for _ in range(_MAX_DRAGS):
        await session.send(
            require(session.device, SupportsDrag).drag, rows.drag(side, by_handle=by_handle), waits.PICK_UP
        )
        before, rows = rows, _rows(await session.settled(), target, other)
        while not session.is_quiet and session.since_input < session.timeout:  # A refused row slides back.
            rows = _rows(await session.look(), target, other)
        if rows.apart == side and rows.gap != before.gap:
            return
        if rows.apart == before.apart:
            if by_handle or rows.is_sideways:
                break
            by_handle = True
    where = f"{abs(rows.apart)} row{'s' * (abs(rows.apart) > 1)} {'after' if rows.apart > 0 else 'before'}"
    raise NoEffectError(f"dragged {target}, but it is {where} {other}")


def _rows(screen: Screen, target: Locator, other: Locator) -> _Rows:
    found = [[element for element in find(each, screen) if element.shown] for each in (target, other)]
    if any(len(elements) != 1 for elements in found):
        raise StepFailedError(f"{target} and {other} are not both in view, so their order cannot be read")
    (moved,), (fixed,) = found
    if moved.bounds.centre == fixed.bounds.centre:
        raise StepFailedError(f"{target} and {other} are in the same place")
    return _Rows(screen, moved, fixed)


def _is_as_tall(one: Element, other: Element) -> bool:
    """Tells row titles from subtitles in a tree that has no wrapper for each row."""
    return one.tappable or abs(one.bounds.height - other.bounds.height) <= 1
