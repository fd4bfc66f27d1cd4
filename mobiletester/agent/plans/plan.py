"""What to do for one clause of a step. Its own words, a model and a recording each give one."""

from mobiletester.agent.plans.actions import Action
from mobiletester.agent.plans.expectations import Expectation
from mobiletester.agent.results import Proof
from mobiletester.value import Value


class Plan(Value):
    actions: tuple[Action, ...] = ()
    expect: tuple[Expectation, ...] = ()
    proof: Proof | None = None
    afresh: bool = False
    """Whether it rests on data, the date or a model's opinion, and so must be made again on each run."""
