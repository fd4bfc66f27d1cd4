"""The console as its clients see it."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from devices import Platform
from mobiletester.agent import Finding, Handler, Proof, Question, StepStatus, Trust, Usage
from mobiletester.reports.error import ErrorInfo
from mobiletester.runs.console.plan import ConsolePlan
from mobiletester.runs.events import now
from mobiletester.value import Value

AgentStatus = Literal["stable", "running"]


class Message(Value):
    id: int
    """Ids increase through the history, and are never reused."""
    role: Literal["user", "agent"]
    content: str
    time: datetime = Field(default_factory=now)


class ConsoleStep(Value):
    id: int
    """The id of the step's user message."""
    text: str
    time: datetime = Field(default_factory=now)
    direct: bool = False
    """Whether the step was generated from a click or from typing on the screen."""
    ask: bool = False
    """Whether its sender answers questions. If not, an ambiguous target fails the step."""
    status: StepStatus = StepStatus.PENDING
    reason: str = ""
    actions: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    handled_by: Handler | None = None
    proof: Proof | None = None
    trust: Trust | None = None
    usage: Usage = Usage()
    answer: Message | None = None
    """The agent's message, once the step has ended."""


class Approval(Value):
    id: int
    actions: tuple[str, ...]


class PendingQuestion(Question):
    id: int


class Problem(Value):
    level: Literal["warning", "error"]
    message: str
    error: ErrorInfo | None = None
    """Set when its level is `error`."""
    time: datetime = Field(default_factory=now)


class ConsoleState(Value):
    phase: Literal["closed", "opening", "open", "paused"] = "closed"
    """A paused console has released its device, and leases it again for the next step."""
    status: AgentStatus = "stable"
    package_name: str | None = None
    device: str | None = None
    platform: Platform | None = None
    simulated: bool = False
    ask_first: bool = False
    at_password: bool = False
    """Whether the field that has the focus is a password field."""
    steps: tuple[ConsoleStep, ...] = ()
    """The steps that have started, in order."""
    queue: tuple[ConsoleStep, ...] = ()
    approval: Approval | None = None
    """The actions that are waiting for the user's approval."""
    question: PendingQuestion | None = None
    """What the step in progress is waiting for the user to answer."""
    plan: ConsolePlan | None = None
    problem: Problem | None = None
    """The latest problem. It is cleared when the next step starts."""

    @property
    def takes_new_plan(self) -> bool:
        """Whether a new plan would replace none that is under way."""
        return (
            self.plan is None or self.plan.phase == "done" or (self.plan.phase == "proposed" and not self.plan.passed)
        )

    @property
    def step_count(self) -> int:
        """The steps of the conversation, with those that a running plan has yet to queue."""
        to_queue = len(self.plan.remaining) - 1 if self.plan and self.plan.phase == "running" else 0
        return len(self.steps) + len(self.queue) + to_queue

    def messages(self) -> list[Message]:
        steps = self.steps + self.queue
        said = [Message(id=step.id, role="user", content=step.text, time=step.time) for step in steps]
        return sorted(said + [step.answer for step in steps if step.answer], key=lambda message: message.id)
