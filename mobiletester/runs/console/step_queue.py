"""Runs the console's queued steps one after another, then any proposal, and writes each outcome to the transcript."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from devices import DeviceError
from executors import ExecutorError
from mobiletester.agent import Asker, StepResult, StepStatus
from mobiletester.runs.console.approvals import Approvals
from mobiletester.runs.console.device import ConsoleDevice
from mobiletester.runs.console.errors import REFUSALS, as_route_error
from mobiletester.runs.console.plan import ConsolePlan
from mobiletester.runs.console.proposer import Proposer
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.console.questions import PlanningAsker, PlanWantedError, Questions
from mobiletester.runs.console.state import ConsoleStep, Problem
from mobiletester.runs.errors import ConflictError, describe, error_info
from mobiletester.runs.session import DeviceSession

log = logging.getLogger(__name__)

DirectInput = Callable[[DeviceSession], Awaitable[StepResult]]


class StepQueue:
    def __init__(
        self,
        device: ConsoleDevice,
        publisher: TranscriptPublisher,
        approvals: Approvals,
        questions: Questions,
        proposer: Proposer,
        on_empty: Callable[[], None],
    ) -> None:
        self._device, self._publisher, self._approvals, self._on_empty = device, publisher, approvals, on_empty
        self._questions, self._proposer = questions, proposer
        self._proposal: asyncio.Task[None] | None = None
        self._loop: asyncio.Task[None] | None = None
        self._step: asyncio.Task[StepResult] | None = None

    @property
    def is_running(self) -> bool:
        return self._loop is not None

    def add(self, text: str, *, interrupt: bool = False, ask: bool = False) -> None:
        """With `interrupt`, the step takes the place of the one in progress."""
        self._publisher.post(self._publisher.transcript.queued(text, first=interrupt, ask=ask))
        if interrupt:
            self.interrupt()
        self.resume()

    def resume(self) -> None:
        """Start on what the transcript has queued, or on its proposal."""
        if not self.is_running and (work := self._start_next()):
            self._start_loop(work)

    async def run_now(self, session: DeviceSession, direct_input: DirectInput) -> ConsoleStep:
        """Direct input is never queued, since it is aimed at the screen that the user sees now."""
        if self.is_running:
            raise ConflictError("The agent is busy. Wait for its step, or interrupt it.")
        written: asyncio.Future[ConsoleStep] = asyncio.Future()

        async def write_step(step: asyncio.Task[StepResult]) -> None:
            try:
                await asyncio.wait([step])
                if not step.cancelled():
                    result = step.result()
                    transcript = self._publisher.transcript.queued(result.text, first=True, direct=True).started()
                    self._publisher.post(transcript.ended(result, session.passed_step(result).recorded))
                    written.set_result(self._publisher.state.steps[-1])
            except Exception as error:
                written.set_exception(as_route_error(error))
            finally:
                if not written.done():
                    written.set_exception(ConflictError("The input was interrupted, and no step was written."))

        self._step = asyncio.ensure_future(direct_input(session))
        self._start_loop(write_step(self._step))
        return await asyncio.shield(written)

    def interrupt(self) -> None:
        if self._step:
            self._step.cancel()
        self.stop_proposing()

    def stop_proposing(self) -> None:
        if self._proposal:
            self._proposal.cancel()

    async def stop(self) -> None:
        """Cancel the step in progress, and the opening of a session that it may wait for. No other step starts."""
        tasks = (self._loop, self._step, self._proposal, self._device.opening)
        await asyncio.gather(*[task for task in tasks if task and task.cancel()], return_exceptions=True)
        self._loop = self._step = self._proposal = None

    def _start_loop(self, first: Awaitable[None]) -> None:
        async def run_until_empty() -> None:
            await first_step
            while work := self._start_next():
                await work
            self._loop = self._step = self._proposal = None
            session = self._device.session
            self._publisher.show(status="stable", at_password=bool(session and session.is_at_password))
            self._on_empty()
            await self._publisher.save()

        self._publisher.show(status="running")
        first_step = asyncio.ensure_future(first)
        self._loop = asyncio.create_task(run_until_empty())
        self._loop.add_done_callback(lambda _: first_step.cancel())

    def _start_next(self) -> Awaitable[None] | None:
        """Start the next work now, if there is any. Await the result to wait for its end."""
        state = self._publisher.state
        if state.queue:
            return self._start_step()
        if state.plan and state.plan.phase == "proposing":
            self._publisher.show(problem=None)
            self._proposal = asyncio.create_task(self._proposer.propose(state.plan))
            return self._write_proposal_outcome(self._proposal, state.plan)
        return None

    def _start_step(self) -> Awaitable[None]:
        async def run(step: ConsoleStep) -> StepResult:
            session = await self._device.acquire(state.package_name, state.device)
            return await session.run(step.text, approve=self._approvals.request, ask=self._asker(step))

        self._publisher.post(self._publisher.transcript.started().showing(problem=None))
        state = self._publisher.state
        self._step = asyncio.create_task(run(state.steps[-1]))
        return self._write_outcome(self._step)

    def _asker(self, step: ConsoleStep) -> Asker | None:
        if step.ask and self._publisher.state.takes_new_plan:
            return PlanningAsker(self._questions, self._publisher)
        return self._questions.ask if step.ask else None

    async def _write_outcome(self, step: asyncio.Task[StepResult]) -> None:
        await asyncio.wait([step])
        transcript, session = self._publisher.transcript, self._device.session
        if step.cancelled():
            self._publisher.post(transcript.cut_short(StepStatus.SKIPPED, "not finished: it was interrupted"))
        elif isinstance(step.exception(), PlanWantedError):
            skipped = transcript.cut_short(StepStatus.SKIPPED, "not run: it asks for a whole test, so it gets a plan")
            self._publisher.post(skipped.planning(transcript.state.steps[-1].text, from_message=True))
        elif error := step.exception():
            problem = self._as_problem(error)
            self._publisher.post(transcript.cut_short(StepStatus.ERROR, problem.message).showing(problem=problem))
            await self._pause_if_offline(error)
        else:
            result = step.result()
            self._publisher.post(transcript.ended(result, session.passed_step(result).recorded if session else None))
        await self._publisher.save()

    async def _write_proposal_outcome(self, proposal: asyncio.Task[None], plan: ConsolePlan) -> None:
        await asyncio.wait([proposal])
        error = None if proposal.cancelled() else proposal.exception()
        if (latest := self._publisher.state.plan) and latest.id == plan.id:
            self._publisher.post(
                self._publisher.transcript.without_proposal(self._as_problem(error).error if error else None)
            )
        await self._pause_if_offline(error)
        await self._publisher.save()

    async def _pause_if_offline(self, error: BaseException | None) -> None:
        if isinstance(error, DeviceError) and (session := self._device.session) and await session.is_offline():
            # When it reconnects, the pool treats it as a new device.
            self._publisher.show(phase="paused")
            await self._device.release()

    def _as_problem(self, error: BaseException) -> Problem:
        if not isinstance(error, (*REFUSALS, DeviceError, ExecutorError)):
            log.error("The console met a fault in mobiletester itself. Please report it.", exc_info=error)
        secrets = self._device.passwords.secrets
        return Problem(
            level="error", message=secrets.redact(describe(error)), error=error_info(error).redacted(secrets)
        )
