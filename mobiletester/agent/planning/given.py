"""The plan that a session's caller gives. The caller takes the model's place, under the same rules."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from devices import Role
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.assertion import Assertion
from mobiletester.agent.assertions.completeness import doubts_of_answer, omissions
from mobiletester.agent.assertions.poller import AssertionPoller, Evaluation
from mobiletester.agent.assertions.presence import Unchanged
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.planning.literal import bind
from mobiletester.agent.planning.planner import ModelVerdict, Plan, PlannedActions, PlannedCheck
from mobiletester.agent.results import Handler, Proof, Trust
from mobiletester.agent.screen.text import mentions
from mobiletester.agent.steps.literal import joined_checks
from mobiletester.agent.steps.step import Kind, Part

_WILDCARD = re.compile(r"\\.|\[[^\[\]]*\]|\{[\d,]*\}|\(\?\w*")
"""The parts of a pattern whose letters and digits are not text to look for."""


@dataclass(slots=True)
class GivenPlanner:
    context: StepContext
    part: Part
    actions: Sequence[AnyAction] = ()
    expect: Sequence[AnyAssertion] = ()
    is_complete: bool = True
    """Whether the caller says that the assertions cover the step."""
    earlier: Evaluation | None = None
    """What failed when the caller tried this check just before."""
    handler: Handler = field(default="literal", init=False)

    async def moves(self, done: Sequence[AnyAction]) -> PlannedActions:
        return PlannedActions(self.actions)

    async def check(self) -> PlannedCheck:
        context, part, fill = self.context, self.part, self.context.variables.as_shown
        screen = await (context.session.recent() if part.within else context.session.settled())
        # The words of a literal check must hold, whatever the caller's assertions say.
        bindings = [bind(each, screen, fill) for each in joined_checks(part) or [part]]
        literal = [each for plan in bindings if isinstance(plan, Plan) for each in plan.expect]
        expect = tuple(dict.fromkeys([*literal, *self.expect]))
        poller = AssertionPoller(context, part)
        evaluation = poller.test(expect, poller.current())
        self._require_no_weaker(evaluation)
        self._require_more_than_typing(evaluation)
        doubt = next(iter(self._doubts(evaluation)), "")
        plan = Plan(expect=expect, proof=Proof.GROUNDED, trust=Trust.GUARDED if doubt else Trust.COMPLETE, doubt=doubt)
        context.log.summary.append("by the caller's assertions")
        return PlannedCheck(plan, ModelVerdict(holds=True, why="", digest=None))

    def _doubts(self, evaluation: Evaluation) -> list[str]:
        fill = self.context.variables.as_shown
        done = " ; ".join(text for action in self.actions for text in texts_in(action.reworded(fill)))
        quotes = [text for text in map(fill, self.part.quotes) if not mentions(done, text)]
        numbers = [number for number in self.part.numbers if not mentions(done, number)]
        has_dropped_one = bool(self.earlier and set(self.earlier.assertions) - set(evaluation.assertions))
        return [
            *["the caller says that its assertions do not cover the step"] * (not self.is_complete),
            *["the caller needed a second try"] * has_dropped_one,
            *doubts_of_answer(evaluation, quotes, numbers),
            *["no assertion names a text or an id"] * (not any(map(_names_something, evaluation.assertions))),
        ]

    def _require_no_weaker(self, evaluation: Evaluation) -> None:
        if not self.earlier:
            return
        for old, outcome in self.earlier.pairs:
            value = getattr(old, "value", "")
            is_kept = any(
                new.matcher == old.matcher if not value else not omissions([new], [value], ())
                for new in evaluation.assertions
                if old.tested_property in ("", new.tested_property)
            )
            if not (outcome.holds or outcome.lost or is_kept):
                raise StepFailedError(
                    f"this check has just failed, as {outcome.seen}, and the assertions no longer test that {old}. "
                    "If that was not what the step means, reword the step"
                )

    def _require_more_than_typing(self, evaluation: Evaluation) -> None:
        is_typed = [e.role is Role.FIELD and e.value in evaluation.observation.typed for e in evaluation.elements]
        denies = any(each.denies for each in evaluation.assertions)
        if self.part.kind is Kind.GOAL and is_typed and all(is_typed) and not denies:
            raise StepFailedError("text that the test typed proves no goal while it is still in its field")


def texts_in(action: AnyAction) -> list[str]:
    """Every text of the action that may hold a placeholder."""
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    action.reworded(collect)
    return list(filter(None, texts))


def _names_something(assertion: Assertion) -> bool:
    """Whether it is about more than a role, as "a button is shown" is not."""
    is_lower_bound = assertion.matcher == "count" and not assertion.denies
    texts = assertion.find.texts if is_lower_bound and assertion.find else assertion.texts
    return isinstance(assertion, Unchanged) or any(map(str.isalnum, _WILDCARD.sub("", "".join(texts))))
