"""The life of one clause: the first of recording, own words and model that can decide it."""

from dataclasses import replace

from mobiletester.agent import waits
from mobiletester.agent.acting.phone import content
from mobiletester.agent.crew import Crew
from mobiletester.agent.errors import CoveredError, NotFoundError, RefusedError, StepFailedError
from mobiletester.agent.language.literal import Hunch, Reading, Unmet, read_literally
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.model.consultation import Consultation
from mobiletester.agent.options import Mode
from mobiletester.agent.plans.actions import Action, Type
from mobiletester.agent.plans.expectations import Expectation
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import Healing, Proof

_RECORD_ANEW = "If the app is right, record anew: run the case in mode model, or delete its recording"


async def carry_out(crew: Crew, clause: Clause, recorded: Plan | None) -> Plan:
    """Returns the plan that passed, or raises `StepFailedError`."""
    plan = await _decide(crew, clause, recorded)
    if plan.actions and plan.expect:
        crew.require_no_trouble(clause)
    return plan


async def _decide(crew: Crew, clause: Clause, recorded: Plan | None) -> Plan:
    mode = crew.translator.options.mode
    if recorded and not recorded.afresh and mode is not Mode.MODEL:
        crew.log.handlers.append("replay")
        return await _replay(crew, clause, recorded)

    reading = await _read(crew, clause)
    hint = ""
    if isinstance(reading, Plan) and mode is not Mode.MODEL:
        crew.log.handlers.append("literal")
        try:
            return await _follow(crew, clause, reading)
        except CoveredError:  # A model may know how to get a pop-up out of the way.
            if crew.translator.unavailable() or crew.phone.screen.system_dialog:
                raise
        except RefusedError as refusal:
            if crew.translator.unavailable() or not (hint := refusal.hint):
                raise
    if isinstance(reading, Hunch) and mode is not Mode.MODEL and await _bears_out(crew, clause, reading.plan):
        return reading.plan
    if isinstance(reading, Unmet) and (reading.is_final or (reading.is_failure and crew.translator.unavailable())):
        crew.log.handlers.append("literal")
        raise StepFailedError(reading.why + ("" if reading.is_final else _unasked(crew)))
    if error := crew.translator.unavailable():
        why = f" ({reading.why})" if isinstance(reading, Unmet) else ""
        raise type(error)(f"Step {crew.log.step.number} needs a model{why}. {error}")

    crew.log.handlers.append("model")
    literal = reading.actions[0] if isinstance(reading, Plan) and reading.actions else None
    consultation = Consultation(crew, clause, literal=literal)
    consultation.hint = hint
    return await _consult(consultation)


async def _follow(crew: Crew, clause: Clause, plan: Plan) -> Plan:
    await crew.get_leave(plan.actions)
    actions = [await crew.do(_symbolic(crew, action, clause), clause) for action in plan.actions]
    if plan.expect:
        await crew.checker.verify(plan, clause)
    by_place = any(action.target and action.target.spot for action in actions)
    return plan.model_copy(update={"actions": tuple(actions), "afresh": by_place})


async def _read(crew: Crew, clause: Clause) -> Reading:
    """The clause's own words, given a moment for an element that is late. With no model to ask, given all the time."""
    phone, started = crew.phone, waits.now()
    screen = await phone.settled()
    while isinstance(reading := read_literally(clause, screen, crew.memory.as_shown), Unmet):
        is_last_hope = crew.translator.unavailable() is not None
        if screen.script_error or (
            waits.now() - started > phone.patience if is_last_hope else phone.since_input > waits.LATE_ELEMENT
        ):
            break
        await phone.look()
        screen = await phone.settled()
    return reading


async def _bears_out(crew: Crew, clause: Clause, plan: Plan) -> bool:
    is_last_hope = crew.translator.unavailable() is not None
    seconds = None if is_last_hope else clause.timeout or waits.LATE_ELEMENT - crew.phone.since_input
    outcomes = await crew.checker.poll(plan, clause, seconds)
    if not is_last_hope and not all(outcome.holds for outcome in outcomes):
        return False
    crew.log.handlers.append("literal")
    try:
        await crew.checker.conclude(plan, outcomes)
    except StepFailedError as failure:
        raise StepFailedError(f"{failure}{_unasked(crew)}") from None
    return True


async def _consult(consultation: Consultation) -> Plan:
    crew = consultation.crew
    plan = await consultation.act()
    if not plan.expect:
        return plan
    seen = content(crew.phone.screen)
    outcomes = await crew.checker.poll(plan, consultation.clause)
    if any(outcome.lost for outcome in outcomes) and content(crew.phone.screen) != seen:
        # The model chose from a screen that was still on its way.
        plan = await consultation.act()
        outcomes = await crew.checker.poll(plan, consultation.clause)
    if plan.expect:
        await crew.checker.conclude(plan, outcomes)
    return plan


async def _replay(crew: Crew, clause: Clause, recorded: Plan) -> Plan:
    done: list[Action] = []
    plan = recorded
    if clause.kind is Kind.OPEN:  # The kind was settled when it was recorded.
        clause = replace(clause, kind=Kind.CHECK if not plan.actions else Kind.GOAL if plan.expect else Kind.ACTION)
    try:
        for action in recorded.actions:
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
    return plan


async def _require_healer(crew: Crew, misfit: NotFoundError) -> None:
    await crew.phone.assert_alive()
    if crew.translator.options.mode is Mode.REPLAY:
        raise StepFailedError(f"the recording no longer fits: {misfit}. Mode auto would look for it anew")


async def _heal_actions(crew: Crew, clause: Clause, recorded: Plan, done: list[Action], misfit: NotFoundError) -> Plan:
    """Go on from where the recording stopped. What was delivered stands, and so does what is expected."""
    reading = None if done else read_literally(clause, await crew.phone.settled(), crew.memory.as_shown)
    if isinstance(reading, Plan) and reading.actions and not isinstance(misfit, CoveredError):
        crew.log.handlers.append("literal")
        healed = await _follow(crew, clause, reading)
    elif crew.translator.unavailable() or (isinstance(reading, Unmet) and reading.is_final):
        raise StepFailedError(f"the recording no longer fits: {misfit}{_unasked(crew)}")
    else:
        crew.log.handlers.append("model")
        healed = await Consultation(crew, clause, done).act(needs_proof=not recorded.expect)
    typed = [action.text for action in healed.actions if isinstance(action, Type)]
    for action in recorded.actions:
        if isinstance(action, Type) and action.text not in typed:
            raise StepFailedError(f"the recording no longer fits, and healing has not {action}. {_RECORD_ANEW}")
    old, new = (", ".join(map(str, plan.actions[len(done) :])) or "nothing" for plan in (recorded, healed))
    crew.log.healings.append(Healing(old=old, new=new))
    if recorded.expect:
        return recorded.model_copy(update={"actions": healed.actions, "afresh": healed.afresh})
    return healed


async def _heal_targets(crew: Crew, clause: Clause, recorded: Plan, misfit: NotFoundError) -> Plan:
    """Take from the model where the lost elements are now, and nothing else."""
    if crew.translator.unavailable():
        raise StepFailedError(f"{misfit}{_unasked(crew)}")
    crew.log.handlers.append("model")
    outcomes = await crew.checker.poll(recorded, clause, seconds=0)
    offers = list((await Consultation(crew, replace(clause, kind=Kind.CHECK)).act()).expect)
    expect: list[Expectation] = []
    for old, outcome in zip(recorded.expect, outcomes, strict=True):
        offer = next((offer for offer in offers if offer.test is old.test and offer.target), None)
        if offer:
            offers.remove(offer)
        if outcome.lost and (offer is None or offer.target == old.target):
            raise StepFailedError(str(misfit))
        expect.append(old.model_copy(update={"target": offer.target}) if offer and outcome.lost else old)
        if offer and outcome.lost:
            crew.log.healings.append(Healing(old=str(old.target), new=str(offer.target)))
    crew.log.findings.clear()
    return recorded.model_copy(update={"expect": tuple(expect)})


def _symbolic(crew: Crew, action: Action, clause: Clause) -> Action:
    if action.target is None:
        return action
    return action.model_copy(
        update={"target": action.target.reworded(lambda text: crew.memory.symbolic(text, clause.text))}
    )


def _unasked(crew: Crew) -> str:
    error = crew.translator.unavailable()
    return f". No model could be asked: {error}" if error else ""
