"""What the agent asks a user who is watching. A run has no one to ask."""

from collections.abc import Awaitable, Callable
from typing import Protocol, runtime_checkable

from mobiletester.value import Value


class ScreenArea(Value):
    """A rectangle, in fractions of the screen's width and height."""

    left: float
    top: float
    width: float
    height: float


class Candidate(Value):
    description: str
    """What tells it apart, such as `"Remove" next to "Oat milk"`."""
    step: str
    """The step's text if this one is chosen."""
    area: ScreenArea | None
    """None if it is out of view."""
    by_position: bool
    """Whether only its place among the others tells it apart, so that the step depends on their order."""


class Question(Value):
    """Which of several elements a step means."""

    text: str
    candidates: tuple[Candidate, ...]


Asker = Callable[[Question], Awaitable[int | None]]
"""Returns the index of the chosen candidate, or None to fail the step."""


@runtime_checkable
class SupportsPlan(Protocol):
    """An `Asker` that can also propose the steps of a whole test."""

    def offer_plan(self) -> None:
        """Called before any input, when the step's parse says that it asks for a test. Raise to end the step."""
