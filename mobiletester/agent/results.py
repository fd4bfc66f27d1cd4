"""The result of a step, with its evidence. No text here contains the value of a secret."""

from enum import StrEnum
from typing import Literal

from mobiletester.value import Value


class StepStatus(StrEnum):
    PENDING = "pending"
    RUNNING = "running"
    PASSED = "passed"
    FAILED = "failed"
    """The app or the step is wrong."""
    ERROR = "error"
    """A device, a provider or the set-up is wrong."""
    SKIPPED = "skipped"
    NOT_MET = "not_met"
    """It was not run, since a condition did not hold."""
    IGNORED = "ignored"
    """It failed inside `optional`, and the case went on."""


class FailureKind(StrEnum):
    CRASH = "crash"
    """The app crashed, quit, stopped responding or shows an error screen."""
    NO_EFFECT = "no_effect"
    """An input that had to change something did not."""
    OTHER = "other"


class Proof(StrEnum):
    """What a passed check is based on, strongest first."""

    EXACT = "exact"
    GROUNDED = "grounded"
    JUDGED = "judged"


class Trust(StrEnum):
    """How the assertions of a passed check replay, strongest first."""

    COMPLETE = "complete"
    """Replays without a model on any screen."""
    GUARDED = "guarded"
    """Replays without a model only on a screen that a model has approved."""


Handler = Literal["replay", "literal", "model"]


class Usage(Value):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: getattr(self, name) + getattr(other, name) for name in Usage.model_fields})


class Finding(Value):
    """One assertion, tested. `expected` gives its selector and its matcher."""

    expected: str
    seen: str
    holds: bool


class Exchange(Value):
    """One call to the model. The instructions, which never change, are left out."""

    request: str
    answer: str
    with_screenshot: bool = False
    problem: str | None = None
    seconds: float = 0.0
    usage: Usage = Usage()


class Healing(Value):
    old: str
    new: str


class Timing(Value):
    """Where a step's seconds went. What is left of the total is waiting for the app."""

    total: float = 0.0
    model: float = 0.0
    device: float = 0.0


class Evidence(Value):
    actions: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    exchanges: tuple[Exchange, ...] = ()
    healings: tuple[Healing, ...] = ()
    screen: str = ""
    """The last screen of the step, as a model sees it."""
    device_log: str = ""
    timing: Timing = Timing()


class StepResult(Value):
    number: int
    text: str
    status: StepStatus = StepStatus.PENDING
    reason: str = ""
    failure: FailureKind | None = None
    """Set for a step on the phone that failed."""
    handled_by: Handler | None = None
    proof: Proof | None = None
    trust: Trust | None = None
    healed: bool = False
    usage: Usage = Usage()
    evidence: Evidence = Evidence()


class InterruptedStep(StepResult):
    """A step that was stopped while it waited for the model or the device, and not for the app."""

    waiting_for: str
