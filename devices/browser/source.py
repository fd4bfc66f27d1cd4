"""The devices that `devices.browser` names."""

import shutil
from collections.abc import Sequence
from importlib.util import find_spec

from devices.browser.settings import BrowserSettings
from devices.device import Device
from devices.errors import DeviceError

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")


class BrowserSource:
    def __init__(self, entries: Sequence[BrowserSettings], timeout: float) -> None:
        self._entries = entries
        self._timeout = timeout
        self._devices: list[Device] = []

    def scan(self) -> list[Device]:
        if not find_spec("playwright"):
            raise DeviceError("devices.browser needs Playwright. In the checkout, run: pip install '.[browser]'")
        from devices.browser.device import BrowserDevice

        if not self._devices:
            self._devices = [BrowserDevice(entry, _program(entry), self._timeout) for entry in self._entries]
        return list(self._devices)


def _program(entry: BrowserSettings) -> str:
    names = (entry.chromium,) if entry.chromium else _PROGRAMS
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise DeviceError(
        f"{entry.id} has no browser (looked for {', '.join(names)}). "
        "Install Chromium, or give its path as `chromium` in that entry of devices.browser."
    )
