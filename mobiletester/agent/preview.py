"""What a step would do on a saved screen, with no device and no model."""

from dataclasses import dataclass
from typing import Literal

from devices import Obstacle, Point, Screen
from mobiletester.agent.acting.performer import is_met, touch_point
from mobiletester.agent.checking.checks import Sight, check
from mobiletester.agent.language.literal import Hunch, Unmet, read_literally
from mobiletester.agent.language.wording import read_step
from mobiletester.agent.plans.actions import Action, ScrollTo
from mobiletester.agent.plans.locator import find
from mobiletester.agent.view import quote


@dataclass(frozen=True, slots=True)
class Preview:
    outcome: Literal["act", "pass", "fail", "needs-model"]
    reason: str
    point: Point | None = None


def preview_step(text: str, screen: Screen) -> Preview:
    """Of a step with several clauses, the first that does not simply pass: the rest would see another screen."""
    if screen.script_error:
        return Preview("fail", f"the app shows a React Native error screen: {screen.script_error}")
    reasons = []
    for clause in read_step(1, text).clauses:
        reading = read_literally(clause, screen)
        if reading is None:
            return Preview("needs-model", "the step's own words are not enough")
        if isinstance(reading, Unmet):
            return Preview("fail" if reading.is_final else "needs-model", reading.why)
        plan = reading.plan if isinstance(reading, Hunch) else reading
        if plan.actions:
            return _act(plan.actions[0], screen)
        outcome = check(plan.expect[0], Sight(screen), clause.outline, exact=True)
        if not outcome.holds:
            reason = f"expected that {plan.expect[0]}; seen: {outcome.seen}"
            return Preview("needs-model" if isinstance(reading, Hunch) else "fail", reason)
        reasons.append(str(plan.expect[0]))
    return Preview("pass", "; ".join(reasons))


def _act(action: Action, screen: Screen) -> Preview:
    if action.only_if and not is_met(action, screen):
        return Preview("pass" if screen.readable else "fail", f"{quote(action.only_if)} is not to be seen")
    if action.target is None or isinstance(action, ScrollTo):
        return Preview("act", f"would have {action}")
    found = find(action.target, screen)
    if len(found) != 1:
        return Preview("fail", f"{len(found)} elements fit {action.target}")
    element = found[0]
    if not element.enabled or element.obstacle is Obstacle.COVERED:
        return Preview("fail", f"{action.target} is {element.obstacle or 'disabled'}")
    if element.obstacle:
        return Preview("act", f"would have brought it into view, as it is {element.obstacle}, and {action}")
    return Preview("act", f"would have {action}", touch_point(element, screen))
