"""What a block tells the steps inside it, and what they tell it when they end."""

from dataclasses import dataclass, replace

from mobiletester.agent.results import FailureKind, StepStatus
from mobiletester.agent.steps.step import Step


@dataclass(frozen=True, slots=True)
class Scope:
    """What the blocks around a step mean for it."""

    continues: bool = False
    """Whether the steps after a failed one still run."""
    is_optional: bool = False
    """Whether a failure here is ignored. It is not if `retry` has attempts left."""
    in_optional: bool = False
    rounds: tuple[int, ...] = ()
    following: tuple[Step, ...] = ()
    """The steps that may come next."""
    ends_section: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    has_passed: bool = False
    """Whether a step ran and passed. A condition that holds is not such a step."""
    has_ignored: bool = False
    failed_step: int | None = None
    is_fatal: bool = False
    reason: str = ""
    failure: FailureKind | None = None

    def __add__(self, later: "Outcome") -> "Outcome":
        return Outcome(
            self.has_passed or later.has_passed,
            self.has_ignored or later.has_ignored,
            self.failed_step or later.failed_step,
            self.is_fatal or later.is_fatal,
        )

    def status(self, scope: Scope) -> StepStatus:
        if self.failed_step:
            return StepStatus.IGNORED if scope.is_optional and not self.is_fatal else StepStatus.FAILED
        if self.has_passed:
            return StepStatus.PASSED
        return StepStatus.IGNORED if self.has_ignored else StepStatus.NOT_MET

    def unreached(self, scope: Scope) -> StepStatus:
        """The status of the steps that this outcome keeps from running."""
        return StepStatus.IGNORED if self.status(scope) is StepStatus.IGNORED else StepStatus.SKIPPED

    def described(self, reason: str) -> "Outcome":
        """With a block's reason: this text, and what kept the block from passing."""
        if self.failed_step:
            return replace(self, reason="; ".join(filter(None, (reason, f"step {self.failed_step} failed"))))
        return replace(self, reason="; ".join(filter(None, (reason, "no step in it passed" * (not self.has_passed)))))
