"""The steps that the model proposes for a goal, and how far they have got."""

from collections.abc import Sequence
from typing import Literal, Self

from mobiletester.agent import StepStatus, Usage
from mobiletester.cases.secrets import Secrets
from mobiletester.reports.error import ErrorInfo
from mobiletester.value import Value


class PlannedStep(Value):
    text: str
    status: StepStatus = StepStatus.PENDING
    step_id: int | None = None
    """The id of the console's step, once it has been queued."""


class ConsolePlan(Value):
    id: int
    """It changes whenever the plan starts to wait for the user, so that a late decision is refused."""
    goal: str
    phase: Literal["proposing", "proposed", "running", "paused", "done"] = "proposing"
    """A plan pauses when one of its steps does not pass."""
    steps: tuple[PlannedStep, ...] = ()
    """Those that have passed come first."""
    note: str = ""
    """What the model had to assume, or why it has no steps."""
    hint: str = ""
    """What the user wants changed, until the model has answered."""
    from_message: bool = False
    """Whether the goal was sent as a step, and its parse said that it asks for a test."""
    ask: bool = False
    """Whether its steps may ask which element they mean."""
    usage: Usage = Usage()
    """What the proposals took. Each step has its own."""
    error: ErrorInfo | None = None
    """Why the latest proposal failed."""

    @property
    def passed(self) -> tuple[PlannedStep, ...]:
        return tuple(step for step in self.steps if step.status is StepStatus.PASSED)

    @property
    def remaining(self) -> tuple[PlannedStep, ...]:
        return self.steps[len(self.passed) :]

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def with_remaining(self, texts: Sequence[str]) -> Self:
        return self.changed(steps=(*self.passed, *(PlannedStep(text=text) for text in texts)))

    def with_current(self, **changes: object) -> Self:
        """Change the first step that has not passed."""
        current, *later = self.remaining
        return self.changed(steps=(*self.passed, current.model_copy(update=changes), *later))

    def is_at(self, step_id: int) -> bool:
        return self.phase == "running" and any(step.step_id == step_id for step in self.remaining[:1])

    def redacted(self, secrets: Secrets) -> Self:
        steps = tuple(step.model_copy(update={"text": secrets.redact_exact(step.text)}) for step in self.steps)
        texts = {name: secrets.redact(getattr(self, name)) for name in ("goal", "note", "hint")}
        return self.changed(steps=steps, error=self.error and self.error.redacted(secrets), **texts)
