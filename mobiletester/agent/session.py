"""The app on one device: launches it, changes the phone's state, and checks the app's health."""

import asyncio
from collections.abc import Callable
from functools import partial, wraps

from devices import (
    AppHealth,
    AppState,
    DeviceError,
    DeviceState,
    Element,
    Orientation,
    Platform,
    Screen,
    SupportsHideKeyboard,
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
from mobiletester.agent.errors import CrashError, NoEffectError
from mobiletester.agent.health import AppCondition
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.screen.state import (
    orientation_of,
)
from mobiletester.agent.screen_reader import ScreenReader, SinceInput
from mobiletester.cases.secrets import Secrets


class AppSession(ScreenReader):
    def __init__(self, worker: DeviceWorker, app: str, secrets: Secrets, timeout: float) -> None:
        super().__init__(worker, secrets, timeout)
        self.app = app
        self.crash_log = ""
        self.on_password: Callable[[str], object] | None = None
        """Called just before a text that is not a secret is typed into a password field."""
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
        self._in_front: tuple[int, float] | None = None
        """The revision and the time at which the app was last found in front."""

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

    def begin_step(self) -> None:
        self.forget_health()  # Every step looks for a crash itself.
        self.pixels.begin_step()
        self.screen = self.screen if self.pixels.is_on else tree_of(self.screen)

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

    async def _between_reads(self) -> None:
        """`assert_still_alive` can then skip its call. An app may be restarting itself, so this fails nothing."""
        await self._health()
