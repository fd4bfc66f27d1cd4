"""Locators describe an element so that it can be found again: by label, id, role and neighbours, not position."""

from collections.abc import Callable, Sequence

from pydantic import Field

from devices import Bounds, Element, Obstacle, Role, Screen
from devices.outline import on_one_line
from mobiletester.agent.screen.misreading import respelled
from mobiletester.agent.screen.rows import neighbours, owned_by
from mobiletester.agent.screen.text import (
    FROM_PIXELS,
    id_words,
    label_parts,
    masked,
    mentions,
    nearest,
    quote,
    same,
    texts_of,
    without_symbols,
)
from mobiletester.value import Value

# A redesign may swap one of a family for another. A button that has become a title is another element.
_FAMILIES = (
    {Role.BUTTON, Role.LINK, Role.TAB},
    {Role.SWITCH, Role.CHECKBOX, Role.RADIO},
    {Role.TEXT, Role.TITLE, Role.TOAST},
)
# The roles that older recordings give to controls that now have their own. Their label was then their value.
_FORMER_ROLES = {Role.SELECT: (Role.BUTTON, Role.LIST), Role.PICKER: (Role.FIELD, Role.LIST, Role.SLIDER, Role.BUTTON)}
VALUE_ROLES = (Role.SLIDER, Role.PICKER, Role.SELECT)


class Locator(Value):
    """Describes an element. If only `label` is set, it is a name from a step or a model, and may also be an id."""

    role: Role | None = None
    label: str = ""
    id: str = ""
    like: str = ""
    """The label with `#` for its numbers, for an element whose numbers are the thing to check."""
    near: tuple[str, ...] = ()
    nth: int = 0
    """Which of several, from 1, or from -1 for the last."""
    key: tuple[int, int] | None = None
    """Its number among the identical keys of one control, and their count, as for stepper buttons or rating stars."""
    in_list: bool = False
    """Whether it is in a list, so that scrolling may find it."""
    spot: Bounds | None = Field(default=None, exclude=True)
    """Its position, when nothing else distinguishes it from identical elements. Valid for this run only."""

    def __str__(self) -> str:
        name = (
            quote(self.label or self.like)
            if self.label or self.like
            else f"with id {quote(self.id)}"
            if self.id
            else ""
        )
        near = f"near {' and '.join(map(quote, self.near))}" if self.near else ""
        which = f"(number {self.nth})" * bool(self.nth), "(key {} of {})".format(*self.key) if self.key else ""
        return " ".join(filter(None, (self.role, name, near, *which)))

    @property
    def texts(self) -> list[str]:
        return [self.label, self.like, id_words(self.id), *self.near]

    def reworded(self, change: Callable[[str], str]) -> "Locator":
        words = {"label": change(self.label), "like": change(self.like), "near": tuple(map(change, self.near))}
        return self.model_copy(update=words)


def find(locator: Locator, screen: Screen) -> list[Element]:
    """Every matching element, in view or not. Unreachable ones are returned only when there are no others."""
    present = [element for element in screen.elements if element.obstacle is not Obstacle.HIDDEN]
    if locator.role:
        found = _described(locator, present) or _by_former_role(locator, present)
    else:
        found = _named(locator.label, present)
    if locator.role in (None, Role.TEXT) and (drawn := [element for element in present if element.from_pixels]):
        in_tree = [element for element in found if element.shown and not element.from_pixels]
        alike = [element for element in drawn if same(respelled(element.label, locator.label), locator.label)]
        found = found if locator.near or locator.nth else in_tree or found
        found = found or alike
    found = [element for element in found if not _is_unreachable(element, screen)] or found
    for text in locator.near:
        marks = [element for element in present if same(element.label, text)]
        found = owned_by(marks or [element for element in present if _starts_with(element, text)], found, screen)
    if locator.nth:
        found = found[locator.nth - 1 if locator.nth > 0 else locator.nth :][:1] * (abs(locator.nth) <= len(found))
    if locator.key:
        number, count = locator.key
        controls = (_keys(element, screen) for element in found)
        found = list(dict.fromkeys(keys[number - 1] for keys in controls if 0 < number <= count == len(keys)))
    if len(found) > 1 and locator.spot:
        found = [element for element in found if element.bounds == locator.spot] or found
    return found


def locator_for(element: Element, screen: Screen, step: str, *, by_label: bool = True) -> Locator:
    """The simplest locator that finds only this element. Without `by_label`, it does not depend on the text."""
    label = element.label if by_label or element.role is Role.FIELD or element.value else ""
    first, *rest = label_parts(label) or [""]
    if element.tappable and mentions(step, first) and not any(mentions(step, part) for part in rest):
        # The rest of a merged label, such as a price, may change without making it another row.
        label = first if find(Locator(role=element.role, label=first), screen) == [element] else label
    like = masked(element.label) if not label and masked(element.label) != element.label else ""
    in_list = any(ancestor.scrollable for ancestor in screen.ancestors(element))
    locator = Locator(role=element.role, label=label, id=element.id or element.inner_id, like=like, in_list=in_list)

    # Keep a neighbour that the step names even if the element is unique: later, the only row may be another row.
    others = [other for other in neighbours(element, screen) if not same(other.label, element.label)]
    texts = [other.label for other in others]
    holders = list(screen.ancestors(element))
    names = [other.label for other in others if other.role is Role.TEXT or other in holders]
    named = [name for name in names if _is_named(name, step) and not mentions(element.label, name)]
    steady = sorted(texts, key=lambda text: masked(text) != text)
    is_nameless = not (label or locator.id or any(map(str.isalpha, like)))
    choices: list[tuple[str, ...]] = [
        *((text,) for text in named),
        *([] if is_nameless or named else [()]),
        *((text,) for text in steady),
        (),
    ]
    # A wheel's neighbours are its own rows and those of other wheels, which all change.
    keys = _keys(element, screen)
    for key in (None, (keys.index(element) + 1, len(keys))) if len(keys) > 1 else (None,):
        for near in [()] if element.role is Role.PICKER else choices:
            candidate = locator.model_copy(update={"near": near, "key": key})
            if find(candidate, screen) == [element]:
                return candidate
    if element.role in VALUE_ROLES and element in (identical := find(locator, screen)):
        return locator.model_copy(update={"nth": identical.index(element) + 1})
    if not by_label and element.label and not label:
        return locator_for(element, screen, step)  # If the text changes, it is not found and can be healed.
    return locator.model_copy(update={"spot": element.bounds})


def _is_unreachable(element: Element, screen: Screen) -> bool:
    """Whether it is covered, or off screen with no list to scroll it in, like the next month of a calendar."""
    if element.obstacle is Obstacle.OFF_SCREEN:
        return not any(holder.role is Role.LIST for holder in screen.ancestors(element))
    return element.obstacle is Obstacle.COVERED


def _keys(element: Element, screen: Screen) -> list[Element]:
    """The element and the buttons beside it in the same wrapper, if none has a label of its own."""
    if element.role in VALUE_ROLES or not element.tappable or (element.label and not element.captioned):
        return [element]
    return [
        other
        for other in screen.elements
        if other.role is element.role and other.label == element.label and other.path[:-1] == element.path[:-1]
        if other is element or on_one_line(other.bounds, element.bounds)
    ]


def _is_named(label: str, step: str) -> bool:
    return any(map(str.isalpha, label)) and mentions(step, label_parts(label)[0])


def not_found(locator: Locator, found: Sequence[Element], screen: Screen) -> str:
    if found:
        return f"{len(found)} elements fit {locator}; say which one, such as by what it is next to"
    name = locator.label or locator.like
    if element := merged_into(name, screen):
        return (
            f"{quote(name)} is only a part of the label {quote(element.label)}, so it cannot be touched by itself. "
            "In React Native, set accessible={false} on the touchable around it"
        )
    return f"nothing fits {locator}; {not_found_hint(name, screen)}"


def merged_into(name: str, screen: Screen) -> Element | None:
    """The control whose label has this name as a later part, as iOS gives a React Native row."""
    rows = (element for element in screen.shown if element.tappable)
    return next((e for e in rows if any(same(part, name) for part in label_parts(without_symbols(e.label))[1:])), None)


def not_found_hint(wanted: str, screen: Screen) -> str:
    """Describe the screen for an error about a missing `wanted`: the nearest text, and the first few texts."""
    texts = list(dict.fromkeys(text for element in screen.shown for text in texts_of(element)))
    if not texts:
        return "the screen has no readable text"
    near = nearest(wanted, texts)
    listing = ", ".join(quote(text, 50) for text in texts[:10]) + (", …" if len(texts) > 10 else "")
    listing += f" ({FROM_PIXELS})" * any(element.from_pixels for element in screen.shown)
    return (f"the nearest is {quote(near)}; " if near else "") + f"the screen shows {listing}"


def _named(name: str, elements: Sequence[Element]) -> list[Element]:
    tests: list[Callable[[Element], bool]] = [
        lambda element: same(element.label, name) or same(element.detail, name),
        lambda element: id_words(name) in map(id_words, filter(None, (element.id, element.inner_id))),
        lambda element: any(map(str.isalnum, name)) and same(without_symbols(element.label), name),
        # A React Native row on iOS has one label for all that it holds, and goes by the first part.
        lambda element: _starts_with(element, name),
    ]
    for test in tests if name.strip() else []:
        if found := [element for element in elements if test(element)]:
            controls = [element for element in found if element.tappable or element.role in VALUE_ROLES]
            return [element for element in controls if not element.captioned] or controls or found
    return []


def _starts_with(element: Element, name: str) -> bool:
    return element.tappable and any(same(part, name) for part in label_parts(without_symbols(element.label))[:1])


def _described(locator: Locator, elements: Sequence[Element]) -> list[Element]:
    family = next((family for family in _FAMILIES if locator.role in family), {locator.role})
    found = [element for element in elements if element.role in family]
    with_id = [element for element in found if locator.id and locator.id in (element.id, element.inner_id)]
    if locator.label:
        # An id alone is not enough: the same button may say "Delete" where it said "Save".
        whole = [e for e in found if same(e.label, locator.label) or same(e.detail, locator.label)]
        found = whole or [element for element in found if _starts_with(element, locator.label)]
        # A field, though, may lose its placeholder when it is filled.
        found = found or [element for element in with_id if element.role is Role.FIELD and not element.label]
        found = [element for element in found if element in with_id] or found
        return [element for element in found if element.role is locator.role] or found
    if with_id or (locator.id and not (locator.near or any(map(str.isalpha, locator.like)))):
        return with_id
    if locator.like:
        return [element for element in found if same(masked(element.label), locator.like)]
    # A locator without a label never matches a control that has one.
    return [element for element in found if not (element.tappable and element.label)]


def _by_former_role(locator: Locator, elements: Sequence[Element]) -> list[Element]:
    def fits(element: Element) -> bool:
        if locator.label:
            return same(element.label, locator.label) or same(element.value, locator.label)
        return bool(locator.id) and locator.id in (element.id, element.inner_id)

    return [element for element in elements if locator.role in _FORMER_ROLES.get(element.role, ()) and fits(element)]
