"""The stored form of the console's conversation. It survives pauses and restarts."""

from typing import Any, Literal, Self

from pydantic import Field, JsonValue

from mobiletester.agent import Question, StepResult, StepStatus, redact_recorded
from mobiletester.cases.secrets import Secrets
from mobiletester.reports.error import ErrorInfo
from mobiletester.reports.text import step_line
from mobiletester.runs.console.plan import ConsolePlan
from mobiletester.runs.console.state import ConsoleState, ConsoleStep, Message, PendingQuestion
from mobiletester.runs.session_case import CaseDraft, Entry, Launch, PassedStep, StrayInput
from mobiletester.value import Value

_NO_RESET_WARNING = (
    "The console began with the app's data as it was, so the case relies on that state. "
    "To record from a clean start, open the console with the data cleared."
)


class Transcript(Value):
    state: ConsoleState = ConsoleState()
    next_id: int = 0
    plans: dict[int, JsonValue] = Field(default_factory=dict)
    """What the agent recorded, by the id of the step. Only the agent reads it."""
    launches: tuple[int, ...] = ()
    """What `next_id` was each time that the app was launched."""
    saved_at: int = 0
    """What `next_id` was when it was last saved as a case."""
    began_clean: bool = False
    """Whether the app's data was cleared for its first launch."""
    stray_inputs: dict[int, str] = Field(default_factory=dict)
    """Input that belongs to no step any more, by what `next_id` was when it was sent."""

    def showing(self, **changes: Any) -> Self:
        return self.model_copy(update={"state": self.state.model_copy(update=changes)})

    def new_conversation(self, *, clean: bool = False) -> Self:
        """Start a new conversation.

        Ids keep increasing, so that a subscriber cannot take a new message for an old one.
        """
        return type(self)(state=ConsoleState(ask_first=self.state.ask_first), next_id=self.next_id, began_clean=clean)

    def launched(self) -> Self:
        return self.model_copy(update={"launches": (*self.launches, self.next_id)})

    def queued(self, text: str, *, first: bool = False, direct: bool = False, ask: bool = False) -> Self:
        step, queue = ConsoleStep(id=self.next_id, text=text, direct=direct, ask=ask), self.state.queue
        return self._with_next_id().showing(queue=(step, *queue) if first else (*queue, step))

    def started(self) -> Self:
        """The head of the queue becomes the step in progress."""
        step = self.state.queue[0].model_copy(update={"status": StepStatus.RUNNING})
        return self.showing(steps=(*self.state.steps, step), queue=self.state.queue[1:])._with_last_step()

    def asking(self, question: Question) -> Self:
        return self._with_next_id().showing(question=PendingQuestion(id=self.next_id, **dict(question)))

    def reworded(self, text: str) -> Self:
        return self._with_last_step(text=text)

    def acted(self, action: str) -> Self:
        return self._with_last_step(actions=(*self.state.steps[-1].actions, action))

    def ended(self, result: StepResult, plans: JsonValue = None) -> Self:
        step, shown = self.state.steps[-1], ("status", "reason", "handled_by", "proof", "trust", "usage")
        line = step_line(result.model_copy(update={"number": len(self.state.steps)}))
        was_planned = self.state.plan and self.state.plan.is_at(step.id)
        ended = self._with_next_id()._with_last_step(
            **{name: getattr(result, name) for name in shown},
            actions=result.evidence.actions or step.actions,
            findings=result.evidence.findings,
            answer=Message(id=self.next_id, role="agent", content=line),
        )
        if was_planned and (plan := ended.state.plan):
            has_passed = result.status is StepStatus.PASSED
            ended = ended.following(plan, first=True) if has_passed else ended.waiting(plan, "paused")
        return ended.model_copy(update={"plans": self.plans | {step.id: plans}})

    def cut_short(self, status: StepStatus, reason: str) -> Self:
        return self.ended(StepResult(number=0, text="", status=status, reason=reason))

    def abandoned(self, why: str) -> Self:
        """End the running and queued steps as skipped, so that no client keeps waiting for an answer."""
        kept = self.cut_short(StepStatus.SKIPPED, f"not finished: {why}") if self.in_progress else self
        while kept.state.queue:
            kept = kept.started().cut_short(StepStatus.SKIPPED, f"not run: {why}")
        return kept.without_proposal().showing(status="stable", approval=None, question=None)

    def planning(self, goal: str, *, from_message: bool = False) -> Self:
        return self._with_next_id().showing(plan=ConsolePlan(id=self.next_id, goal=goal, from_message=from_message))

    def waiting(self, plan: ConsolePlan, phase: Literal["proposed", "paused"]) -> Self:
        return self._with_next_id().showing(plan=plan.changed(id=self.next_id, phase=phase))

    def following(self, plan: ConsolePlan, *, first: bool = False) -> Self:
        """Queue the plan's next step. They are queued one at a time, so that none runs after one that did not pass."""
        if not plan.remaining:
            return self.showing(plan=plan.changed(phase="done"))
        queued = self.queued(plan.remaining[0].text, first=first, ask=plan.ask)
        return queued.showing(plan=plan.with_current(step_id=self.next_id).changed(phase="running"))

    def without_proposal(self, error: ErrorInfo | None = None) -> Self:
        """If the model was to propose steps, it will not. The plan keeps those that it had."""
        if not ((plan := self.state.plan) and plan.phase == "proposing"):
            return self
        return self.waiting(plan.changed(error=error), "proposed") if plan.steps or error else self.showing(plan=None)

    def without_plan(self) -> Self:
        plan = self.state.plan
        return self.showing(plan=None, queue=tuple(s for s in self.state.queue if not (plan and plan.is_at(s.id))))

    def with_stray_input(self, what: str) -> Self:
        return self.model_copy(update={"stray_inputs": self.stray_inputs | {self.next_id: what}})

    def redacted(self, secrets: Secrets) -> Self:
        """A copy with every secret replaced by its placeholder."""

        def redact(step: ConsoleStep) -> ConsoleStep:
            findings = [
                type(each).model_validate(redact_recorded(each.model_dump(), secrets)) for each in step.findings
            ]
            answer = step.answer and step.answer.model_copy(update={"content": secrets.redact(step.answer.content)})
            texts = {"text": secrets.redact_exact(step.text), "reason": secrets.redact(step.reason), "answer": answer}
            lists = {"actions": tuple(map(secrets.redact, step.actions)), "findings": tuple(findings)}
            return step.model_copy(update=texts | lists)

        plans = {step_id: redact_recorded(kept, secrets) for step_id, kept in self.plans.items()}
        strays = {at: secrets.redact(what) for at, what in self.stray_inputs.items()}
        kept = self.showing(steps=tuple(map(redact, self.state.steps)), queue=tuple(map(redact, self.state.queue)))
        kept = kept.showing(plan=self.state.plan and self.state.plan.redacted(secrets))
        return kept.model_copy(update={"plans": plans, "stray_inputs": strays})

    @property
    def has_unsaved_steps(self) -> bool:
        passed = (step.answer for step in self.state.steps if step.status is StepStatus.PASSED)
        return any(answer.id >= self.saved_at for answer in passed if answer)

    def without(self, step_id: int) -> Self:
        gone = [step for step in self.state.steps if step.id == step_id and step.actions]
        strays = self.stray_inputs | {step.answer.id: ", ".join(step.actions) for step in gone if step.answer}
        left = {name: tuple(s for s in getattr(self.state, name) if s.id != step_id) for name in ("steps", "queue")}
        plans = {each: plans for each, plans in self.plans.items() if each != step_id}
        kept = self.showing(**left).model_copy(update={"plans": plans, "stray_inputs": strays})
        plan = self.state.plan
        return kept.waiting(plan.with_current(step_id=None), "paused") if plan and plan.is_at(step_id) else kept

    @property
    def in_progress(self) -> ConsoleStep | None:
        return next((step for step in self.state.steps[-1:] if step.status is StepStatus.RUNNING), None)

    def draft(self) -> CaseDraft:
        # A launch or an input that came when `next_id` was 5 lies before the answer with the id 5. The sort is stable.
        timed: list[tuple[int, Entry]] = [(at, Launch()) for at in self.launches]
        timed += [(at, StrayInput(what)) for at, what in self.stray_inputs.items()]
        for step in self.state.steps:
            if step.answer and step.status is StepStatus.PASSED:
                timed.append((step.answer.id, PassedStep(step.text, self.plans[step.id])))
            elif step.answer:
                timed.append((step.answer.id, StrayInput(", ".join(step.actions))))
        entries = tuple(entry for _, entry in sorted(timed, key=lambda pair: pair[0]))
        return CaseDraft(self.state.package_name, self.state.platform, self.began_clean, entries, _NO_RESET_WARNING)

    def _with_next_id(self) -> Self:
        return self.model_copy(update={"next_id": self.next_id + 1})

    def _with_last_step(self, **changes: Any) -> Self:
        *before, last = self.state.steps
        last, plan = last.model_copy(update=changes), self.state.plan
        if plan and plan.is_at(last.id):
            plan = plan.with_current(text=last.text, status=last.status)
        return self.showing(steps=(*before, last), plan=plan)
