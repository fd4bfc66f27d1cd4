"""Testing a model's expectations against the step, so that a true statement about something else proves nothing.

Each rule raises `ObjectionError`. docs/verdicts.md lists them, and what they cannot catch.
"""

from collections.abc import Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.model.grounding import absence, denial, goals, looks, sense, subject
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.model.grounding.survival import require_survival
from mobiletester.agent.plans.expectations import Expectation, Test

__all__ = ["Grounds", "ground"]

_RULES = (
    sense.require_states,
    sense.require_bounds,
    sense.require_order,
    denial.refuse_what_is_denied,
    absence.require_absence,
    denial.require_denial,
    absence.refuse_idle_absence,
    subject.require_screen,
    subject.refuse_signposts,
    subject.refuse_rivals,
    subject.refuse_echo,
    subject.require_relevance,
    goals.require_effect,
)


def ground(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if not expect:
        raise ObjectionError("it expects nothing, so nothing could be tested")
    looks.confine_judgement(expect, grounds)
    tested = [item for item in expect if item.test is not Test.JUDGED]
    if not tested and not grounds.screen.readable:
        return
    if grounds.clause.conditional and not grounds.acted:  # It need only show that the condition does not hold.
        absence.refuse_idle_absence(tested, grounds)
        subject.require_relevance(tested, grounds)
        return
    require_survival(grounds.clause, [*grounds.acted, *(text for item in tested for text in item.texts)])
    for rule in _RULES if len(tested) == len(expect) else ():
        rule(tested, grounds)
