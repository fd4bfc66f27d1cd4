"""Scrolls and searches lists."""

from collections.abc import Callable
from enum import StrEnum
from itertools import product

from devices import Bounds, Element, Role, Screen
from mobiletester.agent import waits
from mobiletester.agent.effects import differ, screenshot_of
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.session import AppSession


class Direction(StrEnum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"

    @property
    def opposite(self) -> "Direction":
        return Direction({"up": "down", "down": "up", "left": "right", "right": "left"}[self])

    @property
    def is_sideways(self) -> bool:
        return self in (Direction.LEFT, Direction.RIGHT)


# Where a finger starts and ends, as fractions of the area. Over half of it stays in view, so no row is passed unseen,
# and the edges are left to the system's own gestures.
_STROKES = {
    Direction.UP: ((0.5, 0.8), (0.5, 0.2)),
    Direction.DOWN: ((0.5, 0.2), (0.5, 0.8)),
    Direction.LEFT: ((0.8, 0.5), (0.2, 0.5)),
    Direction.RIGHT: ((0.2, 0.5), (0.8, 0.5)),
}
STROKE_LENGTH = 0.6
_SHIFTS = sorted(product((0, -0.2, 0.2, -0.35, 0.35), (0, -0.05, 0.05, -0.1, 0.1)), key=lambda shift: abs(shift[0]))
"""How far a drag may be moved across and along its direction, as fractions of the area. The best is first."""


async def flick(session: AppSession, area: Bounds, finger: Direction) -> None:
    start, end = _STROKES[finger]
    await session.send(session.device.swipe, area.at(*start), area.at(*end), waits.FLICK)


async def drag_list(session: AppSession, area: Bounds, finger: Direction) -> None:
    """The drag starts beside any inner list, slider or wheel, which would move in place of the list."""
    movable = (e.visible for e in session.screen.shown if e.scrollable or e.role in (Role.SLIDER, Role.PICKER))
    inner = [each for each in movable if 2 * each.clip(area).area < area.area]
    shifts = (shift[::-1] if finger.is_sideways else shift for shift in _SHIFTS)
    paths = [[area.at(x + right, y + down) for x, y in _STROKES[finger]] for right, down in shifts]
    start, end = next((path for path in paths if not any(each.holds(path[0]) for each in inner)), paths[0])
    await session.send(session.device.swipe, start, end, waits.DRAG)


async def scroll(session: AppSession, direction: Direction, within: Element | None = None) -> bool:
    """Scroll in this direction. Returns whether the content moved."""
    return await scroll_in(session, scroll_area(await session.settled(), direction, within), direction)


async def scroll_in(
    session: AppSession, area: Bounds, direction: Direction, meanwhile: Callable[[], object] | None = None
) -> bool:
    before = session.screen
    picture = await screenshot_of(session, area) if _is_filled_by_one(area, before) else None
    await drag_list(session, area, direction.opposite)
    if screen_fingerprint(await session.settled(meanwhile)) != screen_fingerprint(before):
        return True
    return picture is not None and differ(picture, await screenshot_of(session, area))


async def search(
    session: AppSession,
    is_found: Callable[[Screen], bool],
    direction: Direction,
    drags: int,
    within: Element | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> bool:
    """Scroll in one direction until `is_found`, the end of the list, or `drags` drags.

    `meanwhile` is for `AppSession.settled` after each drag.
    """
    for _ in range(drags):
        screen = await session.settled()
        if is_found(screen) or not await scroll_in(
            session, scroll_area(screen, direction, within), direction, meanwhile
        ):
            break
    return is_found(await session.settled())


async def search_other_lists(session: AppSession, is_found: Callable[[Screen], bool]) -> bool:
    """Search each smaller list, such as a carousel, from the top of the page down."""
    searched: set[str] = set()

    def labels(holder: Element, screen: Screen) -> set[str]:
        return {e.label for e in screen.shown if e.label and holder.visible.holds(e.bounds.centre)}

    for _ in range(waits.SEARCH_DRAGS):
        screen = await session.settled()
        for holder in other_lists(screen):
            if labels(holder, screen) <= searched:
                continue

            def note(screen: Screen, holder: Element = holder) -> bool:
                searched.update(labels(holder, screen))
                return is_found(screen)

            forward = Direction.RIGHT if _is_wide(holder) else Direction.DOWN
            for way in (forward, forward.opposite):
                if await search(session, note, way, waits.SEARCH_DRAGS, holder):
                    return True
        if not await scroll(session, Direction.DOWN):
            break
    return False


def other_lists(screen: Screen) -> list[Element]:
    """The lists that do not scroll with the page."""
    page = scroll_area(screen, Direction.DOWN)
    return [e for e in screen.shown if e.scrollable and e.role is Role.LIST and (e.visible != page or _is_wide(e))]


def direction_of(element: Element, screen: Screen) -> Direction:
    """The direction to scroll for an element that is in the tree but out of view."""
    frame = next((holder.visible for holder in screen.ancestors(element) if holder.scrollable), screen.bounds)
    x, y = element.bounds.centre
    if frame.top <= y < frame.bottom and not frame.left <= x < frame.right:
        return Direction.RIGHT if x >= frame.right else Direction.LEFT
    return Direction.DOWN if y > frame.centre.y else Direction.UP


def scroll_area(screen: Screen, direction: Direction, within: Element | None = None) -> Bounds:
    """The list that holds the element, else the likeliest list, else the screen above the keyboard."""
    candidates = [within, *screen.ancestors(within)] if within and within in screen.elements else []
    lists = [e for e in candidates or screen.shown if e.shown and (e.scrollable or e.role is Role.LIST)]
    if within and within.scrollable and not candidates:  # It is from an earlier screen, and has not moved.
        return within.visible
    fitting = [e for e in lists if _is_wide(e) == direction.is_sideways] or lists
    if fitting:
        return fitting[0].visible if within else max(fitting, key=lambda e: (e.scrollable, e.visible.area)).visible
    return screen.bounds.beside(screen.keyboard) if screen.keyboard else screen.bounds


def _is_wide(holder: Element) -> bool:
    """A carousel is wide and low."""
    return holder.bounds.width > 1.5 * holder.bounds.height


def _is_filled_by_one(area: Bounds, screen: Screen) -> bool:
    """Whether one element fills the area. Android clips bounds, so a long text's tree stays the same as it scrolls."""
    parents = {element.parent for element in screen.shown}
    leaves = [element for element in screen.shown if element.number not in parents and not element.scrollable]
    return any(leaf.visible.clip(area).area > area.area * 0.7 for leaf in leaves)
