"""The controls of a screen, and which of them are like rows of one group."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from devices import Element, Obstacle, Role, Screen
from devices.outline import on_one_line
from mobiletester.runs.explore.texts import id_of, name_of, one_line

MAX_CONTROLS = 200
"""On one screen."""

# A tap does nothing for a slider or a wheel, and a list or a dialog takes taps only to keep them from what is beneath.
_NOT_TAPPED = (Role.SLIDER, Role.PICKER, Role.LIST, Role.DIALOG, Role.PROGRESS, Role.SPINNER, Role.TOAST)
_LONG_LIST = 6
_LONGEST_MENU_ITEM = 30

_Pattern = tuple[Role, str, tuple[int, ...], tuple[int, ...]]
"""A role, an id, and the path before and after the one index in which like rows differ."""


@dataclass(frozen=True, slots=True)
class Control:
    key: str
    """Its name, and its number among the controls of that name. It finds the control again on a later screen."""
    name: str
    """Its role, label and id, without what changes with the app's data."""
    element: Element
    number: int = 1
    """Which of the controls of its name it is."""
    group: str = ""
    """The same for the like controls in the rows of a list, a menu or a row of buttons."""
    is_row: bool = False
    """Whether its group is long, or has rows of several parts. Such rows may come and go with the app's data."""
    has_figures: bool = False
    """Whether most rows of its group show a number, as products and orders do, and a menu does not."""
    in_bar: bool = False
    """Whether it is a tab, or is beside the title."""

    @property
    def is_field(self) -> bool:
        return self.element.role is Role.FIELD

    @property
    def is_toggle(self) -> bool:
        return self.element.checked is not None

    def __str__(self) -> str:
        label = one_line(self.element.label or self.element.id)
        return f'"{label}"' if label else f"an unlabelled {self.element.role}"


def controls_of(screen: Screen) -> list[Control]:
    """The controls in the order of the tree, with those that scrolling would bring into view."""
    present = present_elements(screen)
    elements = [each for each in present if each.tappable and each.role not in _NOT_TAPPED][:MAX_CONTROLS]
    # Some trees mark nothing as tappable, as in Android's pop-up menus.
    elements = elements or [e for e in screen.shown if e.role is Role.TEXT and 0 < len(e.label) <= _LONGEST_MENU_ITEM]
    title = next((each.bounds for each in screen.shown if each.role is Role.TITLE), None)
    patterns, seen, controls = _patterns(elements), Counter[str](), []
    rows = {pattern: _rows(pattern, elements, patterns, present) for pattern in dict.fromkeys(patterns.values())}
    for element in elements:
        pattern, name = patterns.get(element.number), _name(element)
        own_rows = rows[pattern] if pattern else []
        is_compound = 2 * sum(len(row) > 1 for row in own_rows) > len(own_rows)
        with_figures = sum(any(each.isdigit() for text in row for each in text) for row in own_rows)
        seen[name] += 1
        controls.append(
            Control(
                key=f"{name}|{seen[name]}",
                name=name,
                element=element,
                number=seen[name],
                group=str(pattern or ""),
                is_row=is_compound or len(own_rows) >= _LONG_LIST,
                has_figures=4 * with_figures > 3 * len(own_rows),
                in_bar=element.role is Role.TAB or bool(title and on_one_line(title, element.bounds)),
            )
        )
    return controls


def present_elements(screen: Screen) -> list[Element]:
    """The elements that are in view, under the keyboard, or in a list that can scroll to them."""
    has_dialog = any(each.role is Role.DIALOG for each in screen.shown)

    def can_scroll_to(element: Element) -> bool:
        holders = {holder.role for holder in screen.ancestors(element) if holder.shown}
        return Role.LIST in holders and (Role.DIALOG in holders or not has_dialog)

    return [
        each
        for each in screen.elements
        if each.obstacle in (None, Obstacle.KEYBOARD) or (each.obstacle is Obstacle.OFF_SCREEN and can_scroll_to(each))
    ]


def _name(element: Element) -> str:
    id = id_of(element)
    # A field may lose its placeholder when it is filled.
    label = "" if element.role is Role.FIELD and id else name_of(element.label)
    return f"{element.role}|{label}|{element.id if element.role is Role.FIELD and id else id}"


def _patterns(elements: Sequence[Element]) -> dict[int, _Pattern]:
    """For each element that has like ones, the pattern that it shares with the most."""
    candidates = [each for each in elements if each.role not in (Role.FIELD, Role.TAB)]
    counts = Counter(pattern for each in candidates for pattern in _patterns_of(each))
    best = {each.number: max(_patterns_of(each), key=counts.__getitem__) for each in candidates}
    heights: dict[_Pattern, list[int]] = defaultdict(list)
    for each in candidates:
        heights[best[each.number]].append(each.bounds.height)
    # Two unrelated controls may have such paths by chance.
    groups = {key for key, own in heights.items() if len(own) > 2 or (len(own) == 2 and abs(own[0] - own[1]) <= 1)}
    return {number: pattern for number, pattern in best.items() if pattern in groups}


def _patterns_of(element: Element) -> Iterator[_Pattern]:
    path, id = _path(element), id_of(element)
    if element.label.isdecimal():  # The days of a calendar and the keys of a pad are one group, in many rows.
        yield element.role, "#", (), (len(path),)
        return
    for depth in reversed(range(len(path))):
        yield element.role, id, path[:depth], path[depth + 1 :]


def _rows(
    pattern: _Pattern, elements: Sequence[Element], patterns: dict[int, _Pattern], present: Sequence[Element]
) -> list[list[str]]:
    """The texts of each row of the group."""
    members, holder = [each for each in elements if patterns.get(each.number) == pattern], pattern[2]
    if pattern[1] == "#":
        return [[each.label] for each in members]
    texts: dict[int, dict[str, None]] = defaultdict(dict)
    for each in present:
        if each.label and len(path := _path(each)) > len(holder) and path[: len(holder)] == holder:
            # A symbol is the control's icon.
            texts[path[len(holder)]] |= dict.fromkeys([each.label] * any(map(str.isalnum, each.label)))
    return [list(texts[_path(each)[len(holder)]]) for each in members]


def _path(element: Element) -> tuple[int, ...]:
    """A custom driver may set `parent` and no `path`."""
    return element.path or (-1 if element.parent is None else element.parent, element.number)
