"""Runs the steps that a program gives one by one, with a case's variables, conditions and recording."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from devices import DeviceError, Screen
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent.backends.settings import Backends
from mobiletester.agent.context import Approver, StepContext
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.events import Listener, Notice
from mobiletester.agent.interactive import InteractiveAgent
from mobiletester.agent.open_case import CaseOutcome, OpenCase
from mobiletester.agent.options import AgentOptions, Mode
from mobiletester.agent.questions import Asker
from mobiletester.agent.recording.files import Recordings
from mobiletester.agent.recording.format import RecordedPart
from mobiletester.agent.recording.script_recording import ScriptRecording
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.agent.steps.step import Kind, Part, Step, read_step
from mobiletester.agent.variables import Variables, require_values
from mobiletester.cases.case import Case
from mobiletester.cases.fresh import FreshValues
from mobiletester.cases.phone import PhoneConditions
from mobiletester.cases.secrets import Secrets, names_in
from mobiletester.vision.baselines import Baselines

_READING = "reading"


@dataclass(frozen=True, slots=True)
class Script:
    case: Case
    """Gives the app, the variables, the phone's conditions and the recording's name. Its steps are not run."""
    seed: int
    recordings: Recordings | None = None
    """None to neither replay nor record."""
    baselines: Baselines | None = None


def as_check(claim: str) -> str:
    """The step that only checks this claim, however it is worded."""
    return claim if read_step(1, claim).only_checks else f"Expect: {claim.strip()}"


def as_reading(what: str) -> str:
    """The step for `ScriptedAgent.read`."""
    return f"Remember {what.strip()} as ${{{_READING}}}"


class ScriptedAgent(InteractiveAgent):
    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        script: Script,
        *,
        secrets: Secrets,
        listener: Listener,
        on_password: Callable[[str], object] | None = None,
    ) -> None:
        case = self._case = script.case
        super().__init__(
            worker,
            executor,
            options,
            case.package_name,
            secrets=secrets,
            listener=listener,
            on_password=on_password,
            baselines=script.baselines,
        )
        self._runner.variables = Variables({}, secrets, FreshValues.for_case(case, script.seed))
        self._listener, self._is_reading = listener, False
        self._defined: dict[str, str] = {}
        self._seed, self._cases_run = script.seed, 0
        self._open_case: OpenCase | None = None
        path = script.recordings and script.recordings.path(case, worker.device.info.platform)
        self._recording = ScriptRecording(path, case.title) if path else None

    def define(self, variables: Mapping[str, str]) -> None:
        """Set variables for the later steps."""
        self._defined |= variables
        for name, value in variables.items():
            self._runner.variables.define(name, value)

    async def open(self, *, reset: bool = False) -> None:
        self.define(self._case.variables)
        if phone := self._case.phone:
            self._require_values(phone.launch_arguments.values(), phone)
        if self._recording and (damage := await asyncio.to_thread(self._recording.load)):
            self._notify(damage)
        await self._launch(reset=reset, anew=True)

    async def restart(self, *, reset: bool) -> None:
        """Launch the app again. What steps changed on the phone is undone only with `reset`, or after a case."""
        had_case = self._open_case is not None
        await self.tear_down()
        if reset:
            self._runner.variables.forget_sources()
        await self._launch(reset=reset, anew=reset or had_case)

    async def close(self) -> None:
        try:
            await self.tear_down()
        finally:
            await super().close()

    async def run_case(
        self,
        case: Case,
        recordings: Recordings | None,
        backends: Backends,
        listener: Listener,
        on_screen: Callable[[Screen], object] | None = None,
    ) -> CaseOutcome:
        """Launch the app and run the case's setup and steps. `listener` gets their events in place of the agent's."""
        await self.tear_down()
        self._cases_run += 1
        self._runner.variables.forget_sources()
        self._shown = self._failed_check = None
        # A case that signs up would fail the second time with the same fake values.
        self._runner.variables.renew(FreshValues.for_case(case, self._seed, self._cases_run))
        self.define(case.variables)
        runner = self._runner.for_case(self._secrets.redact(case.goal), listener)
        self._open_case = OpenCase(runner, case, recordings, backends, listener)
        # A password that became a secret would change its step's text, by which the case's recording is found.
        on_password, self._session.on_password = self._session.on_password, None
        try:
            return await self._open_case.run(on_screen)
        finally:
            self._session.on_password = on_password

    @property
    def awaits_teardown(self) -> bool:
        return bool(self._open_case and self._open_case.has_teardown)

    async def tear_down(self) -> None:
        """Run the teardown of the latest case, if that is still to be done. Its problems are notices."""
        case, self._open_case = self._open_case, None
        if not (case and case.has_teardown):
            return
        has_crashed = False
        try:
            with suppress(DeviceError):  # Its calls to services must still be made.
                has_crashed = (await self.condition()).has_failed
        finally:
            try:
                rows = await case.tear_down(has_crashed=has_crashed)
                problems = [row.reason for row in rows if row.status in (StepStatus.FAILED, StepStatus.ERROR)]
            except Exception as error:
                problems = [f"{type(error).__name__}: {error}"]
            if problems:
                self._notify(f"The case's teardown did not pass: {problems[0]}")

    async def _launch(self, *, reset: bool, anew: bool) -> None:
        self._shown = self._failed_check = self._field = None
        try:
            if anew:
                context = self._runner.context(read_step(0, "Open the app"))
                await self._runner.open(context, reset=reset, conditions=self._case.phone)
            else:
                await self._session.launch()
        except StepFailedError as crash:
            raise SetupError(f"{self._session.app} cannot be opened: {crash}. Install a build that starts.") from None

    async def _take(
        self,
        text: str,
        work: Callable[[StepContext], Awaitable[list[RecordedPart]]],
        approve: Approver | None = None,
        ask: Asker | None = None,
    ) -> StepResult:
        self._require_values([text])
        return await super()._take(text, work, approve, ask)

    async def read(self, step: str) -> StepResult:
        """Run a step from `as_reading`. It may scroll, and fails if its plan has any other input."""
        self._runner.variables.remembered.pop(_READING, None)
        self._is_reading = True
        try:
            return await self.run_step(step)
        finally:
            self._is_reading = False

    @property
    def reading(self) -> str:
        """What the latest `read` found."""
        return self._runner.variables.remembered.get(_READING, "")

    async def await_late_crash(self) -> None:
        """Raises `StepFailedError` if the app crashes shortly after its last input."""
        await self._session.await_late_crash()
        await self._session.assert_still_alive()

    async def save_recording(self, *, passed: bool) -> None:
        """As for a case, a program that did not pass adds steps but replaces none."""
        if self._recording is None:
            return
        runner = self._runner
        is_fresh = runner.model.options.mode is Mode.MODEL
        try:
            await asyncio.to_thread(
                self._recording.save, runner.passed, runner.parser.parsed, passed=passed, drops_unused=is_fresh
            )
        except OSError as error:
            self._notify(f"The recording could not be saved, so the next run starts afresh: {error}")

    def _context(self, step: Step, approve: Approver | None = None) -> StepContext:
        if self._is_reading:
            self._runner.parser.parsed[step.number] = (Part(kind=Kind.ACTION, text=step.body, passive=True),)
        if self._recording and (recorded := self._recording.add(step)):
            self._runner.use_recording({step.number: recorded})
        return replace(super()._context(step, approve), reads_only=self._is_reading)

    def _require_values(self, texts: Iterable[str], phone: PhoneConditions | None = None) -> None:
        """A variable that names an unknown secret is refused only where it is used, since an environment has many."""
        names = [name for text in texts for name in names_in(text)]
        used = {name: self._defined[name] for name in names if name in self._defined}
        require_values(self._case.model_copy(update={"variables": used, "phone": phone}), self._secrets)

    def _notify(self, text: str) -> None:
        self._listener(Notice(text=self._secrets.redact(text)))
