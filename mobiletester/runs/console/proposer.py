"""Asks the model for the steps of the console's plan."""

from executors import Executor, MissingKeyError
from mobiletester.agent import Mode, ProposalRequest, SetupError, StepStatus, Usage, propose_steps
from mobiletester.runs.console.device import ConsoleDevice
from mobiletester.runs.console.plan import ConsolePlan
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.job import RunOptions
from mobiletester.runs.session_factory import SessionFactory


class Proposer:
    def __init__(self, sessions: SessionFactory, device: ConsoleDevice, publisher: TranscriptPublisher) -> None:
        self._sessions, self._device, self._publisher = sessions, device, publisher

    def executor(self) -> Executor:
        """The executor in force. Raises if it cannot be called."""
        executor, options = self._sessions.model(RunOptions())
        if options.mode is Mode.REPLAY:
            raise SetupError("A plan needs a model, and mode replay calls none. Choose mode auto in the settings.")
        if problem := executor.unready():
            raise MissingKeyError(f"A plan needs a model. {problem}")
        return executor

    async def propose(self, plan: ConsolePlan) -> None:
        """Replace the steps that have not passed with the model's, and wait for the user."""
        publisher, state, executor = self._publisher, self._publisher.state, self.executor()
        session = await self._device.acquire(state.package_name, state.device)
        request = ProposalRequest(
            plan.goal,
            await session.screen(),
            passed=[step.text for step in state.steps if step.status is StepStatus.PASSED],
            refused=[step.text for step in plan.remaining],
            hint=plan.hint,
        )

        def count(usage: Usage) -> None:
            if latest := self._awaited(plan):
                publisher.show(plan=latest.changed(usage=latest.usage + usage))

        proposal = await propose_steps(request, executor, self._device.passwords.secrets, count)
        if latest := self._awaited(plan):
            proposed = latest.with_remaining(proposal.steps) if proposal.steps else latest
            publisher.post(publisher.transcript.waiting(proposed.changed(note=proposal.note, hint=""), "proposed"))

    def _awaited(self, plan: ConsolePlan) -> ConsolePlan | None:
        """The plan as it is now, unless the user has discarded it."""
        latest = self._publisher.state.plan
        return latest if latest and latest.id == plan.id else None
