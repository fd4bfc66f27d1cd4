"""Finds the areas of a screen that a visual check compares and masks, and says what lies in those that differ."""

import re
from collections.abc import Sequence

from devices import Bounds, Element, Obstacle, Platform, Role, Screen
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import MissingPlaceError
from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.screen.locator import Locator, find, not_found, not_found_hint
from mobiletester.agent.screen.text import masked, normalize, quote, texts_of

_TALLEST_STATUS_BAR, _SHORTEST_STATUS_BAR = 0.06, 0.02  # of the screen's height
_SHORTEST_TABLET = 600  # points. An iPhone has no status bar in landscape.
_MAX_LISTED = 3


class AreaNotFoundError(Exception):
    """The step names an element that the screen does not have. The message is a clause."""


def element_area(name: str, screen: Screen) -> Bounds:
    """The area of the one visible element with this label or id."""
    found = find(Locator(label=name), screen)
    shown = [element for element in found if element.shown]
    if found and not shown:
        raise AreaNotFoundError(f"{quote(name)} is {found[0].obstacle}")
    areas = list(dict.fromkeys(_drawn_area(element, screen) for element in shown))
    outermost = [area for area in areas if area.area and all(map(area.encloses, areas))]
    if not outermost:
        why = f"{len(shown)} elements are called {quote(name)}; give the one that is meant an id of its own"
        raise AreaNotFoundError(why if len(shown) > 1 else not_found(Locator(label=name), [], screen))
    return outermost[0]


def named_masks(names: Sequence[str], captions: Sequence[str], screen: Screen) -> list[Bounds]:
    """The areas of every element that has one of the names, and of the value beside each caption."""
    found = {name: find(Locator(label=name), screen) or _matching(name, screen) for name in names}
    beside = {caption: _beside(caption, screen) for caption in captions}
    for name, elements in (*found.items(), *beside.items()):
        if not elements:
            what = quote(name) if name in found else f"value beside {quote(name)}"
            raise AreaNotFoundError(
                f'there is no {what} to ignore (give a label, an id or a pattern such as "#:#", in quotes); '
                + not_found_hint(name, screen)
            )
    return [_drawn_area(element, screen) for elements in (*found.values(), *beside.values()) for element in elements]


def status_bar(screen: Screen, platform: Platform) -> list[Bounds]:
    """Where the tree does not say, it is taken to end above the app's first fixed control or text."""
    whole = screen.bounds
    if screen.status_bar:
        return [screen.status_bar]
    if platform is Platform.WEB or (platform is Platform.IOS and whole.height < min(whole.width, _SHORTEST_TABLET)):
        return []
    tops = [
        element.bounds.top
        for element in screen.shown
        if (element.label or element.tappable) and element.bounds.top >= whole.height * _SHORTEST_STATUS_BAR
        if not any(holder.scrollable for holder in screen.ancestors(element))
    ]
    return [whole._replace(bottom=min([round(whole.height * _TALLEST_STATUS_BAR), *tops]))]


def fields_with_caret(screen: Screen, platform: Platform) -> list[Element]:
    """iOS does not say which field has the focus."""
    fields = [element for element in screen.shown if element.role is Role.FIELD]
    return [field for field in fields if field.focused] or (fields if platform is Platform.IOS else [])


def elements_in(region: Bounds, screen: Screen) -> list[Element]:
    """The named elements that lie in the region or hold it, those that fit it best first."""

    def fit(element: Element) -> float:
        shared = element.visible.clip(region).area
        return shared / (element.visible.area + region.area - shared)

    near = [e for e in screen.shown if (e.label or e.id) and e.visible.clip(region).area]
    return sorted((e for e in near if e.visible.area < screen.bounds.area // 2), key=fit, reverse=True)[:2]


def describe(regions: Sequence[Bounds], screen: Screen) -> str:
    """The largest regions, as in `24×24 at (16, 80) on "Search"`."""

    def one(region: Bounds) -> str:
        names = dict.fromkeys(quote(element.label or element.id, 40) for element in elements_in(region, screen))
        place = f"{region.width}×{region.height} at ({region.left}, {region.top})"
        return f"{place} on {' and '.join(names)}" if names else place

    largest = sorted(regions, key=lambda region: region.area, reverse=True)[:_MAX_LISTED]
    more = len(regions) - len(largest)
    return ", ".join(map(one, largest)) + f" and {more} more" * bool(more)


def _drawn_area(element: Element, screen: Screen) -> Bounds:
    """Its bounds inside its lists. `visible` is no use here: it leaves out what a badge or a dialog overlaps."""
    area = element.bounds.clip(screen.bounds)
    for holder in screen.ancestors(element):
        area = area.clip(holder.bounds) if holder.scrollable else area
    return area


def _matching(pattern: str, screen: Screen) -> list[Element]:
    """The elements with a text or id that fits the pattern, where `#` is a number and `*` is any text."""
    pieces = masked(normalize(pattern)).split("*") if "#" in pattern else normalize(pattern).split("*")
    # Each middle piece is taken where it first occurs, which keeps the time linear.
    middle = "".join(f"(?>.*?{re.escape(piece)})" for piece in pieces[1:-1])
    regex = re.compile(re.escape(pieces[0]) + middle + f".*{re.escape(pieces[-1])}" * (len(pieces) > 1))

    def fits(text: str) -> bool:
        return bool(text and regex.fullmatch(masked(normalize(text)) if "#" in pattern else normalize(text)))

    present = (element for element in screen.elements if element.obstacle is not Obstacle.HIDDEN)
    return [element for element in present if any(map(fits, (*texts_of(element), element.id)))]


def _beside(caption: str, screen: Screen) -> list[Element]:
    try:
        items = Selector(beside=caption).select(Observation(screen)) if caption.strip() else []
    except MissingPlaceError:
        return []
    return [item.element for item in items if item.element]
