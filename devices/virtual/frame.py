"""One moment of the display, laid out. Touches, trees and screenshots all work from this."""

from collections.abc import Iterator
from dataclasses import dataclass

from devices.device import Platform
from devices.geometry import Bounds, Point
from devices.virtual.widgets import Dialog, Group, Labelled, Page, Widget


@dataclass(frozen=True, slots=True)
class Display:
    """Its size in points, upright, and the pixels to a point."""

    width: int
    height: int
    scale: float = 3


DISPLAYS = {Platform.ANDROID: Display(360, 800), Platform.IOS: Display(390, 844)}


@dataclass(frozen=True)
class TitleBar(Labelled):
    pass


@dataclass(frozen=True)
class TabBar(Group):
    pass


@dataclass(frozen=True)
class Keyboard(Labelled):
    label: str = "keyboard"


@dataclass(frozen=True)
class KeyCap(Labelled):
    pass


@dataclass(frozen=True)
class Toast(Labelled):
    pass


@dataclass(frozen=True, slots=True)
class Box:
    """A widget in its place, in points. It may reach beyond its parent, which clips it."""

    widget: Widget
    bounds: Bounds
    children: tuple["Box", ...] = ()
    focused: bool = False
    scroll_key: str = ""
    offset: int = 0
    reach: int = 0
    """How far it can scroll."""

    def paths(self) -> Iterator[tuple["Box", ...]]:
        """The way from this box to itself and to each box inside it, in reading order."""
        yield (self,)
        for child in self.children:
            for path in child.paths():
                yield (self, *path)

    def under(self, point: Point) -> list["Box"]:
        """The boxes at this point, innermost first."""
        if not self.bounds.holds(point):
            return []
        inner = next((boxes for child in reversed(self.children) if (boxes := child.under(point))), [])
        return [*inner, self]


@dataclass(frozen=True, slots=True)
class Frame:
    platform: Platform
    bounds: Bounds
    scale: float
    status_bar: Bounds
    app_id: str
    app_name: str
    pid: int
    react_native: bool
    page: Box
    overlay: Box | None
    keyboard: Box | None
    toast: Box | None
    system_package: str
    """Who owns the overlay, if that is a system dialog."""

    @property
    def landscape(self) -> bool:
        return self.bounds.width > self.bounds.height

    @property
    def secure(self) -> bool:
        return isinstance(self.page.widget, Page) and self.page.widget.secure

    @property
    def dialog(self) -> Dialog | None:
        return self.overlay.widget if self.overlay and isinstance(self.overlay.widget, Dialog) else None

    @property
    def front(self) -> Box:
        """The window that takes touches, the keyboard aside."""
        return self.overlay or self.page

    @property
    def unit(self) -> float:
        """How many of the units that the device taps in make a point."""
        return self.scale if self.platform is Platform.ANDROID else 1

    def outward(self, bounds: Bounds) -> Bounds:
        return Bounds(*(round(edge * self.unit) for edge in bounds))

    def inward(self, point: Point) -> Point:
        return Point(int(point.x // self.unit), int(point.y // self.unit))
