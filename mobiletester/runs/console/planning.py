"""The user's decisions about the console's plan: asking for one, approving it, asking for another, discarding it."""

from collections.abc import Sequence

from executors import MissingKeyError
from mobiletester.agent import SetupError
from mobiletester.cases.case import MAX_STEPS, CaseError
from mobiletester.runs.console.device import ConsoleDevice
from mobiletester.runs.console.plan import ConsolePlan
from mobiletester.runs.console.proposer import Proposer
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.console.step_queue import StepQueue
from mobiletester.runs.errors import ConflictError


class PlanDecisions:
    def __init__(
        self, proposer: Proposer, queue: StepQueue, device: ConsoleDevice, publisher: TranscriptPublisher
    ) -> None:
        self._proposer, self._queue, self._device, self._publisher = proposer, queue, device, publisher

    def request(self, goal: str) -> None:
        if not goal.strip():
            raise CaseError("Missing goal. Write what to test, such as: Test the checkout")
        if not self._publisher.state.takes_new_plan:
            raise ConflictError("A plan is under way. Finish it, or discard it with DELETE /console/plan.")
        self._require_model()
        self._publisher.post(self._publisher.transcript.planning(self._device.passwords.secrets.redact(goal.strip())))
        self._queue.resume()

    def approve(self, plan_id: int, steps: Sequence[str] | None, *, ask: bool) -> None:
        plan, state = self._edited(plan_id, steps), self._publisher.state
        if not plan.steps:
            raise CaseError("The plan has no steps. Add one, or discard the plan.")
        if len(state.steps) + len(state.queue) + len(plan.remaining) > MAX_STEPS:
            raise ConflictError(f"A conversation may have {MAX_STEPS} steps. Shorten the plan, or open a new console.")
        self._publisher.post(self._publisher.transcript.following(plan.changed(ask=ask, hint="", error=None)))
        self._queue.resume()

    def revise(self, plan_id: int, steps: Sequence[str] | None, hint: str) -> None:
        plan, hint = self._edited(plan_id, steps), self._device.passwords.secrets.redact(hint.strip())
        self._require_model()
        self._publisher.show(plan=plan.changed(phase="proposing", hint=hint, error=None))
        self._queue.resume()

    def discard(self) -> None:
        """A step of the plan that is in progress still ends. Those that passed stay in the conversation."""
        self._queue.stop_proposing()
        self._publisher.post(self._publisher.transcript.without_plan())

    def _edited(self, plan_id: int, steps: Sequence[str] | None) -> ConsolePlan:
        """The plan that waits for this decision, with `steps` in place of those that have not passed."""
        plan = self._publisher.state.plan
        if not (plan and plan.id == plan_id and plan.phase in ("proposed", "paused")):
            raise ConflictError(f"Plan {plan_id} is not waiting for a decision. GET /console shows the current plan.")
        texts = [step.text for step in plan.remaining] if steps is None else [text.strip() for text in steps]
        if not all(texts):
            raise CaseError(f"Step {texts.index('') + 1} of the plan is blank. Write it, or leave it out.")
        return plan.with_remaining(list(map(self._device.passwords.secrets.redact_exact, texts)))

    def _require_model(self) -> None:
        try:
            self._proposer.executor()
        except (MissingKeyError, SetupError) as error:
            raise ConflictError(str(error)) from None
