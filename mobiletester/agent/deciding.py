"""The life of one clause: the first of recording, own words and model that can decide it."""

from mobiletester.agent import waits
from mobiletester.agent.acting.phone import content
from mobiletester.agent.crew import Crew
from mobiletester.agent.errors import CoveredError, RefusedError, StepFailedError
from mobiletester.agent.language.literal import Hunch, Reading, Unmet, read_literally
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.model.consultation import Consultation
from mobiletester.agent.options import Mode
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.replaying import replay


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
        return await replay(crew, clause, recorded)

    reading = await _read(crew, clause)
    hint = ""
    if isinstance(reading, Plan) and mode is not Mode.MODEL:
        crew.log.handlers.append("literal")
        try:
            return await crew.follow(reading, clause)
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
        raise StepFailedError(reading.why + ("" if reading.is_final else crew.translator.excuse()))
    if error := crew.translator.unavailable():
        why = f" ({reading.why})" if isinstance(reading, Unmet) else ""
        raise type(error)(f"Step {crew.log.step.number} needs a model{why}. {error}")

    crew.log.handlers.append("model")
    literal = reading.actions[0] if isinstance(reading, Plan) and reading.actions else None
    consultation = Consultation(crew, clause, literal=literal)
    consultation.hint = hint
    return await _consult(consultation)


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
        raise StepFailedError(f"{failure}{crew.translator.excuse()}") from None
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
