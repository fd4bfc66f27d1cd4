"""An app that is open on a leased device, and is driven one step at a time."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, replace

from devices import DeviceError, DeviceInfo, DeviceState, Screen
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import (
    AgentEvent,
    AgentOptions,
    AppCondition,
    Asker,
    Backends,
    BadPlanError,
    CaseOutcome,
    Listener,
    Recordings,
    Script,
    ScriptedAgent,
    StepEnded,
    StepResult,
    StepStatus,
    as_check,
    as_reading,
    render_view,
    require_backends,
)
from mobiletester.cases.case import Case, CaseError, parse_case, parse_variables
from mobiletester.cases.secrets import names_in_case
from mobiletester.runs.case_export import ExportedCase, PassedStep
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.matrix import expand_runs
from mobiletester.runs.session_calls import SessionCalls
from mobiletester.runs.session_case import (
    KEYSTROKES,
    CaseDraft,
    CaseWriter,
    Entry,
    LateCrash,
    Launch,
    RecordedCase,
    StrayInput,
)
from mobiletester.runs.session_passwords import Passwords
from mobiletester.runs.session_redaction import redact_result


@dataclass(frozen=True, slots=True)
class CaseSettings:
    """What a session needs to run a case as the run queue would."""

    recordings: Recordings
    backends: Backends
    with_variables: Callable[[Case], Case]
    """Adds the variables of the session's options."""


@dataclass(frozen=True, slots=True)
class Reading:
    result: StepResult
    text: str
    """What the screen shows, with a placeholder for each secret. It is empty if the step failed."""


class DeviceSession:
    """A session on one device. Open one with `lab.session`.

    A step that fails is a result. A fault of the device, the model's provider or the set-up is raised, and the session
    stays usable. Calls go one at a time, except `screenshot` and `send_keys`. To interrupt a call, cancel its task.
    """

    def __init__(
        self,
        worker: DeviceWorker,
        script: Script,
        *,
        model: Callable[[], tuple[Executor, AgentOptions]],
        passwords: Passwords,
        writer: CaseWriter,
        cases: CaseSettings,
        listener: Listener | None = None,
    ) -> None:
        """`model` is called before each step, and returns the executor and options to use."""
        self.app, self.seed = script.case.package_name, script.seed
        self._worker, self._model, self._writer, self._listener = worker, model, writer, listener
        self._passwords, self._secrets = passwords, passwords.secrets
        # A password that became a secret would change its step's text, by which a recording is found.
        on_password = None if script.recordings else passwords.add
        self._agent = ScriptedAgent(
            worker, *model(), script, secrets=self._secrets, listener=self._on_event, on_password=on_password
        )
        self._variables = dict(script.case.variables)
        self._phone, self._cases = script.case.phone, cases
        self._results: list[StepResult] = []
        self._history: list[StepResult | Entry] = []
        """What happened since the start that a saved case has: a reset, a case, or else the session's opening."""
        self._before: Case | None = None
        self._calls = SessionCalls(self.device.id, self._secrets)
        self._cleanup = AsyncExitStack()
        self._was_reset = False

    @property
    def device(self) -> DeviceInfo:
        return self._worker.device.info

    @property
    def steps(self) -> tuple[StepResult, ...]:
        """Every step that has ended, in order, also those that raised an error or were interrupted."""
        return tuple(redact_result(each, self._secrets) for each in self._results)

    @property
    def is_at_password(self) -> bool:
        """Whether a password field had the focus when the screen was last read."""
        return self._agent.is_at_password

    async def run(
        self,
        step: str,
        *,
        approve: Callable[[list[str]], Awaitable[str | None]] | None = None,
        ask: Asker | None = None,
    ) -> StepResult:
        """Run one step, written as in a case.

        `approve` gets the planned actions before they are sent. It returns None to allow them, or a hint to refuse.
        `ask` gets a `Question` when a target fits several elements, and returns the index of the one to use. The
        result's text then names that element.
        """
        text = self._checked(step)
        return await self._perform(lambda agent: agent.run_step(text, approve, ask))

    async def act(
        self,
        action: Mapping[str, object],
        *,
        step: str | None = None,
        expect: Sequence[Mapping[str, object]] | None = None,
        expect_effect: bool = False,
    ) -> StepResult:
        """Perform one action, in the form of a recording's, as a step that replays with no model.

        Its `target` may also be a name, an `Element` of the latest `screen()`, or a number of the latest `view()` such
        as "#3". Without `step`, the step is written for it. A `step` that is not a literal form of the action may
        claim more than the action does, so it needs the assertions that prove it in `expect`.
        With `expect_effect`, the step fails if nothing changes.
        """
        text = None if step is None else self._checked(step)
        return await self._perform(lambda agent: agent.act(action, text, expect, expect_effect=expect_effect))

    async def check(
        self, claim: str, *, expect: Sequence[Mapping[str, object]] | None = None, complete: bool = True
    ) -> StepResult:
        """Run a step that only checks the screen. It sends no input, however the claim is worded.

        With `expect`, the caller gives the assertions and no model is called. `complete=False` says that they do not
        cover the whole claim, which makes the check guarded.
        """
        text = self._checked(as_check(_require_words(claim)))
        if expect is None:
            return await self.run(text)
        return await self._perform(lambda agent: agent.check(text, expect, is_complete=complete))

    async def read(self, what: str) -> Reading:
        """Run a step that reads a text, such as "the total", from the screen. Its only input may be scrolling."""
        text = self._checked(as_reading(_require_words(what)))
        result = await self._perform(lambda agent: agent.read(text))
        return Reading(result, self._secrets.redact(self._agent.reading) if result.status is StepStatus.PASSED else "")

    def set_variables(self, variables: Mapping[str, object]) -> None:
        """Set the value of each `${name}` for the later steps."""
        with self._calls.exclusively():
            self._agent.define(values := parse_variables(variables))
            self._variables |= values

    async def tap(self, across: float, down: float) -> StepResult:
        """Tap at these fractions of the screen's width and height. The result's text is a step that does the same."""
        if not (0 <= across <= 1 and 0 <= down <= 1):
            raise OptionsError(f"({across}, {down}) is outside the screen. Give fractions from 0 to 1, not pixels.")
        return await self._perform(lambda agent: agent.tap(across, down))

    async def fill(self, text: str) -> StepResult:
        """Set the text of the field that has the focus. The result's text is a step that does the same."""
        return await self._perform(lambda agent: agent.fill(text))

    async def send_keys(self, text: str) -> None:
        """Send keystrokes, which make no step. Enter, Tab, Backspace and Escape (for Back) are their control codes."""
        await self._calls.call(lambda: self._agent.send_keys(text))
        if self._history[-1:] != [KEYSTROKES]:
            self._history.append(KEYSTROKES)

    async def screen(self) -> Screen:
        """The screen once it has settled, with a placeholder for each secret."""
        return await self._calls.alone(self._agent.screen)

    async def view(self) -> str:
        """The screen as the text that a model sees."""
        return render_view(await self.screen())

    async def screenshot(self) -> bytes:
        """The display as a JPEG, with secrets masked."""
        return await self._calls.call(self._agent.screenshot)

    async def is_offline(self) -> bool:
        """Whether the device is lost. To go on when it is back, open a new session."""
        try:
            return await self._calls.call(lambda: self._worker.call(self._worker.device.state)) is DeviceState.OFFLINE
        except DeviceError:
            return True

    async def condition(self, *, watch: bool = False) -> AppCondition:
        """The app's condition. A crash raises nothing. `watch` first waits as a case does after its last step."""
        return await self._calls.alone(lambda: self._condition(watch=watch))

    async def await_late_crash(self) -> None:
        """Wait as a case does after its last step. Raises `StepFailedError` if the app crashes in that time."""
        await self._calls.alone(self._agent.await_late_crash)

    async def restart(self, *, reset: bool = False) -> AppCondition:
        """Launch the app anew, also after a crash. Returns its condition before that, which the launch erases.

        With `reset` its data is cleared first, and a saved case begins here.
        """

        async def restart() -> AppCondition:
            condition = await self._condition(watch=True)
            if self._agent.awaits_teardown:
                self._history.append(StrayInput("the teardown of the case that ran before"))
            self._history.append(Launch())
            await self._agent.restart(reset=reset)
            if reset:
                self._history, self._before, self._was_reset = [], None, True
            return condition

        return await self._calls.alone(restart)

    async def run_case(self, case: Case, *, on_screen: Callable[[Screen], object] | None = None) -> CaseOutcome:
        """Launch the app, run the case's setup and steps, and leave the app open. `on_screen` gets each screen.

        Its teardown runs at the next `restart`, `run_case` or `close`. Of its rows of examples and its matrix, the
        first runs. A saved case begins with it.
        """
        case = self._runnable(case)

        async def run_case() -> CaseOutcome:
            self._agent.use(*self._model())
            self._secrets.add(self._passwords.named_in(case))
            self._was_reset = case.reset or (self._was_reset and not (self._history or self._before))
            self._history, self._before = [StrayInput(f"the steps of {self._secrets.redact(case.title)!r}")], None
            settings, listener = self._cases, self._listener or (lambda _: None)
            outcome = await self._agent.run_case(case, settings.recordings, settings.backends, listener, on_screen)
            self._variables |= case.variables
            if outcome.passed:
                self._history, self._before = [], case
            return replace(outcome, steps=tuple(redact_result(each, self._secrets) for each in outcome.steps))

        return await self._calls.alone(run_case)

    async def save_recording(self, *, passed: bool) -> None:
        """Save the steps under the session's `recording` name. Unless it `passed`, they replace no recorded step."""
        await self._agent.save_recording(passed=passed)

    def passed_step(self, result: StepResult) -> PassedStep:
        """One of this session's steps, as a case and its recording keep it."""
        # A result's text also has placeholders for other spellings of a secret, which would type something else.
        text = self._agent.written.get(result.number, result.text)
        return PassedStep(self._secrets.redact_exact(text), self._agent.recorded(result.number))

    def write_step(self, action: Mapping[str, object], screen: Screen, *, expect_effect: bool = False) -> PassedStep:
        """What `act` would save for the action on this screen if it passed. Nothing is sent."""
        try:
            return PassedStep(*self._agent.write_step(action, screen, expect_effect=expect_effect))
        except BadPlanError as error:
            raise OptionsError(self._secrets.redact(str(error))) from None

    async def save_case(self, name: str, *, goal: str | None = None, tags: Sequence[str] = ()) -> RecordedCase:
        """Save the steps that passed as a case, with its recording. This also works after the session has closed."""
        return await self._writer.save(await self._draft(), self._passwords, name, goal, tags)

    async def export_case(self, name: str, *, goal: str | None = None, tags: Sequence[str] = ()) -> ExportedCase:
        """Like `save_case`, but returns the text of the case's file and of its recording, and stores nothing."""
        return await self._writer.export(await self._draft(), self._passwords, name, goal, tags)

    async def start(self, lease: AsyncExitStack, *, reset: bool) -> None:
        """For `SessionFactory`. Launches the app, then takes over `lease`, which `close` ends."""
        await self._agent.open(reset=reset)
        self._was_reset, self._cleanup = reset, lease.pop_all()
        self._cleanup.push_async_callback(self._agent.close)
        self._cleanup.push_async_callback(self._calls.cancel)

    async def close(self) -> None:
        """End the calls in progress, close the app and release the device. Closing twice does no harm."""
        self._calls.is_closed = True
        await self._cleanup.pop_all().aclose()

    def _checked(self, step: str) -> str:
        return (
            parse_case({"goal": "Run a step", "packageName": self.app, "steps": [_require_words(step)]}).walk()[0].text
        )

    def _runnable(self, case: Case) -> Case:
        """The case as it runs here, with the session's variables and conditions where it has none of its own."""
        case.require_steps()
        case = expand_runs(case)[0]
        if case.package_name != self.app or case.platform not in (None, self.device.platform):
            raise OptionsError(
                f"The case {self._secrets.redact(case.title)[:80]!r} is for {case.package_name} on "
                f"{case.platform or 'any platform'}, and the session has {self.app} on {self.device.platform}. "
                "Open a session for it."
            )
        named = {name: self._variables[name] for name in names_in_case(case) if name in self._variables}
        case = case.model_copy(update={"variables": named | case.variables, "phone": case.phone or self._phone})
        require_backends(case := self._cases.with_variables(case), self._cases.backends)
        return case

    async def _perform(self, step: Callable[[ScriptedAgent], Awaitable[StepResult]]) -> StepResult:
        async def perform() -> StepResult:
            self._agent.use(*self._model())
            return await step(self._agent)

        return redact_result(await self._calls.alone(perform), self._secrets)

    async def _condition(self, *, watch: bool) -> AppCondition:
        condition = await self._agent.condition(watch=watch)
        if condition.has_failed and self._has_just_passed:
            self._history.append(LateCrash(str(condition)))
        return condition

    @property
    def _has_just_passed(self) -> bool:
        return any(isinstance(last, StepResult) and last.status is StepStatus.PASSED for last in self._history[-1:])

    async def _draft(self) -> CaseDraft:
        if self._has_just_passed and not (self._calls.is_busy or self._calls.is_closed):
            with suppress(DeviceError):  # The steps are worth saving without the device.
                await self.condition(watch=True)
        entries, variables = tuple(map(self._entry, self._history)), dict(self._variables)
        draft = CaseDraft(self.app, self.device.platform, self._was_reset, entries)
        return replace(draft, variables=variables, phone=self._phone, before=self._before)

    def _on_event(self, event: AgentEvent) -> None:
        if isinstance(event, StepEnded):
            self._results.append(event.result)
            self._history.append(event.result)
        if self._listener:
            self._listener(event)

    def _entry(self, done: StepResult | Entry) -> Entry:
        if not isinstance(done, StepResult):
            return done
        if done.status is StepStatus.PASSED:
            return self.passed_step(done)
        return StrayInput(self._secrets.redact(", ".join(done.evidence.actions)))


def _require_words(step: str) -> str:
    if not step.strip():
        raise CaseError("The step is blank. Write one, such as: Tap Login")
    return step
