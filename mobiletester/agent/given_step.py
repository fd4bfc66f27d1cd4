"""Makes the parts of a step whose action or assertions a session's caller gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.actionability import ensure_actionable
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.poller import Evaluation
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.phrasing import StepWriter
from mobiletester.agent.planning.given import GivenPlanner
from mobiletester.agent.planning.literal import bind
from mobiletester.agent.planning.planner import Plan, Planner
from mobiletester.agent.screen.numbers import find_numbers
from mobiletester.agent.screen.text import quote
from mobiletester.agent.steps.literal import deciding_part, literal_readings, stated_check, without_bound
from mobiletester.agent.steps.step import QUOTED, Kind, Part, Step
from mobiletester.cases.secrets import PLACEHOLDER

GivenParts = list[tuple[Part, Planner | None]]
"""Each part of a step, with its planner. A part without one is planned as usual."""


def check_parts(
    context: StepContext, expect: Sequence[AnyAssertion], *, is_complete: bool, earlier: Evaluation | None
) -> GivenParts:
    part = _stated(context.log.step, Kind.CHECK)
    return [(part, GivenPlanner(context, part, (), expect, is_complete, earlier))]


@dataclass(frozen=True, slots=True)
class GivenAction:
    action: AnyAction
    line: str
    """The step that was written for the action."""
    expect: Sequence[AnyAssertion] = ()
    needs_effect: bool = False

    async def parts(self, context: StepContext) -> GivenParts:
        """Only the action's own words pass on the action alone. Any other step may claim more, so it needs proof."""
        step = context.log.step
        if step.only_checks:
            raise StepFailedError("a step that starts with Expect: only checks, so it takes no action")
        reading: tuple[Part, ...]
        if step.body == self.line:
            reading = (Part(kind=Kind.ACTION, text=step.body, needs_effect=self.needs_effect),)
        else:
            reading = await self._literal_reading(context)
        if not (reading or self.expect):
            raise StepFailedError(
                "the step's words may claim more than the action does, so the action alone cannot pass it. "
                f"Leave the step out, which gives {quote(self.line, 500)}, or give the assertions that prove it"
            )
        if self.expect:
            goal = _stated(step, Kind.GOAL).model_copy(update={"needs_effect": any(p.needs_effect for p in reading)})
            own = [part for part in reading if not part.acts]
            position = next((place for place, part in enumerate(reading) if part.acts), 0)
            reading = (*own[:position], goal, *own[position:])
        parts = [p.model_copy(update={"needs_effect": True}) if p.acts and self.needs_effect else p for p in reading]
        return [(p, GivenPlanner(context, p, [self.action], self.expect) if p.acts else None) for p in parts]

    async def _literal_reading(self, context: StepContext) -> tuple[Part, ...]:
        """The step's literal parts, or none if it is in free words. Fails if they say something else."""
        session, fill, action = context.session, context.variables.as_shown, self.action
        if not (readings := list(literal_readings(context.log.step))):
            return ()
        if action.target and not (action.only_if or action.do == "scroll_to"):
            await ensure_actionable(session, action.target.reworded(fill), must_be_enabled=False)
        writer, said = StepWriter(await session.settled(), fill), ""
        for parts in readings:
            if isinstance(plan := bind(deciding_part(parts), writer.screen, fill), Plan):
                if plan.actions and writer.is_same(plan.actions[0], action):
                    return parts
                said = f"would have {plan.actions[0]}" if plan.actions else "only check"
        if said:
            raise StepFailedError(
                f"the step's words {said}, and the action is {quote(self.line, 500)}. Make them agree"
            )
        return ()


def _stated(step: Step, kind: Kind) -> Part:
    """The whole step as one part, with what a model's parse would say of it as far as code can tell."""
    words = PLACEHOLDER.sub(" ", QUOTED.sub(" ", without_bound(step.body)))
    numbers = tuple(f"{number.value:f}" for number in find_numbers(words))
    return stated_check(step.body).model_copy(update={"kind": kind, "numbers": numbers})
