"""Selectors find elements on the screen. They filter by place first, then by role, id and text, then by `nth`."""

from collections.abc import Callable, Sequence
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator
from pydantic.json_schema import SkipJsonSchema

from devices import Element, Role
from devices.outline import Item, on_one_line
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import (
    has_id,
    heading_before,
    holders,
    is_row_of,
    is_whole,
    named,
    rows_named_like_bar,
    section,
    values_of,
)
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.screen.misreading import respelled
from mobiletester.agent.screen.patterns import Pattern, extract, reworded_pattern
from mobiletester.agent.screen.text import id_words, mentions, quote, texts_of
from mobiletester.value import Value

_RoleName = Literal[(*(role.value for role in Role), "row")]  # type: ignore[valid-type]
_TEXT_ROLES = (Role.TEXT, Role.TITLE, Role.TOAST)
_TEXTS = ("text", "contains", "within", "under", "until", "beside")


class Selector(Value):
    """The prompt in planning/check.txt explains each key."""

    model_config = ConfigDict(coerce_numbers_to_str=True, extra="forbid")

    role: _RoleName | None = None  # type: ignore[valid-type]
    id: str = ""
    text: str = ""
    contains: str = ""
    pattern: Pattern = ""
    without: Pattern = ""
    within: str = ""
    under: str = ""
    until: str = ""
    beside: str = ""
    alike: bool = False
    nth: int = 0
    one_section: SkipJsonSchema[bool] = False
    """Whether a line of the heading's size may end the section of `under`. Earlier recordings were approved without."""
    element: SkipJsonSchema[Locator | None] = Field(default=None)
    """A locator for a single element. Version 1 recordings select this way."""

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        if not (self.role or self.element or any(text.strip() for text in self.texts)):
            raise ValueError("a selector needs a role, an id, a text or a place")
        return self

    def __str__(self) -> str:
        words = [str(self.element or self.role or ("" if self.text or self.contains else "element"))]
        words += [quote(self.text)] * bool(self.text)
        if self.contains:
            words.append(f"containing {quote(self.contains)}" if words != [""] else quote(self.contains))
        words += [f"matching /{self.pattern}/"] * bool(self.pattern) + [f"with id {quote(self.id)}"] * bool(self.id)
        words += [f"without /{self.without}/"] * bool(self.without)
        words += [f"{name} {quote(getattr(self, name))}" for name in _TEXTS[2:] if getattr(self, name)]
        words += ["and those like it"] * self.alike + [f"(number {self.nth})"] * bool(self.nth)
        return " ".join(filter(None, words))

    @property
    def texts(self) -> list[str]:
        own = [self.id, self.pattern, self.without, *(getattr(self, name) for name in _TEXTS)]
        return [text for text in (*own, *(self.element.texts if self.element else ())) if text]

    @property
    def takes_rows(self) -> bool:
        return self.role == "row"

    def reworded(self, change: Callable[[str], str]) -> Self:
        changed: dict[str, object] = {name: change(getattr(self, name)) for name in _TEXTS}
        changed |= {name: reworded_pattern(getattr(self, name), change) for name in ("pattern", "without")}
        return self.model_copy(update=changed | {"element": self.element and self.element.reworded(change)})

    def texts_in(self, item: Item) -> list[str]:
        """The item's texts. For a row or a wrapper, those of everything inside it."""
        if item.element and item.element.from_pixels:
            return [respelled(item.element.label, self.text or self.contains)]
        if item.element and not self.takes_rows and (texts := texts_of(item.element)):
            return texts
        return list(dict.fromkeys(text for element in item.elements for text in texts_of(element)))

    def select(self, observation: Observation) -> list[Item]:
        """The matches in the order of the screen's text, including those scrolled out of view."""
        place = self.place(observation)
        if self.takes_rows:
            items = _rows(place) if place is not None else _all_rows(observation)
        elif place is not None:
            items = [item for top in place for item in top.walk() if item.element]
        else:
            items = [item for item in observation.items if item.element] + observation.messages
            items += observation.outline.unlisted if self.id or self.contains else []
        if self.element:
            found = find(self.element, observation.screen)
            items = [item for item in (*items, *observation.outline.unlisted) if item.element in found]
        if self.beside:
            items = self._beside(items, observation)
        items = [item for item in items if self.fits(item)]
        if self.alike and items and not (self.id and not self.element and not self.text):
            items = _like(items[0], observation.items)
        if not self.takes_rows:
            items = _without_duplicate_texts(items, by_text=bool(self.text or self.contains or self.pattern))
        if self.nth:
            return items[self.nth - 1 if self.nth > 0 else self.nth :][:1] if abs(self.nth) <= len(items) else []
        return items

    def place(self, observation: Observation) -> list[Item] | None:
        """The outermost items of the area to search, or None for the whole screen."""
        place = None
        if self.within:
            anchors = named(self.within, [*observation.items, *observation.outline.unlisted])
            rows = rows_named_like_bar(self.within, anchors, observation.items)
            if rows and not any(self.fits(item) for anchor in anchors for item in anchor.walk()):
                anchors = rows
            place = list(dict.fromkeys(item for anchor in anchors for item in self._inside(anchor)))
            place = [item for item in place if not any(holder in place for holder in holders(item))]
        if self.under or self.until:
            place = section(_items_in(place, observation), self.under, self.until)
        return place

    def later_heading(self, observation: Observation) -> Item | None:
        """A heading that may end the section of `under` before its first match."""
        matches = self.select(observation) if self.under and not self.until else []
        if not matches:
            return None
        place = self.model_copy(update={"under": ""}).place(observation)
        return heading_before(matches[0], self.under, _items_in(place, observation), by_size=self.one_section)

    def _inside(self, anchor: Item) -> list[Item]:
        is_text = bool(anchor.element and anchor.element.role not in (Role.LIST, Role.GROUP, Role.DIALOG))
        if is_text and not anchor.children and anchor.parent and is_row_of(anchor.parent, anchor):
            return anchor.parent.children if self.takes_rows else [anchor.parent]
        return anchor.children if self.takes_rows or not is_text else [anchor]

    def _beside(self, items: list[Item], observation: Observation) -> list[Item]:
        captions = named(self.beside, observation.items)
        captions = rows_named_like_bar(self.beside, captions, observation.items) or captions
        is_filtered = self.texts != [self.beside] or self.role not in (None, *_TEXT_ROLES)
        values = {value for caption in captions for value in values_of(caption)[: None if is_filtered else 1]}
        # A control or an id may lie further off in the row. A text may not: it could be another caption's value.
        rows = [caption.parent for caption in captions if caption.parent and is_row_of(caption.parent, caption)]
        rows += [
            other
            for row in rows
            if row.parent
            for other in row.parent.children
            if on_one_line(other.bounds, row.bounds)
        ]
        further = {item for row in rows for item in row.walk() if item.element and (item.element.tappable or self.id)}
        wrappers = {item for item in items if item.parent is None and values.intersection(item.walk())}
        fitting = [item for item in items if self.fits(item) and item not in captions]
        return [item for item in fitting if item in values | wrappers] or [
            item for item in fitting if is_filtered and item in further
        ]

    def fits(self, item: Item, texts: Sequence[str] | None = None) -> bool:
        element, texts = item.element, self.texts_in(item) if texts is None else texts
        roles = _TEXT_ROLES if self.role in _TEXT_ROLES else (self.role,)
        if self.role and not self.takes_rows:
            role = Role.LIST if item.is_list else element and element.role
            if role not in roles:
                return False
        if not (element and texts_of(element)) and not (self.role or self.id or self.element):
            return bool(element and self.contains and _is_test_id(self.contains, element))
        return (
            (not self.id or bool(element and has_id(element, self.id, by_stem=self.alike)))
            and (not self.text or any(is_whole(text, self.text, element) for text in texts))
            and not (self.without and any(extract(self.without, text) is not None for text in texts))
            and (not self.pattern or any(extract(self.pattern, text) is not None for text in texts))
            and (
                not self.contains
                or any(mentions(text, self.contains) for text in texts)
                or bool(element and _is_test_id(self.contains, element))
            )
        )


def _is_test_id(text: str, element: Element) -> bool:
    """Whether the text is the element's id. A plain word such as "error" never is: an empty box may have that id."""
    return text in (element.id, element.inner_id) and " " not in text and " " in id_words(text)


def _items_in(place: list[Item] | None, observation: Observation) -> list[Item]:
    return observation.items if place is None else [item for top in place for item in top.walk()]


def _rows(place: Sequence[Item]) -> list[Item]:
    return [row for item in place for row in (_rows(item.children) if item.is_list else [item])]


def _all_rows(observation: Observation) -> list[Item]:
    return [item for item in observation.items if item.parent and item.parent.is_list and not item.is_list]


def _like(example: Item, items: Sequence[Item]) -> list[Item]:
    """The same element in each row. Rows share a parent, so these elements' paths differ in exactly one index."""
    model = example.element
    if model is None or (example.parent and example.parent.is_list and example.children and not model.label):
        return example.parent.children if example.parent else [example]
    by_turn: dict[int, set[Item]] = {}
    for item in items:
        other = item.element
        if other and (other.role, len(other.path), not other.label) == (model.role, len(model.path), not model.label):
            turns = [turn for turn, pair in enumerate(zip(other.path, model.path, strict=True)) if pair[0] != pair[1]]
            if len(turns) == 1:
                by_turn.setdefault(turns[0], set()).add(item)
    rows = max(by_turn.values(), key=len, default=set())
    return [item for item in items if item is example or item in rows]


def _without_duplicate_texts(items: list[Item], *, by_text: bool) -> list[Item]:
    """Count each text once, even if its switch or its container has the same label."""
    labels = {item.element.label for item in items if item.element and item.element.captioned}
    items = [i for i in items if not (i.element and i.element.role is Role.TEXT and i.element.label in labels)]
    containers = {holder for item in items for holder in holders(item)} if by_text else set()
    return [i for i in items if not (i in containers and not (i.element and i.element.tappable and i.element.label))]
