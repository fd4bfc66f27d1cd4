"""The `Planner` protocol, and the plans that planners return."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from devices import Element, Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.results import Handler, Proof, Trust
from mobiletester.value import Value


class Plan(Value):
    """The actions and assertions of one part, as they are recorded. docs/recordings.md explains each key."""

    actions: tuple[AnyAction, ...] = ()
    expect: tuple[AnyAssertion, ...] = ()
    proof: Proof | None = None
    trust: Trust | None = None
    doubt: str = ""
    approved: tuple[str, ...] = ()
    values: dict[str, str] = Field(default_factory=dict)
    afresh: bool = False
    version1: bool = False


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """The elements of a screen that a target may mean. A planner gives one only if there is a user to ask."""

    candidates: Sequence[Element]
    screen: Screen
    around: tuple[str, str] | None = None
    """The part's text before and after the target's name, if a literal form tells where that is."""


@dataclass(frozen=True, slots=True)
class PlannedActions:
    actions: Sequence[AnyAction]
    more: bool = False
    """Whether the planner wants to see the screen that results, and go on."""
    varies: bool = False
    """Whether the choice depends on data or the date, and so must be made again on each run."""
    ambiguity: Ambiguity | None = None
    """What the first action's target may mean."""


@dataclass(frozen=True, slots=True)
class ModelVerdict:
    """A model's verdict on whether a check is true of one screen."""

    holds: bool
    why: str
    digest: str | None
    """Of that screen. None for a session's caller, whose word is for the screen on which its assertions hold."""


@dataclass(frozen=True, slots=True)
class PlannedCheck:
    plan: Plan
    opinion: ModelVerdict | None = None


class Planner(Protocol):
    """Plans one part. A method returns None when it has no plan, and the next planner is then tried."""

    @property
    def handler(self) -> Handler: ...

    async def moves(self, done: Sequence[AnyAction]) -> PlannedActions | None: ...

    async def check(self) -> PlannedCheck | None: ...
