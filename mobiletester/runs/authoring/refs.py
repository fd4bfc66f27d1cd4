"""Short names for the controls of a screen. A ref lasts while its control is surely the same, and is never reused."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count

from devices import Element, Obstacle, Role, Screen
from devices.outline import Item, on_one_line, outline

_CONTROLS = (Role.FIELD, Role.SLIDER, Role.PICKER, Role.SELECT, Role.SWITCH, Role.CHECKBOX, Role.RADIO)


@dataclass(frozen=True, slots=True)
class _Control:
    element: Element
    name: tuple[object, ...]
    context: frozenset[str]
    """The texts that say what the control is for, such as those of its row, its dialog and the screen's title."""


class Refs:
    """A control keeps its ref while its name stays, no text leaves its context, and no other control fits as well.

    So the Remove button of the next row does not get the ref of the one that was just tapped, even in the same place.
    """

    def __init__(self) -> None:
        self._numbers = count(1)
        self._controls: dict[str, _Control] = {}
        self._last_screen: Screen | None = None

    def element(self, ref: str) -> Element | None:
        """The element on the latest screen, or None if the ref is stale or unknown."""
        control = self._controls.get(ref)
        return control.element if control else None

    def update(self, screen: Screen) -> dict[int, str]:
        """Take in the latest screen. Returns the ref of each control in view, by the element's number."""
        controls = list(_controls_of(screen))
        if self._last_screen and _layout(self._last_screen) == _layout(screen):
            kept = {control.element.number: ref for ref, control in self._controls.items()}
        else:
            kept = self._surviving(controls)
        self._controls = {kept.get(each.element.number) or f"e{next(self._numbers)}": each for each in controls}
        self._last_screen = screen
        return {control.element.number: ref for ref, control in self._controls.items()}

    def clear(self) -> None:
        """Make every ref stale."""
        self._controls, self._last_screen = {}, None

    def _surviving(self, controls: list[_Control]) -> dict[int, str]:
        by_name = defaultdict(list)
        for control in controls:
            by_name[control.name].append(control)
        pairs = [
            (ref, new.element.number)
            for ref, old in self._controls.items()
            for new in by_name[old.name]
            if old.context <= new.context
        ]
        refs, numbers = Counter(ref for ref, _ in pairs), Counter(number for _, number in pairs)
        return {number: ref for ref, number in pairs if refs[ref] == numbers[number] == 1}


def _layout(screen: Screen) -> list[tuple[object, ...]]:
    """What must be unchanged for controls that look alike to keep their refs. States may differ."""
    return [(each.role, *_texts(each), each.detail, each.id, each.bounds, each.obstacle) for each in screen.elements]


def _texts(element: Element) -> list[str]:
    """A row may be named only by what its field holds."""
    value = element.value if element.role is Role.FIELD and not element.password else ""
    return [text for text in (element.label, value) if text]


def _controls_of(screen: Screen) -> Iterator[_Control]:
    titles = frozenset(element.label for element in screen.shown if element.role is Role.TITLE)
    counters = _stepper_values(screen)

    @cache
    def contents(item: Item) -> list[Element]:
        return [element for element in item.elements if element.role is not Role.TOAST]

    @cache
    def has_caption(item: Item) -> bool:
        return any(any(map(str.isalpha, each.label)) for each in contents(item) if not _is_control(each))

    def context(element: Element, holders: list[Item]) -> Iterator[Element]:
        if element.role is Role.TAB or (element.scrollable and not element.tappable):
            return  # A tab or a list stays the same whatever it shows.
        yield from next((contents(each) for each in holders if _is_row(each) or _is_dialog(each)), ())
        group = next(filter(has_caption, holders), holders[-1])
        is_page = group is holders[-1] or any(each.scrollable for each in contents(group))
        # Further down a page come messages that go by themselves, and that do not say what the control is for.
        yield from (each for each in contents(group) if not is_page or each.bounds.top < element.bounds.bottom)

    for item in outline(screen).root.walk():
        element = item.element
        if element and _is_control(element) and element.obstacle in (None, Obstacle.KEYBOARD):
            name = (element.role, element.label, element.detail, element.id, element.inner_id)
            texts = (_texts(each) for each in context(element, list(_holders(item)) or [item]) if each not in counters)
            yield _Control(element, name, titles.union(*texts))


def _stepper_values(screen: Screen) -> list[Element]:
    """Each text with a number between two small buttons of one size. It changes, and names nothing."""
    shown = [each for each in screen.shown if not any(up.role is Role.BUTTON for up in screen.ancestors(each))]
    return [
        text
        for left, text, right in zip(shown, shown[1:], shown[2:], strict=False)
        if text.role is Role.TEXT and any(map(str.isdigit, text.label))
        if all(key.role is Role.BUTTON and on_one_line(key.bounds, text.bounds) for key in (left, right))
        if left.bounds.width == right.bounds.width <= 2 * left.bounds.height
    ]


def _holders(item: Item) -> Iterator[Item]:
    while item.parent:
        item = item.parent
        yield item


def _is_control(element: Element) -> bool:
    return element.tappable or element.scrollable or element.role in _CONTROLS


def _is_row(item: Item) -> bool:
    return bool(item.parent and item.parent.is_list)


def _is_dialog(item: Item) -> bool:
    return bool(item.element and item.element.role is Role.DIALOG)
