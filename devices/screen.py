"""What is on a display, in one shape for every platform."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from devices.geometry import Bounds
from devices.semantics import SemanticNode


class Role(StrEnum):
    TEXT = "text"
    TITLE = "title"
    BUTTON = "button"
    LINK = "link"
    TAB = "tab"
    FIELD = "field"
    SWITCH = "switch"
    CHECKBOX = "checkbox"
    RADIO = "radio"
    SLIDER = "slider"
    """A slider. Its bounds are those of its track, or of its thumb if the tree has only that."""
    PICKER = "picker"
    """One wheel. Its value is the row in its middle."""
    SELECT = "select"
    """A control that shows the chosen option as its value. A tap opens the list of options."""
    PROGRESS = "progress"
    """A bar or a ring that shows a value. An indeterminate one is a spinner."""
    IMAGE = "image"
    LIST = "list"
    DIALOG = "dialog"
    TOAST = "toast"
    SPINNER = "spinner"
    GROUP = "group"


class Obstacle(StrEnum):
    """Why an element of the tree cannot be seen."""

    OFF_SCREEN = "off screen"
    KEYBOARD = "under the keyboard"
    COVERED = "covered"
    HIDDEN = "hidden"


@dataclass(frozen=True, slots=True)
class Element:
    number: int
    """The index in `Screen.elements`. It is valid only for this screen."""
    role: Role
    bounds: Bounds
    visible: Bounds
    """The part that can be seen and touched."""
    obstacle: Obstacle | None = None
    label: str = ""
    """The element's text, else its accessibility label, else a field's caption or placeholder."""
    detail: str = ""
    """A second name, such as the accessibility label of an element that also has text."""
    value: str = ""
    """What a field holds, or a slider, a picker or a select is set to."""
    id: str = ""
    inner_id: str = ""
    """The id of the text that gives a control its label."""
    captioned: bool = False
    """Whether the label is borrowed from a text beside it, which is an element of its own."""
    parent: int | None = None
    path: tuple[int, ...] = ()
    """The child indexes that lead to it in the original tree. Elements with a long common prefix are neighbours."""
    tappable: bool = False
    scrollable: bool = False
    enabled: bool = True
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    password: bool = False
    hinting: bool = False
    """Whether a field shows its placeholder, and so is surely empty."""
    range: tuple[float, float] | None = None
    """The minimum and maximum of a slider's value, if the tree gives them."""
    options: tuple[str, ...] = ()
    """The options of a picker or a select, in order, if the tree gives them."""
    input_type: str = ""
    """`date`, `time`, `datetime-local`, `month` or `week` for a field whose value is in ISO form and is not typed."""
    read_only: bool = False
    """Whether a field is known to be read-only. A tap on it may open a picker."""
    from_pixels: bool = False
    """Whether it is text that was read from a screenshot, and is not in the tree."""
    heading: bool = False
    """Whether the tree marks it as a heading."""
    redacted: bool = False
    """Whether `password` is set only because a secret was typed into it. The app shows its text."""

    @property
    def shown(self) -> bool:
        return self.obstacle is None

    @property
    def is_masked(self) -> bool:
        """Whether the app hides what is typed into it."""
        return self.password and not self.redacted


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Screen:
    bounds: Bounds
    elements: tuple[Element, ...]
    """In the order of the tree, parents first. Those that cannot be seen are here too, with their obstacle."""
    keyboard: Bounds | None = None
    script_error: str | None = None
    """The message of a React Native error screen."""
    system_dialog: bool = False
    """Whether a prompt of the system, such as for a permission, lies over the app."""
    back_button: Bounds | None = None
    """Where an iOS navigation bar has its back button."""
    density: float | None = None
    """How many of the screen's units make a dp, a point or a CSS pixel. None if the driver does not know."""
    semantic_nodes: tuple[SemanticNode, ...] | None = field(default=None, repr=False)
    """For the accessibility audit. Without them, it goes by the elements."""
    status_bar: Bounds | None = None
    """Where the status bar is, if the tree says so."""
    site: str = field(default="", compare=False, repr=False)
    """In a browser, the host and port of the page."""

    @classmethod
    def blank(cls) -> "Screen":
        return cls(Bounds(0, 0, 0, 0), ())

    @property
    def shown(self) -> list[Element]:
        return [element for element in self.elements if element.shown]

    @property
    def readable(self) -> bool:
        """Whether any visible element has text. Games, some web views and broken snapshots have none."""
        return any(element.label or element.value for element in self.shown)

    def ancestors(self, element: Element) -> Iterator[Element]:
        """Yields the element's ancestors, nearest first."""
        while element.parent is not None:
            element = self.elements[element.parent]
            yield element

    def descendants(self, element: Element) -> Iterator[Element]:
        for number in range(element.number + 1, len(self.elements)):
            other = self.elements[number]
            if other.parent is None or other.parent < element.number:
                return
            yield other
