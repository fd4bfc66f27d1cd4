"""A node of a platform's tree, in neutral terms and before anything is merged or dropped."""

import re
from dataclasses import dataclass, field

from devices.geometry import Bounds
from devices.hierarchy.traversal import Traversable
from devices.screen import Role
from devices.semantics import Semantics

TOGGLES = (Role.SWITCH, Role.CHECKBOX, Role.RADIO)
PERCENT = re.compile(r"\d+(?:[.,]\d+)? ?[%٪]|% ?\d+(?:[.,]\d+)?")

# Icon fonts use the private-use planes. Those characters, like the invisible ones, are not readable text.
_UNREADABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\ue000-\uf8ff\ufeff\ufffc\U000f0000-\U0010ffff]"
)


def readable(text: str | None) -> str:
    """Returns the text with its lines kept, icon glyphs removed and whitespace collapsed."""
    if not text:
        return ""
    lines = (" ".join(line.split()) for line in _UNREADABLE.sub("", text).splitlines())
    return "\n".join(line for line in lines if line)


@dataclass(slots=True, eq=False)
class Node(Traversable):
    role: Role
    bounds: Bounds
    label: str = ""
    detail: str = ""
    value: str = ""
    id: str = ""
    hidden: bool = False
    heading: bool = False
    tappable: bool = False
    blocked: bool = False
    """Whether something translucent over it takes its taps."""
    scrollable: bool = False
    enabled: bool = True
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    password: bool = False
    hinting: bool = False
    range: tuple[float, float] | None = None
    options: tuple[str, ...] = ()
    input_type: str = ""
    read_only: bool = False
    raised: bool = False
    """Whether it is drawn over other nodes regardless of tree order, like a bar, a dialog or a second window."""
    system: bool = False
    """Whether it is a dialog of the system, not of the app."""
    goes_back: bool = False
    """Whether it is the back button of an iOS navigation bar."""
    knob: Bounds | None = None
    """The only part of a switch that responds to a tap."""
    semantics: Semantics | None = None
    """Merging leaves them as the platform gave them."""
    children: list["Node"] = field(default_factory=list)
    named_by: "Node | None" = None
    """The descendant that gave this control its label. Its bounds are used for visibility and taps."""


@dataclass(frozen=True, slots=True)
class Tree:
    bounds: Bounds
    windows: list[Node]
    """Lowest first, without the keyboard and the system bars."""
    keyboard: Bounds | None = None
    navigation_bar: Bounds | None = None
    """Android's buttons for Back and Home, under which an app may draw."""
    status_bar: bool = True
    """Whether the top of the display is a status bar. A web page has none."""
    status_bar_bounds: Bounds | None = None
    density: float | None = None


def around(parts: list[Bounds]) -> Bounds:
    """The smallest rectangle that holds them all."""
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    return Bounds(min(lefts), min(tops), max(rights), max(bottoms))


def whole_display(parts: list[Bounds], display: Bounds | None) -> Bounds:
    """Returns the display that contains these windows. The windows alone give too small an area if none fills it."""
    seen = around([Bounds(0, 0, 0, 0), *parts])._replace(left=0, top=0)
    if display is None:
        return seen
    # The device may have rotated between the driver's two reads.
    turned = Bounds(0, 0, display.height, display.width)
    return turned if turned.encloses(seen) and not display.encloses(seen) else around([display, seen])
