"""Runs steps on one app on one device, one at a time. Cases and interactive sessions both use it."""

import asyncio
import copy
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Self

from devices import DeviceError, SupportsClearData, SupportsLog, offered, require
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import waits
from mobiletester.agent.conditions import apply_conditions
from mobiletester.agent.context import Approver, StepContext
from mobiletester.agent.errors import CrashError, NoEffectError, StepFailedError
from mobiletester.agent.events import Listener, Notice, StepEnded, StepStarted
from mobiletester.agent.model import ModelClient
from mobiletester.agent.options import AgentOptions, Mode
from mobiletester.agent.part_runner import PartRunner
from mobiletester.agent.planning.parser import StepParser
from mobiletester.agent.planning.planner import Planner
from mobiletester.agent.recorder import StepRecorder
from mobiletester.agent.recording.format import Recorded, RecordedPart, RecordedStep
from mobiletester.agent.results import FailureKind, InterruptedStep, StepResult, StepStatus
from mobiletester.agent.screenshots import ScreenshotCache
from mobiletester.agent.session import AppSession
from mobiletester.agent.steps.literal import has_always_literal_part
from mobiletester.agent.steps.step import Kind, Part, Step
from mobiletester.agent.variables import Variables
from mobiletester.cases.fresh import FreshValues
from mobiletester.cases.phone import PhoneConditions
from mobiletester.cases.secrets import Secrets
from mobiletester.vision.baselines import Baselines

_EARLIER_STEPS = 10


class ConditionStep(Step):
    """The condition of a block. It is a check, however it is worded."""

    __slots__ = ()

    @property
    def only_checks(self) -> bool:
        return True


class StepRunner:
    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        app: str,
        *,
        secrets: Secrets,
        listener: Listener,
        goal: str = "",
        variables: Mapping[str, str] | None = None,
        fresh: FreshValues | None = None,
        baselines: Baselines | None = None,
    ) -> None:
        self.session = AppSession(worker, app, secrets, options.check_timeout)
        self.variables = Variables(variables or {}, secrets, fresh)
        self.model = ModelClient(executor, options)
        self.parser = StepParser()
        self.passed: dict[int, RecordedStep] = {}
        """The recordings of the steps that passed in this run, by step number."""
        self.variables.allow_secrets_of(goal)
        self._recorded: dict[int, RecordedStep] = {}
        self._screenshots = ScreenshotCache(self.session)
        self._goal, self._baselines = goal, baselines
        self._listener = listener
        self._earlier: deque[str] = deque(maxlen=_EARLIER_STEPS)

    def for_case(self, goal: str, listener: Listener) -> Self:
        """A runner on the same app and with the same variables, for steps that are numbered anew."""
        other = copy.copy(self)
        other.model, other.parser = ModelClient(self.model.executor, self.model.options), StepParser()
        other.passed, other._recorded, other._earlier = {}, {}, deque(maxlen=_EARLIER_STEPS)
        other._goal, other._listener = goal, listener
        self.variables.allow_secrets_of(goal)
        return other

    def use_recording(self, recorded: Recorded) -> None:
        """Use these recordings for their steps, in place of any earlier ones."""
        if self.model.options.mode is not Mode.MODEL:
            self._recorded |= recorded
            self.parser.parsed |= {number: step.parts for number, step in recorded.items()}

    def context(self, step: Step, approve: Approver | None = None) -> StepContext:
        secrets, takes_screenshots = self.variables.secrets, self.model.options.screenshots
        log = StepRecorder(step, self.session, self._screenshots, secrets, self._listener, takes_screenshots)
        earlier = list(self._earlier)
        return StepContext(self.session, self.variables, self.model, log, self._goal, earlier, approve, self._baselines)

    async def run_parts(
        self, context: StepContext, ahead: Sequence[Step] | None = None, following: Sequence[Step] | None = None
    ) -> list[RecordedPart]:
        """Parse the step, then carry out each part that applies.

        `ahead` are the later steps, if known. `following` are those that may come next, by default the first of them.
        """
        await self.variables.prepare(context.log.step.text)
        recorded = self._plans(context.log.step)
        parts: Sequence[Part] = recorded.parts if recorded else await self.parser.parts(context, ahead or ())
        known = list(map(self.parser.known_parts, (ahead or ())[:1] if following is None else following))
        next_parts = [part for each in known for part in each]
        self.session.is_timed = ahead is None or any(map(_may_be_timed, (parts, *known)))
        return await self._run_each(context, parts, recorded, next_parts)

    async def run_given(self, context: StepContext, given: Sequence[tuple[Part, Planner | None]]) -> list[RecordedPart]:
        """Carry out parts that need no parse. One that has a planner gets no other, and no recording."""
        self.session.is_timed = True
        return await self._run_each(context, [part for part, _ in given], None, (), [planner for _, planner in given])

    async def _run_each(
        self,
        context: StepContext,
        parts: Sequence[Part],
        recorded: RecordedStep | None,
        next_parts: Sequence[Part],
        planners: Sequence[Planner | None] = (),
    ) -> list[RecordedPart]:
        done, is_met = [], False
        for position, part in enumerate(parts):
            plan, given = recorded.parts[position].plan if recorded else None, planners[position] if planners else None
            if not part.acts:
                self.variables.require_filled(part.text)
            runner = PartRunner(context, part, plan, [*parts[position + 1 :], *next_parts], given)
            if why := self._why_left_out(part, is_met):
                context.log.summary.append(f"left out {part.text.strip()!r}, as {why}")
                is_met &= part.kind is not Kind.CONDITION
            elif part.kind is Kind.CONDITION:
                is_met, plan = await runner.is_met()
            else:
                plan = await runner.run()
            done.append(RecordedPart(**dict(runner.part) | {"plan": plan}))
        return done

    async def evaluate(self, context: StepContext, ahead: Sequence[Step]) -> tuple[bool, RecordedPart]:
        """Whether the condition of a block holds, and its part as it should be recorded."""
        context, step = replace(context, is_condition=True), context.log.step
        await self.variables.prepare(step.text)
        recorded = self._plans(step)
        part = _as_one_check(step, recorded.parts if recorded else await self.parser.parts(context, ahead))
        if part.lacks or part.platform:
            fix = "Use `if: {platform: ...}` for a platform" if part.platform else "Use a check of the screen"
            raise StepFailedError(f"the screen cannot show whether this condition holds. {fix}")
        self.session.is_timed = _may_be_timed([part])
        self.session.forget_health()
        self.variables.require_filled(part.text)
        holds, plan = await PartRunner(context, part, recorded.parts[0].plan if recorded else None).decide()
        return holds, RecordedPart(**dict(part) | {"plan": plan})

    async def take(self, context: StepContext, work: Callable[[], Awaitable[Sequence[RecordedPart]]]) -> StepResult:
        """Run `work` as one step. `StepEnded` is always emitted, and an error is raised only after that."""
        log, step = context.log, context.log.step

        async def carry_out() -> None:
            await self.finish(log, parts := await work())
            self.passed[step.number] = RecordedStep(step=step.body, parts=tuple(parts))

        self.begin(context)
        try:
            failure = await self.attempt(context, carry_out)
        except asyncio.CancelledError:
            self.end(log, self.interrupted(log))
            raise
        except Exception as error:
            self.end(log, log.result(StepStatus.ERROR, f"{type(error).__name__}: {error}"))
            raise
        if not failure:
            return self.end(log, log.result(StepStatus.PASSED))
        result = log.result(StepStatus.FAILED, str(failure))
        return self.end(log, result.model_copy(update={"failure": kind_of(failure)}))

    def begin(self, context: StepContext) -> None:
        step = context.log.step
        self.variables.allow_secrets_of(step.text)
        self._earlier.append(f"{step.number}. {step.body}")
        self._listener(StepStarted(step=step.number))
        self.session.begin_step()

    async def attempt(self, context: StepContext, work: Callable[[], Awaitable[object]]) -> StepFailedError | None:
        """Await `work`. If it fails, collect the evidence and return the failure, or the crash that caused it."""
        try:
            await work()
        except StepFailedError as failure:
            self.session.bound_from = waits.now()
            return await self._explain(context.log, failure)
        return None

    async def finish(self, log: StepRecorder, parts: Sequence[Part]) -> None:
        """After a step's parts: wait for the screen to settle, and fail if the app has crashed."""
        if not parts[-1].acts:
            self.session.bound_from = waits.now()
        if not self.session.is_settled:
            await self.session.settled(log.prefetch_screenshot)
        log.prefetch_screenshot()  # Most steps begin with a screenshot of the previous step's last screen.
        await self.session.assert_still_alive()
        log.tell_observers()

    async def open(
        self, context: StepContext, *, reset: bool = False, conditions: PhoneConditions | None = None
    ) -> None:
        session = self.session
        await session.undo_changes()  # The device may have failed when its last run ended.
        clear_data = require(session.device, SupportsClearData).clear_data if reset else None
        if clear_data and (left := await session.call(clear_data, session.app, timeout=waits.WIPE)):
            self._listener(Notice(text=left))
            context.log.summary.append(f"reset: {left.rstrip('.')}")
        for value in conditions.launch_arguments.values() if conditions else ():
            await self.variables.prepare(value)
        await apply_conditions(session, conditions, self.variables.as_typed)
        for observer in session.observers:
            await observer.start()
        await session.launch()
        if context.log.prefetch_screenshot() and not _may_be_timed(self.parser.known_parts(context.log.step)):
            await session.settled(context.log.prefetch_screenshot)

    async def close(self, timeout: float | None = None) -> None:
        self.release_pictures()
        # The results are final, so a device error here is left for the next run that uses the device.
        with suppress(DeviceError, StepFailedError):
            await self.session.undo_changes(timeout)
            await self.session.call(self.session.device.close_app, self.session.app, timeout=timeout)

    def release_pictures(self) -> None:
        """Each takes megabytes, and the session is freed only by a later garbage collection."""
        self._screenshots.clear()
        self.session.pixels.stop()

    def _plans(self, step: Step) -> RecordedStep | None:
        recorded = self._recorded.get(step.number)
        return recorded if recorded and recorded.has_plans and not has_always_literal_part(step) else None

    def _why_left_out(self, part: Part, is_met: bool) -> str:
        if part.platform not in (None, self.session.device.info.platform):
            return f"it is for {part.platform}"
        is_wanted = part.only_if is None or is_met == (part.only_if == "met")
        return "" if is_wanted else f"the condition was {'met' if is_met else 'not met'}"

    async def _explain(self, log: StepRecorder, failure: StepFailedError) -> StepFailedError:
        session = self.session
        await session.require_unlocked()
        try:
            await session.assert_alive()
        except StepFailedError as crash:
            failure = crash
        with suppress(DeviceError, StepFailedError):
            log.device_log = session.crash_log
            if not log.device_log and (device := offered(session.device, SupportsLog)):
                log.device_log = await session.call(device.log, session.app)
            await log.show("when the step failed", log.failure_marks, fresh=True)
        return failure

    def interrupted(self, log: StepRecorder) -> StepResult:
        result = log.result(StepStatus.SKIPPED, "not finished: the run was stopped")
        started = self.session.call_started
        if log.awaits_model:
            return InterruptedStep(**dict(result), waiting_for=self.model.executor.id)
        if started is not None and waits.now() - started > waits.STALL:
            return InterruptedStep(**dict(result), waiting_for=self.session.device.info.id)
        return result

    def end(self, log: StepRecorder, result: StepResult) -> StepResult:
        self.variables.save_step_values(log.step.own_number or log.step.number, self.session.screen, log.checked_text)
        self._listener(StepEnded(result=result))
        return result


def kind_of(failure: StepFailedError) -> FailureKind:
    if isinstance(failure, CrashError):
        return FailureKind.CRASH
    return FailureKind.NO_EFFECT if isinstance(failure, NoEffectError) else FailureKind.OTHER


def _as_one_check(step: Step, parts: Sequence[Part]) -> Part:
    """A model may split a condition into several parts, and it holds only as a whole."""
    return Part(
        kind=Kind.CHECK,
        text=step.body,
        numbers=tuple(number for part in parts for number in part.numbers),
        within=max((part.within for part in parts if part.within), default=None),
        platform=next((part.platform for part in parts if part.platform), None),
        steps=tuple(number for part in parts for number in part.steps),
        visual=any(part.visual for part in parts),
        brief=any(part.brief for part in parts),
        lacks=next((part.lacks for part in parts if part.lacks), ""),
    )


def _may_be_timed(parts: Sequence[Part]) -> bool:
    """Whether the parts may have a deadline or check a brief message. True for a step that is not parsed yet."""
    return not parts or any(part.within or part.brief for part in parts)
