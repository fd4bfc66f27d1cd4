"""Validates a model's answer to a check against the screen that the model was shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from devices import Role
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.assertion import Assertion
from mobiletester.agent.assertions.completeness import doubts_of_answer, omissions
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import MissingPlaceError
from mobiletester.agent.assertions.poller import AssertionPoller, Evaluation
from mobiletester.agent.assertions.presence import Absent
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import InvalidAnswerError, StepFailedError
from mobiletester.agent.planning.answers import CheckAnswer, assertion_of
from mobiletester.agent.planning.literal import bind
from mobiletester.agent.planning.planner import ModelVerdict, Plan, PlannedCheck
from mobiletester.agent.results import Proof, Trust
from mobiletester.agent.screen.text import quote, same
from mobiletester.agent.steps.step import Kind, Part
from mobiletester.cases.secrets import names_in


@dataclass(slots=True)
class CheckReader:
    context: StepContext
    part: Part
    poller: AssertionPoller
    observation: Observation
    earlier: Plan | None
    """An earlier plan for this part. A new plan may use other selectors, but must not check less."""
    failed: Sequence[Assertion] = ()
    """The first answer's assertions that found their elements and failed."""
    is_visual: bool = False
    """Whether the check is visual. A second answer cannot turn a failed assertion into a visual check."""

    async def read(self, answer: CheckAnswer, is_second_try: bool) -> PlannedCheck:
        fill = self.context.variables.as_shown
        self.is_visual |= answer.visual and not (is_second_try and self.earlier and self.earlier.expect)
        own = [_in_one_section(self._placed(assertion_of(each))) for each in answer.expect]
        for name in names_in(" ".join(text for each in own for text in each.texts)):
            if not (self.context.variables.knows(name) or name in self.context.variables.secrets):
                raise InvalidAnswerError(f"${{{name}}} is no value of this test")
        # In mode model a literal check goes to the model too, and its own words must still hold.
        literal = bind(self.part, self.observation.screen, fill)
        fixed = literal.expect if isinstance(literal, Plan) else ()
        expect = tuple(dict.fromkeys([*fixed, *own]))
        quotes = [fill(text) for text in self.part.quotes]

        evaluation = self.poller.test(expect, self.observation)
        if answer.holds:
            self._require_no_weaker(evaluation, quotes)
            self.earlier = Plan(expect=expect) if own else self.earlier
            await self._require_agreement(
                own, answer, is_second_try, fixed_holds=self.poller.test(fixed, self._settled).holds
            )
        uncovered = ["the model says that its assertions do not cover the step"] * (not answer.complete or not expect)
        weak = list(doubts_of_answer(evaluation, quotes, self.part.numbers))
        doubts = [*uncovered, *["the model needed a second try"] * is_second_try, *weak]
        plan = Plan(
            expect=expect,
            proof=Proof.JUDGED if self.is_visual else Proof.GROUNDED,
            trust=None if self.is_visual else Trust.GUARDED if doubts else Trust.COMPLETE,
            doubt=doubts[0] if doubts and not self.is_visual else "",
            # The model may have gone by positions, which the digest of an approved screen leaves out.
            afresh=answer.varies or (self.part.visual and bool(uncovered or weak) and not self.is_visual),
        )
        return PlannedCheck(plan, ModelVerdict(answer.holds, answer.seen, self.observation.digest()))

    @property
    def _settled(self) -> Observation:
        return replace(self.observation, settled=True)

    def _placed(self, assertion: AnyAssertion) -> AnyAssertion:
        """Change `within` to `under` for a heading directly in a list, since such a heading has no children."""
        find = assertion.find
        if not (find and find.within) or find.under or isinstance(assertion, Absent):
            return assertion
        try:
            place = (
                find.model_copy(update={"role": None}).reworded(self.context.variables.as_shown).place(self.observation)
            )
        except MissingPlaceError:
            return assertion
        lone = place[0].element if place and len(place) == 1 and not place[0].children else None
        if lone and same(lone.label, find.within) and not find.select(self.observation):
            return assertion.model_copy(update={"find": find.model_copy(update={"within": "", "under": find.within})})
        return assertion

    def _require_no_weaker(self, evaluation: Evaluation, quotes: list[str]) -> None:
        if self.earlier and self.earlier.expect and not evaluation.assertions:
            raise InvalidAnswerError("give assertions for what the screen's text can show")
        for old in self.failed:
            value = getattr(old, "value", "")
            alike = [new for new in evaluation.assertions if old.tested_property in ("", new.tested_property)]
            if not any(new.matcher == old.matcher or value in new.texts or old.tested_property for new in alike):
                raise InvalidAnswerError(f"the assertions no longer test that {old}")
        if self.earlier:
            before = self.poller.test(self.earlier.expect, self.observation).assertions
            dropped = set(omissions(evaluation.assertions, quotes, self.part.numbers))
            if dropped := dropped - set(omissions(before, quotes, self.part.numbers)):
                raise InvalidAnswerError(f"the assertions leave out the step's {quote(min(dropped))}")

    async def _require_agreement(
        self, own: list[AnyAssertion], answer: CheckAnswer, is_second_try: bool, *, fixed_holds: bool
    ) -> None:
        """An answer that says "holds" must have assertions that do."""
        part, screen = self.part, self.observation.screen
        if not fixed_holds:
            return
        if not screen.readable and not self.is_visual:
            raise StepFailedError("the screen has no readable text, so only a visual claim can hold")
        # A claim that the parse did not call visual is judged only when the model has been asked for assertions twice.
        is_judged = self.is_visual and (part.visual or (is_second_try and not (part.quotes or part.numbers)))
        if not own and (answer.complete or self.is_visual) and screen.readable and not is_judged:
            raise InvalidAnswerError("give assertions for what the screen's text can show")
        evaluation = await self.poller.test_whole(own, self._settled)
        has_seen_all = evaluation.observation.screen == screen and not evaluation.observation.cut_short
        if not evaluation.holds and has_seen_all and not screen.system_dialog:
            pairs = zip(evaluation.assertions, evaluation.outcomes, strict=True)
            self.failed = [each for each, outcome in pairs if not (outcome.holds or outcome.lost)]
            raise InvalidAnswerError(f"you say that it holds, yet {evaluation.failure}")
        is_own_typing = [e.role is Role.FIELD and e.value in self.observation.typed for e in evaluation.elements]
        if part.kind is Kind.GOAL and is_own_typing and all(is_own_typing) and not any(each.denies for each in own):
            raise InvalidAnswerError("text that the test typed proves no goal while it is still in its field")


def _in_one_section(assertion: AnyAssertion) -> AnyAssertion:
    find = assertion.find
    if not (find and find.under) or find.until:
        return assertion
    return assertion.model_copy(update={"find": find.model_copy(update={"one_section": True})})
