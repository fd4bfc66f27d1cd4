"""Android through Appium's UiAutomator2 driver."""

import re
import shlex
from datetime import datetime
from typing import Any

from devices.appium.device import AppiumPhone
from devices.appium.logcat import LaunchLog
from devices.appium.session import AppiumSession
from devices.appium.settings import AppiumSettings
from devices.device import AppHealth, AppState, Key
from devices.errors import DeviceError
from devices.hierarchy import remembering_parser
from devices.screen import Screen
from devices.webdriver.line import Line, RefusedError

_CAPABILITIES = {"platformName": "Android", "automationName": "UiAutomator2"}
_SETTINGS = {
    "waitForIdleTimeout": 0,  # The caller does the waiting, and some apps are never idle.
    "enableMultiWindows": True,  # The keyboard and system dialogs are windows of their own.
    "snapshotMaxDepth": 200,  # The default of 70 cuts React Native trees short.
}
_KEY_CODES = {Key.HOME: 3, Key.BACK: 4, Key.TAB: 61, Key.ENTER: 66, Key.DELETE: 67}
_PACKAGE = re.compile(r"[A-Za-z]\w*(\.\w+)*", re.ASCII)
_PROMPTS = re.compile(r"android|.*\.(permissioncontroller|packageinstaller)")
_SHELL_SYNTAX = re.compile(r"[^\w@%+=:,./?#&-]+", re.ASCII)
_NOT_RUNNING, _IN_FRONT = 1, 4
_LOOKS, _BETWEEN_LOOKS = 10, 0.2
_LOG_LAG = 0.3


class UiAutomatorSession(AppiumSession):
    def clock(self) -> datetime:
        return datetime.fromisoformat(self.mobile("getDeviceTime"))

    def new_log_lines(self) -> list[str] | None:
        """None where the server withholds the log."""
        try:
            return [entry["message"] for entry in self._driver.get_log("logcat")]
        except RefusedError:
            return None


class AppiumAndroid(AppiumPhone[UiAutomatorSession]):
    def __init__(self, settings: AppiumSettings, timeout: float) -> None:
        # Appium would otherwise swipe at the lock screen of its own accord.
        capabilities = {**_CAPABILITIES, "skipUnlock": not settings.capability("unlockType")}

        def open_session() -> UiAutomatorSession:
            return UiAutomatorSession(settings, capabilities, _SETTINGS)

        super().__init__(settings, Line(settings.id, open_session, timeout, settings.start_timeout), timeout)
        self._log: LaunchLog | None = None
        self._parse = remembering_parser()

    def has_app(self, app: str) -> bool:
        return self._line.send(lambda session: session.has_app(app))

    def clear_data(self, app: str) -> str | None:
        with self._line.call():
            self._require_installed(app)
            self._mobile("clearApp", appId=app)
        return None

    def launch(self, app: str) -> None:
        with self._line.call():
            self._require_unlocked()
            self._require_installed(app)
            self.close_app(app)
            now = self._line.send(UiAutomatorSession.clock)
            unread = self._line.send(UiAutomatorSession.new_log_lines) or []
            self._log = LaunchLog(app, now, earlier=[*(self._log.lines if self._log else []), *unread])
            self._mobile("activateApp", appId=app)
            # Appium does not wait for the process, and an app that is still starting would look like one that died.
            for _ in range(_LOOKS):
                if self._state(app) is not AppState.NOT_RUNNING or self._fault(app):
                    break
                self._line.pause(_BETWEEN_LOOKS)

    def close_app(self, app: str) -> None:
        self._mobile("terminateApp", appId=_package(app), timeout=0)

    def open_link(self, app: str, url: str) -> None:
        # Appium puts the link on a command line of the device's shell, and escapes nothing but the ampersand.
        quoted = _SHELL_SYNTAX.sub(lambda syntax: shlex.quote(syntax[0]), url)
        self._mobile("deepLink", url=quoted, package=_package(app))

    def health(self, app: str) -> AppHealth:
        with self._line.call():
            state = self._state(app)
            if state is AppState.NOT_RUNNING and not self._fault(app):
                self._line.pause(_LOG_LAG)  # The log comes by a slower way than the news of the death.
            return self._fault(app) or AppHealth(state)

    def log(self, app: str) -> str:
        log = self._current_log(app)
        return log.tail if log else ""

    def screen(self) -> Screen:
        return self._parse(self._line.send(lambda session: session.source()))

    def set_text(self, text: str) -> None:
        # A text that ends in a backslash and an n makes the server drop every such pair and press Enter.
        padding = " " if text.endswith("\\n") else ""
        with self._line.call():
            self._mobile("replaceElementValue", elementId=self._focused_element(), text=text + padding)
            if padding:
                self.press(Key.DELETE)

    def press(self, key: Key) -> None:
        self._mobile("pressKey", keycode=_KEY_CODES[key])

    def hide_keyboard(self) -> None:
        # Appium's own command tries Escape first, which closes a dialog. Without a keyboard, Back leaves the screen.
        with self._line.call():
            if not self._keyboard_is_up():
                return
            self.press(Key.BACK)
            # Until Android has acted on that, a second call would send Back again.
            for _ in range(_LOOKS):
                if not self._keyboard_is_up():
                    return
                self._line.pause(_BETWEEN_LOOKS)

    def _keyboard_is_up(self) -> bool:
        # The window outlasts a keyboard that is sliding away, and the flag precedes one that has not come yet.
        return bool(self._mobile("isKeyboardShown") and self.screen().keyboard)

    def _state(self, app: str) -> AppState:
        state = self._line.send(lambda session: session.app_state(app))
        if state <= _NOT_RUNNING:
            return AppState.NOT_RUNNING
        if state == _IN_FRONT or _PROMPTS.fullmatch(self._mobile("getCurrentPackage") or ""):
            return AppState.IN_FRONT
        return AppState.IN_BACKGROUND

    def _fault(self, app: str) -> AppHealth | None:
        if log := self._current_log(app):
            return log.fault
        # Without a log only Android's dialogs tell. They do not say which package they are about.
        buttons = {element.id for element in self.screen().shown if element.id.startswith("aerr_")}
        if buttons:
            return AppHealth(AppState.NOT_RESPONDING if "aerr_wait" in buttons else AppState.CRASHED)
        return None

    def _current_log(self, app: str) -> LaunchLog | None:
        log = self._log
        if not log or log.app != app or (lines := self._line.send(UiAutomatorSession.new_log_lines)) is None:
            return None
        log.add(lines)
        return None if log.is_silent else log

    def _require_installed(self, app: str) -> None:
        if not self.has_app(app):
            raise self._not_installed(app)

    def _mobile(self, command: str, **arguments: object) -> Any:
        return self._line.send(lambda session: session.mobile(command, **arguments))


def _package(app: str) -> str:
    """Appium hands the name to the device's shell as it is."""
    if not _PACKAGE.fullmatch(app):
        raise DeviceError(f"{app!r} is no Android package name. Write it like com.example.shop.")
    return app
