"""What a device may offer beyond `Device`. docs/devices.md has the table of which driver offers what.

A driver without a capability leaves out its method, or raises `UnsupportedError` from it before it sends anything.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar, cast

from devices.device import Device, Orientation
from devices.errors import UnsupportedError
from devices.geometry import Bounds, Point
from devices.screen import Element
from devices.screen_recording import ScreenRecording
from devices.screenshot import Screenshot

Capability = TypeVar("Capability")


class SupportsHasApp(Protocol):
    def has_app(self, app: str) -> bool | None:
        """Whether the app is installed, or None where the driver cannot know without launching it."""


class SupportsInstall(Protocol):
    def install(self, build: Path) -> None: ...


class SupportsClearData(Protocol):
    def clear_data(self, app: str) -> str | None:
        """Clear the app's data. Returns a message about anything that this platform could not clear."""


class SupportsOpenLink(Protocol):
    def open_link(self, app: str, url: str) -> None: ...


class SupportsLog(Protocol):
    def log(self, app: str) -> str:
        """The last lines that the app logged since its launch."""


class SupportsScreenshot(Protocol):
    def screenshot(self) -> Screenshot: ...


class SupportsBackgroundScreenshot(Protocol):
    def background_screenshot(self) -> Screenshot:
        """Like `screenshot`, but called from a second thread while other calls go on, and ended by `interrupt` too.

        It need not reconnect: after a `DeviceError` the caller uses `screenshot`. Define it on the class itself,
        since a wrapper that forwards every attribute may not be safe on two threads.
        """


class SupportsMarkupDigest(Protocol):
    def markup_digest(self) -> str | None:
        """A digest of a page's markup and layout, or None if it draws more than those hold, as a canvas does.

        While it stays the same, the picture changes only by styles such as `:hover` and `:focus`.
        """


class SupportsRecordScreen(Protocol):
    def record_screen(self, seconds: float) -> ScreenRecording:
        """Start the device's own recorder, and return as it takes its first frame. It may stop after `seconds`."""


class SupportsDoubleTap(Protocol):
    def double_tap(self, point: Point) -> None: ...


class SupportsLongPress(Protocol):
    def long_press(self, point: Point) -> None: ...


class SupportsDrag(Protocol):
    def drag(self, path: Sequence[Point], hold: float) -> None:
        """Press at the first point for `hold` seconds, and move through the others in a third of a second each.

        The finger stops at the last point before it lifts, so the content does not keep scrolling.
        """


class SupportsPinch(Protocol):
    def pinch(self, area: Bounds, scale: float) -> None:
        """Move two fingers inside the area until they are `scale` times as far apart. Above 1 they spread."""


class SupportsSetValue(Protocol):
    def set_value(self, element: Element, value: str) -> bool:
        """Set a control of the latest screen by the platform's own command. The caller reads the result back.

        `value` is a row of a picker or a select, a date or time in ISO form, or a number in a slider's `range`.
        Returns False, with nothing sent, when there is no such command for this control.
        """


class SupportsHideKeyboard(Protocol):
    def hide_keyboard(self) -> None:
        """Close the keyboard if it is up, and otherwise do nothing."""


class SupportsRotate(Protocol):
    def rotate(self, orientation: Orientation) -> None:
        """Rotate the device. This does not raise if the app stays as it is: the caller checks the screen."""


class SupportsRestoreRotation(Protocol):
    def restore_rotation(self) -> None:
        """Restore the settings that `rotate` changed, such as auto-rotate."""


class SupportsKeepAlive(Protocol):
    def keep_alive(self) -> None:
        """Keep the driver's session from expiring. Called every few seconds while a run sends nothing."""


def offered(device: Device, capability: Callable[..., Capability]) -> Capability | None:
    """Returns the device typed as the given protocol, or None if it lacks that protocol's method."""
    return cast(Capability, device) if callable(getattr(device, method_of(capability), None)) else None


def require(device: Device, capability: Callable[..., Capability]) -> Capability:
    if (able := offered(device, capability)) is None:
        raise UnsupportedError(
            f"{device.info.id} does not support {method_of(capability)}: the {device.info.driver} driver lacks "
            f"{capability.__name__}. Choose another device, or add that method to the driver."
        )
    return able


def method_of(capability: Callable[..., object]) -> str:
    return next(name for name in vars(capability) if not name.startswith("_"))
