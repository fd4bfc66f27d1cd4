"""Runs steps one by one as a user gives them, on an app that stays open in between."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import JsonValue

from devices import AppState, Element, Key, Role, Screen, SupportsScreenshot, require
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.text import Type
from mobiletester.agent.assertions.poller import AssertionPoller, Evaluation
from mobiletester.agent.context import Approver, StepContext
from mobiletester.agent.errors import BadPlanError, CrashError, SetupError, StepFailedError
from mobiletester.agent.events import Listener
from mobiletester.agent.given import read_action, read_assertions, require_named
from mobiletester.agent.given_step import GivenAction, check_parts
from mobiletester.agent.health import AppCondition
from mobiletester.agent.options import AgentOptions
from mobiletester.agent.phrasing import StepWriter
from mobiletester.agent.planning.planner import Plan
from mobiletester.agent.questions import Asker
from mobiletester.agent.recording.format import RecordedPart, RecordedStep
from mobiletester.agent.recording.kept import redact_recorded
from mobiletester.agent.results import StepResult, StepStatus, Usage
from mobiletester.agent.runner import StepRunner
from mobiletester.agent.screen.locator import find
from mobiletester.agent.screen.pictures import annotate_screenshot
from mobiletester.agent.screen.redaction import redact_screen
from mobiletester.agent.screen.text import text_of
from mobiletester.agent.steps.literal import has_always_literal_part
from mobiletester.agent.steps.step import Kind, Step, read_step
from mobiletester.agent.variables import require_values
from mobiletester.cases.case import Case
from mobiletester.cases.fields import parse_text
from mobiletester.cases.secrets import Secrets, names_in
from mobiletester.vision.baselines import Baselines

_KEYS = {"\n": Key.ENTER, "\r": Key.ENTER, "\t": Key.TAB, "\b": Key.DELETE, "\x7f": Key.DELETE, "\x1b": Key.BACK}


class InteractiveAgent:
    """One call at a time, except `screenshot` and `send_keys`. To interrupt one, cancel the task that awaits it.

    A step that fails is a result. `DeviceError`, `ExecutorError` and `SetupError` are raised, and it stays usable.
    """

    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        package: str,
        *,
        secrets: Secrets,
        listener: Listener,
        on_password: Callable[[str], object] | None = None,
        baselines: Baselines | None = None,
    ) -> None:
        """`on_password` gets a text that is about to go into a password field, and may add it to `secrets`."""
        self._runner = StepRunner(
            worker, executor, options, package, secrets=secrets, listener=listener, baselines=baselines
        )
        self._session, self._secrets = self._runner.session, secrets
        self._session.on_password = on_password
        self._count = 0
        self._field: Element | None = None
        self._shown: Screen | None = None
        """What `screen` last returned, until the next step."""
        self._failed_check: tuple[str, Evaluation] | None = None
        """The latest step, if it was a check with the caller's assertions and they failed."""
        self.written: dict[int, str] = {}
        """The text of each step, with its secrets' exact values as placeholders and no other redaction."""

    def recorded(self, number: int) -> JsonValue:
        """The recording of the step with this number, if it passed, as JSON data for `save_recording`."""
        step = self._runner.passed.get(number)
        return redact_recorded(step.model_dump(mode="json", exclude_defaults=True) if step else None, self._secrets)

    @property
    def is_at_password(self) -> bool:
        focused = next((element for element in self._session.screen.shown if element.focused), self._field)
        return bool(focused and focused.password)

    def use(self, executor: Executor, options: AgentOptions) -> None:
        """Use this executor and these options for later steps."""
        self._runner.model.executor, self._runner.model.options = executor, options

    async def open(self, *, reset: bool = False) -> None:
        try:
            await self._runner.open(self._runner.context(read_step(0, "Open the app")), reset=reset)
        except StepFailedError as crash:
            raise SetupError(f"{self._session.app} cannot be opened: {crash}. Install a build that starts.") from None

    async def close(self) -> None:
        await self._runner.close()

    async def run_step(self, text: str, approve: Approver | None = None, ask: Asker | None = None) -> StepResult:
        """Run one step. The limit on model calls applies to each step separately."""
        return await self._take(text, self._runner.run_parts, approve, ask)

    async def act(
        self,
        given: Mapping[str, object],
        step: str | None = None,
        expect: Sequence[object] | None = None,
        *,
        expect_effect: bool = False,
    ) -> StepResult:
        """Run a step that performs this action. Raises `BadPlanError` before any input if it is malformed."""
        assertions = () if expect is None else read_assertions(expect)
        if assertions and step is None:
            raise BadPlanError("Assertions prove a step, so give the step that says what they show.")
        with suppress(CrashError):  # The step reports it.
            await self._session.settled()
        screen = redact_screen(self._session.screen, self._secrets, self._session.secret_fields)
        line, action = self._write(given, [screen, self._shown or screen], expect_effect)
        variables, redact = self._runner.variables, self._secrets.redact_exact
        text, assertions = redact(step or line), tuple(each.reworded(redact) for each in assertions)
        if step is not None:
            require_named(text, variables, action, assertions)
        planned = GivenAction(action, line, assertions, expect_effect)

        async def work(context: StepContext) -> list[RecordedPart]:
            await variables.prepare(text)
            parts = await self._runner.run_given(context, await planned.parts(context))
            if any(part.plan and part.plan.afresh for part in parts):
                context.log.summary.append("only its position identifies the target, so a run needs a model for it")
            return parts

        return await self._take(text, work)

    def write_step(self, given: Mapping[str, object], screen: Screen, *, expect_effect: bool) -> tuple[str, JsonValue]:
        """The step that `act` would write for the action on this screen, and its recording. Nothing is sent."""
        line, action = self._write(given, [screen], expect_effect)
        plan = Plan(afresh=True) if any(each.spot for each in action.locators) else Plan(actions=(action,))
        part = RecordedPart(kind=Kind.ACTION, text=line, needs_effect=expect_effect, plan=plan)
        return line, RecordedStep(step=line, parts=(part,)).model_dump(mode="json", exclude_defaults=True)

    async def check(self, text: str, expect: Sequence[object], *, is_complete: bool = True) -> StepResult:
        """Run a check with these assertions. Raises `BadPlanError` if they are malformed."""
        variables, redact = self._runner.variables, self._secrets.redact_exact
        assertions = tuple(each.reworded(redact) for each in read_assertions(expect))
        require_named(text := redact(text), variables, None, assertions)
        if has_always_literal_part(read_step(1, text)):
            raise BadPlanError("This check tests a screenshot, which no assertion can do in its place. Leave them out.")
        earlier = self._failed_check[1] if self._failed_check and self._failed_check[0] == text else None
        tested: list[Evaluation] = []

        async def work(context: StepContext) -> list[RecordedPart]:
            await variables.prepare(text)
            parts = check_parts(context, assertions, is_complete=is_complete, earlier=earlier)
            try:
                return await self._runner.run_given(context, parts)
            except StepFailedError:
                poller = AssertionPoller(context, parts[0][0])
                tested.append(poller.test(assertions, replace(poller.current(), settled=True)))
                raise

        result = await self._take(text, work)
        if result.status is StepStatus.FAILED and tested:
            is_wrong = earlier and not (earlier.holds or earlier.is_lost)
            self._failed_check = text, earlier if earlier and is_wrong else tested[0]
        return result

    async def tap(self, across: float, down: float) -> StepResult:
        """Tap at these fractions of the screen. The result's text is the step that does the same."""
        screen = await self.screen()
        point = screen.bounds.at(across, down)
        under = [element for element in screen.shown if element.bounds.holds(point)]
        named = [element for element in under if element.tappable] or [element for element in under if element.label]
        element = min(named, key=lambda element: element.bounds.area, default=None)
        self._field = element if element and element.role is Role.FIELD else None
        if element is None:
            return await self.act({"do": "tap_point", "across": min(across, 0.999), "down": min(down, 0.999)})
        if element.checked is not None and element.role is not Role.RADIO:
            return await self.act({"do": "turn_off" if element.checked else "turn_on", "target": element})
        return await self.act({"do": "tap", "target": element})

    async def fill(self, text: str) -> StepResult:
        """Set the text of the field that has the focus."""
        field = await self._focused()
        self._shown = self._session.screen
        return await self.act({"do": "type", "target": field, "text": text})

    async def condition(self, *, watch: bool = False) -> AppCondition:
        """With `watch`, it first waits for a late crash, as a case does after its last step."""
        session = self._session
        try:
            # An app that does not respond may not answer a read.
            if (condition := await session.condition()).state not in (AppState.IN_FRONT, AppState.IN_BACKGROUND):
                return condition
            revision = session.revision
            if watch:
                await session.await_late_crash()
            await session.recent()
            return await session.condition() if watch or revision != session.revision else condition
        except CrashError as crash:  # Some drivers learn of a crash only by a call that fails.
            with suppress(CrashError):
                if (condition := await session.condition()).has_failed:
                    return condition
            return AppCondition(AppState.CRASHED, log=str(crash))

    async def send_keys(self, text: str) -> None:
        """Send keystrokes, unrecorded. Enter, Tab, Backspace and Escape (for Back) are their control codes."""
        session, run, self._shown, self._failed_check = self._session, "", None, None
        for character in (*text, ""):
            if character and character not in _KEYS:
                run += character
                continue
            if run:
                field = await self._focused()
                held = "" if field.password else self._runner.variables.as_typed(text_of(field))
                await session.send(session.device.set_text, held + run)
            if character:
                await session.send(session.device.press, _KEYS[character])
            run = ""

    async def screen(self) -> Screen:
        """The screen once it has settled. A recent read may be older than a password, so it is redacted again."""
        self._shown = redact_screen(await self._session.settled(), self._secrets, self._session.secret_fields)
        return self._shown

    async def screenshot(self) -> bytes:
        session = self._session
        screen = await session.call(session.device.screen) if self._secrets else session.screen
        screenshot = await session.call(require(session.device, SupportsScreenshot).screenshot)
        screen = redact_screen(screen, self._secrets, session.secret_fields)
        return (await asyncio.to_thread(annotate_screenshot, screenshot, screen, self._secrets)).jpeg

    def _context(self, step: Step, approve: Approver | None = None) -> StepContext:
        self._count += 1
        self._shown = self._failed_check = None
        self._runner.model.usage = Usage()
        return self._runner.context(step, approve)

    async def _take(
        self,
        text: str,
        work: Callable[[StepContext], Awaitable[list[RecordedPart]]],
        approve: Approver | None = None,
        ask: Asker | None = None,
    ) -> StepResult:
        context = replace(self._context(read_step(self._count + 1, self._secrets.redact_exact(text)), approve), ask=ask)

        async def checked_work() -> list[RecordedPart]:
            known = dict.fromkeys(self._runner.variables.values, "")
            # A name such as `fake.email` is not valid in a case, so the case is not validated.
            case = {"goal": text, "packageName": self._session.app, "steps": [text], "variables": known}
            require_values(Case.from_stored(case), self._secrets)
            return await work(context)

        try:
            return await self._runner.take(context, checked_work)
        finally:
            self.written[context.log.step.number] = context.log.step.text  # The answer to a question rewords it.

    def _write(
        self, given: Mapping[str, object], screens: Sequence[Screen], expect_effect: bool
    ) -> tuple[str, AnyAction]:
        action, elements, screen = read_action(given, screens)
        if expect_effect and (action.only_if or not action.is_input):
            raise BadPlanError("Only an input that is always sent can be expected to have an effect.")
        self._note_password(action, elements.get("target"), screen)
        writer = StepWriter(screen, self._runner.variables.as_shown, self._runner.variables.from_screen)
        line, action = writer.write(action.reworded(self._secrets.redact_exact), elements)
        return parse_text(line + " and expect an effect" * expect_effect, "The action's step"), action

    def _note_password(self, action: AnyAction, field: Element | None, screen: Screen) -> None:
        """Make a password a secret before its step is written."""
        if not (isinstance(action, Type) and self._session.on_password):
            return
        fields = [field] if field else find(action.target.reworded(self._runner.variables.as_shown), screen)
        if any(each.password for each in fields) and not names_in(self._secrets.redact_exact(action.text)):
            self._session.on_password(action.text)

    async def _focused(self) -> Element:
        screen = await self._session.settled()
        fields = [element for element in screen.shown if element.role is Role.FIELD]
        # iOS does not say which field has the focus.
        touched = [f for f in fields if self._field and (f.id, f.path) == (self._field.id, self._field.path)]
        found = [field for field in fields if field.focused] or touched or fields
        if len(found) != 1:
            raise SetupError("No field has the focus. Click one first.")
        return found[0]
