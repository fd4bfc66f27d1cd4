"""The agent's eyes and hands: it reads screens without their secrets, knows when they have settled, and sends input."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from devices import AppCrashedError, AppState, DeviceError, Element, Orientation, Role, Screen
from devices.worker import DeviceWorker
from mobiletester.agent import waits
from mobiletester.agent.acting.concealing import conceal
from mobiletester.agent.checking.checks import Sight
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.language.matching import masked
from mobiletester.cases.secrets import Secrets

T = TypeVar("T")

_CLOCK = re.compile(r"(?<!\d)\d+(:\d\d)+")
_MAX_PASSING = 200
_MAX_SEEN = 5_000


class Phone:
    def __init__(self, worker: DeviceWorker, app: str, secrets: Secrets, patience: float) -> None:
        self.device = worker.device
        self.app = app
        self.patience = patience
        self.device_seconds = 0.0
        self.crash_log = ""
        self.screen = Screen.blank()
        """The latest read."""
        self.previous = self.screen
        """The read before that, if no input lies between them."""
        self.before = self.screen
        """The read before the latest input."""
        self.seen: dict[str, None] = {}
        """The labels that it has read, oldest first."""
        self._worker = worker
        self._secrets = secrets
        self.secret_fields: set[tuple[str, str]] = set()
        self._asked_at = self._read_at = self._input_at = self._moved_at = 0.0
        self._layout: Hashable = None
        self._restless = False
        self._reacted = True
        self._lingering: set[str] = set()
        self._new: dict[tuple[Role, str], Element] = {}

    async def call(self, verb: Callable[..., T], *arguments: object, timeout: float | None = None) -> T:
        started = waits.now()
        try:
            return await self._worker.call(verb, *arguments, timeout=timeout)
        except AppCrashedError as error:
            raise StepFailedError(f"the app crashed ({self._secrets.redact(str(error))})") from None
        finally:
            self.device_seconds += waits.now() - started

    async def send(self, verb: Callable[..., object], *arguments: object, timeout: float | None = None) -> None:
        """Give the device one input. What appeared before it is no evidence of what it did."""
        self.before, self._new, self._reacted, self._restless = self.screen, {}, False, False
        self._lingering = {element.label for element in self.screen.elements}
        await self.call(verb, *arguments, timeout=timeout)
        self._input_at, self._layout = waits.now(), None

    async def look(self) -> Screen:
        await asyncio.sleep(self._asked_at + waits.POLL - waits.now())
        self._asked_at = waits.now()
        screen = conceal(await self.call(self.device.screen), self._secrets, self.secret_fields)
        self.previous = self.screen if self._read_at > self._input_at else Screen.blank()
        self.screen, self._read_at = screen, waits.now()
        if (layout := _layout(screen)) != self._layout:
            self._layout, self._moved_at = layout, self._read_at
        self._reacted = self._reacted or content(screen) != content(self.before)
        self._lingering &= {element.label for element in screen.elements}
        old = {element.label for element in self.before.shown if element.role is not Role.TOAST} | self._lingering
        for element in screen.shown:
            self.seen[element.label] = None
            if element.label and element.label not in old and len(self._new) < _MAX_PASSING:
                self._new[element.role, element.label] = element
        while len(self.seen) > _MAX_SEEN:
            del self.seen[next(iter(self.seen))]
        return screen

    async def recent(self) -> Screen:
        is_fresh = self._read_at > self._input_at and waits.now() - self._read_at < waits.FRESH
        return self.screen if is_fresh else await self.look()

    async def settled(self) -> Screen:
        """The screen once the app has answered the last input, stopped moving and stopped loading, within bounds."""
        started = waits.now()
        await self.recent()
        while not self._restless and not self._is_calm():
            if waits.now() - started > (self.patience if _is_loading(self.screen) else waits.MOTION):
                self._restless = True  # Waiting again would be no better until the next input.
            await self.look()
        return self.screen

    @property
    def since_input(self) -> float:
        return waits.now() - self._input_at

    @property
    def reacted(self) -> bool:
        """Whether anything on the screen has changed since the last input."""
        return self._reacted

    @property
    def sight(self) -> Sight:
        shown = {element.label for element in self.screen.shown}
        is_quiet = self._read_at - self._moved_at >= waits.QUIET and self._read_at - self._input_at >= waits.REACTION
        return Sight(
            screen=self.screen,
            settled=is_quiet and not _is_loading(self.screen),
            passed=tuple(element for element in self._new.values() if element.label not in shown),
            lingering=frozenset(self._lingering),
        )

    def outdate_toasts(self) -> None:
        """After a wait, those that have gone count only for a step that speaks of a toast."""
        self._new = {key: replace(element, role=Role.TEXT) for key, element in self._new.items()}

    def hide_field(self, field: Element) -> None:
        """A secret goes into this field."""
        self.secret_fields.add((field.id, field.label))

    async def rotate(self, orientation: Orientation) -> None:
        is_wide = self.screen.bounds.width > self.screen.bounds.height
        self._worker.turned_from = self._worker.turned_from or (
            Orientation.LANDSCAPE if is_wide else Orientation.PORTRAIT
        )
        await self.send(self.device.rotate, orientation)

    async def turn_back(self, timeout: float | None = None) -> None:
        """Undo a step's rotation, which would otherwise pass from one case to the next."""
        if self._worker.turned_from:
            await self.send(self.device.rotate, self._worker.turned_from, timeout=timeout)
            self._worker.turned_from = None

    async def assert_alive(self) -> AppState:
        health = await self.call(self.device.health, self.app)
        if health.state in (AppState.IN_FRONT, AppState.IN_BACKGROUND):
            if self.screen.script_error:
                raise StepFailedError(f"the app shows a React Native error screen: {self.screen.script_error[:300]}")
            return health.state
        self.crash_log = self._secrets.redact(health.log)
        cause = re.search(r"[\w.$]*(?:Exception|Error)\b.*|[Ff]atal signal.*", self.crash_log)
        verb = {AppState.CRASHED: "crashed", AppState.NOT_RESPONDING: "is not responding (ANR)"}
        what = verb.get(health.state, "crashed or quit: it is no longer running")
        raise StepFailedError(f"the app {what}" + (f": {cause[0][:200]}" if cause else ""))

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """While the agent is busy elsewhere, catch what shows only briefly and keep the driver's session alive."""
        over = asyncio.Event()
        watcher = asyncio.create_task(self._watch(over))
        try:
            yield
            over.set()
            await watcher  # Cancelling would interrupt a read that is going well.
        finally:
            watcher.cancel()

    async def _watch(self, over: asyncio.Event) -> None:
        # If the device has failed, the agent's own next call will say so.
        with suppress(DeviceError, StepFailedError):
            while not over.is_set():
                is_early = self.since_input < waits.WATCH
                try:
                    await asyncio.wait_for(over.wait(), waits.WATCH_POLL if is_early else waits.KEEP_ALIVE)
                except TimeoutError:
                    await (self.look() if is_early else self._worker.call(self.device.keep_alive))

    def _is_calm(self) -> bool:
        has_answered = self._reacted or self._read_at - self._input_at >= waits.REACTION
        return has_answered and self._read_at > self._moved_at and not _is_loading(self.screen)


def content(screen: Screen) -> Hashable:
    """All that an input could change. A clock changes by itself."""
    return screen.keyboard, tuple(
        (_CLOCK.sub("", e.label), e.value, e.checked, e.selected, e.enabled, e.focused, e.role, e.bounds.top)
        for e in screen.shown
    )


def _layout(screen: Screen) -> Hashable:
    """Where everything is. Figures may tick, and change the width of their text as they do."""
    shapes = [(masked(element.label), element) for element in screen.shown if element.role is not Role.TOAST]
    return screen.keyboard, tuple(
        (shape, e.role, e.bounds if shape == e.label else e.bounds.top) for shape, e in shapes
    )


def _is_loading(screen: Screen) -> bool:
    return any(element.role is Role.SPINNER for element in screen.shown)
