"""One open page: reads its screen, sends it input, and detects crashes and hangs."""

import asyncio
import base64
from collections import deque
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar
from urllib.parse import urlsplit

from playwright.async_api import CDPSession, Dialog, Error, Page

from devices.browser import scripts, touch
from devices.browser.conditions import Conditions
from devices.browser.js_dialog import JsDialog
from devices.browser.snapshot import STYLES, Json, digest_of, read_boxes
from devices.browser.thread import summary
from devices.browser.tree import read_tree
from devices.conditions import Theme
from devices.device import AppHealth, AppState, Key
from devices.errors import AppCrashedError, DeviceError, HierarchyError
from devices.geometry import Bounds, Point
from devices.hierarchy import build_screen
from devices.screen import Role, Screen
from devices.screenshot import Screenshot

T = TypeVar("T")

_LOG_LINES = 50
_LONGEST_LINE = 2_000
_READ_ATTEMPTS = 20
_FIRST_READ_TIMEOUT = 2.0
_RETRY_SECONDS = 0.05
_FONT_SIZES = {"standard": 16, "fixed": 13}
_KEYS = {Key.ENTER: "Enter", Key.TAB: "Tab", Key.DELETE: "Backspace"}


class Tab:
    def __init__(self, page: Page, hang_timeout: float) -> None:
        """A page that gives no response for `hang_timeout` seconds counts as not responding."""
        self.page = page
        self.log: deque[str] = deque(maxlen=_LOG_LINES)
        self.fault: AppHealth | None = None
        self._hang_timeout = hang_timeout
        self._session: CDPSession | None = None
        self._finger = touch.Finger()
        self._prompt: JsDialog | None = None
        self._prompted = asyncio.Event()
        self._appearance = Theme.LIGHT, 1.0
        self._is_hidden = self._is_offline = False
        page.on("console", lambda message: self.log.append(f"{message.type}: {message.text[:_LONGEST_LINE]}"))
        page.on("pageerror", lambda error: self._on_crash(error.stack or f"Uncaught Error: {error.message}"))
        page.on("crash", lambda _: self._on_crash("Error: the page's process died"))
        page.on("dialog", self._on_dialog)

    async def open(self, url: str) -> None:
        try:
            response = await self._until_prompted(self.page.goto(url, wait_until="domcontentloaded"))
        except Error as error:
            cause = summary(error).removeprefix("Page.goto: ").partition(" at ")[0]
        else:
            if response is None or response.ok:
                return
            cause = f"HTTP {response.status}"
        # An address may hold a key, so its query is left out.
        raise DeviceError(
            f"Cannot open {url.partition('?')[0]} ({cause}). Serve the app there, or correct the address."
        )

    async def check(self) -> None:
        """Update `fault` with a round trip to the page. Any exception thrown so far is reported before the response."""
        if not self.fault:
            with suppress(AppCrashedError):
                await self._call_page(self._evaluate("0"))

    async def screen(self) -> Screen:
        screen = await self._call_page(self._retry_read(self._read))
        screen = self._prompt.screen() if self._prompt else screen or Screen.blank()
        return replace(screen, site=urlsplit(self.page.url).netloc.rpartition("@")[2])

    async def screenshot(self) -> Screenshot:
        data = await self._call_page(self._retry_read(self._capture))
        return self._prompt.screenshot() if self._prompt else Screenshot(data or b"")

    async def markup_digest(self) -> str | None:
        layout = await self._call_page(self._retry_read(self._capture_markup))
        return digest_of(layout) if layout else None

    async def touch(self, touches: list[touch.Touch]) -> None:
        await self._input(self._finger.play(await self._cdp(), touches))

    async def tap(self, point: Point) -> None:
        if not self._prompt:
            await self.touch(touch.press(point))
        elif (accepted := self._prompt.answer_at(point)) is not None:
            await self._answer(self._prompt, accepted)

    async def set_text(self, text: str) -> None:
        if self._prompt:
            self._prompt.text = text
        else:
            await self._input(self._replace_text(text))

    async def set_value(self, point: Point, value: str) -> bool:
        # A result of None means that the change opened a prompt.
        return (
            not self._prompt and await self._input(self.page.evaluate(scripts.SET_VALUE, [*point, value])) is not False
        )

    async def press(self, key: Key) -> None:
        if not self._prompt:
            await self._input(self.page.keyboard.press(_KEYS[key]))
        elif key is Key.ENTER:
            await self._answer(self._prompt, accepted=True)

    async def back(self) -> bool:
        """Go back. Returns False if there is nothing to go back to."""
        if self._prompt:
            await self._answer(self._prompt, accepted=False)
        elif any(element.role is Role.DIALOG for element in (await self.screen()).shown):
            await self._input(self.page.keyboard.press("Escape"))  # On the web, Escape closes a Modal.
        else:
            return await self._back_in_history()
        return True

    async def _back_in_history(self) -> bool:
        """Passes over the answers to forms, which the browser could only show by sending a form again."""
        history = await self._retry_read(self._history)
        if all(entry["url"] == "about:blank" for entry in history["entries"][: history["currentIndex"]]):
            return False
        try:
            await self._input(self.page.go_back(wait_until="commit"))
        except Error as error:
            if "net::ERR_" not in error.message:
                raise
            # The tab now shows the browser's own error page, as a phone's would.
            if "net::ERR_CACHE_MISS" in error.message:
                await self._call_page(self._retry_read(self._require_error_page))
                return await self._back_in_history()
        return True

    async def _history(self) -> Json:
        return await (await self._cdp()).send("Page.getNavigationHistory")

    async def _require_error_page(self) -> None:
        if not self.page.url.startswith("chrome-error:"):
            raise Error("The error page has not opened yet.")

    async def apply(self, conditions: Conditions, to_profile: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """`to_profile` applies those that are not a page's own. It waits for the page too, which may hang."""
        if self._responds:
            await self._call_page(to_profile())
            await self._set_appearance(conditions.theme, conditions.font_scale)
            await self._set_offline(conditions.offline)

    @property
    def has_prompt(self) -> bool:
        return self._prompt is not None

    async def _set_appearance(self, theme: Theme, font_scale: float) -> None:
        if (theme, font_scale) != self._appearance:
            self._appearance = theme, font_scale
            sizes = {name: round(size * font_scale) for name, size in _FONT_SIZES.items()}
            await self._call_page(self.page.emulate_media(color_scheme="dark" if theme is Theme.DARK else "light"))
            await self._call_page((await self._cdp()).send("Page.setFontSizes", {"fontSizes": sizes}))

    async def _set_offline(self, offline: bool) -> None:
        """Repeat the profile's state in this tab's own session, which would otherwise reset `navigator.onLine`.

        It must not block requests too: a page that hears `online` from the profile would still have no network.
        """
        if offline != self._is_offline:
            self._is_offline, session = offline, await self._cdp()
            network = {"offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
            await self._call_page(session.send("Network.enable"))
            await self._call_page(session.send("Network.overrideNetworkState", network))

    async def set_hidden(self, hidden: bool) -> None:
        """Tell the page that it has gone to the background, or returned."""
        if hidden != self._is_hidden and self._responds:
            self._is_hidden = hidden
            await self._call_page(self._evaluate(scripts.SET_HIDDEN, hidden))

    async def profile_id(self) -> str:
        return str((await (await self._cdp()).send("Target.getTargetInfo"))["targetInfo"]["browserContextId"])

    @property
    def _responds(self) -> bool:
        return not (self.fault or self._prompt or self.page.is_closed())

    async def _retry_read(self, read: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Retry a read, which is safe to repeat. A read during a navigation fails or never returns."""
        seconds = _FIRST_READ_TIMEOUT
        for _ in range(_READ_ATTEMPTS):
            try:
                return await asyncio.wait_for(read(), seconds)
            except TimeoutError:
                seconds *= 2
            except Error:
                await asyncio.sleep(_RETRY_SECONDS)
        return await read()

    async def _capture(self) -> bytes:
        # Playwright's `screenshot` would queue behind an earlier one that never returned.
        picture = await (await self._cdp()).send("Page.captureScreenshot", {"format": "jpeg", "quality": 85})
        return base64.b64decode(picture["data"])

    async def _capture_markup(self) -> Json:
        return await (await self._cdp()).send("DOMSnapshot.captureSnapshot", {"computedStyles": []})

    async def _read(self) -> Screen:
        session = await self._cdp()
        wanted = {"computedStyles": STYLES, "includePaintOrder": True, "includeDOMRects": True}
        metrics, layout, accessibility = await asyncio.gather(
            session.send("Page.getLayoutMetrics"),
            session.send("DOMSnapshot.captureSnapshot", wanted),
            session.send("Accessibility.getFullAXTree"),
        )
        viewport, content = metrics["cssVisualViewport"], metrics["cssContentSize"]
        display = Bounds(0, 0, round(viewport["clientWidth"]), round(viewport["clientHeight"]))
        scrolls = content["height"] > display.height + 1 or content["width"] > display.width + 1
        try:
            return build_screen(read_tree(read_boxes(layout, accessibility, viewport), display, scrolls=scrolls))
        except RecursionError:
            raise HierarchyError("The page nests too deeply to be read. Test a simpler page.") from None

    async def _replace_text(self, text: str) -> None:
        field = await self.page.evaluate(scripts.SELECT_FIELD)
        if field == "input" and {"\n", "\r"} & set(text):
            raise DeviceError("A field of one line cannot hold a line break. Type one line, then press Enter.")
        if field:
            await (self.page.keyboard.insert_text(text) if text else self.page.keyboard.press("Delete"))

    async def _answer(self, prompt: JsDialog, accepted: bool) -> None:
        self._prompt = None
        self._prompted.clear()
        await (prompt.dialog.accept(prompt.text) if accepted else prompt.dialog.dismiss())

    async def _input(self, work: Coroutine[Any, Any, T]) -> T | None:
        """Send input, and wait until the page has handled it. Raises without sending if the app has crashed."""
        if self.fault:
            work.close()
            raise AppCrashedError(self.fault.log.partition("\n")[0])
        answer = await self._call_page(work)
        await self._call_page(self._evaluate(scripts.NEXT_FRAME))
        return answer

    async def _evaluate(self, script: str, argument: object = None) -> None:
        try:
            await self.page.evaluate(script, argument)
        except Error:
            # A page that navigates or closes itself never responds, which is not an error.
            if not (self.page.context.browser and self.page.context.browser.is_connected()):
                raise

    async def _call_page(self, work: Coroutine[Any, Any, T]) -> T | None:
        if self.fault and self.fault.state is AppState.NOT_RESPONDING:
            work.close()
            raise AppCrashedError(self.fault.log)
        try:
            return await asyncio.wait_for(self._until_prompted(work), self._hang_timeout)
        except TimeoutError:
            self.fault = AppHealth(AppState.NOT_RESPONDING, f"the page answered nothing for {self._hang_timeout:g} s")
            raise AppCrashedError(self.fault.log) from None
        except Error:
            if self.fault:
                raise AppCrashedError(self.fault.log.partition("\n")[0]) from None
            if not (self.page.is_closed() and self.page.context.pages):
                raise
            return None

    async def _until_prompted(self, work: Coroutine[Any, Any, T]) -> T | None:
        """Returns the result of `work`, or None while a prompt is open, because the page does not respond then."""
        if self._prompt:
            work.close()
            return None
        task, prompted = asyncio.create_task(work), asyncio.create_task(self._prompted.wait())
        try:
            await asyncio.wait([task, prompted], return_when=asyncio.FIRST_COMPLETED)
            return task.result() if task.done() else None
        finally:
            task.cancel()
            prompted.cancel()

    async def _cdp(self) -> CDPSession:
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        return self._session

    def _on_dialog(self, dialog: Dialog) -> None:
        size = self.page.viewport_size or {"width": 0, "height": 0}
        self._prompt = JsDialog(dialog, Bounds(0, 0, size["width"], size["height"]))
        self._prompted.set()

    def _on_crash(self, report: str) -> None:
        self.log.append(report[:_LONGEST_LINE])
        self.fault = self.fault or AppHealth(AppState.CRASHED, report[:_LONGEST_LINE])
