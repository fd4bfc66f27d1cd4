"""Chromium as a phone whose apps are web pages."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from playwright.async_api import Error, Page

from devices.browser import scripts, touch
from devices.browser.addresses import address_of, with_arguments
from devices.browser.chromium import VIEWPORTS, Chromium
from devices.browser.conditions import PERMISSION_NAMES, Conditions
from devices.browser.js_dialog import placeholder_screenshot
from devices.browser.settings import BrowserSettings
from devices.browser.tab import Tab
from devices.browser.thread import BrowserThread
from devices.change import Change
from devices.conditions import LaunchArguments, PermissionState, Theme
from devices.device import AppHealth, AppState, DeviceInfo, DeviceState, Key, Orientation, Platform
from devices.errors import AppCrashedError, DeviceError, UnsupportedError
from devices.geometry import Bounds, Point
from devices.screen import Element, Screen
from devices.screenshot import Screenshot
from devices.undo import Undo

T = TypeVar("T")

_AT_LAUNCH = ("locale", "arguments")


class BrowserDevice:
    def __init__(self, settings: BrowserSettings, program: str, timeout: float) -> None:
        # Like Chrome on Android, this device has a Back key and reports which field has the focus.
        self._info = DeviceInfo(settings.id, Platform.WEB, "browser", "Chromium as a phone")
        self._addresses = settings.apps
        self._hang_timeout = timeout / 2
        self._thread = BrowserThread(settings.id, timeout)
        self._chromium = Chromium(program)
        self._orientation = Orientation.PORTRAIT
        self._tabs: dict[str, list[Tab]] = {}
        """For each running app: its own tab, then those that it has opened."""
        self._front: str | None = None
        self._conditions = dict.fromkeys(settings.apps, Conditions())

    @property
    def info(self) -> DeviceInfo:
        return self._info

    def state(self) -> DeviceState:
        """Always ready: the browser starts on the first launch, and restarts after a crash."""
        return DeviceState.READY

    def has_app(self, app: str) -> bool:
        return app in self._addresses

    def install(self, build: Path) -> None:
        raise UnsupportedError(
            f"{self.info.id} is a browser and cannot install {build.name}. "
            "Serve the app's web build, or choose a phone with --device."
        )

    def clear_data(self, app: str) -> None:
        self.close_app(app)
        self._thread.run(self._chromium.wipe(app))

    def launch(self, app: str) -> None:
        address = with_arguments(self._address(app), self._conditions[app].arguments)
        self.close_app(app)
        self._thread.run(self._open(app, address))

    def close_app(self, app: str) -> None:
        self._thread.run(self._close(app))

    def open_link(self, app: str, url: str) -> None:
        self._thread.run(self._open(app, address_of(url, self._address(app))))

    def health(self, app: str) -> AppHealth:
        if app not in self._tabs:
            return AppHealth(AppState.NOT_RUNNING)
        tab = self._tabs[app][0]
        self._thread.run(tab.check())
        if tab.page.is_closed():
            return tab.fault or AppHealth(AppState.NOT_RUNNING)
        return tab.fault or AppHealth(AppState.IN_FRONT if tab is self._front_tab() else AppState.IN_BACKGROUND)

    def log(self, app: str) -> str:
        return "\n".join(self._tabs[app][0].log.copy()) if app in self._tabs else ""

    def screen(self) -> Screen:
        return self._on_tab(Tab.screen) or Screen(self._display, ())

    def screenshot(self) -> Screenshot:
        return self._on_tab(Tab.screenshot) or placeholder_screenshot(self._display, [])

    def markup_digest(self) -> str | None:
        return self._on_tab(Tab.markup_digest)

    def tap(self, point: Point) -> None:
        self._on_tab(Tab.tap, point)

    def double_tap(self, point: Point) -> None:
        self._on_tab(Tab.touch, touch.double_press(point))

    def long_press(self, point: Point) -> None:
        self._on_tab(Tab.touch, touch.long_press(point))

    def swipe(self, start: Point, end: Point, seconds: float) -> None:
        self._on_tab(Tab.touch, touch.stroke(start, end, seconds))

    def drag(self, path: Sequence[Point], hold: float) -> None:
        self._on_tab(Tab.touch, touch.drag(path, hold))

    def pinch(self, area: Bounds, scale: float) -> None:
        self._on_tab(Tab.touch, touch.pinch(area, scale))

    def set_value(self, element: Element, value: str) -> bool:
        return bool(self._on_tab(Tab.set_value, element.visible.centre, value))

    def set_text(self, text: str) -> None:
        self._on_tab(Tab.set_text, text)

    def press(self, key: Key) -> None:
        if key is Key.HOME:
            self._thread.run(self._bring_to_front(None))
        elif key is Key.BACK:
            self._on_tab(self._back)
        else:
            self._on_tab(Tab.press, key)

    def hide_keyboard(self) -> None:
        """Does nothing: the browser has no on-screen keyboard."""

    def rotate(self, orientation: Orientation) -> None:
        self._orientation = orientation
        self._on_tab(self._set_viewport)

    def activate(self, app: str) -> None:
        if app in self._tabs:
            self._thread.run(self._bring_to_front(app))
        else:
            self.launch(app)

    def set_permission(self, app: str, permission: str, state: PermissionState) -> Undo:
        if permission not in PERMISSION_NAMES:
            raise UnsupportedError(
                f"{self.info.id} is a browser, which has no {permission} permission. "
                f"Use one of {', '.join(PERMISSION_NAMES)}, or choose a phone."
            )
        self._address(app)
        return self._change([app], "permissions", {**self._conditions[app].permissions, permission: state})

    def set_location(self, latitude: float, longitude: float) -> Undo:
        return self._change(list(self._addresses), "location", (latitude, longitude))

    def set_locale(self, app: str, locale: str) -> Undo:
        return self._change([app], "locale", locale)

    def set_theme(self, theme: Theme) -> Undo:
        return self._change(list(self._addresses), "theme", theme)

    def set_font_scale(self, scale: float) -> Undo:
        return self._change(list(self._addresses), "font_scale", scale)

    def set_airplane_mode(self, on: bool) -> Undo:
        return self._change(list(self._addresses), "offline", on)

    def set_launch_arguments(self, app: str, arguments: LaunchArguments) -> Undo:
        return self._change([app], "arguments", dict(arguments))

    def set_clipboard(self, text: str) -> Undo:
        def write(content: str) -> None:
            self._thread.run(self._chromium.on_clipboard(scripts.WRITE_CLIPBOARD, content))

        with self._new_change().making() as change:
            change.set("the clipboard", self.read_clipboard, write, text)
        return change.undo

    def read_clipboard(self) -> str:
        return str(self._thread.run(self._chromium.on_clipboard(scripts.READ_CLIPBOARD)))

    def keep_alive(self) -> None:
        """Does nothing: there is no session to expire."""

    def interrupt(self) -> None:
        self._thread.interrupt()

    def release(self) -> None:
        """Stop the browser, unless an app is still running in it."""
        if not self._tabs:
            self._thread.run(self._chromium.stop())

    @property
    def _display(self) -> Bounds:
        size = VIEWPORTS[self._orientation]
        return Bounds(0, 0, size["width"], size["height"])

    def _address(self, app: str) -> str:
        if app not in self._addresses:
            raise DeviceError(f"{self.info.id} has no address for {app}. Add one to its `apps` in devices.browser.")
        return self._addresses[app]

    def _change(self, apps: list[str], name: str, value: object) -> Undo:
        """Set one field of these apps' conditions."""

        def assign(values: dict[str, Any]) -> None:
            for app, each in values.items():
                self._conditions[app] = replace(self._conditions[app], **{name: each})
            for app in values.keys() & self._tabs.keys():
                with suppress(AppCrashedError):  # The next health check reports it.
                    self._thread.run(self._apply_conditions(app))

        for app in apps:
            self._address(app)
            if name not in _AT_LAUNCH and any(tab.has_prompt for tab in self._tabs.get(app, ())):
                raise DeviceError(
                    f"{app} shows a JavaScript dialog, which blocks this change. Answer the dialog first."
                )
        with self._new_change().making() as change:
            change.on_undo(partial(assign, {app: getattr(self._conditions[app], name) for app in apps}))
            assign(dict.fromkeys(apps, value))
        return change.undo

    def _new_change(self) -> Change:
        # Each call to the browser has its own deadline, and takes effect before it returns.
        return Change(self.info.id, nullcontext, lambda: None)

    async def _apply_conditions(self, app: str) -> None:
        """Apply them to the open pages. An app whose pages do not respond gets them at its next launch."""
        wanted = self._conditions[app]
        for tab in list(self._tabs[app]):
            await tab.apply(wanted, partial(self._chromium.apply, app, self._addresses[app], tab, wanted))

    async def _bring_to_front(self, app: str | None) -> None:
        self._front = app
        for owner, tabs in self._tabs.items():
            await tabs[0].set_hidden(owner != app)

    def _front_tab(self) -> Tab | None:
        tabs = self._tabs.get(self._front or "", [])
        return next((tab for tab in reversed(tabs) if not tab.page.is_closed()), None)

    def _on_tab(self, verb: Callable[..., Coroutine[Any, Any, T]], *arguments: object) -> T | None:
        """Call a `Tab` method on the foreground tab. Without one, do nothing and return None."""
        tab = self._front_tab()
        return self._thread.run(verb(tab, *arguments)) if tab else None

    async def _open(self, app: str, address: str) -> None:
        if app not in self._tabs:
            tabs: list[Tab] = []

            def adopt(page: Page) -> None:
                tabs.append(Tab(page, self._hang_timeout))
                page.on("popup", adopt)

            adopt(await (await self._chromium.profile(app, self._conditions[app].locale)).new_page())
            self._tabs[app] = tabs
        own, *others = self._tabs[app]
        for other in others:
            await other.page.close()
        await self._bring_to_front(app)
        await self._apply_conditions(app)
        await self._set_viewport(own)
        await own.open(address)

    async def _close(self, app: str) -> None:
        for tab in self._tabs.pop(app, []):
            with suppress(Error):  # The tab has already closed if the browser crashed.
                await tab.page.close()

    async def _back(self, tab: Tab) -> None:
        if await tab.back():
            return
        if any(tab is tabs[0] for tabs in self._tabs.values()):
            await self._bring_to_front(None)
        else:
            await tab.page.close()

    async def _set_viewport(self, tab: Tab) -> None:
        if tab.page.viewport_size != VIEWPORTS[self._orientation]:
            await tab.page.set_viewport_size(VIEWPORTS[self._orientation])
