"""Runs the steps and conditions of a case that use the phone, from its recording and into it."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from mobiletester.agent import waits
from mobiletester.agent.assertions.wording import wording_digest
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import CrashError, FatalStepError, StepFailedError
from mobiletester.agent.events import Listener, Notice
from mobiletester.agent.flow.outcome import Outcome, Scope
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.runner import ConditionStep, StepRunner, kind_of
from mobiletester.agent.steps.step import Step, read_step
from mobiletester.cases.case import Case
from mobiletester.cases.steps import (
    IfBlock,
    OnPlatform,
    WhileBlock,
)
from mobiletester.cases.tree import Node, StepKind, flatten


class PhoneSteps:
    def __init__(
        self, runner: StepRunner, case: Case, roots: Sequence[Node], recording: CaseRecording, listener: Listener
    ) -> None:
        self.steps = {node.number: _step_of(node) for node in flatten(roots)}
        """The step of each row, by number."""
        self.has_crashed = False
        self._runner, self._case, self._recording, self._listener = runner, case, recording, listener
        self._phone_steps = [self.steps[node.number] for node in flatten(roots) if uses_phone(node)]
        self._is_open = self._must_relaunch = self._may_crash_late = False

    async def load_recording(self) -> None:
        for notice in await asyncio.to_thread(self._recording.load) if self._recording.is_stored else ():
            self._listener(Notice(text=self._runner.variables.secrets.redact(notice)))
        self._runner.use_recording({number: step for number in self.steps if (step := self._recording.find(number))})

    async def save_recording(self, *, has_passed: bool) -> None:
        if not self._recording.is_stored:
            return
        for number, parts in self._runner.parser.parsed.items():
            self._recording.add_parse(number, parts)
        try:
            await asyncio.to_thread(self._recording.save, has_passed=has_passed)
        except OSError as error:
            self._listener(Notice(text=f"The recording could not be saved, so the next run starts afresh: {error}"))

    async def take(self, context: StepContext, scope: Scope) -> Outcome:
        take = self._take_optional_step if scope.in_optional else self._take_step
        step = partial(take, replace(context, is_optional=scope.in_optional), scope)
        return await self.attempt(context, step) or Outcome(has_passed=True)

    async def late_crash(self, context: StepContext) -> Outcome | None:
        """Watch the app as a section ends, unless its last step has. Returns the failure, if it crashes."""
        return await self.attempt(context, self._await_late_crash) if self._may_crash_late else None

    def begin_teardown(self) -> None:
        self._must_relaunch, self._may_crash_late = self.has_crashed, False

    async def _take_step(self, context: StepContext, scope: Scope) -> None:
        number, log = context.log.step.number, context.log
        await self._open(context)
        self._use_recording(number, scope.rounds)
        parts = await self._runner.run_parts(context, self._ahead(number), scope.following)
        if scope.ends_section:
            self._may_crash_late = False
            await context.session.await_late_crash()
        await self._runner.finish(log, parts)
        self._recording.add(number, scope.rounds, parts, is_healed=bool(log.healings), by_model="model" in log.handlers)

    async def _take_optional_step(self, context: StepContext, scope: Scope) -> None:
        """A model that found nothing to act on is not asked again about a screen with the same words."""
        log, session, number = context.log, context.session, context.log.step.number
        await self._open(context)
        if screens := self._recording.missing_on(number):
            while wording_digest(await session.settled(), context.variables) in screens:
                if session.since_input > waits.LATE_ELEMENT:
                    log.handlers.append("replay")
                    raise StepFailedError("a model found nothing to act on when it saw this screen")
                await session.look(slowly=True)
        try:
            await self._take_step(context, scope)
        except StepFailedError as failure:
            parts = self._runner.parser.known_parts(log.step)
            only_acts = all(
                part.acts and not (part.within or part.numbers or part.steps or part.visual) for part in parts
            )
            has_values = re.search(r"\d|\$\{", log.step.body)
            if log.exchanges and only_acts and not (log.actions or has_values or isinstance(failure, FatalStepError)):
                self._recording.add_missing(number, wording_digest(session.screen, context.variables))
            raise

    async def condition(self, node: Node, context: StepContext, rounds: tuple[int, ...]) -> bool | Outcome:
        """Whether the block's condition holds, or the failure if that cannot be told."""
        if isinstance(node.step, IfBlock) and isinstance(condition := node.step.condition, OnPlatform):
            return condition.platform is context.session.device.info.platform
        holds, log, calls = False, context.log, len(context.log.exchanges)

        async def evaluate() -> None:
            nonlocal holds
            await self._open(context)
            self._use_recording(node.number, rounds)
            holds, part = await self._runner.evaluate(context, self._ahead(node.number))
            await self._runner.finish(log, [part])
            if node.kind is StepKind.IF or not holds:
                await log.show(f"the condition {'holds' if holds else 'does not hold'}", ())
            self._recording.add(node.number, rounds, [part], is_healed=False, by_model=len(log.exchanges) > calls)

        return await self.attempt(context, evaluate) or holds

    async def attempt(self, context: StepContext, work: Callable[[], Awaitable[object]]) -> Outcome | None:
        """Do work on the phone. Returns its failure, if it has one."""
        self._may_crash_late = True
        if not (failure := await self._runner.attempt(context, work)):
            return None
        if isinstance(failure, CrashError):
            self.has_crashed, self._may_crash_late = True, False
        is_fatal = isinstance(failure, FatalStepError)
        return Outcome(
            failed_step=context.log.step.number, is_fatal=is_fatal, reason=str(failure), failure=kind_of(failure)
        )

    async def _open(self, context: StepContext) -> None:
        """Launch the app for the first step that needs it, so that the calls before that step can prepare for it."""
        is_open, must_relaunch = self._is_open, self._must_relaunch
        self._is_open, self._must_relaunch = True, False
        try:
            if not is_open:
                await self._runner.open(context, reset=self._case.reset, conditions=self._case.phone)
            elif must_relaunch:
                await context.session.launch()
        except StepFailedError as failure:
            raise (failure if isinstance(failure, FatalStepError) else FatalStepError(str(failure))) from None

    async def _await_late_crash(self) -> None:
        self._may_crash_late = False
        await self._runner.session.await_late_crash()
        await self._runner.session.assert_still_alive()

    def _use_recording(self, number: int, rounds: Sequence[int]) -> None:
        if recorded := self._recording.find(number, rounds):
            self._runner.use_recording({number: recorded})

    def _ahead(self, number: int) -> list[Step]:
        return [step for step in self._phone_steps if step.number > number]

    def first(self, nodes: Sequence[Node], after: tuple[Step, ...] = ()) -> tuple[Step, ...]:
        """The steps with which these nodes may begin to use the phone, and `after` if they may all be left out."""
        found: list[Step] = []
        for node in nodes:
            found += [self.steps[node.number]] * uses_phone(node)
            if node.kind is StepKind.STEP:
                return tuple(found)
            found += self.first(node.children)
        return (*found, *after)


def _step_of(node: Node) -> Step:
    match node.step:
        case str():
            return read_step(node.number, node.text)
        case IfBlock(condition=str(condition)) | WhileBlock(condition=condition) if node.kind is not StepKind.ELSE:
            return ConditionStep(node.number, node.text, None, condition)
    return Step(node.number, node.text, None, node.text)


def uses_phone(node: Node) -> bool:
    return node.kind is StepKind.STEP or isinstance(_step_of(node), ConditionStep)
