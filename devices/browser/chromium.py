"""The browser's process, and a profile in it for each app."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    CDPSession,
    Error,
    Page,
    Playwright,
    StorageState,
    ViewportSize,
    async_playwright,
)

from devices.browser import scripts
from devices.browser.conditions import PERMISSION_NAMES, PERMISSION_SETTINGS, Conditions, set_offline
from devices.browser.tab import Tab
from devices.conditions import PermissionState
from devices.device import Orientation

VIEWPORTS = {
    Orientation.PORTRAIT: ViewportSize(width=390, height=844),
    Orientation.LANDSCAPE: ViewportSize(width=844, height=390),
}
_USER_AGENT = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36"
_FLAGS = ["--disable-gpu"]
_CLIPBOARD_PAGE = "https://clipboard.invalid/"
"""Only a secure page has a clipboard. This one is served by the driver, without a request."""


class Chromium:
    """The browser, which starts on first use. The apps' storage is kept in memory after `stop`."""

    def __init__(self, program: str) -> None:
        self._program = program
        self._starting: asyncio.Task[Browser] | None = None
        self._playwright: Playwright | None = None
        self._profiles: dict[str, BrowserContext] = {}
        self._saved: dict[str, StorageState] = {}
        self._applied: dict[str, Conditions] = {}
        """The conditions that each profile has."""
        self._session: CDPSession | None = None
        self._clipboard: Page | None = None

    async def profile(self, app: str, locale: str | None = None) -> BrowserContext:
        """A profile keeps its locale for life, so another locale gives a new profile with the same storage."""
        browser = await self._browser()
        if app in self._profiles and self._applied[app].locale != locale:
            self._saved[app] = await self._profiles[app].storage_state(indexed_db=True)
            await self._profiles.pop(app).close()
        if app not in self._profiles:
            self._applied[app] = Conditions(locale=locale)
            self._profiles[app] = await browser.new_context(
                viewport=VIEWPORTS[Orientation.PORTRAIT],
                is_mobile=True,
                has_touch=True,
                user_agent=_USER_AGENT.format(browser.version),
                accept_downloads=False,
                locale=locale,
                storage_state=self._saved.get(app),
            )
            self._profiles[app].set_default_timeout(0)  # The device has one deadline for every call.
            await self._profiles[app].add_init_script(scripts.NO_SWIPE_TO_GO_BACK)
        return self._profiles[app]

    async def apply(self, app: str, home: str, tab: Tab, wanted: Conditions) -> None:
        """Give the app's profile the wanted location, network and permissions. `tab` is one of its pages."""
        if not (profile := self._profiles.get(app)):
            return
        old = self._applied[app]
        if wanted.location != old.location:
            place = wanted.location
            await profile.set_geolocation({"latitude": place[0], "longitude": place[1]} if place else None)
        if wanted.offline != old.offline:
            await set_offline(profile, home, wanted.offline)
        for name in {*old.permissions, *wanted.permissions}:
            if (state := wanted.permissions.get(name, PermissionState.ASK)) != old.permissions.get(name):
                # Playwright can only grant. Chromium keeps these settings for as long as the session is attached.
                self._session = self._session or await (await self._browser()).new_browser_cdp_session()
                setting = {"permission": {"name": PERMISSION_NAMES[name]}, "setting": PERMISSION_SETTINGS[state]}
                await self._session.send(
                    "Browser.setPermission", setting | {"browserContextId": await tab.profile_id()}
                )
        self._applied[app] = replace(wanted, locale=old.locale)

    async def on_clipboard(self, script: str, argument: str | None = None) -> Any:
        """Run a script in a page that may use the clipboard, so that no app has to be given that permission."""
        browser = await self._browser()
        if not self._clipboard:
            profile = await browser.new_context(permissions=["clipboard-read", "clipboard-write"])
            await profile.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
            page = await profile.new_page()
            await page.goto(_CLIPBOARD_PAGE)
            self._clipboard = page
        return await self._clipboard.evaluate(script, argument)

    async def wipe(self, app: str) -> None:
        self._saved.pop(app, None)
        if profile := self._profiles.pop(app, None):
            with suppress(Error):
                await profile.close()

    async def stop(self) -> None:
        for app, profile in list(self._profiles.items()):
            with suppress(Error):
                self._saved[app] = await profile.storage_state(indexed_db=True)
        self._profiles.clear()
        self._session = self._clipboard = None
        if starting := self._starting:
            self._starting = None
            with suppress(Error):
                await (await starting).close()
        if playwright := self._playwright:
            self._playwright = None
            await playwright.stop()

    async def _browser(self) -> Browser:
        started = self._starting
        if started and started.done() and (started.exception() or not started.result().is_connected()):
            await self.stop()
        self._starting = self._starting or asyncio.create_task(self._start())
        # Cancelling the start halfway would leave processes that nothing can close.
        return await asyncio.shield(self._starting)

    async def _start(self) -> Browser:
        self._playwright = await async_playwright().start()
        # Ctrl-C reaches the whole process group. The caller decides when to close the browser.
        return await self._playwright.chromium.launch(executable_path=self._program, args=_FLAGS, handle_sigint=False)
