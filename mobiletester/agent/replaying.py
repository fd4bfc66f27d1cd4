"""Carrying out a recorded plan, and healing it where an element must be found anew."""

from dataclasses import replace

from devices import Screen
from mobiletester.agent.checking.checks import Sight, check
from mobiletester.agent.crew import Crew
from mobiletester.agent.errors import CoveredError, NotFoundError, StepFailedError
from mobiletester.agent.language.literal import Unmet, read_literally
from mobiletester.agent.language.matching import mentions
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.model.consultation import Consultation
from mobiletester.agent.model.vetting import texts_of
from mobiletester.agent.options import Mode
from mobiletester.agent.plans.actions import Action, Tap, Type
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.plans.locator import find
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import Healing, Proof

_RECORD_ANEW = "If the app is right, record anew: run the case in mode model, or delete its recording"


async def replay(crew: Crew, clause: Clause, recorded: Plan) -> Plan:
    done: list[Action] = []
    before: list[Screen] = []
    plan = recorded
    if clause.kind is Kind.OPEN:  # The kind was settled when it was recorded.
        clause = replace(clause, kind=Kind.CHECK if not plan.actions else Kind.GOAL if plan.expect else Kind.ACTION)
    try:
        for action in recorded.actions:
            before.append(await crew.phone.settled())
            await crew.do(action, clause)
            done.append(action)
    except NotFoundError as misfit:
        await _require_healer(crew, misfit)
        plan = await _heal_actions(crew, clause, recorded, done, misfit)
    if not plan.expect:
        return plan
    try:
        try:
            await crew.checker.verify(plan, clause)
        except NotFoundError as misfit:
            await _require_healer(crew, misfit)
            plan = await _heal_targets(crew, clause, plan, misfit)
            await crew.checker.verify(plan, clause)
    except StepFailedError as failure:
        # What the step's own words expect is changed by changing the step.
        raise StepFailedError(str(failure) if plan.proof is Proof.EXACT else f"{failure}. {_RECORD_ANEW}") from None
    _require_effect(crew, clause, plan, before)
    return plan


def _require_effect(crew: Crew, clause: Clause, plan: Plan, before: list[Screen]) -> None:
    """As on a first run, what was so all along proves no goal. A state, though, may be as wanted already."""
    if plan.actions and all(isinstance(action, Tap) and not action.only_if for action in plan.actions):
        expect = [item.reworded(crew.memory.as_shown) for item in plan.expect]
        states = [check(item, Sight(screen), clause.outline).holds for item in expect for screen in before]
        if all(states) and not any(item.test in (Test.SCREEN, Test.SELECTED, Test.ON) for item in expect):
            raise StepFailedError(f"{expect[0]}, but that was so before the step too. {_RECORD_ANEW}")


async def _require_healer(crew: Crew, misfit: NotFoundError) -> None:
    await crew.phone.assert_alive()
    if crew.translator.options.mode is Mode.REPLAY:
        raise StepFailedError(f"the recording no longer fits: {misfit}. Mode auto would look for it anew")


async def _heal_actions(crew: Crew, clause: Clause, recorded: Plan, done: list[Action], misfit: NotFoundError) -> Plan:
    """Go on from where the recording stopped. What was delivered stands, and so does what is expected."""
    reading = None if done else read_literally(clause, await crew.phone.settled(), crew.memory.as_shown)
    if isinstance(reading, Plan) and reading.actions and not isinstance(misfit, CoveredError):
        crew.log.handlers.append("literal")
        healed = await crew.follow(reading, clause)
    elif crew.translator.unavailable() or (isinstance(reading, Unmet) and reading.is_final):
        raise StepFailedError(f"the recording no longer fits: {misfit}{crew.translator.excuse()}")
    else:
        crew.log.handlers.append("model")
        healed = await Consultation(crew, clause, done).act(needs_proof=not recorded.expect)
    typed = [action.text for action in healed.actions if isinstance(action, Type)]
    named = " ".join(texts_of(healed.actions))
    for action in recorded.actions:
        rows = [row for row in (action.target.near if action.target else ()) if mentions(clause.text, row)]
        if (isinstance(action, Type) and action.text not in typed) or not all(mentions(named, row) for row in rows):
            raise StepFailedError(f"the recording no longer fits, and healing has not {action}. {_RECORD_ANEW}")
    old, new = (", ".join(map(str, plan.actions[len(done) :])) or "nothing" for plan in (recorded, healed))
    crew.log.healings.append(Healing(old=old, new=new))
    if recorded.expect:
        return recorded.model_copy(update={"actions": healed.actions, "afresh": healed.afresh})
    return healed


async def _heal_targets(crew: Crew, clause: Clause, recorded: Plan, misfit: NotFoundError) -> Plan:
    """Take from the model where the lost elements are now, and nothing else."""
    if crew.translator.unavailable():
        raise StepFailedError(f"{misfit}{crew.translator.excuse()}")
    crew.log.handlers.append("model")
    outcomes = await crew.checker.poll(recorded, clause, seconds=0)
    offers = (await Consultation(crew, replace(clause, kind=Kind.CHECK)).act()).expect
    # An element that still answers for one expectation cannot stand in for another's.
    taken = {element.bounds for outcome in outcomes for element in outcome.elements}
    free = [
        offer
        for offer in offers
        if offer.target and not taken & {e.bounds for e in find(offer.target, crew.phone.screen)}
    ]
    expect: list[Expectation] = []
    for old, outcome in zip(recorded.expect, outcomes, strict=True):
        if not outcome.lost:
            expect.append(old)
            continue
        fitting = [offer for offer in free if offer.test is old.test and offer.target != old.target]
        if not fitting:
            raise StepFailedError(str(misfit))
        offer = max(fitting, key=lambda offer: offer.text == old.text)
        free.remove(offer)
        expect.append(old.model_copy(update={"target": offer.target}))
        crew.log.healings.append(Healing(old=str(old.target), new=str(offer.target)))
    crew.log.findings.clear()
    return recorded.model_copy(update={"expect": tuple(expect)})
