"""Runs the tree of a case: its setup, its steps and its teardown. docs/flow.md gives the rules."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from devices import DeviceTimeoutError
from mobiletester.agent import waits
from mobiletester.agent.assertions.wording import wording_digest
from mobiletester.agent.backends.call import perform_call
from mobiletester.agent.backends.command import perform_command
from mobiletester.agent.backends.settings import Backends
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import CrashError, FatalStepError, SetupError, StepFailedError
from mobiletester.agent.events import Listener, Notice, RoundStarted, StepEnded, StepStarted
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.results import FailureKind, StepResult, StepStatus
from mobiletester.agent.runner import ConditionStep, StepRunner, kind_of
from mobiletester.agent.steps.step import Step, read_step
from mobiletester.agent.variables import require_values
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets
from mobiletester.cases.steps import (
    Call,
    IfBlock,
    OnPlatform,
    RepeatBlock,
    RetryBlock,
    RunCommand,
    UseShared,
    WhileBlock,
    map_texts,
)
from mobiletester.cases.tree import Node, Section, StepKind, build_tree, flatten

_STOPPED = "the run was stopped"


@dataclass(frozen=True, slots=True)
class _Scope:
    """What the blocks around a step mean for it."""

    continues: bool = False
    """Whether the steps after a failed one still run."""
    is_optional: bool = False
    """Whether a failure here is ignored. It is not if `retry` has attempts left."""
    in_optional: bool = False
    rounds: tuple[int, ...] = ()
    following: tuple[Step, ...] = ()
    """The steps that may come next."""
    ends_section: bool = False


@dataclass(frozen=True, slots=True)
class _Outcome:
    has_passed: bool = False
    """Whether a step ran and passed. A condition that holds is not such a step."""
    has_ignored: bool = False
    failed_step: int | None = None
    is_fatal: bool = False
    reason: str = ""
    failure: FailureKind | None = None

    def __add__(self, later: "_Outcome") -> "_Outcome":
        return _Outcome(
            self.has_passed or later.has_passed,
            self.has_ignored or later.has_ignored,
            self.failed_step or later.failed_step,
            self.is_fatal or later.is_fatal,
        )

    def status(self, scope: _Scope) -> StepStatus:
        if self.failed_step:
            return StepStatus.IGNORED if scope.is_optional and not self.is_fatal else StepStatus.FAILED
        if self.has_passed:
            return StepStatus.PASSED
        return StepStatus.IGNORED if self.has_ignored else StepStatus.NOT_MET

    def described(self, reason: str) -> "_Outcome":
        """With a block's reason: this text, and what kept the block from passing."""
        if self.failed_step:
            return replace(self, reason="; ".join(filter(None, (reason, f"step {self.failed_step} failed"))))
        return replace(self, reason="; ".join(filter(None, (reason, "no step in it passed" * (not self.has_passed)))))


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
        self.results: dict[int, StepResult] = {}
        """The result of each row in the current round, by number."""
        self._runner, self._case, self._recording = runner, case, recording
        self._backends, self._listener = backends, listener
        self._sections = {section: [node for node in roots if node.section is section] for section in Section}
        self._steps = {node.number: _step_of(node) for node in flatten(roots)}
        self._phone_steps = [self._steps[node.number] for node in flatten(roots) if _uses_phone(node)]
        self._has_begun = self._is_open = self._has_crashed = self._must_relaunch = self._is_unresponsive = False
        self._may_crash_late = False
        self._has_failed = True
        self._broken_step = 0
        self._teardown_limit: asyncio.Timeout | None = None

    @property
    def has_passed(self) -> bool:
        return len(self.results) == len(self._steps) and self.steps_have_passed

    @property
    def steps_have_passed(self) -> bool:
        """Whether every row that has ended allows a pass, and a step has passed."""
        ended = (StepStatus.PASSED, StepStatus.NOT_MET, StepStatus.IGNORED)
        steps = [self.results.get(node.number) for node in self._sections[Section.STEPS]]
        is_sound = all(each.status in ended for each in self.results.values())
        return is_sound and any(each and each.status is StepStatus.PASSED for each in steps)

    async def load_recording(self) -> None:
        for notice in await asyncio.to_thread(self._recording.load) if self._recording.is_stored else ():
            self._listener(Notice(text=self._runner.variables.secrets.redact(notice)))
        self._runner.use_recording({number: step for number in self._steps if (step := self._recording.find(number))})

    async def save_recording(self, *, has_passed: bool) -> None:
        if not self._recording.is_stored:
            return
        for number, parts in self._runner.parser.parsed.items():
            self._recording.add_parse(number, parts)
        try:
            await asyncio.to_thread(self._recording.save, has_passed=has_passed)
        except OSError as error:
            self._listener(Notice(text=f"The recording could not be saved, so the next run starts afresh: {error}"))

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
            if (outcome := await self._sequence(setup, _Scope(following=self._first(steps)))).failed_step:
                self._leave_out(steps, StepStatus.SKIPPED, f"step {outcome.failed_step} failed")
            else:
                outcome = await self._sequence(steps, _Scope(self._case.continue_on_failure, ends_section=True))
        except (Exception, asyncio.CancelledError) as error:
            broken = f"step {self._broken_step}" if self._broken_step else "the run"
            why = f"{broken} met an error" if isinstance(error, Exception) else _STOPPED
            self._leave_out([*setup, *steps], StepStatus.SKIPPED, why)
            if not self._has_begun:
                self._leave_out(self._sections[Section.TEARDOWN], StepStatus.SKIPPED, why)
            raise
        self._has_failed = bool(outcome.failed_step)

    async def tear_down(self, *, has_crashed: bool = False) -> None:
        """Run the teardown in a task of its own, so that a stop takes effect only when it has ended.

        `has_crashed` is for a crash since the steps ended.
        """
        self._has_crashed |= has_crashed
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
        self._must_relaunch, self._may_crash_late = self._has_crashed, False
        why = _STOPPED
        try:
            async with asyncio.timeout(waits.TEARDOWN) as self._teardown_limit:
                for group in _groups(nodes):
                    if self._is_unresponsive and any(map(_uses_phone, flatten(group))):
                        self._leave_out(group, StepStatus.SKIPPED, "the device does not answer")
                        continue
                    following = self._first(nodes[nodes.index(group[-1]) + 1 :])
                    scope = _Scope(continues=True, following=following, ends_section=group[-1] is nodes[-1])
                    try:
                        has_failed |= bool((await self._sequence(group, scope)).failed_step)
                    except Exception as error:
                        first_error, has_failed = first_error if has_failed else error, True
                        self._leave_out(group, StepStatus.SKIPPED, f"step {self._broken_step} met an error")
        except TimeoutError:
            why = "the teardown reached its time limit"
        finally:
            self._leave_out(nodes, StepStatus.SKIPPED, why)
        return first_error

    async def _sequence(self, nodes: Sequence[Node], scope: _Scope) -> _Outcome:
        total, groups = _Outcome(), _groups(nodes)
        for position, (node, *otherwise) in enumerate(groups, start=1):
            rest = [each for group in groups[position:] for each in group]
            inner = replace(
                scope, following=self._first(rest, scope.following), ends_section=scope.ends_section and not rest
            )
            total += await (
                self._branch(node, otherwise, inner) if node.kind is StepKind.IF else self._row(node, inner)
            )
            if total.failed_step and not scope.continues:
                is_ignored = total.status(scope) is StepStatus.IGNORED
                self._leave_out(
                    rest, StepStatus.IGNORED if is_ignored else StepStatus.SKIPPED, f"step {total.failed_step} failed"
                )
                break
        return total

    async def _branch(self, node: Node, otherwise: Sequence[Node], scope: _Scope) -> _Outcome:
        """Run an `if`, and its `else` if it has one."""
        holds: list[bool] = []

        async def work(context: StepContext) -> _Outcome:
            if isinstance(found := await self._condition(node, context, scope.rounds), _Outcome):
                return found
            holds.append(found)
            if not found:
                self._leave_out(node.children, StepStatus.NOT_MET, f"the condition of step {node.number} does not hold")
                return _Outcome(reason="the condition does not hold")
            self._leave_out(otherwise, StepStatus.NOT_MET, f"the condition of step {node.number} holds")
            return (await self._inside(node, scope)).described("the condition holds")

        outcome = await self._row(node, scope, work)
        if otherwise and holds == [False] and not outcome.failed_step:
            return await self._row(otherwise[0], scope)
        self._leave_out(otherwise, _unreached(outcome, scope), f"step {node.number} failed")
        return outcome

    async def _row(
        self, node: Node, scope: _Scope, work: Callable[[StepContext], Awaitable[_Outcome]] | None = None
    ) -> _Outcome:
        runner = self._runner
        context = runner.context(self._steps[node.number])
        if node.kind.is_block:
            self._listener(StepStarted(step=node.number))
        else:
            runner.begin(context)
        try:
            if not self._has_begun:
                require_values(self._case, runner.variables.secrets)
                self._has_begun = True
            outcome = await (work(context) if work else self._work(node, context, scope))
            if scope.ends_section and self._may_crash_late and not outcome.failed_step:
                outcome = await self._attempt(context, self._await_late_crash) or outcome
        except asyncio.CancelledError:
            self._end(node, context, self._interrupted(context))
            raise
        except Exception as error:
            inside = any(self.results[each.number].status is StepStatus.ERROR for each in self._ended(node.children))
            self._broken_step = self._broken_step if inside else node.number
            self._is_unresponsive |= isinstance(error, DeviceTimeoutError)
            reason = f"step {self._broken_step} met an error" if inside else f"{type(error).__name__}: {error}"
            self._end(node, context, context.log.result(StepStatus.ERROR, reason))
            raise
        self._leave_out(node.children, _unreached(outcome, scope), f"step {node.number} failed")
        result = context.log.result(outcome.status(scope), outcome.reason)
        self._end(node, context, result.model_copy(update={"failure": outcome.failure}) if outcome.failure else result)
        return outcome

    async def _work(self, node: Node, context: StepContext, scope: _Scope) -> _Outcome:
        match node.step:
            case str():
                take = self._take_optional_step if scope.in_optional else self._take_step
                step = partial(take, replace(context, is_optional=scope.in_optional), scope)
                return await self._attempt(context, step) or _Outcome(has_passed=True)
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
            return _Outcome(has_ignored=True, reason=f"step {outcome.failed_step} failed, and it is optional")
        return outcome.described("no step in it failed" * (outcome.has_passed and not outcome.failed_step))

    async def _inside(self, node: Node, scope: _Scope) -> _Outcome:
        return await self._sequence(node.children, replace(scope, ends_section=False))

    async def _loop(self, node: Node, loop: RepeatBlock | WhileBlock, context: StepContext, scope: _Scope) -> _Outcome:
        total, done = _Outcome(), 0
        following = self._first([node], scope.following)
        while not total.failed_step:
            rounds = (*scope.rounds, done + 1)
            holds = (
                done < loop.repeat if isinstance(loop, RepeatBlock) else await self._condition(node, context, rounds)
            )
            if isinstance(holds, _Outcome):
                return holds
            if not holds:
                break
            if isinstance(loop, WhileBlock) and done == loop.max:
                reason = f"the condition still holds after {_rounds(done)}. If the app is right, raise `max`"
                return await self._attempt(context, partial(_fail, reason)) or total
            self._start_round(node, done := done + 1)
            total += await self._inside(node, replace(scope, rounds=rounds, following=following))
        if not done:
            self._leave_out(node.children, StepStatus.NOT_MET, f"the condition of step {node.number} does not hold")
            return _Outcome(reason="the condition does not hold")
        return total.described(f"in round {done}" if total.failed_step else f"ran {_rounds(done)}")

    async def _retry(self, node: Node, block: RetryBlock, scope: _Scope) -> _Outcome:
        attempts = block.retry + 1
        for attempt in range(1, attempts + 1):
            self._start_round(node, attempt)
            is_optional = scope.is_optional and attempt == attempts
            outcome = await self._inside(node, replace(scope, continues=False, is_optional=is_optional))
            if not outcome.failed_step or outcome.is_fatal:
                break
        return outcome.described(f"attempt {attempt} of {attempts}")

    def _start_round(self, node: Node, number: int) -> None:
        if number > 1:
            for each in flatten(node.children):
                del self.results[each.number]
            self._listener(RoundStarted(step=node.number, round=number))

    async def _take_step(self, context: StepContext, scope: _Scope) -> None:
        number, log = context.log.step.number, context.log
        await self._open(context)
        self._use_recording(number, scope.rounds)
        parts = await self._runner.run_parts(context, self._ahead(number), scope.following)
        if scope.ends_section:
            self._may_crash_late = False
            await context.session.await_late_crash()
        await self._runner.finish(log, parts)
        self._recording.add(number, scope.rounds, parts, is_healed=bool(log.healings), by_model="model" in log.handlers)

    async def _take_optional_step(self, context: StepContext, scope: _Scope) -> None:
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

    async def _condition(self, node: Node, context: StepContext, rounds: tuple[int, ...]) -> bool | _Outcome:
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

        return await self._attempt(context, evaluate) or holds

    async def _use_backend(self, step: Call | RunCommand, context: StepContext) -> _Outcome:
        try:
            if isinstance(step, Call):
                await perform_call(step, context, self._backends)
            else:
                await perform_command(step, context, self._backends)
        except StepFailedError as failure:
            return _Outcome(failed_step=context.log.step.number, reason=str(failure))
        return _Outcome(has_passed=True)

    async def _attempt(self, context: StepContext, work: Callable[[], Awaitable[object]]) -> _Outcome | None:
        """Do work on the phone. Returns its failure, if it has one."""
        self._may_crash_late = True
        if not (failure := await self._runner.attempt(context, work)):
            return None
        if isinstance(failure, CrashError):
            self._has_crashed, self._may_crash_late = True, False
        is_fatal = isinstance(failure, FatalStepError)
        return _Outcome(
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

    def _first(self, nodes: Sequence[Node], after: tuple[Step, ...] = ()) -> tuple[Step, ...]:
        """The steps with which these nodes may begin to use the phone, and `after` if they may all be left out."""
        found: list[Step] = []
        for node in nodes:
            found += [self._steps[node.number]] * _uses_phone(node)
            if node.kind is StepKind.STEP:
                return tuple(found)
            found += self._first(node.children)
        return (*found, *after)

    def _interrupted(self, context: StepContext) -> StepResult:
        if self._teardown_limit and self._teardown_limit.expired():
            reason = f"The teardown reached its time limit of {waits.TEARDOWN:g} s. Shorten it."
            return context.log.result(StepStatus.FAILED, reason)
        return self._runner.interrupted(context.log)

    def _end(self, node: Node, context: StepContext, result: StepResult) -> None:
        if node.kind is StepKind.STEP:
            self.results[node.number] = self._runner.end(context.log, result)
            return
        # The session's screen and its time on the device belong to the latest step that used the phone.
        evidence = result.evidence
        timing = evidence.timing.model_copy(update={"device": 0.0})
        screen = evidence.screen if result.status is StepStatus.FAILED and node.kind.is_block else ""
        self._emit(
            result.model_copy(update={"evidence": evidence.model_copy(update={"timing": timing, "screen": screen})})
        )

    def _ended(self, nodes: Iterable[Node]) -> list[Node]:
        return [node for node in flatten(nodes) if node.number in self.results]

    def _leave_out(self, nodes: Iterable[Node], status: StepStatus, why: str) -> None:
        """End those of these rows, and of the rows inside them, that have no result yet."""
        for node in flatten(nodes):
            if node.number not in self.results:
                text = self._runner.variables.secrets.redact(node.text)
                self._emit(StepResult(number=node.number, text=text, status=status, reason=f"not run: {why}"))

    def _emit(self, result: StepResult) -> None:
        self.results[result.number] = result
        self._listener(StepEnded(result=result))


def without_secrets(case: Case, secrets: Secrets) -> tuple[Case, tuple[Node, ...]]:
    """The case with placeholders in what names its recording, and its tree with placeholders in its steps."""
    roots = build_tree({each: map_texts(getattr(case, each), secrets.redact_exact) for each in Section})
    names = {"goal": case.goal, "name": case.name, "id": case.id}
    case = case.model_copy(update={key: secrets.redact(text) for key, text in names.items() if text})
    if case.example:
        row = {name: secrets.redact_exact(value) for name, value in case.example.items()}
        case = case.model_copy(update={"example": row})
    return case, roots


def _step_of(node: Node) -> Step:
    match node.step:
        case str():
            return read_step(node.number, node.text)
        case IfBlock(condition=str(condition)) | WhileBlock(condition=condition) if node.kind is not StepKind.ELSE:
            return ConditionStep(node.number, node.text, None, condition)
    return Step(node.number, node.text, None, node.text)


def _uses_phone(node: Node) -> bool:
    return node.kind is StepKind.STEP or isinstance(_step_of(node), ConditionStep)


def _groups(nodes: Sequence[Node]) -> list[list[Node]]:
    """Each node alone, except that an `else` goes with its `if`."""
    groups: list[list[Node]] = []
    for node in nodes:
        if node.kind is StepKind.ELSE:
            groups[-1].append(node)
        else:
            groups.append([node])
    return groups


def _unreached(outcome: _Outcome, scope: _Scope) -> StepStatus:
    return StepStatus.IGNORED if outcome.status(scope) is StepStatus.IGNORED else StepStatus.SKIPPED


def _rounds(count: int) -> str:
    return f"{count} round{'s' * (count != 1)}"


async def _fail(reason: str) -> None:
    raise StepFailedError(reason)
