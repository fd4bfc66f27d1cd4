"""The parts of a run that planners, actions and assertions share during one step."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from mobiletester.agent.model import ModelClient
from mobiletester.agent.questions import Asker
from mobiletester.agent.recorder import StepRecorder
from mobiletester.agent.session import AppSession
from mobiletester.agent.variables import Variables
from mobiletester.vision.baselines import Baselines

Approver = Callable[[list[str]], Awaitable[str | None]]
"""Gets the actions that are about to run. Returns None to allow them, or a hint, possibly empty, to refuse."""


@dataclass(frozen=True, slots=True)
class StepContext:
    session: AppSession
    variables: Variables
    model: ModelClient
    log: StepRecorder
    goal: str
    earlier: Sequence[str]
    approve: Approver | None
    baselines: Baselines | None = None
    is_optional: bool = False
    """Whether the step is inside `optional`, where a missing element is expected and no model looks for another."""
    reads_only: bool = False
    """Whether the step must remember the value that it names, with no input but scrolling."""
    is_condition: bool = False
    """Whether the step is the condition of an `if` or a `while`."""
    ask: Asker | None = None
    """Asks which element an ambiguous target means. Without it, such a step fails."""
