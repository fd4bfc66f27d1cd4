"""Sorts screens into states. A state is all the screens of one structure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from devices import Role, Screen
from mobiletester.runs.explore.controls import MAX_CONTROLS, Control, controls_of, present_elements
from mobiletester.runs.explore.structure import Structure, is_same
from mobiletester.runs.explore.texts import labels_of, one_line, plain

_MAX_VIEWS = 30
_MAX_TEXTS = 2000


@dataclass(frozen=True, slots=True)
class View:
    """One settled screen."""

    screen: Screen
    controls: dict[str, Control]
    """By key."""
    structure: Structure
    labels: frozenset[str]

    @classmethod
    def of(cls, screen: Screen) -> "View":
        controls = controls_of(screen)
        return cls(screen, {each.key: each for each in controls}, Structure.of(screen, controls), labels_of(screen))


@dataclass(frozen=True, slots=True)
class Entry:
    """How a screen was opened."""

    source: "State"
    control: Control | None

    def earlier_pages(self) -> list["State"]:
        """Those that the same control has just led through, as Next does. A page with new text is none of them."""
        pages, entry = [], self.source.entry
        while entry and entry.control and self.control and entry.control.key == self.control.key:
            pages.append(entry.source)
            entry = entry.source.entry
        return pages

    def is_like(self, other: "Entry | None") -> bool:
        """Whether both are one control, or rows of one list, on one page."""
        if not (other and other.control and self.control and self.source.page == other.source.page):
            return False
        return self.control.key == other.control.key or (
            self.control.is_row and self.control.group == other.control.group
        )


@dataclass(eq=False, slots=True)
class State:
    id: int
    first: View
    entry: Entry | None
    """How it was first opened. None at a clean start."""
    page: int
    """The same for the states of one page with other content, such as an empty cart and a full one."""
    name: str
    structures: list[Structure]
    """That of `first`, and those that scrolling and typing have made of it."""
    controls: dict[str, Control] = field(default_factory=dict)
    """Every control that it has had, as it was first seen."""
    labels: set[str] = field(default_factory=set)
    """Every masked text that it has had."""
    texts: set[str] = field(default_factory=set)
    """Every plain text, name and value that has been in view."""
    steady: set[str] = field(default_factory=set)
    """The labels that were in view when it first opened, and that it has had each time since."""

    @property
    def is_of_system(self) -> bool:
        return self.first.screen.system_dialog

    def ancestors(self) -> Iterator["State"]:
        """The states through which it was first reached, nearest first."""
        state = self
        while state.entry:
            yield (state := state.entry.source)

    def note(self, view: View, *, has_opened: bool) -> None:
        shown = view.screen.shown
        if len(self.controls) < 2 * MAX_CONTROLS:
            self.controls |= {key: each for key, each in view.controls.items() if key not in self.controls}
        if len(self.texts) < _MAX_TEXTS:
            self.labels |= view.labels
            self.texts |= {plain(text) for each in shown for text in (each.label, each.detail, each.value) if text}
        if has_opened:
            self.steady &= {each.label for each in present_elements(view.screen)}


class States:
    def __init__(self) -> None:
        self.all: list[State] = []
        self._by_structure: dict[Structure, State] = {}
        self._counts = Counter[str]()

    @property
    def common(self) -> set[str]:
        """The controls and texts that most states have, such as those of a web site's header."""
        return {name for name, count in self._counts.items() if count > 2 and 2 * count > len(self.all)}

    def knows(self, view: View) -> bool:
        """Whether just this structure has been met before."""
        return view.structure in self._by_structure

    def find(self, view: View, entry: Entry | None = None) -> State | None:
        structure = view.structure
        if known := self._by_structure.get(structure):
            return known
        common, by_row = self.common, entry if entry and entry.control and entry.control.is_row else None
        earlier = entry.earlier_pages() if entry else ()
        matches = [
            (len(structure.controls ^ other.controls) + len(structure.texts ^ other.texts), state.id)
            for state in self.all
            for other in state.structures
            if state not in earlier or structure.texts <= other.texts
            if is_same(structure, other, common, from_like_rows=by_row is not None and by_row.is_like(state.entry))
        ]
        return self.all[min(matches)[1] - 1] if matches else None

    def place(self, view: View, entry: Entry | None = None) -> State:
        """The view's state, which may be a new one."""
        if not (state := self.find(view, entry)):
            id, steady = len(self.all) + 1, {each.label for each in view.screen.shown}
            state = State(
                id, view, entry, self._page(view, entry) or id, self._name(view, id), [view.structure], steady=steady
            )
            self.all.append(state)
            self._counts.update(view.structure.controls | view.structure.texts)
        self._by_structure[view.structure] = state
        return state

    def extend(self, state: State, view: View) -> None:
        """Take the view as this state, since it came of scrolling or typing."""
        self._by_structure.setdefault(view.structure, state)
        if view.structure not in state.structures and len(state.structures) < _MAX_VIEWS:
            state.structures.append(view.structure)

    def rename(self, state: State, name: str) -> None:
        if name := one_line(name):
            state.name = name if all(each.name != name for each in self.all if each is not state) else state.name

    def _page(self, view: View, entry: Entry | None) -> int | None:
        """That of a state with the same title, if this one came from it, is opened as it is, or is under its tab."""
        own = view.structure
        for state in self.all if own.title or own.heading else ():
            its = state.first.structure
            is_related = own.tabs or (entry and (entry.source is state or entry.is_like(state.entry)))
            has_title = own.heading == its.heading and (
                own.title == its.title or (own.heading and not (own.title and its.title))
            )
            if is_related and has_title and (own.layer, own.tabs) == (its.layer, its.tabs):
                return state.page
        return None

    def _name(self, view: View, id: int) -> str:
        """Its title, and if another state has that, the first text that the other lacks."""
        present = [each for each in present_elements(view.screen) if any(map(str.isalpha, each.label))]
        # A heading is the better name only where the title is that of the whole site.
        titles = [each for each in present if each.role is Role.TITLE]
        headings = [each for each in present if each.heading]
        is_site = (
            bool(titles and headings) and sum(e.role is Role.LINK for e in present[: present.index(headings[0])]) > 1
        )
        named = headings if is_site else titles or headings or [each for each in present if each.selected] or present
        name = one_line(named[0].label) if named else f"Screen {id}"
        taken = {each.name for each in self.all}
        others = {label for each in self.all if each.name.startswith(name) for label in each.texts}
        bar = {each.element.number for each in view.controls.values() if each.in_bar}
        body = sorted((each for each in present if each.shown), key=lambda each: each.number in bar)
        labels = (each.label for each in body if not any(map(str.isdigit, each.label)))
        own = (label for label in labels if plain(label) not in others)
        choices = (name, *(f"{name} ({one_line(label, 30)})" for label in own), f"{name} ({id})")
        return next(each for each in choices if each not in taken)
