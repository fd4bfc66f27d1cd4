"""Decides whether a check passes. No other module passes a check. docs/verdicts.md gives the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from devices import AppState, Screen
from mobiletester.agent import waits
from mobiletester.agent.assertions.completeness import unseen_absences
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.poller import AssertionPoller, Evaluation
from mobiletester.agent.assertions.presence import Absent, Count, ScreenOpen, State
from mobiletester.agent.assertions.wording import wording_digest
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import NotFoundError, StepFailedError
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.pixels.gaps import is_bare
from mobiletester.agent.planning.model import ModelPlanner
from mobiletester.agent.planning.planner import ModelVerdict, Plan, PlannedCheck
from mobiletester.agent.results import Finding, Proof, Trust
from mobiletester.agent.screen.text import FROM_PIXELS, nearest, quote, text_of
from mobiletester.agent.steps.step import Part

APPROVED_SCREENS = 5


class UnreachedError(StepFailedError):
    """The model says that the step is not true of the screen."""

    def __init__(self, reason: str, opinion: ModelVerdict) -> None:
        super().__init__(reason)
        self.why = opinion.why


@dataclass(frozen=True, slots=True)
class Verifier:
    context: StepContext
    part: Part
    poller: AssertionPoller
    model: ModelPlanner
    is_for_block: bool = False
    """Whether the part is the condition of an `if` or a `while`."""

    async def verify(self, check: PlannedCheck, before: Sequence[Screen] = ()) -> Plan:
        """Returns the plan as it should be recorded. `before` are the screens on which a goal's taps were made."""
        session = self.context.session
        await self._read_pixels_for_approval(check.plan)
        check, evaluation = await self._await_assertions_and_verdict(
            check, self.poller.bound or waits.now() + session.timeout
        )
        self._require(check, evaluation)
        if late := self.poller.came_late(check.plan.expect):
            raise StepFailedError(f"it was not so within {self.part.within:g} s: {late}")
        plan, opinion = check.plan, check.opinion
        if session.may_omit_elements and _may_depend_on_hidden_elements(plan):
            evaluation = await self._without_keyboard(check)
        doubt = plan.doubt or self._doubt(plan, evaluation, session.seen) or self._true_before(plan, before)
        if doubt or plan.trust is Trust.GUARDED or plan.proof is Proof.JUDGED:
            doubt = doubt or "its recording is guarded"
            evaluation = await self.poller.poll(plan.expect, waits.now(), lambda e: e.holds and e.observation.settled)
            self._require(check, evaluation)
            if not self._is_approved(check, evaluation):
                self._require(await self._ask_model_again(plan, evaluation, doubt), evaluation)
            plan = self._approving(plan, evaluation)
        elif opinion and self._doubt(plan, evaluation, seen=()) and self._is_approved(check, evaluation):
            plan = self._approving(plan, evaluation)  # For a run that has not seen what is absent.
        self.context.log.prefetch_screenshot()
        # If the app has left the foreground, every absence would hold.
        is_away = await session.assert_alive() is not AppState.IN_FRONT
        if is_away and any(each.denies for each in plan.expect) and not await session.shows_what_was_opened():
            raise StepFailedError("the app is not in front, so nothing can be called absent from it")
        if await self._screenshot_objects(plan, evaluation):
            return await self.verify(check, before)
        trust = Trust.GUARDED if doubt and plan.trust else plan.trust
        await self._pass(plan, trust, doubt, opinion, evaluation)
        return plan.model_copy(update={"trust": trust, "doubt": doubt if trust else ""}) if opinion else plan

    async def is_met(self, check: PlannedCheck) -> tuple[bool, Plan]:
        """Whether a condition holds now, and its plan as it should be recorded."""
        session = self.context.session
        await self._read_pixels_for_approval(check.plan)
        deadline = self.poller.bound or waits.now() + waits.CONDITION - session.since_input
        check, evaluation = await self._await_assertions_and_verdict(check, deadline)
        plan, opinion = check.plan, check.opinion
        if evaluation.holds and await self._screenshot_objects(plan, evaluation):
            return await self.is_met(check)
        self.poller.witness.require_answer(evaluation.pairs, evaluation.observation)
        if not evaluation.observation.screen.readable and plan.proof is not Proof.JUDGED:
            raise StepFailedError("the screen has no readable text, so nothing tells whether the condition is met")
        doubt = plan.doubt or self._doubt(plan, evaluation, session.seen) or "judged" * (plan.proof is Proof.JUDGED)
        if doubt and not self._is_approved(check, evaluation):
            check = await self._ask_model_again(plan, evaluation, doubt)
            plan, opinion = check.plan, check.opinion
            evaluation = self.poller.test(plan.expect, replace(evaluation.observation, settled=True))
        if opinion and opinion.holds != evaluation.holds:
            return False, plan.model_copy(update={"afresh": True})
        return evaluation.holds, self._approving(plan, evaluation) if doubt else plan

    async def _screenshot_objects(self, plan: Plan, evaluation: Evaluation) -> bool:
        may_deny = _may_depend_on_hidden_elements(plan)
        objects = await self.poller.witness.objects(evaluation.pairs, may_deny=may_deny)
        if may_deny and not objects:
            self.context.session.pixels.require_ocr()
        return objects

    async def _read_pixels_for_approval(self, plan: Plan) -> None:
        """A model approved a bare tree together with the text that was drawn over it."""
        if plan.approved and is_bare(await self.context.session.settled()):
            await self.context.session.read_pixels()

    async def _await_assertions_and_verdict(
        self, check: PlannedCheck, deadline: float
    ) -> tuple[PlannedCheck, Evaluation]:
        """Poll until the assertions and the model's verdict both hold.

        The model is asked again if the screen changed.
        """
        opinion = check.opinion

        def is_new(evaluation: Evaluation) -> bool:
            return opinion is not None and evaluation.observation.digest() != opinion.digest

        def is_done(evaluation: Evaluation) -> bool:
            return evaluation.holds and (opinion is None or opinion.holds or is_new(evaluation))

        evaluation = await self.poller.poll(check.plan.expect, deadline, is_done)
        if opinion and not opinion.holds and (evaluation.holds or evaluation.is_lost) and is_new(evaluation):
            if evaluation.holds:  # The model is asked only once more, so wait for the screen to settle.
                evaluation = await self.poller.poll(check.plan.expect, waits.now(), lambda e: e.observation.settled)
            check = await self.model.check(evaluation.observation, earlier=check.plan)
            evaluation = await self.poller.poll(check.plan.expect, waits.now(), lambda e: e.holds)
        return check, evaluation

    async def _without_keyboard(self, check: PlannedCheck) -> Evaluation:
        session = self.context.session
        await session.uncover()
        evaluation = await self.poller.poll(check.plan.expect, waits.now(), lambda e: e.observation.settled)
        if session.may_omit_elements:
            raise StepFailedError("the keyboard would not close, so nothing beneath it can be called absent")
        self._require(check, evaluation)
        return evaluation

    async def _ask_model_again(self, plan: Plan, evaluation: Evaluation, doubt: str) -> PlannedCheck:
        why = (
            "it is judged from a screenshot"
            if plan.proof is Proof.JUDGED
            else f"no model has approved this screen, and {doubt}"
        )
        self.context.model.require(self.context.log, why)
        self.context.log.handlers.append("model")
        check = await self.model.check(evaluation.observation, earlier=Plan())
        is_same = check.plan.expect == plan.expect
        return replace(check, plan=check.plan.model_copy(update={"approved": plan.approved})) if is_same else check

    def _is_approved(self, check: PlannedCheck, evaluation: Evaluation) -> bool:
        if check.opinion:
            return check.opinion.digest in (None, evaluation.observation.digest())
        return check.plan.proof is not Proof.JUDGED and self._digest(check.plan, evaluation) in check.plan.approved

    def _approving(self, plan: Plan, evaluation: Evaluation) -> Plan:
        if plan.proof is Proof.JUDGED or (digest := self._digest(plan, evaluation)) in plan.approved:
            return plan
        return plan.model_copy(update={"approved": (*plan.approved, digest)[-APPROVED_SCREENS:]})

    def _digest(self, plan: Plan, evaluation: Evaluation) -> str:
        variables = self.context.variables
        if self.is_for_block and not (evaluation.holds or evaluation.elements or plan.doubt or self.part.numbers):
            # The only doubt is whether the app has reworded what was not found, and its data does not bear on that.
            return wording_digest(tree_of(evaluation.observation.screen), variables)
        mask = variables.without_fresh_values
        remembered = {name: mask(value) for name, value in variables.remembered.items()}
        salt = (mask(variables.as_shown(self.part.text)), remembered)
        observation = evaluation.observation
        if not (evaluation.rests_on_pixels or is_bare(observation.screen)):
            # Whether the words on a photo or a map were read depends on the run, and on what is installed.
            observation = replace(observation, screen=tree_of(observation.screen))
        return observation.digest(salt, evaluation.elements, mask)

    def _doubt(self, plan: Plan, evaluation: Evaluation, seen: Sequence[str] | dict[str, None]) -> str:
        if plan.proof is Proof.EXACT or plan.version1:
            return ""
        quotes = [self.context.variables.as_shown(text) for text in self.part.quotes]
        doubts = (outcome.doubt for outcome in evaluation.outcomes if outcome.holds and outcome.doubt)
        return next(doubts, "") or next(unseen_absences(evaluation, quotes, seen), "")

    def _true_before(self, plan: Plan, before: Sequence[Screen]) -> str:
        """Doubt assertions that held before the step, as they prove no goal.

        A state may already be as wanted, though.
        """
        if not before or not plan.expect or any(isinstance(each, State | ScreenOpen) for each in plan.expect):
            return ""
        is_old = all(self.poller.test(plan.expect, Observation(screen)).holds for screen in before)
        return "its assertions held before the step too" * is_old

    def _require(self, check: PlannedCheck, evaluation: Evaluation) -> None:
        opinion = check.opinion
        if evaluation.holds and (opinion is None or opinion.holds):
            return
        self._note(evaluation)
        if opinion and not opinion.holds:
            said = f"the model says that it is not so: {quote(opinion.why, 300)}"
            raise UnreachedError("; ".join(filter(None, (evaluation.failure, said))), opinion)
        if not all(outcome.holds or outcome.elements or not each.find for each, outcome in evaluation.pairs):
            self.context.session.pixels.require_ocr()
        may_heal = evaluation.is_lost and not opinion and check.plan.proof is not Proof.EXACT
        raise (NotFoundError if may_heal else StepFailedError)(evaluation.failure)

    def _note(self, evaluation: Evaluation) -> None:
        log, pairs = self.context.log, evaluation.pairs
        log.findings += [Finding(expected=str(each), seen=outcome.seen, holds=outcome.holds) for each, outcome in pairs]
        for attachment in (each for outcome in evaluation.outcomes for each in outcome.attachments):
            log.attach(attachment)
        failed = [(each, outcome) for each, outcome in pairs if not outcome.holds]
        log.failure_marks = [element.visible for _, outcome in failed for element in outcome.elements]
        shown = {element.label: element for element in evaluation.observation.screen.shown}
        if failed and not log.failure_marks and (label := nearest(" ".join(failed[0][0].texts), shown)):
            log.failure_marks = [shown[label].visible]

    async def _pass(
        self, plan: Plan, trust: Trust | None, doubt: str, opinion: ModelVerdict | None, evaluation: Evaluation
    ) -> None:
        log, elements = self.context.log, evaluation.elements
        self._note(evaluation)
        if all(outcome.is_proof for outcome in evaluation.outcomes):
            log.proofs.append(plan.proof or Proof.GROUNDED)
        log.trusts += [trust] if trust else []
        said = [outcome.said or str(each) for each, outcome in evaluation.pairs]
        said += [FROM_PIXELS] * any(FROM_PIXELS in outcome.seen for outcome in evaluation.outcomes)
        if plan.proof is Proof.JUDGED:
            said.append("judged from a screenshot" + (f": {opinion.why}" if opinion else ""))
        elif trust is Trust.GUARDED:
            said.append(f"guarded, as {doubt}")
        log.summary += said
        if elements and text_of(elements[0]) and not elements[0].password:
            log.checked_text = text_of(elements[0])
        in_view = set(self.context.session.screen.shown)
        marks = [element.visible for element in elements if element in in_view]
        await log.show(said[0] if said else self.part.text, marks, frame=self.poller.witness.frame)


def _may_depend_on_hidden_elements(plan: Plan) -> bool:
    """Whether an element under the keyboard could make the step false."""
    is_left_to_model = not plan.expect and plan.proof is not Proof.JUDGED
    return is_left_to_model or any(isinstance(each, Absent | Count) and each.denies for each in plan.expect)
