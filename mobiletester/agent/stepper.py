"""One app on one device, a step at a time. A case and a conversation both go through here."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from devices import DeviceError
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import waits
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.crew import Approver, Crew
from mobiletester.agent.deciding import carry_out
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.events import Listener, Notice, StepEnded, StepStarted
from mobiletester.agent.language.wording import Step
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.memory import Memory
from mobiletester.agent.model.translator import Translator
from mobiletester.agent.options import AgentOptions
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import StepResult, StepStatus
from mobiletester.cases.secrets import Secrets

_DIGEST = 10


class Stepper:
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
    ) -> None:
        self.phone = Phone(worker, app, secrets, options.check_timeout)
        self.memory = Memory(variables or {}, secrets)
        self.translator = Translator(executor, options)
        self.plans: dict[int, tuple[Plan, ...]] = {}
        """What passed, by the number of its step."""
        self.memory.allow_secrets_of(goal)
        self._goal = goal
        self._listener = listener
        self._earlier: deque[str] = deque(maxlen=_DIGEST)

    def crew(self, step: Step, *, upcoming: str = "", approve: Approver | None = None) -> Crew:
        log = Logbook(step, self.phone, self.memory.secrets, self._listener, self.translator.options.screenshots)
        return Crew(self.phone, self.memory, self.translator, log, self._goal, list(self._earlier), upcoming, approve)

    async def take(self, crew: Crew, work: Callable[[], Awaitable[Sequence[Plan]]]) -> StepResult:
        """Do the work of the crew's step. It ends with an event however it ends, and an error is raised after that."""
        log, step = crew.log, crew.log.step
        self.memory.allow_secrets_of(step.text)
        self._earlier.append(f"{step.number}. {step.body}")
        self._listener(StepStarted(step=step.number))
        try:
            try:
                plans = await work()
                await self.phone.settled()
                await self.phone.assert_alive()
            except StepFailedError as failure:
                return self._end(log.result(StepStatus.FAILED, await self._explain(log, failure)))
        except asyncio.CancelledError:
            self._end(log.result(StepStatus.SKIPPED, "not finished: the run was stopped"))
            raise
        except Exception as error:
            self._end(log.result(StepStatus.ERROR, f"{type(error).__name__}: {error}"))
            raise
        self.plans[step.number] = tuple(Plan(afresh=True) if plan.afresh else plan for plan in plans)
        return self._end(log.result(StepStatus.PASSED))

    @staticmethod
    async def decide(crew: Crew, recorded: Sequence[Plan] = ()) -> list[Plan]:
        clauses = crew.log.step.clauses
        plans: Sequence[Plan | None] = recorded or [None] * len(clauses)
        return [await carry_out(crew, clause, plan) for clause, plan in zip(clauses, plans, strict=True)]

    async def open(self, crew: Crew, *, reset: bool = False) -> None:
        phone = self.phone
        await phone.turn_back()  # A run that was stopped could not.
        if reset and (left := await phone.call(phone.device.clear_data, phone.app, timeout=waits.WIPE)):
            self._listener(Notice(text=left))
            crew.log.story.append(f"reset: {left.rstrip('.')}")
        await crew.performer.launch()

    async def close(self, timeout: float | None = None) -> None:
        # The verdicts are in. A device that fails now fails the next run that needs it.
        with suppress(DeviceError, StepFailedError):
            await self.phone.turn_back(timeout)
            await self.phone.call(self.phone.device.close_app, self.phone.app, timeout=timeout)

    def remember_step(self, log: Logbook) -> None:
        """Keep what a step saw for a later one that refers to it, as in "the total from step 4"."""
        name = f"step{log.step.own_number or log.step.number}"
        self.memory.remember_screen(name, self.phone.screen)
        if log.checked_text:
            self.memory.remember(name, log.checked_text)

    async def _explain(self, log: Logbook, failure: StepFailedError) -> str:
        """The reason of a failure, which is a crash if there was one, with the evidence gathered."""
        phone, reason = self.phone, str(failure)
        try:
            await phone.assert_alive()
        except StepFailedError as crash:
            reason = str(crash)
        with suppress(DeviceError, StepFailedError):
            log.device_log = phone.crash_log or await phone.call(phone.device.log, phone.app)
            await log.show("when the step failed", log.suspects)
        return reason

    def _end(self, result: StepResult) -> StepResult:
        self._listener(StepEnded(result=result))
        return result
