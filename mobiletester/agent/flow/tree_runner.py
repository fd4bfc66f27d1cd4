"""Runs the tree of a case: its setup, its steps and its teardown."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from devices import DeviceTimeoutError
from mobiletester.agent import waits
from mobiletester.agent.backends.call import perform_call
from mobiletester.agent.backends.command import perform_command
from mobiletester.agent.backends.settings import Backends
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.events import Listener, StepStarted
from mobiletester.agent.flow.outcome import Outcome, Scope
from mobiletester.agent.flow.phone_steps import PhoneSteps, uses_phone
from mobiletester.agent.flow.rows import Rows
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.agent.runner import StepRunner
from mobiletester.agent.variables import require_values
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets
from mobiletester.cases.steps import (
    Call,
    IfBlock,
    RepeatBlock,
    RetryBlock,
    RunCommand,
    UseShared,
    WhileBlock,
    map_texts,
)
from mobiletester.cases.tree import Node, Section, StepKind, build_tree, flatten

_STOPPED = "the run was stopped"


class TreeRunner:
    """Every row emits `StepEnded`, however the run ends, and an error is raised only after that."""

    def __init__(
        self,
        runner: StepRunner,
        case: Case,
        roots: Sequence[Node],
        recording: CaseRecording,
        backends: Backends,
        listener: Listener,
    ) -> None:
        self._runner, self._case, self._backends, self._listener = runner, case, backends, listener
        self._rows, self._phone = Rows(runner, listener), PhoneSteps(runner, case, roots, recording, listener)
        self.results = self._rows.results
        self.load_recording, self.save_recording = self._phone.load_recording, self._phone.save_recording
        self._sections = {section: [node for node in roots if node.section is section] for section in Section}
        self._has_begun = self._is_unresponsive = False
        self._has_failed = True
        self._broken_step = 0
        self._teardown_limit: asyncio.Timeout | None = None

    @property
    def has_passed(self) -> bool:
        return len(self.results) == len(self._phone.steps) and self.steps_have_passed

    @property
    def steps_have_passed(self) -> bool:
        """Whether every row that has ended allows a pass, and a step has passed."""
        ended = (StepStatus.PASSED, StepStatus.NOT_MET, StepStatus.IGNORED)
        steps = [self.results.get(node.number) for node in self._sections[Section.STEPS]]
        is_sound = all(each.status in ended for each in self.results.values())
        return is_sound and any(each and each.status is StepStatus.PASSED for each in steps)

    async def run(self, prepare: Callable[[], Awaitable[None]]) -> None:
        """`prepare` is awaited before the first step."""
        try:
            await self.run_steps(prepare)
        except (Exception, asyncio.CancelledError):
            await self.tear_down()
            raise
        await self.tear_down()

    async def run_steps(self, prepare: Callable[[], Awaitable[None]]) -> None:
        """Run the setup and the steps. However they end, `tear_down` must follow."""
        setup, steps = self._sections[Section.SETUP], self._sections[Section.STEPS]
        try:
            await prepare()
            if (outcome := await self._sequence(setup, Scope(following=self._phone.first(steps)))).failed_step:
                self._rows.leave_out(steps, StepStatus.SKIPPED, f"step {outcome.failed_step} failed")
            else:
                outcome = await self._sequence(steps, Scope(self._case.continue_on_failure, ends_section=True))
        except (Exception, asyncio.CancelledError) as error:
            broken = f"step {self._broken_step}" if self._broken_step else "the run"
            why = f"{broken} met an error" if isinstance(error, Exception) else _STOPPED
            self._rows.leave_out([*setup, *steps], StepStatus.SKIPPED, why)
            if not self._has_begun:
                self._rows.leave_out(self._sections[Section.TEARDOWN], StepStatus.SKIPPED, why)
            raise
        self._has_failed = bool(outcome.failed_step)

    async def tear_down(self, *, has_crashed: bool = False) -> None:
        """Run the teardown in a task of its own, so that a stop takes effect only when it has ended.

        `has_crashed` is for a crash since the steps ended.
        """
        self._phone.has_crashed |= has_crashed
        if not (self._sections[Section.TEARDOWN] and self._has_begun):
            return
        task, stop = asyncio.create_task(self._teardown(self._has_failed)), None
        while not task.done():
            try:
                await asyncio.wait([task])
            except asyncio.CancelledError as error:
                stop = error
        if first := stop or task.result():
            raise first

    async def _teardown(self, has_failed: bool) -> Exception | None:
        """Try every step, whatever happens to the others. Returns an error only if nothing failed before it."""
        nodes, first_error = self._sections[Section.TEARDOWN], None
        self._phone.begin_teardown()
        why = _STOPPED
        try:
            async with asyncio.timeout(waits.TEARDOWN) as self._teardown_limit:
                for group in _groups(nodes):
                    if self._is_unresponsive and any(map(uses_phone, flatten(group))):
                        self._rows.leave_out(group, StepStatus.SKIPPED, "the device does not answer")
                        continue
                    following = self._phone.first(nodes[nodes.index(group[-1]) + 1 :])
                    scope = Scope(continues=True, following=following, ends_section=group[-1] is nodes[-1])
                    try:
                        has_failed |= bool((await self._sequence(group, scope)).failed_step)
                    except Exception as error:
                        first_error, has_failed = first_error if has_failed else error, True
                        self._rows.leave_out(group, StepStatus.SKIPPED, f"step {self._broken_step} met an error")
        except TimeoutError:
            why = "the teardown reached its time limit"
        finally:
            self._rows.leave_out(nodes, StepStatus.SKIPPED, why)
        return first_error

    async def _sequence(self, nodes: Sequence[Node], scope: Scope) -> Outcome:
        total, groups = Outcome(), _groups(nodes)
        for position, (node, *otherwise) in enumerate(groups, start=1):
            rest = [each for group in groups[position:] for each in group]
            inner = replace(
                scope, following=self._phone.first(rest, scope.following), ends_section=scope.ends_section and not rest
            )
            total += await (
                self._branch(node, otherwise, inner) if node.kind is StepKind.IF else self._row(node, inner)
            )
            if total.failed_step and not scope.continues:
                self._rows.leave_out(rest, total.unreached(scope), f"step {total.failed_step} failed")
                break
        return total

    async def _branch(self, node: Node, otherwise: Sequence[Node], scope: Scope) -> Outcome:
        """Run an `if`, and its `else` if it has one."""
        holds: list[bool] = []

        async def work(context: StepContext) -> Outcome:
            if isinstance(found := await self._phone.condition(node, context, scope.rounds), Outcome):
                return found
            holds.append(found)
            if not found:
                self._rows.leave_out(
                    node.children, StepStatus.NOT_MET, f"the condition of step {node.number} does not hold"
                )
                return Outcome(reason="the condition does not hold")
            self._rows.leave_out(otherwise, StepStatus.NOT_MET, f"the condition of step {node.number} holds")
            return (await self._inside(node, scope)).described("the condition holds")

        outcome = await self._row(node, scope, work)
        if otherwise and holds == [False] and not outcome.failed_step:
            return await self._row(otherwise[0], scope)
        self._rows.leave_out(otherwise, outcome.unreached(scope), f"step {node.number} failed")
        return outcome

    async def _row(
        self, node: Node, scope: Scope, work: Callable[[StepContext], Awaitable[Outcome]] | None = None
    ) -> Outcome:
        runner = self._runner
        context = runner.context(self._phone.steps[node.number])
        if node.kind.is_block:
            self._listener(StepStarted(step=node.number))
        else:
            runner.begin(context)
        try:
            if not self._has_begun:
                require_values(self._case, runner.variables.secrets)
                self._has_begun = True
            outcome = await (work(context) if work else self._work(node, context, scope))
            if scope.ends_section and not outcome.failed_step:
                outcome = await self._phone.late_crash(context) or outcome
        except asyncio.CancelledError:
            self._rows.end(node, context, self._interrupted(context))
            raise
        except Exception as error:
            inside = any(
                self.results[each.number].status is StepStatus.ERROR for each in self._rows.ended(node.children)
            )
            self._broken_step = self._broken_step if inside else node.number
            self._is_unresponsive |= isinstance(error, DeviceTimeoutError)
            reason = f"step {self._broken_step} met an error" if inside else f"{type(error).__name__}: {error}"
            self._rows.end(node, context, context.log.result(StepStatus.ERROR, reason))
            raise
        self._rows.leave_out(node.children, outcome.unreached(scope), f"step {node.number} failed")
        result = context.log.result(outcome.status(scope), outcome.reason)
        self._rows.end(
            node, context, result.model_copy(update={"failure": outcome.failure}) if outcome.failure else result
        )
        return outcome

    async def _work(self, node: Node, context: StepContext, scope: Scope) -> Outcome:
        match node.step:
            case str():
                return await self._phone.take(context, scope)
            case Call() | RunCommand():
                return await self._use_backend(node.step, context)
            case IfBlock():
                return (await self._inside(node, scope)).described("the condition does not hold, so these steps ran")
            case RepeatBlock() | WhileBlock():
                return await self._loop(node, node.step, context, scope)
            case RetryBlock():
                return await self._retry(node, node.step, scope)
            case UseShared():
                raise SetupError(f"The shared steps {node.step.use!r} are not defined. Define or include them.")
        outcome = await self._inside(node, replace(scope, continues=False, is_optional=True, in_optional=True))
        if outcome.failed_step and not outcome.is_fatal:
            return Outcome(has_ignored=True, reason=f"step {outcome.failed_step} failed, and it is optional")
        return outcome.described("no step in it failed" * (outcome.has_passed and not outcome.failed_step))

    async def _inside(self, node: Node, scope: Scope) -> Outcome:
        return await self._sequence(node.children, replace(scope, ends_section=False))

    async def _loop(self, node: Node, loop: RepeatBlock | WhileBlock, context: StepContext, scope: Scope) -> Outcome:
        total, done = Outcome(), 0
        following = self._phone.first([node], scope.following)
        while not total.failed_step:
            rounds = (*scope.rounds, done + 1)
            holds = (
                done < loop.repeat
                if isinstance(loop, RepeatBlock)
                else await self._phone.condition(node, context, rounds)
            )
            if isinstance(holds, Outcome):
                return holds
            if not holds:
                break
            if isinstance(loop, WhileBlock) and done == loop.max:
                reason = f"the condition still holds after {_rounds(done)}. If the app is right, raise `max`"
                return await self._phone.attempt(context, partial(_fail, reason)) or total
            self._rows.start_round(node, done := done + 1)
            total += await self._inside(node, replace(scope, rounds=rounds, following=following))
        if not done:
            self._rows.leave_out(
                node.children, StepStatus.NOT_MET, f"the condition of step {node.number} does not hold"
            )
            return Outcome(reason="the condition does not hold")
        return total.described(f"in round {done}" if total.failed_step else f"ran {_rounds(done)}")

    async def _retry(self, node: Node, block: RetryBlock, scope: Scope) -> Outcome:
        attempts = block.retry + 1
        for attempt in range(1, attempts + 1):
            self._rows.start_round(node, attempt)
            is_optional = scope.is_optional and attempt == attempts
            outcome = await self._inside(node, replace(scope, continues=False, is_optional=is_optional))
            if not outcome.failed_step or outcome.is_fatal:
                break
        return outcome.described(f"attempt {attempt} of {attempts}")

    async def _use_backend(self, step: Call | RunCommand, context: StepContext) -> Outcome:
        try:
            if isinstance(step, Call):
                await perform_call(step, context, self._backends)
            else:
                await perform_command(step, context, self._backends)
        except StepFailedError as failure:
            return Outcome(failed_step=context.log.step.number, reason=str(failure))
        return Outcome(has_passed=True)

    def _interrupted(self, context: StepContext) -> StepResult:
        if self._teardown_limit and self._teardown_limit.expired():
            reason = f"The teardown reached its time limit of {waits.TEARDOWN:g} s. Shorten it."
            return context.log.result(StepStatus.FAILED, reason)
        return self._runner.interrupted(context.log)


def without_secrets(case: Case, secrets: Secrets) -> tuple[Case, tuple[Node, ...]]:
    """The case with placeholders in what names its recording, and its tree with placeholders in its steps."""
    roots = build_tree({each: map_texts(getattr(case, each), secrets.redact_exact) for each in Section})
    names = {"goal": case.goal, "name": case.name, "id": case.id}
    case = case.model_copy(update={key: secrets.redact(text) for key, text in names.items() if text})
    if case.example:
        row = {name: secrets.redact_exact(value) for name, value in case.example.items()}
        case = case.model_copy(update={"example": row})
    return case, roots


def _groups(nodes: Sequence[Node]) -> list[list[Node]]:
    """Each node alone, except that an `else` goes with its `if`."""
    groups: list[list[Node]] = []
    for node in nodes:
        if node.kind is StepKind.ELSE:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _rounds(count: int) -> str:
    return f"{count} round{'s' * (count != 1)}"


async def _fail(reason: str) -> None:
    raise StepFailedError(reason)
