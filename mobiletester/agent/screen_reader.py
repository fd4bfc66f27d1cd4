"""Reads settled, redacted screens from one device, and tracks what has changed since the last input."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TypeVar

from devices import (
    AppCrashedError,
    DeviceError,
    Element,
    Platform,
    Role,
    Screen,
    Screenshot,
    SupportsKeepAlive,
    offered,
)
from devices.worker import DeviceWorker
from mobiletester.agent import waits
from mobiletester.agent.errors import CrashError, NoEffectError, StepFailedError
from mobiletester.agent.observer import RunObserver
from mobiletester.agent.pixels.reader import PixelReader
from mobiletester.agent.screen.redaction import redact_screen
from mobiletester.agent.screen.state import (
    is_editing,
    is_loading,
    layout_of,
    screen_fingerprint,
    vanished_messages,
)
from mobiletester.agent.turns import take_turn
from mobiletester.cases.secrets import Secrets
from mobiletester.vision.frame import Frame

T = TypeVar("T")

_MAX_APPEARED = 200
_MAX_READS = 40
_MAX_SEEN = 5_000


@dataclass(slots=True)
class ScreenSnapshot:
    """A screen, with the times of the first and the last read that returned it."""

    screen: Screen
    first: float
    last: float


@dataclass(slots=True)
class SinceInput:
    """What the app has shown since the last input."""

    before: Screen
    reacted: bool = False
    """Whether anything on the screen has changed."""
    persistent_labels: set[str] = field(default_factory=set)
    """The labels that have been on every screen since before the input."""
    appeared: dict[str, Element] = field(default_factory=dict)
    """The elements that have appeared, by label, whether or not they are still there."""
    reads: deque[ScreenSnapshot] = field(default_factory=lambda: deque(maxlen=_MAX_READS))


class ScreenReader:
    """Inputs go through `send`, since each one restarts the wait for a settled screen."""

    def __init__(self, worker: DeviceWorker, secrets: Secrets, timeout: float) -> None:
        self.device = worker.device
        self.timeout = timeout
        """How long a check, or the search for an element, keeps looking."""
        self.device_seconds = 0.0
        self.call_started: float | None = None
        self.observers: list[RunObserver] = []
        self.pixels = PixelReader(self.device.info.platform, secrets)
        self.screen = Screen.blank()
        """The latest read."""
        self.previous = self.screen
        """The read before that, if no input lies between them."""
        self.history = SinceInput(self.screen, reacted=True)
        self.bound_from = 0.0
        """When "within 2 seconds" starts: at the last input, or at the end of a later wait or check."""
        self.seen: dict[str, None] = {}
        """The labels and ids seen so far, oldest first."""
        self.typed: set[str] = set()
        """What the run has typed, for as long as a field holds it."""
        self.secret_fields: set[tuple[str, str]] = set()
        self.revision = 0
        """Increases with each input, each wait and each change that a read finds."""
        self.is_timed = True
        """Whether this step or the next may have a time bound or be about a brief message. Reads are then frequent."""
        self._worker = worker
        self._secrets = secrets
        self._asked_at = self._read_at = self._read_before = self._sent_at = self._input_at = self._moved_at = 0.0
        self._reaction_due = 0.0
        self._layout: Hashable = None
        self._settle_timed_out = False

    async def call(self, verb: Callable[..., T], *arguments: object, timeout: float | None = None) -> T:
        started = self.call_started = waits.now()
        try:
            result = await self._worker.call(verb, *arguments, timeout=timeout)
        except AppCrashedError as error:
            raise CrashError(f"the app crashed ({self._secrets.redact(str(error))})") from None
        finally:
            self.device_seconds += waits.now() - started
        self.call_started = None
        return result

    async def send(self, verb: Callable[..., T], *arguments: object, timeout: float | None = None) -> T:
        """Send one input, and restart `history`: what appeared earlier is no evidence of this input's effect."""
        self.history = SinceInput(self.screen, persistent_labels={element.label for element in self.screen.elements})
        self._settle_timed_out, self._sent_at = False, waits.now()
        self.revision += 1
        for observer in self.observers:
            observer.on_input(getattr(verb, "__name__", ""), arguments)
        result = await self.call(verb, *arguments, timeout=timeout)
        self._input_at = self.bound_from = waits.now()
        self._reaction_due = self._input_at + waits.REACTION
        self._layout = None
        return result

    def start_screenshot(self) -> Callable[[], Screenshot] | None:
        return self._worker.start_screenshot()

    async def look(self, *, slowly: bool = False) -> Screen:
        """Read the screen. `slowly` is for a caller that expects to read it many times."""
        interval = waits.SLOW_POLL if slowly and not self.is_timed else waits.POLL
        await asyncio.sleep(self._asked_at + interval - waits.now())
        await take_turn()
        self._asked_at = waits.now()
        tree = redact_screen(await self.call(self.device.screen), self._secrets, self.secret_fields)
        read_at = waits.now()  # The time that OCR takes does not make what it reads any newer.
        screen = await self.pixels.add_text(tree)
        self.previous = self.screen if self._read_at > self._input_at else Screen.blank()
        self.revision += screen != self.screen or self._layout is None
        self.screen, self._read_before, self._read_at = screen, self._read_at, read_at
        reads = self.history.reads
        if reads and reads[-1].screen == screen and self._layout is not None:
            reads[-1].last = self._asked_at
        else:
            self._note_change(screen)
            reads.append(ScreenSnapshot(screen, self._asked_at, self._asked_at))
        return screen

    async def read_pixels(self, frame: Frame | None = None, *, at_once: bool = True) -> bool:
        """Add the text in the tree's gaps to this step's reads, if there is any. Returns whether it read again."""
        if is_loading(self.screen) or not await self.pixels.start(self.screen, frame, at_once=at_once):
            return False
        await self.look()
        await self.settled()
        return True

    async def seek_pixels(self) -> bool:
        """`read_pixels`, for a step that waits for a text. Most texts are only late, so the tree gets time first."""
        is_due = self.is_quiet and (self.since_input > waits.LATE_ELEMENT or self.pixels.is_likely_needed(self.screen))
        return is_due and await self.read_pixels(at_once=False)

    def is_past(self, deadline: float) -> bool:
        """OCR may take longer than a whole timeout. A step that waited for it gets two reads after its deadline."""
        return (self._read_before if self.pixels.has_run_ocr else waits.now()) > deadline

    async def recent(self) -> Screen:
        is_fresh = self._read_at > self._input_at and waits.now() - self._read_at < waits.FRESH
        return self.screen if is_fresh else await self.look()

    async def settled(self, meanwhile: Callable[[], object] | None = None) -> Screen:
        """The screen once the app has reacted to the last input and stopped moving and loading, or on a timeout.

        That takes two matching reads. If `meanwhile` is given, it is called between them to start background work,
        followed by `_between_reads`.
        """
        started = waits.now()
        await self._await_transition()
        await self.recent()
        while not self.is_settled:
            if self.is_past(started + (self.timeout if is_loading(self.screen) else waits.MOTION)):
                self._settle_timed_out = True  # Waiting again would be no better until the next input.
            if meanwhile and self._is_ready():
                meanwhile()
                await self._between_reads()
                # Time the read to end just before a background screenshot does, so that it is still fresh then.
                await asyncio.sleep(self._worker.screenshot_wait - (self._read_at - self._asked_at) - waits.FRESH / 3)
            await self.look(slowly=not self._is_ready())
        return self.screen

    @property
    def since_input(self) -> float:
        return waits.now() - self._input_at

    @property
    def is_settled(self) -> bool:
        """Whether the screen had settled at the latest read."""
        is_still = self._read_at > max(self._moved_at, self._input_at)
        return self._settle_timed_out or (is_still and self._is_ready())

    @property
    def is_quiet(self) -> bool:
        """Whether the app has had time to react, and is neither moving nor loading."""
        return self._read_at >= self._quiet_at and not is_loading(self.screen)

    async def look_when_quiet(self, meanwhile: Callable[[], object]) -> Screen:
        """Read the screen at the earliest moment at which it can count as quiet. `meanwhile` starts just before."""
        if self.is_timed or is_loading(self.screen):
            return await self.look(slowly=True)
        await asyncio.sleep(self._quiet_at - waits.now())
        meanwhile()
        return await self.look()

    async def require_reaction(self, otherwise: str) -> None:
        await self._await_transition()
        while not self.history.reacted:
            if self.is_past(self._input_at + self.timeout):
                raise NoEffectError(otherwise)
            await self.look()

    async def wait(self, seconds: float) -> None:
        async with self.watched():
            await asyncio.sleep(seconds)
        await self.look()
        self.revision += 1
        self.bound_from = waits.now()
        # After a wait, a toast that has gone counts only for a step that mentions one.
        appeared = self.history.appeared
        appeared.update({label: replace(element, role=Role.TEXT) for label, element in appeared.items()})

    @contextmanager
    def preserving_history(self) -> Iterator[None]:
        """Inputs in this block only bring something into view. Later checks still refer to the input before it."""
        history, bound_from = self.history, self.bound_from
        try:
            yield
        finally:
            self.history, self.bound_from = history, bound_from

    @asynccontextmanager
    async def watched(self, until: float = 0.0) -> AsyncIterator[None]:
        """Keep reading the screen during this block, to catch brief messages and keep the driver's session alive."""
        over = asyncio.Event()
        watcher = asyncio.create_task(self._watch(over, until))
        try:
            yield
            over.set()
            await watcher  # Cancelling would interrupt a read that is going well.
        finally:
            watcher.cancel()

    async def _watch(self, over: asyncio.Event, until: float) -> None:
        interval = waits.WATCH_POLL if self.is_timed else waits.QUIET
        # If the device has failed, the agent's next call raises.
        with suppress(DeviceError, StepFailedError):
            while not over.is_set():
                is_early = self.since_input < waits.WATCH or waits.now() < until
                try:
                    async with asyncio.timeout(interval if is_early else waits.KEEP_ALIVE):
                        await over.wait()
                except TimeoutError:
                    if is_early:
                        await self.look()
                    elif device := offered(self.device, SupportsKeepAlive):
                        await self._worker.call(device.keep_alive)

    def _note_change(self, screen: Screen) -> None:
        history, shown = self.history, screen.shown
        if (layout := layout_of(screen)) != self._layout:
            self._layout, self._moved_at = layout, self._read_at
        history.reacted = history.reacted or screen_fingerprint(screen) != screen_fingerprint(history.before)
        history.persistent_labels &= {element.label for element in screen.elements}
        old = {
            element.label for element in history.before.shown if element.role is not Role.TOAST
        } | history.persistent_labels
        for element in shown:
            self.seen |= dict.fromkeys((element.label, element.id))
            # Text from pixels counts only while it is drawn.
            is_new = element.label and element.label not in old and not element.from_pixels
            if is_new and len(history.appeared) < _MAX_APPEARED:
                history.appeared.setdefault(element.label, element)
        while len(self.seen) > _MAX_SEEN:
            del self.seen[next(iter(self.seen))]
        for message in vanished_messages(history.reads[-1].screen, screen) if history.reads else ():
            if message.label in history.appeared:
                history.appeared[message.label] = replace(message, role=Role.TOAST)
        self.typed &= {element.value for element in screen.elements if element.role is Role.FIELD}

    @property
    def _quiet_at(self) -> float:
        return max(self._moved_at + waits.QUIET, self._reaction_due)

    async def _await_transition(self) -> None:
        if not self.is_timed and self._read_at <= self._input_at:
            await asyncio.sleep(self._sent_at + waits.TRANSITION - waits.now())

    def _is_ready(self) -> bool:
        """Whether the app has reacted to the last input and is not loading. It may still be moving."""
        has_answered = self.history.reacted and not self._awaits_keyboard()
        return (has_answered or self._read_at - self._input_at >= waits.REACTION) and not is_loading(self.screen)

    def _awaits_keyboard(self) -> bool:
        """Whether a field has just been focused. The keyboard opens a moment later, and would intercept a tap."""
        has_none = self.screen.keyboard is None and self.device.info.platform is not Platform.WEB
        return has_none and is_editing(self.screen) and not is_editing(self.history.before)

    async def _between_reads(self) -> None:
        """For a call to the device that costs no time here, since the next read must wait for the background work."""
