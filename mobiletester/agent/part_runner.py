"""Runs one part of a step: plan, act, assert. If a plan's element is not found, the next planner heals it."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from devices import Role, Screen
from mobiletester.agent import waits
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.expected_effect import perform_with_effect
from mobiletester.agent.actions.scroll import ScrollOrSwipe, ScrollTo
from mobiletester.agent.actions.text import Remember
from mobiletester.agent.actions.touch import Tap, TapPoint
from mobiletester.agent.actions.values import SetValue
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.poller import AssertionPoller
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import (
    CoveredError,
    FatalStepError,
    NoEffectError,
    NotFoundError,
    RefusedError,
    StepFailedError,
)
from mobiletester.agent.options import Mode
from mobiletester.agent.planning.choosing import Chooser
from mobiletester.agent.planning.literal import LiteralPlanner
from mobiletester.agent.planning.model import ModelPlanner
from mobiletester.agent.planning.planner import Plan, Planner
from mobiletester.agent.planning.recorded import RecordedPlanner
from mobiletester.agent.recording.parameterize import Parameterizer
from mobiletester.agent.results import Finding, Healing, Proof
from mobiletester.agent.screen.state import is_loading
from mobiletester.agent.screen.text import mentions, quote, title_of
from mobiletester.agent.steps.literal import is_always_literal
from mobiletester.agent.steps.step import Kind, Part
from mobiletester.agent.verifier import APPROVED_SCREENS, UnreachedError, Verifier

T = TypeVar("T")

RECORD_ANEW = "If the app is right, record anew: run the case in mode model, or delete its recording"


class PartRunner:
    def __init__(
        self,
        context: StepContext,
        part: Part,
        recorded: Plan | None,
        upcoming: Sequence[Part] = (),
        given: Planner | None = None,
    ) -> None:
        """A `given` planner is the only one."""
        self._context, self._part, self._upcoming = context, part, upcoming
        recalled = context.variables.recall_steps(part.steps, part.text, recorded.model_dump_json() if recorded else "")
        replay = RecordedPlanner(recorded, context.variables) if recorded else None
        is_fresh, is_literal = context.model.options.mode is Mode.MODEL, is_always_literal(part)
        self._replay = replay if replay and replay.applies and not (is_fresh or is_literal) else None
        self._recorded = self._replay.plan if self._replay else None
        poller = AssertionPoller(context, part)
        self._done: list[AnyAction] = []
        self._model = ModelPlanner(context, part, poller, self._done, self._recorded)
        literal = None if is_fresh and not is_literal else LiteralPlanner(context, part)
        usual: list[Planner] = [each for each in (self._replay, literal, self._model) if each]
        self._planners = [given] if given else usual
        self._verifier = Verifier(context, part, poller, self._model)
        self._parameterizer = Parameterizer(context.variables, part, recalled)
        self._chooser = Chooser(context, part)
        self._screens: list[Screen] = []
        self._actor: Planner | None = None
        self._varies = False

    @property
    def part(self) -> Part:
        """The part as it should be recorded, with the user's answers in its words."""
        return self._chooser.part

    async def run(self) -> Plan:
        """Returns the plan that passed, or raises `StepFailedError`."""
        part = self._part
        if part.lacks:
            raise StepFailedError(f"no action can do this, as it needs {quote(part.lacks)}")
        if part.kind is Kind.GOAL and self._recorded and not self._recorded.actions:  # The goal was already met.
            await self._context.session.settled()
            if not self._verifier.poller.test(self._recorded.expect, self._verifier.poller.current()).holds:
                return await PartRunner(self._context, part, None, self._upcoming).run()
        if part.acts:
            await self._plan_with_first_that_fits(self._act)
            await self._finish_actions()
        plan = self._require_input() if part.kind is Kind.ACTION else await self._prove()
        return self._to_record(plan)

    async def is_met(self) -> tuple[bool, Plan]:
        """Evaluate a condition. Returns whether it is met, and the plan to record."""

        async def evaluate(planner: Planner) -> tuple[bool, Plan] | None:
            if not (check := await planner.check()):
                return None
            self._context.log.handlers.append(planner.handler)
            met, plan = await self._verifier.is_met(check)
            if planner is not self._replay or plan.expect != check.plan.expect:
                plan = self._parameterizer.assertions(plan)
            return met, plan

        met, plan = await self._plan_with_first_that_fits(evaluate)
        return met, self._to_record(plan)

    async def decide(self) -> tuple[bool, Plan]:
        """Like `is_met`, for the condition of a block. It fails where "not met" would only mean "cannot tell"."""
        context, session, poller = self._context, self._context.session, self._verifier.poller

        async def evaluate(planner: Planner) -> tuple[bool, Plan] | None:
            if not (check := await planner.check()):
                return None
            context.log.handlers.append(planner.handler)
            met, plan = await replace(self._verifier, is_for_block=True).is_met(check)
            if planner is not self._replay or plan.expect != check.plan.expect:
                plan = self._parameterizer.assertions(plan)
            return met, plan

        met, plan = await self._plan_with_first_that_fits(evaluate)
        if session.may_omit_elements and any(each.denies == met for each in plan.expect):
            with session.preserving_history():
                await session.hide_keyboard()
            met, plan = await self._plan_with_first_that_fits(evaluate)
            if session.may_omit_elements:
                raise StepFailedError("the keyboard would not close, so nothing beneath it can be called absent")
        evaluation = poller.test(plan.expect, replace(poller.current(), settled=True))
        context.log.findings[:] = [
            Finding(expected=str(each), seen=outcome.seen, holds=outcome.holds)
            for each, outcome in zip(evaluation.assertions, evaluation.outcomes, strict=True)
        ]
        if not met and is_loading(session.screen):
            raise StepFailedError("the screen is still loading, so nothing tells whether the condition holds")
        return met, self._to_record(self._for_both_outcomes(plan, met, evaluation.observation))

    def _for_both_outcomes(self, plan: Plan, met: bool, observation: Observation) -> Plan:
        """Keep what was recorded for the other outcome, or a condition that alternates would always need a model."""
        old = self._recorded
        if not (old and old.expect) or old.expect == plan.expect or Proof.JUDGED in (old.proof, plan.proof):
            return plan
        if any(each.denies for each in (*old.expect, *plan.expect)):
            return plan
        # Where the condition does not hold, a model can only guess the words that would show it.
        kept = plan if met or self._verifier.poller.test(old.expect, observation).holds else old
        return kept.model_copy(
            update={"approved": tuple(dict.fromkeys(old.approved + plan.approved))[-APPROVED_SCREENS:]}
        )

    async def _plan_with_first_that_fits(self, attempt: Callable[[Planner], Awaitable[T | None]]) -> T:
        context, lost = self._context, None
        for planner in self._planners:
            if isinstance(lost, CoveredError) and planner is not self._model:
                continue
            if planner is self._model:
                self._require_model(lost)
            try:
                if (result := await attempt(planner)) is not None:
                    return result
            except NotFoundError as error:
                if planner is self._model or (planner is not self._replay and not isinstance(error, CoveredError)):
                    raise
                await context.session.assert_alive()
                if planner is self._replay and context.model.options.mode is Mode.REPLAY:
                    raise StepFailedError(
                        f"the recording no longer fits: {error}. Mode auto would look for it anew"
                    ) from None
                lost = error
        raise lost or AssertionError("The last planner always plans")

    def _require_model(self, lost: NotFoundError | None) -> None:
        context = self._context
        if lost and context.is_optional and not (self._done or isinstance(lost, CoveredError)):
            raise StepFailedError(str(lost))
        if lost and (error := context.model.unavailable()):
            raise StepFailedError(
                f"{'the recording no longer fits: ' * bool(self._replay)}{lost}. No model could be asked: {error}"
            )
        if isinstance(lost, CoveredError) and context.session.screen.system_dialog:
            raise lost
        context.model.require(context.log)
        context.log.handlers.append("model")

    async def _act(self, planner: Planner) -> bool | None:
        replayed = len(self._done)
        while moves := await planner.moves(self._done):
            self._context.log.handlers.append(planner.handler)
            is_new = planner is not self._replay
            actions = await self._chooser.choose(moves.actions, moves.ambiguity) if is_new else list(moves.actions)
            if not await self._is_approved(actions):
                if planner is self._model:
                    continue
                return None
            self._actor, self._varies = planner, self._varies or moves.varies
            while actions:
                action = actions.pop(0)
                needs_effect = self._part.needs_effect and not (actions and _only_prepares(action))
                await self._perform(action, is_new=is_new, needs_effect=needs_effect)
                actions = await self._chooser.choose(actions) if is_new else actions
            if not moves.more:
                if self._recorded and self._recorded.actions and planner is not self._replay:
                    self._note_healed_actions(self._recorded.actions, replayed)
                return True
        return None

    async def _finish_actions(self) -> None:
        """Complete actions that are unfinished, such as a select that unexpectedly asks for a confirmation."""
        context, session = self._context, self._context.session
        while why := next(filter(None, (action.unfinished(context) for action in self._done)), ""):
            if not session.is_quiet and session.since_input < session.timeout:
                await session.look()
                continue
            count, self._model.unreached = len(self._done), why
            may_ask = self._actor is not self._replay and self._model in self._planners
            if may_ask and isinstance(self._done[-1], SetValue):
                context.model.require(context.log, why)
                await self._act(self._model)
            if len(self._done) == count:
                raise StepFailedError(why)

    async def _prove(self) -> Plan:
        while True:
            try:
                plan = await self._plan_with_first_that_fits(self._verify)
            except UnreachedError as unreached:
                # The actions may have opened another screen, such as a dialog, that the model could not foresee.
                count, self._model.unreached = len(self._done), unreached.why
                if self._actor is not self._model or not count:
                    raise
                await self._act(self._model)
                if len(self._done) == count:
                    raise
                continue
            if self._part.kind is Kind.GOAL and not self._done:
                self._context.log.summary.append("it was so already")
            return plan

    async def _verify(self, planner: Planner) -> Plan | None:
        log, findings = self._context.log, len(self._context.log.findings)
        if not (check := await planner.check()):
            return None
        log.handlers.append(planner.handler)
        only_tapped = all(isinstance(action, Tap) and not action.only_if for action in self._done)
        try:
            plan = await self._verifier.verify(check, self._screens if only_tapped else ())
        except NotFoundError:
            if not self._context.model.unavailable():
                del log.findings[findings:]
            raise
        except StepFailedError as failure:
            if planner is not self._replay or check.plan.proof is Proof.EXACT or isinstance(failure, UnreachedError):
                raise
            kind = type(failure) if isinstance(failure, FatalStepError) else StepFailedError
            raise kind(f"{failure}. {RECORD_ANEW}") from None
        if self._recorded and planner is not self._replay:
            log.healings.append(Healing(old=_listed(self._recorded.expect), new=_listed(plan.expect)))
        return plan if planner is self._replay else self._parameterizer.assertions(plan)

    async def _is_approved(self, actions: Sequence[AnyAction]) -> bool:
        """Ask the user to approve the actions. The hint of a refusal is passed to the model."""
        context, redact = self._context, self._context.log.secrets.redact
        if not (context.approve and actions):
            return True
        async with context.session.watched():
            hint = await context.approve([redact(str(action)) for action in actions])
        if hint is None:
            return True
        if not hint or context.model.unavailable():
            raise RefusedError(redact(hint))
        self._model.take_hint(redact(hint))
        return False

    async def _perform(self, action: AnyAction, *, is_new: bool, needs_effect: bool) -> None:
        context, session = self._context, self._context.session
        if context.reads_only and action.is_input and not isinstance(action, ScrollOrSwipe | ScrollTo):
            raise StepFailedError(f"the step only reads the screen, and its plan would have {action}")
        context.variables.require_filled(" ".join(text for each in action.locators for text in each.texts))
        if await action.applies(context):
            context.variables.require_given(self._part.text, action.model_dump_json())
            await self._wait_for_old_toast()
            await action.await_screen(context)
            screen = await session.settled()
            with suppress(*[NoEffectError] * self._part.no_effect):
                if needs_effect:
                    action = await perform_with_effect(action, context, self._part)
                else:
                    action = await action.perform(context, self._part)
            context.log.add_action(context.log.secrets.redact(str(action)))
            self._screens.append(screen)
            if is_new and self._part.kind is Kind.GOAL and not action.only_if:
                action = action.model_copy(update={"on_screen": title_of(screen)})
        else:
            context.log.summary.append(f"{quote(action.only_if)} did not appear, so there was nothing to do")
        self._done.append(self._parameterizer.action(action) if is_new else action)

    async def _wait_for_old_toast(self) -> None:
        """Wait for an earlier toast to go, so that the next check cannot take it for this action's toast."""
        session, checks = self._context.session, [part for part in self._upcoming if not part.acts]
        words, is_brief = " ".join(part.text for part in checks), any(part.brief for part in checks)

        def is_up(screen: Screen) -> bool:
            toasts = [e for e in screen.shown if e.role is Role.TOAST or (is_brief and e.role is Role.TEXT)]
            return any((is_brief and toast.role is Role.TOAST) or mentions(words, toast.label) for toast in toasts)

        while checks and is_up(session.screen) and session.since_input < waits.WATCH:
            await session.look()

    def _require_input(self) -> Plan:
        has_read = any(isinstance(each, Remember) and f"${{{each.name}}}" in self._part.text for each in self._done)
        if self._context.reads_only and not has_read:
            raise StepFailedError(f"the step asks for a value, and its plan reads none: it {_listed(self._done)}")
        is_input = any(action.is_input and not action.only_if for action in self._done)
        if self._actor is self._model and not (is_input or self._part.passive or self._model.hint):
            raise StepFailedError(f"the step asks for an input, and the model gave none: it {_listed(self._done)}")
        return Plan(version1=bool(self._recorded and self._recorded.version1 and self._actor is self._replay))

    def _note_healed_actions(self, recorded: Sequence[AnyAction], replayed: int) -> None:
        typed = [None, *(action.typed_text for action in self._done)]
        for action in recorded:
            if action.typed_text not in typed and self._part.kind is Kind.ACTION:
                raise StepFailedError(f"the recording no longer fits, and healing has not {action}. {RECORD_ANEW}")
        self._context.log.healings.append(Healing(old=_listed(recorded[replayed:]), new=_listed(self._done[replayed:])))

    def _to_record(self, plan: Plan) -> Plan:
        plan = plan.model_copy(update={"actions": tuple(self._done)})
        by_place = any(one.spot for each in self._done for one in each.locators)
        by_place |= self._actor is self._model and any(isinstance(each, TapPoint) for each in self._done)
        if plan.afresh or self._varies or (by_place and self._actor is not self._replay):
            return Plan(afresh=True)
        if self._recorded and (plan.actions, plan.expect) == (self._recorded.actions, self._recorded.expect):
            return plan.model_copy(update={"values": self._recorded.values})
        return plan.model_copy(update={"values": self._parameterizer.untraced(plan)})


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items)) or "nothing"


def _only_prepares(action: AnyAction) -> bool:
    """Whether it rightly changes nothing when the screen is ready for the next action."""
    return action.do in ("scroll_to", "hide_keyboard") or not action.is_input
