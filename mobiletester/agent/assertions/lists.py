"""Reads a list that extends off screen: scroll through it, merge the pages, and scroll back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from devices import Bounds, Element, Obstacle, Screen
from devices.outline import Item, on_one_line
from mobiletester.agent import waits
from mobiletester.agent.assertions.assertion import Assertion
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import MissingPlaceError
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.scrolling import STROKE_LENGTH, Direction, drag_list, scroll_in
from mobiletester.agent.session import AppSession

Path = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class LongList:
    element: Element
    forward: Direction

    def span(self, bounds: Bounds) -> tuple[int, int]:
        return (bounds.left, bounds.right) if self.forward.is_sideways else (bounds.top, bounds.bottom)


@dataclass(frozen=True, slots=True)
class _Page:
    """What the list held at one scroll position, by each element's path inside it."""

    members: dict[Path, Element]
    offset: int
    shifts: Counter[int]
    """For each depth in the path, how many earlier rows the tree has dropped."""


def long_list(assertions: Sequence[Assertion], observation: Observation) -> LongList | None:
    """The list that these assertions test as a whole, if it may extend off screen."""
    lists = [item for item in observation.items if item.element and item.element.scrollable and item.shown]
    for each in (each for each in assertions if each.is_about_list):
        try:
            place = each.find.place(observation) if each.find else None
            found = each.find.select(observation) if each.find else []
        except MissingPlaceError:
            place, found = None, []
        inside = found or place
        holder = _scroller(inside[0]) if inside else max(lists, key=lambda item: item.bounds.area, default=None)
        if not (holder and holder.element and holder.children) or place == []:
            continue
        if long := _if_may_extend(holder, holder.element, [] if each.whole_list else place or []):
            return long
    return None


async def read_list(session: AppSession, long: LongList, observation: Observation) -> Observation:
    """The observation with every row of the list in it."""
    first = _Page(_members(observation.screen, long), 0, Counter())
    with session.preserving_history():
        earlier, cut_short = await _scroll_to_end(session, long, first, long.forward.opposite)
        later, cut_at_end = await _scroll_to_end(session, long, earlier[-1], long.forward)
        await _scroll_back(session, long, later[-1])
    pages = [*earlier, *later]
    screen = observation.screen if len(pages) == 2 else _joined(observation.screen, long, pages)
    return replace(observation, screen=screen, cut_short=cut_short or cut_at_end)


def _scroller(item: Item) -> Item | None:
    holder: Item | None = item
    while holder and not (holder.element and holder.element.scrollable and holder.children):
        holder = holder.parent
    return holder


def _if_may_extend(holder: Item, element: Element, place: list[Item]) -> LongList | None:
    """The list, if it fills its area and `place`, when given, is near one of its ends."""
    leaves = [item for item in holder.walk() if not item.children]
    rows = next(item for item in holder.walk() if len(item.children) != 1).children or holder.children
    is_sideways = (
        len(rows) > 1 and on_one_line(rows[0].bounds, rows[-1].bounds) and element.bounds.width > element.bounds.height
    )
    long = LongList(element, Direction.RIGHT if is_sideways else Direction.DOWN)
    start, end = long.span(element.visible)
    spans = sorted(long.span(item.bounds) for item in place or leaves)
    last = long.span(rows[-1].bounds)
    pitch = min(max(last[1] - last[0], (end - start) // 8), (end - start) // 2)
    is_full = max(long.span(item.bounds)[1] for item in leaves) + pitch > end
    return long if is_full and (max(high for _, high in spans) + pitch > end or spans[0][0] - pitch < start) else None


async def _scroll_to_end(session: AppSession, long: LongList, page: _Page, way: Direction) -> tuple[list[_Page], str]:
    pages = [page]
    for _ in range(waits.LIST_DRAGS):
        before = screen_fingerprint(session.screen), _members(session.screen, long)
        has_moved = await scroll_in(session, long.element.visible, way)
        members = _members(session.screen, long)
        if (screen_fingerprint(session.screen), members) == before:
            return pages, "one element fills the list, so its rows could not be followed" * has_moved
        if not (following := _follow(pages[-1], members, long)):
            return pages, "the list changed while it was scrolled, so its rows could not be followed"
        if following.offset == pages[-1].offset:
            return pages, ""
        pages.append(following)
    return pages, f"the list still went on after {waits.LIST_DRAGS} scrolls"


async def _scroll_back(session: AppSession, long: LongList, page: _Page) -> None:
    area = long.element.visible
    length = (long.span(area)[1] - long.span(area)[0]) * STROKE_LENGTH
    for _ in range(2 * waits.LIST_DRAGS):
        if page.offset < length / 20:
            return
        share = min(1.0, page.offset / length)
        part = (
            area._replace(right=area.at(share, 0).x)
            if long.forward.is_sideways
            else area._replace(bottom=area.at(0, share).y)
        )
        await drag_list(session, part, long.forward)
        following = _follow(page, _members(await session.settled(), long), long)
        if not following or following.offset >= page.offset:
            return
        page = following


def _members(screen: Screen, long: LongList) -> dict[Path, Element]:
    lists = [
        e for e in screen.elements if e.scrollable and (e.id, len(e.path)) == (long.element.id, len(long.element.path))
    ]
    holder = max(lists, key=lambda e: e.bounds.clip(long.element.bounds).area, default=None)
    inside = screen.descendants(holder) if holder else ()
    return {e.path[len(long.element.path) :] or (e.number,): e for e in inside}


def _follow(page: _Page, members: dict[Path, Element], long: LongList) -> _Page | None:
    """Work out the new scroll position from the texts that appear exactly once on both pages."""

    def by_text(elements: dict[Path, Element]) -> dict[str, Path]:
        counts = Counter(element.label for element in elements.values())
        return {e.label: path for path, e in elements.items() if e.label and counts[e.label] == 1 and e.bounds.area}

    old, new = by_text(page.members), by_text(members)
    pairs = [(old[text], new[text]) for text in old if text in new]
    if not pairs:
        return None
    moves = Counter(long.span(page.members[was].bounds)[0] - long.span(members[now].bounds)[0] for was, now in pairs)
    move = next((each for each, _ in moves.most_common() if each), 0)  # A header may stick while the rows move.
    turns = Counter(
        next(((d, a - b) for d, (a, b) in enumerate(zip(*pair, strict=False)) if a != b), (0, 0)) for pair in pairs
    )
    (depth, shift), shifts = turns.most_common(1)[0][0], page.shifts.copy()
    if shift:
        shifts[depth] += shift
    return _Page(members, page.offset + move, shifts)


def _joined(screen: Screen, long: LongList, pages: list[_Page]) -> Screen:
    """Merge the pages. Each row comes from the page that shows most of it, since Android omits off-screen parts."""
    depth = max((depth for page in pages for depth in page.shifts), default=None)
    rows: dict[Path, list[Element]] = {}
    for page in pages:
        own: dict[Path, list[Element]] = {}
        for path, element in page.members.items():
            path = tuple(turn + page.shifts[level] for level, turn in enumerate(path))
            left, top, right, bottom = element.bounds
            dx, dy = (page.offset, 0) if long.forward.is_sideways else (0, page.offset)
            moved = replace(
                element, path=long.element.path + path, bounds=Bounds(left + dx, top + dy, right + dx, bottom + dy)
            )
            own.setdefault(path if depth is None else path[: depth + 1], []).append(moved)
        for key, row in own.items():
            rows[key] = max(rows.get(key, []), row, key=lambda row: (len(row), sum(e.shown for e in row)))
    inside = [e for key in sorted(rows) for e in rows[key]]
    inside = [replace(e, obstacle=None) if e.obstacle is Obstacle.OFF_SCREEN else e for e in inside]
    after = long.element.number + 1
    dropped = len(list(screen.descendants(long.element)))
    elements: list[Element] = []
    numbers: dict[Path, int] = {}
    for number, element in enumerate([*screen.elements[:after], *inside, *screen.elements[after + dropped :]]):
        parent = next(
            (numbers[p] for end in range(len(element.path) - 1, 0, -1) if (p := element.path[:end]) in numbers), None
        )
        numbers[element.path] = number
        elements.append(replace(element, number=number, parent=parent))
    return replace(screen, elements=tuple(elements))
