"""The server's single console: the operations behind its routes, and pausing when idle."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from mobiletester.agent import StepStatus
from mobiletester.cases.case import MAX_STEPS, CaseError
from mobiletester.runs.console.approvals import Approvals
from mobiletester.runs.console.device import ConsoleDevice
from mobiletester.runs.console.errors import REFUSALS, as_route_error, raising_route_errors
from mobiletester.runs.console.planning import PlanDecisions
from mobiletester.runs.console.proposer import Proposer
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.console.questions import Questions
from mobiletester.runs.console.saving import ConsoleCase, ConversationSaver
from mobiletester.runs.console.state import ConsoleState, ConsoleStep
from mobiletester.runs.console.step_queue import DirectInput, StepQueue
from mobiletester.runs.errors import ConflictError, NotFoundError
from mobiletester.runs.execution import DeviceList
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_case import KEYSTROKES
from mobiletester.runs.session_factory import SessionFactory

_HOW_TO_OPEN = 'POST /console with {"packageName": "com.example.myapp"}'


class Console:
    def __init__(self, sessions: SessionFactory, publisher: TranscriptPublisher, idle_timeout: float) -> None:
        self._pool, self._publisher, self._idle_timeout = sessions.pool, publisher, idle_timeout
        self._saver = ConversationSaver(sessions, publisher)
        self._device = ConsoleDevice(sessions, publisher, self._saver, self._restart_idle_timer)
        self._approvals = Approvals(publisher, self._restart_idle_timer)
        self._questions = Questions(publisher, self._restart_idle_timer)
        proposer = Proposer(sessions, self._device, publisher)
        self._queue = StepQueue(
            self._device, publisher, self._approvals, self._questions, proposer, self._restart_idle_timer
        )
        self._plan = PlanDecisions(proposer, self._queue, self._device, publisher)
        self._idle_timer: asyncio.Task[None] | None = None
        self._stopping = asyncio.Lock()

    @property
    def state(self) -> ConsoleState:
        return self._publisher.state

    def follow(self) -> AsyncIterator[ConsoleState]:
        return self._publisher.follow()

    async def devices(self, app: str | None) -> DeviceList:
        return (await self._pool.survey(app)).redacted(self._device.passwords.secrets)

    async def open(self, package: str, device: str | None, *, reset: bool = False) -> None:
        """`reset` clears the app's data, if this starts a new conversation."""
        async with self._stopping:
            same = self._device.continues and self.state.package_name == package and device in (None, self.state.device)
            if not same and self._device.is_in_use:
                raise ConflictError("A console is open on another app or device. Close it with DELETE /console.")
            self._device.continues = same
        try:
            await self._device.acquire(package, self.state.device if same else device, reset=reset and not same)
        except REFUSALS as error:
            raise as_route_error(error) from None

    async def close(self) -> None:
        self._device.continues = False
        await self._stop("the console was closed")

    async def shut_down(self) -> None:
        if self._device.is_in_use or self._queue.is_running:
            await self._stop("the server was shut down")
        self._publisher.end()

    async def send(self, text: str, *, interrupt: bool = False, ask: bool = False) -> None:
        """With `ask`, the step may wait for the answer to a question, or become the goal of a plan."""
        if not text.strip():
            raise CaseError("Missing content. Write a step, such as: Tap Login")
        async with self._stopping:
            self._require_capacity()
            self._queue.add(self._device.passwords.secrets.redact_exact(text.strip()), interrupt=interrupt, ask=ask)
        await self._publisher.save()

    @asynccontextmanager
    async def plan(self) -> AsyncIterator[PlanDecisions]:
        """Decide about the plan in this block. The conversation is saved after it."""
        async with self._stopping:
            self._require_open()
            yield self._plan
        await self._publisher.save()

    async def act(self, act: DirectInput) -> ConsoleStep:
        session = self._session()
        self._require_capacity()
        return await self._queue.run_now(session, act)

    async def keys(self, text: str) -> None:
        with raising_route_errors():
            await self._session().send_keys(text)
        self._publisher.transcript = self._publisher.transcript.with_stray_input(KEYSTROKES.description)
        self._restart_idle_timer()

    async def picture(self) -> bytes:
        with raising_route_errors():
            return await self._session().screenshot()

    def interrupt(self) -> None:
        self._queue.interrupt()

    def decide(self, approval: int, hint: str | None) -> None:
        self._approvals.decide(approval, hint)

    def answer(self, question: int, choice: int | None) -> None:
        self._questions.answer(question, choice)

    async def change(self, *, ask_first: bool | None = None, order: Sequence[int] = ()) -> ConsoleState:
        """Set ask-first mode, or reorder the queue. Ids that are no longer queued are ignored."""
        places = {step_id: place for place, step_id in enumerate(order)}
        self._publisher.show(
            ask_first=self.state.ask_first if ask_first is None else ask_first,
            queue=tuple(sorted(self.state.queue, key=lambda step: places.get(step.id, len(order)))),
        )
        await self._publisher.save()
        return self.state

    async def remove(self, step_id: int) -> None:
        step = next((step for step in self.state.steps + self.state.queue if step.id == step_id), None)
        if step is None:
            raise NotFoundError(f"The console has no step {step_id}. GET /console lists them.")
        if step.status is StepStatus.RUNNING:
            raise ConflictError("That step is in progress. Interrupt it first.")
        self._publisher.post(self._publisher.transcript.without(step_id))
        await self._publisher.save()

    async def save_case(self, name: str, goal: str | None, tags: Sequence[str]) -> ConsoleCase:
        return await self._saver.save(self._device.passwords, name, goal, tags)

    def _require_open(self) -> None:
        if not self._device.continues:
            raise ConflictError(f"No console is open. Open one: {_HOW_TO_OPEN}")

    def _require_capacity(self) -> None:
        self._require_open()
        if self.state.step_count >= MAX_STEPS:
            raise ConflictError(f"A conversation may have {MAX_STEPS} steps. Save it, and open a new console.")

    def _session(self) -> DeviceSession:
        if self._device.session is None or self._stopping.locked():
            cause = "The console holds no device now" if self._device.continues else "No console is open"
            raise ConflictError(f"{cause}. Open it: {_HOW_TO_OPEN}")
        return self._device.session

    async def _stop(self, why: str) -> None:
        """End every step, and release the device."""
        async with self._stopping:
            if self._idle_timer and self._idle_timer is not asyncio.current_task():
                self._idle_timer.cancel()
            self._idle_timer = None
            await self._queue.stop()
            await self._device.release()
            phase = "paused" if self._device.continues else "closed"
            self._publisher.post(self._publisher.transcript.abandoned(why).showing(phase=phase))
            await self._publisher.save()

    def _restart_idle_timer(self) -> None:
        async def pause_when_idle() -> None:
            await asyncio.sleep(self._idle_timeout)
            if self._device.session and (not self._queue.is_running or self.state.approval or self.state.question):
                await self._stop(f"nobody answered for {self._idle_timeout:g} s")

        if not self._stopping.locked():
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = asyncio.create_task(pause_when_idle())
