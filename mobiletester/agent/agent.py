"""One case on one device: launch the app, run the steps in order, close the app."""

import asyncio
import re
from functools import partial

from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import waits
from mobiletester.agent.crew import Crew
from mobiletester.agent.errors import SetupError
from mobiletester.agent.events import Listener, Notice, StepEnded
from mobiletester.agent.language.wording import Step, read_step
from mobiletester.agent.options import AgentOptions
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.recordings import DamagedRecordingError, NewerRecordingError, Recorded, Recordings
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.agent.stepper import Stepper
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets

_REFERENCE = re.compile(r"\bstep ?#?(\d{1,4})\b", re.IGNORECASE)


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
        self._new_stepper = partial(Stepper, worker, executor, options, secrets=secrets, listener=listener)
        self._platform = worker.device.info.platform
        self._secrets = secrets
        self._recordings = recordings
        self._listener = listener

    async def run(self, case: Case) -> list[StepResult]:
        """Every step ends with an event, however the run ends. An error is raised after its step has ended."""
        redact = self._secrets.redact
        steps = [read_step(number, self._secrets.redact_exact(text)) for number, text in enumerate(case.steps, start=1)]
        case = case.model_copy(update={"goal": redact(case.goal), "name": case.name and redact(case.name)})
        referred_to = {int(number) for step in steps for number in _REFERENCE.findall(step.body)}
        stepper = self._new_stepper(case.package_name, goal=case.goal, variables=case.variables)
        results: list[StepResult] = []
        begun, why_not_run = 0, "the run was stopped"
        try:
            recorded = await self._load(case, steps)
            for begun, step in enumerate(steps, start=1):
                crew = stepper.crew(step, upcoming="".join(later.body for later in steps[begun : begun + 1]))
                results.append(await stepper.take(crew, partial(self._work, stepper, crew, case, recorded)))
                if (step.own_number or step.number) in referred_to:
                    stepper.remember_step(crew.log)
                if results[-1].status is StepStatus.FAILED and not case.continue_on_failure:
                    why_not_run = f"step {begun} failed"
                    break
        except Exception:
            why_not_run = f"step {begun} met an error"
            await stepper.close(timeout=waits.CLOSE_AFTER_ERROR)
            raise
        finally:
            results += [self._skip(step, why_not_run) for step in steps[begun:]]
            stepper.translator.log_total()
        await stepper.close()
        if all(result.status is StepStatus.PASSED for result in results) and stepper.plans != recorded:
            await self._save(case, steps, stepper.plans)
        return results

    async def _work(self, stepper: Stepper, crew: Crew, case: Case, recorded: Recorded) -> list[Plan]:
        """Opening the app is part of the first step, which fails if the app crashes on the way."""
        number = crew.log.step.number
        if number == 1:
            require_values(case, self._secrets)
            await stepper.open(crew, reset=case.reset)
        return await stepper.decide(crew, recorded.get(number, ()))

    def _skip(self, step: Step, why: str) -> StepResult:
        text = self._secrets.redact(step.text)
        result = StepResult(number=step.number, text=text, status=StepStatus.SKIPPED, reason=f"not run: {why}")
        self._listener(StepEnded(result=result))
        return result

    async def _load(self, case: Case, steps: list[Step]) -> Recorded:
        if self._recordings is None:
            return {}
        try:
            return await asyncio.to_thread(self._recordings.load, case, self._platform, steps)
        except DamagedRecordingError as damage:
            self._listener(Notice(text=self._secrets.redact(str(damage))))
            if isinstance(damage, NewerRecordingError):
                self._recordings = None
            return {}

    async def _save(self, case: Case, steps: list[Step], plans: Recorded) -> None:
        if self._recordings is None:
            return
        try:
            await asyncio.to_thread(self._recordings.save, case, self._platform, steps, plans)
        except OSError as error:
            self._listener(Notice(text=f"The recording could not be saved, so the next run starts afresh: {error}"))


def require_values(case: Case, secrets: Secrets) -> None:
    for name in secrets.undefined(case):
        raise SetupError(
            f"${{{name}}} has no value. Give it under `variables`, set MOBILETESTER_SECRET_{name.upper()}, "
            "or put a backslash before the dollar sign if it is meant as text."
        )
