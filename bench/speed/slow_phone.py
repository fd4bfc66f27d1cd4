"""The stand-in Android phone, taking the time that a real one would. No phone was timed for these figures."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lxml import etree

from devices import Bounds, Platform
from devices.virtual import Handset, shop_apps
from tests.rig.appium.android import AppiumReadyPhone
from tests.rig.appium.uiautomator import UiAutomatorServer
from tests.rig.appium.webdriver import WebDriverError, route

TREE = 0.1
SCREENSHOT = 0.2
INPUT = 0.1
DRAG = 0.5
COMMAND = 0.02
COLD_START = 1.0
IDLE = 0.5
"""UiAutomator calls a screen idle after this long without a change."""

_LOOK_UPS = ("exist", "waitForExists", "waitUntilGone", "objInfo")
_DELAYS = {
    "dumpWindowHierarchy": TREE,
    "takeScreenshot": SCREENSHOT,
    "swipePoints": DRAG,
    "am start": COLD_START,
    "am start-activity": COLD_START,
    **dict.fromkeys(("click", "setText", "pressKeyCode"), INPUT),
}


@contextmanager
def slow_phone(look_up: float = TREE) -> Iterator[AppiumReadyPhone]:
    """The shop's own pages slide in for 0.2 s, and its requests take 0.4 s."""
    phone = AppiumReadyPhone(Handset(Platform.ANDROID, shop_apps()))
    phone.faults.delays = dict.fromkeys(phone.commands, COMMAND) | dict.fromkeys(_LOOK_UPS, look_up) | _DELAYS
    phone.faults.delays["echo"] = 0  # It is built into the shell.
    phone.uiautomator = _SlowAppiumServer(phone.handset)
    phone.ports[6790] = phone.uiautomator.serve
    with phone:
        yield phone


class _SlowAppiumServer(UiAutomatorServer):
    """With the routes for elements, which the product does not use."""

    def answer(self, request: Any) -> Any:
        if request.route == "/elements" and self.settings["waitForIdleTimeout"] and self.handset.journal:
            time.sleep(max(0, self.handset.journal[-1].at + IDLE - self.handset.clock()))
        seconds = {
            "/screenshot": SCREENSHOT,
            "/actions": DRAG,
            "/elements": TREE,
            "/appium/device/press_keycode": INPUT,
        }
        time.sleep(INPUT if request.route.startswith("/element/") else seconds.get(request.route, 0))
        return super().answer(request)

    @route("POST", "/elements")  # type: ignore[untyped-decorator]
    def find(self, request: Any) -> list[dict[str, str]]:
        handle = request.arguments["selector"].encode().hex()
        return [{"element-6066-11e4-a52e-4f735466cecf": handle} for _ in self._nodes(handle)]

    @route("POST", "/element/([0-9a-f]+)/(click|value)")  # type: ignore[untyped-decorator]
    def use(self, request: Any, handle: str, verb: str) -> None:
        if not (nodes := self._nodes(handle)):
            raise WebDriverError("stale element reference", "The element does not exist in DOM anymore")
        self.handset.tap(Bounds(*map(int, re.findall(r"-?\d+", nodes[0].get("bounds")))).centre)
        if verb == "value":
            self.handset.set_text(request.arguments["text"])

    def _nodes(self, handle: str) -> Any:
        return etree.fromstring(self.handset.appium_xml().encode()).xpath(bytes.fromhex(handle).decode())
