"""A case that is being written on a device. It outlasts its leases, so that runs can use the device in between."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from devices import AppState, DeviceError, Screen
from mobiletester.agent import Mode, SetupError, StepFailedError, StepResult, write_recording
from mobiletester.cases.case import MAX_STEPS, CaseError
from mobiletester.cases.secrets import Secrets, otp_key_name
from mobiletester.runs.authoring import steps
from mobiletester.runs.authoring.draft import Draft
from mobiletester.runs.authoring.messages import (
    CaseFiles,
    CheckRequest,
    DoRequest,
    DropRequest,
    ExportRequest,
    OpenRequest,
    SessionAnswer,
    SessionSteps,
    StoreRequest,
)
from mobiletester.runs.authoring.replay import replay
from mobiletester.runs.authoring.screens import ShownScreen, lasting_screen
from mobiletester.runs.device_request import SESSION, DeviceRequest
from mobiletester.runs.errors import ConflictError, NoDeviceError
from mobiletester.runs.job import RunOptions
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_factory import SessionFactory
from mobiletester.runs.session_passwords import Passwords
from mobiletester.vision.extra import MissingExtraError

T = TypeVar("T")

_NOT_OPEN = "No app is open. Call open with its package or bundle id."


class AuthoringSession:
    """Implements `Authoring`. It calls no model, and releases its device after `idle_timeout` seconds with no call."""

    def __init__(self, sessions: SessionFactory, idle_timeout: float) -> None:
        self.used_at = time.monotonic()
        self._sessions, self._idle_timeout = sessions, idle_timeout
        self._passwords, self._shown = Passwords(sessions.secrets), ShownScreen()
        self._session: DeviceSession | None = None
        self._draft: Draft | None = None
        self._why_closed = ""
        self._call: asyncio.Future[Any] | None = None
        self._idle: asyncio.Task[None] | None = None
        self._closing: asyncio.Task[None] | None = None

    @property
    def is_in_use(self) -> bool:
        return bool(self._session or self._call)

    async def open(self, request: OpenRequest) -> SessionAnswer:
        return await self._alone(lambda: self._open(request))

    async def look(self) -> SessionAnswer:
        return await self._alone(lambda: self._answer(whole=True))

    async def screenshot(self) -> bytes:
        return await self._alone(lambda: self._opened()[0].screenshot())

    async def do(self, request: DoRequest) -> SessionAnswer:
        return await self._alone(lambda: self._take(lambda session: steps.do(session, request, self._shown)))

    async def check(self, request: CheckRequest) -> SessionAnswer:
        return await self._alone(lambda: self._take(lambda session: steps.check(session, request)))

    async def drop(self, request: DropRequest) -> SessionSteps:
        async def drop() -> SessionSteps:
            draft = self._begun()
            draft.drop(request.drop)
            return SessionSteps(device=draft.device, steps=tuple(draft.lines))

        return await self._alone(drop)

    async def export(self, request: ExportRequest) -> CaseFiles:
        return await self._alone(lambda: self._export(request))

    async def store(self, request: StoreRequest) -> None:
        async def store() -> None:
            for path, text in (await self._export(request)).recordings.items():
                file = self._sessions.recordings.folder / path
                if not request.replace and await asyncio.to_thread(file.exists):
                    raise ConflictError(
                        "The server has a recording for a case of this name. "
                        "Choose another name, or give overwrite: true to replace it."
                    )
                await asyncio.to_thread(write_recording, file, text)

        await self._alone(store)

    async def interrupt(self) -> None:
        """End the call in progress, if there is one."""
        if call := self._call:
            call.cancel()
            await asyncio.wait([call])

    async def release(self) -> None:
        await self.interrupt()
        self._stop_idle_timer()
        await self._close_app("to free the device")

    async def _alone(self, work: Callable[[], Awaitable[T]]) -> T:
        """Run `work` as a separate task, so that another request can interrupt it."""
        if self._call:
            raise ConflictError("The session is busy with another call. Wait for its answer.")
        self._stop_idle_timer()
        call = asyncio.ensure_future(work())
        self._call = call
        call.add_done_callback(self._on_call_ended)
        try:
            return await call
        except (DeviceError, NoDeviceError, SetupError, StepFailedError, MissingExtraError) as error:
            raise ConflictError(f"On {self._session.device.id}: {error}" if self._session else str(error)) from None
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and not caller.cancelling():
                raise ConflictError("The call was interrupted.") from None
            raise

    def _on_call_ended(self, _: object) -> None:
        self._call, self.used_at = None, time.monotonic()
        if self._session:
            self._idle = asyncio.create_task(self._release_when_idle())

    async def _release_when_idle(self) -> None:
        await asyncio.sleep(self._idle_timeout)
        await self._close_app(f"after {self._idle_timeout:g} s without a call")

    def _stop_idle_timer(self) -> None:
        if self._idle:
            self._idle.cancel()

    async def _close_app(self, why: str) -> None:
        if session := self._session:
            self._session, self._why_closed = None, why
            self._shown.clear()
            self._closing = asyncio.create_task(session.close())
        if self._closing:
            await asyncio.wait([self._closing])  # A cancelled wait does not stop the release.

    def _begun(self) -> Draft:
        if self._draft is None:
            raise ConflictError(_NOT_OPEN)
        return self._draft

    def _opened(self) -> tuple[DeviceSession, Draft]:
        draft = self._begun()
        if self._session is None:
            raise ConflictError(
                f"The app on {draft.device} was closed {self._why_closed}. Its steps are kept, and can be saved. "
                "To add more, call open with replay: true, which runs them again. Without it, open begins a new case."
            )
        return self._session, draft

    async def _open(self, request: OpenRequest) -> SessionAnswer:
        old = self._draft
        if not (app := request.app or (old and old.app)):
            raise CaseError("Give app, the package or bundle id of the app to open.")
        is_same_place = old and old.app == app and not request.platform
        device = request.device or (old.device if old and is_same_place else None)
        kept = old if old and request.replay and old.lines else None
        await self._close_app("to open it again")
        self._session = session = await self._sessions.open(
            DeviceRequest(SESSION, app, request.platform, device),
            reset=request.reset and not kept,  # A replay clears the data itself.
            options=RunOptions(mode=Mode.REPLAY),
            passwords=self._passwords,
        )
        draft = Draft(session.app, session.device.id, session.device.platform, request.reset)
        notes = []
        if kept:
            draft = replace(draft, entries=list(kept.entries))
            try:
                notes = await replay(draft, session, self._sessions, self._passwords)
            except BaseException:
                await self._close_app("as its steps could not be run again")
                raise
        elif old and old.lines:
            notes.append(f"This begins a new case, without the {len(old.lines)} earlier steps.")
        self._draft = draft
        if names := self._sessions.secrets.names:
            notes.append(f"Secrets that a step can type: {', '.join(f'${{{name}}}' for name in names)}.")
        return await self._answer(whole=True, notes=notes, is_launched=True)

    async def _take(self, step: Callable[[DeviceSession], Awaitable[StepResult]]) -> SessionAnswer:
        session, draft = self._opened()
        if len(draft.lines) >= MAX_STEPS:
            raise CaseError(f"A case has at most {MAX_STEPS} steps. Save this one, and call open to begin another.")
        ended = len(session.steps)
        try:
            result = await step(session)
        except BaseException:
            for unfinished in session.steps[ended:]:  # It may have sent input before the error.
                draft.add(session, unfinished)
            raise
        draft.add(session, result)
        return await self._answer(whole=False, step=result.model_copy(update={"number": len(draft.lines)}))

    async def _answer(
        self, *, whole: bool, step: StepResult | None = None, notes: Sequence[str] = (), is_launched: bool = False
    ) -> SessionAnswer:
        session, draft = self._opened()
        screen, may_change = Screen.blank(), is_launched or bool(step and step.evidence.actions)
        try:
            with suppress(StepFailedError):  # The condition gives the crash.
                screen = await (lasting_screen(session) if may_change else session.screen())
            condition = await session.condition()
        except DeviceError as error:
            if step is None:
                raise
            # An error in place of the result would make the caller send the input again.
            notes = [*notes, f"The screen could not be read after the step: {error}"]
        else:
            if condition.has_failed:
                draft.add_crash(str(condition))
            if condition.has_failed or condition.state is not AppState.IN_FRONT:
                notes = [*notes, f"Now {condition}."]
        view, is_diff = self._shown.show(screen, whole=whole)
        device = session.device
        return SessionAnswer(
            app=session.app,
            device=device.id,
            platform=device.platform,
            simulated=device.simulated,
            screen=view,
            is_diff=is_diff,
            step=step,
            notes=tuple(notes),
        )

    async def _export(self, request: ExportRequest) -> CaseFiles:
        draft, secrets = self._begun(), self._passwords.secrets
        if secrets.redact(request.name) != request.name:
            raise CaseError("The name contains a secret, or a password that a step typed. Choose another name.")
        if self._session:
            with suppress(DeviceError):  # The steps are worth saving without the device.
                if (condition := await self._session.condition(watch=True)).has_failed:
                    draft.add_crash(str(condition))
        exported = await self._sessions.writer.export(
            draft.case_draft(), self._passwords, request.name, request.goal, request.tags
        )
        needed = (otp_key_name(name) or name.upper() for name in Secrets().undefined(exported.case))
        return CaseFiles(
            device=draft.device,
            id=exported.case.key,
            yaml=exported.yaml,
            recordings=dict(exported.recordings),
            secrets=tuple(dict.fromkeys(needed)),
            warnings=tuple(map(secrets.redact, (*draft.check_warnings(), *exported.warnings))),
        )
