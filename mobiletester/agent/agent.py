"""One case on one device: launch the app, run the steps in order, close the app."""

import asyncio
import re
from contextlib import suppress

from devices import DeviceError
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import waits
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.crew import Crew
from mobiletester.agent.deciding import carry_out
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.events import Listener, Notice, StepEnded, StepStarted
from mobiletester.agent.language.wording import Step, read_step
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.memory import Memory
from mobiletester.agent.model.translator import Translator
from mobiletester.agent.options import AgentOptions
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.recordings import DamagedRecordingError, NewerRecordingError, Recorded, Recordings
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets


class Agent:
    """Good for one run. To stop it, cancel the task that awaits it: the phone then gets no further input."""

    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        *,
        secrets: Secrets,
        recordings: Recordings | None,
        listener: Listener,
    ) -> None:
        self._worker = worker
        self._translator = Translator(executor, options)
        self._secrets = secrets
        self._recordings = recordings
        self._listener = listener
        self._results: list[StepResult] = []
        self._plans: dict[int, tuple[Plan, ...]] = {}

    async def run(self, case: Case) -> list[StepResult]:
        """Every step ends with an event, however the run ends. An error is raised after its step has ended."""
        steps = [read_step(number, self._secrets.redact_exact(text)) for number, text in enumerate(case.steps, start=1)]
        case = case.model_copy(
            update={"goal": self._secrets.redact(case.goal), "name": case.name and self._secrets.redact(case.name)}
        )
        phone = Phone(self._worker, case.package_name, self._secrets, self._translator.options.check_timeout)
        memory = Memory(case.variables, self._secrets)
        for text in (case.goal, *(step.text for step in steps)):
            memory.allow_secrets_of(text)
        why_not_run = "the run was stopped"
        try:
            recorded = await self._load(case, steps)
            for step in steps:
                log = Logbook(step, phone, self._secrets, self._listener, self._translator.options.screenshots)
                earlier = [f"{result.number}. {steps[result.number - 1].body}" for result in self._results[-10:]]
                crew = Crew(phone, memory, self._translator, log, case.goal, earlier)
                result = await self._run_step(crew, case, recorded)
                _remember_for_later(crew, steps)
                if result.status is StepStatus.FAILED and not case.continue_on_failure:
                    why_not_run = f"step {step.number} failed"
                    break
        except Exception:
            why_not_run = f"step {len(self._results)} met an error"
            await self._close(phone, timeout=waits.CLOSE_AFTER_ERROR)
            raise
        finally:
            for step in steps[len(self._results) :]:
                text = self._secrets.redact(step.text)
                self._end(
                    StepResult(
                        number=step.number, text=text, status=StepStatus.SKIPPED, reason=f"not run: {why_not_run}"
                    )
                )
            self._translator.log_total()
        await self._close(phone)
        if all(result.status is StepStatus.PASSED for result in self._results) and self._plans != recorded:
            await self._save(case, steps)
        return self._results

    async def _run_step(self, crew: Crew, case: Case, recorded: Recorded) -> StepResult:
        log, step = crew.log, crew.log.step
        self._listener(StepStarted(step=step.number))
        try:
            try:
                if not self._results:
                    await self._open(crew, case)
                plans = recorded.get(step.number, (None,) * len(step.clauses))
                done = [await carry_out(crew, clause, plan) for clause, plan in zip(step.clauses, plans, strict=True)]
                await crew.phone.settled()
                await crew.phone.assert_alive()
            except StepFailedError as failure:
                return self._end(log.result(StepStatus.FAILED, await _explain(crew, failure)))
        except asyncio.CancelledError:
            self._end(log.result(StepStatus.SKIPPED, "not finished: the run was stopped"))
            raise
        except Exception as error:
            self._end(log.result(StepStatus.ERROR, f"{type(error).__name__}: {error}"))
            raise
        self._plans[step.number] = tuple(Plan(afresh=True) if plan.afresh else plan for plan in done)
        return self._end(log.result(StepStatus.PASSED))

    async def _open(self, crew: Crew, case: Case) -> None:
        if missing := self._secrets.undefined(case):
            name = missing[0]
            raise SetupError(
                f"${{{name}}} has no value. Give it under `variables`, set MOBILETESTER_SECRET_{name.upper()}, "
                "or put a backslash before the dollar sign if it is meant as text."
            )
        phone = crew.phone
        if case.reset and (left := await phone.call(phone.device.clear_data, phone.app, timeout=waits.WIPE)):
            self._listener(Notice(text=left))
            crew.log.story.append(f"reset: {left.rstrip('.')}")
        await crew.performer.launch()

    async def _close(self, phone: Phone, timeout: float | None = None) -> None:
        # The verdicts are in. A device that fails now fails the next run that needs it.
        with suppress(DeviceError, StepFailedError):
            await phone.call(phone.device.close_app, phone.app, timeout=timeout)

    async def _load(self, case: Case, steps: list[Step]) -> Recorded:
        if self._recordings is None:
            return {}
        try:
            return await asyncio.to_thread(self._recordings.load, case, self._worker.device.info.platform, steps)
        except DamagedRecordingError as damage:
            self._listener(Notice(text=self._secrets.redact(str(damage))))
            if isinstance(damage, NewerRecordingError):
                self._recordings = None
            return {}

    async def _save(self, case: Case, steps: list[Step]) -> None:
        if self._recordings is None:
            return
        try:
            await asyncio.to_thread(self._recordings.save, case, self._worker.device.info.platform, steps, self._plans)
        except OSError as error:
            self._listener(Notice(text=f"The recording could not be saved, so the next run starts afresh: {error}"))

    def _end(self, result: StepResult) -> StepResult:
        self._results.append(result)
        self._listener(StepEnded(result=result))
        return result


async def _explain(crew: Crew, failure: StepFailedError) -> str:
    """The reason of a failure, which is a crash if there was one, with the evidence gathered."""
    phone, reason = crew.phone, str(failure)
    try:
        await phone.assert_alive()
    except StepFailedError as crash:
        reason = str(crash)
    with suppress(DeviceError, StepFailedError):
        crew.log.device_log = phone.crash_log or await phone.call(phone.device.log, phone.app)
        await crew.log.show("when the step failed", crew.log.suspects)
    return reason


def _remember_for_later(crew: Crew, steps: list[Step]) -> None:
    """Keep what a step saw only if a later one refers to it, as in "the total from step 4"."""
    step = crew.log.step
    number = step.own_number or step.number
    reference = re.compile(rf"\bstep #?{number}\b", re.IGNORECASE)
    if any(reference.search(later.body) for later in steps[step.number :]):
        crew.memory.remember_screen(f"step{number}", crew.phone.screen)
        if crew.log.checked_text:
            crew.memory.remember(f"step{number}", crew.log.checked_text)
