"""The app on one device: reads settled, redacted screens, sends inputs, and checks the app's health."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from typing import TypeVar

from devices import (
    AppCrashedError,
    AppHealth,
    AppState,
    DeviceError,
    DeviceState,
    Element,
    Orientation,
    Platform,
    Role,
    Screen,
    Screenshot,
    SupportsHideKeyboard,
    SupportsKeepAlive,
    SupportsReadClipboard,
    SupportsRestoreRotation,
    SupportsRotate,
    SupportsSetClipboard,
    Undo,
    offered,
    require,
)
from devices.worker import DeviceWorker
from mobiletester.agent import waits
from mobiletester.agent.errors import CrashError, NoEffectError, StepFailedError
from mobiletester.agent.health import AppCondition
from mobiletester.agent.observer import RunObserver
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.pixels.reader import PixelReader
from mobiletester.agent.screen.redaction import redact_screen
from mobiletester.agent.screen.state import (
    is_editing,
    is_loading,
    layout_of,
    orientation_of,
    screen_fingerprint,
    vanished_messages,
)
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


class AppSession:
    def __init__(self, worker: DeviceWorker, app: str, secrets: Secrets, timeout: float) -> None:
        self.device = worker.device
        self.app = app
        self.timeout = timeout
        """How long a check, or the search for an element, keeps looking."""
        self.device_seconds = 0.0
        self.call_started: float | None = None
        self.crash_log = ""
        self.on_password: Callable[[str], object] | None = None
        """Called just before a text that is not a secret is typed into a password field."""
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
        self.launch_arguments: dict[str, str] = {}
        self.appearance: dict[str, str] = {}
        """The locale, theme and font scale that the run has set."""
        self.baselines_used: dict[str, tuple[int, bool]] = {}
        """For each baseline that the run has matched or saved: its content's hash, and whether the run saved it."""
        self.is_away = False
        """Whether the latest health check found another app in front."""
        self.second_app: str | None = None
        """The other app that a step has opened, until the app under test is in front again."""
        self.shade_opened_in: SinceInput | None = None
        """The `history` of the input that last opened the notification shade."""
        self.was_ended = False
        """Whether a step made the system end the app in the background, and it has not run since."""
        self._worker = worker
        self._secrets = secrets
        self._asked_at = self._read_at = self._read_before = self._sent_at = self._input_at = self._moved_at = 0.0
        self._reaction_due = 0.0
        self._layout: Hashable = None
        self._settle_timed_out = False
        self._in_front: tuple[int, float] | None = None
        """The revision and the time at which the app was last found in front."""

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

    async def change(self, setting: str, setter: Callable[..., Undo], *arguments: object) -> None:
        """Send a change of the phone's state. The first change of each setting is undone when the run ends."""

        @wraps(setter)
        def apply() -> None:
            self._worker.undo.apply(setting, partial(setter, *arguments))

        await self.send(apply)

    def close_afterwards(self, app: str) -> None:
        self._worker.undo.push(f"process of {app}", partial(self.device.close_app, app))

    async def read_clipboard(self) -> str:
        """The clipboard's text, redacted. Text that the app copied is cleared afterwards: it could pass a later run."""
        text = await self.call(require(self.device, SupportsReadClipboard).read_clipboard)
        if text and (device := offered(self.device, SupportsSetClipboard)):
            self._worker.undo.push("clipboard", partial(device.set_clipboard, ""))
        return self._secrets.redact(text)

    def start_screenshot(self) -> Callable[[], Screenshot] | None:
        return self._worker.start_screenshot()

    async def look(self, *, slowly: bool = False) -> Screen:
        """Read the screen. `slowly` is for a caller that expects to read it many times."""
        interval = waits.SLOW_POLL if slowly and not self.is_timed else waits.POLL
        await asyncio.sleep(self._asked_at + interval - waits.now())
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

    def begin_step(self) -> None:
        self.forget_health()  # Every step looks for a crash itself.
        self.pixels.begin_step()
        self.screen = self.screen if self.pixels.is_on else tree_of(self.screen)

    async def recent(self) -> Screen:
        is_fresh = self._read_at > self._input_at and waits.now() - self._read_at < waits.FRESH
        return self.screen if is_fresh else await self.look()

    async def settled(self, meanwhile: Callable[[], object] | None = None) -> Screen:
        """The screen once the app has reacted to the last input and stopped moving and loading, or on a timeout.

        That takes two matching reads. If `meanwhile` is given, it is called between them to start background work,
        and the app's health is checked then, so that `assert_still_alive` can skip that call.
        """
        started = waits.now()
        await self._await_transition()
        await self.recent()
        while not self.is_settled:
            if self.is_past(started + (self.timeout if is_loading(self.screen) else waits.MOTION)):
                self._settle_timed_out = True  # Waiting again would be no better until the next input.
            if meanwhile and self._is_ready():
                meanwhile()
                await self._health()  # An app that restarts itself is not running for a moment, so this fails nothing.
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

    @property
    def may_omit_elements(self) -> bool:
        """Android leaves what is wholly under the keyboard out of its tree."""
        return self.screen.keyboard is not None and self.device.info.platform is Platform.ANDROID

    async def hide_keyboard(self) -> Screen:
        await self.send(require(self.device, SupportsHideKeyboard).hide_keyboard)
        return await self.settled()

    async def uncover(self) -> None:
        """Hide the keyboard for a check. The app's time to react still counts from the input that is checked."""
        reaction_due = self._reaction_due
        with self.preserving_history():
            await self.hide_keyboard()
        self._reaction_due = reaction_due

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

    async def launch(self) -> None:
        self.screen = Screen.blank()  # The previous screen does not belong to this launch.
        self.was_ended, self.second_app, self.crash_log = False, None, ""
        self.pixels.stop()
        await self.send(self.device.launch, self.app)
        deadline = waits.now() + waits.LAUNCH
        while (health := await self.call(self.device.health, self.app)).state is not AppState.IN_FRONT:
            if health.state in (AppState.CRASHED, AppState.NOT_RESPONDING):
                await self.assert_alive()
            if waits.now() > deadline:
                raise DeviceError(
                    f"{self.app} is {health.state} {waits.LAUNCH:g} s after its launch on {self.device.info.id}. "
                    "Unlock the device, and check that the app opens when started by hand."
                )
            await asyncio.sleep(waits.WATCH_POLL)
        self.typed.clear()
        self.is_away = False
        self.bound_from = waits.now()
        # A splash screen has nothing to read.
        while not (await self.look()).readable and waits.now() < self.bound_from + self.timeout:
            pass

    def hide_field(self, field: Element) -> None:
        """Mark the field as holding a secret, so that its content is masked."""
        self.secret_fields.add((field.id, field.label))

    async def rotate(self, orientation: Orientation) -> None:
        rotate = require(self.device, SupportsRotate).rotate
        if settings := offered(self.device, SupportsRestoreRotation):
            self._worker.undo.push("rotation settings", settings.restore_rotation)
        self._worker.undo.push("orientation", partial(rotate, orientation_of(self.screen)))
        await self.send(rotate, orientation)
        while orientation_of(await self.settled()) is not orientation:
            if self.since_input > self.timeout:
                raise NoEffectError(f"the app did not turn to {orientation}")
            await self.look()

    async def undo_changes(self, timeout: float | None = None) -> None:
        """Undo the steps' changes to the device, which would otherwise affect the next case."""
        self.launch_arguments, self.appearance = {}, {}
        if self._worker.undo:
            await self.send(self._worker.undo.unwind, timeout=timeout)

    async def await_late_crash(self) -> None:
        """Wait for a delayed crash. Call it before the last health check: closing or launching erases the evidence."""
        if self._in_front and self._in_front[1] < self._input_at + waits.LATE_CRASH:
            self.forget_health()
        if self._read_at - self._input_at < waits.LATE_CRASH:
            await asyncio.sleep(waits.LATE_CRASH - self.since_input)
            await self.look()

    async def assert_no_late_crash(self) -> AppState:
        """Call it before anything that ends or starts the app's process."""
        await self.await_late_crash()
        return await self.assert_alive()

    async def recover_if_ended(self, before: AppState) -> bool:
        """After a change for which the system may end the app: whether it did. An app that was in front is launched.

        A crash is another state, which the step's own health check finds.
        """
        while (await self.call(self.device.health, self.app)).state is not AppState.NOT_RUNNING:
            if self.since_input > waits.SYSTEM_KILL:
                return False
            await asyncio.sleep(waits.WATCH_POLL)
        self.was_ended = True
        if before is AppState.IN_FRONT:
            await self.launch()
        return True

    @property
    def in_shade(self) -> bool:
        """Whether the last input opened the notification shade."""
        return self.shade_opened_in is self.history

    async def shows_what_was_opened(self) -> bool:
        """Whether the shade or the second app that a step opened is in front."""
        if self.in_shade or not self.second_app:
            return self.in_shade
        return (await self.call(self.device.health, self.second_app)).state is AppState.IN_FRONT

    async def require_unlocked(self) -> None:
        if await self.call(self.device.state) is DeviceState.LOCKED:
            raise DeviceError(f"{self.device.info.id} has locked. Unlock it, and keep its screen from turning off.")

    def forget_health(self) -> None:
        self._in_front = None

    async def assert_still_alive(self) -> None:
        """Like `assert_alive`, but reuses a recent health check of the same screen."""
        revision, asked_at = self._in_front or (None, 0.0)
        if revision != self.revision or waits.now() - asked_at > waits.HEALTH_AGE or self.screen.script_error:
            await self.assert_alive()

    async def assert_alive(self) -> AppState:
        condition = await self.condition()
        if condition.state is AppState.IN_BACKGROUND:
            await self.require_unlocked()
        if condition.has_failed:
            self.crash_log = condition.log
            raise CrashError(str(condition))
        return condition.state

    async def condition(self) -> AppCondition:
        """The app's health now, with the error screen of the latest read."""
        health = await self._health()
        if health.state in (AppState.IN_FRONT, AppState.IN_BACKGROUND):
            return AppCondition(health.state, self.screen.script_error)
        return AppCondition(health.state, log=self._secrets.redact(health.log))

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
                    await asyncio.wait_for(over.wait(), interval if is_early else waits.KEEP_ALIVE)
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

    async def _health(self) -> AppHealth:
        asked = self.revision, waits.now()
        health = await self.call(self.device.health, self.app)
        self.is_away = health.state is not AppState.IN_FRONT
        self._in_front = asked if health.state is AppState.IN_FRONT else None
        if health.state is AppState.IN_FRONT:
            self.second_app = None
        if self.was_ended and health.state is AppState.NOT_RUNNING:
            return AppHealth(AppState.IN_BACKGROUND)
        self.was_ended = False
        return health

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
