"""Runs the caller's requests as steps of a session. A request that cannot be run gets the way to write it."""

from collections.abc import Awaitable

from mobiletester.agent import (
    REPLAY_ONLY,
    BadPlanError,
    SetupError,
    StepResult,
    action_fields,
    describe_action,
    describe_assertion_keys,
)
from mobiletester.cases.case import CaseError
from mobiletester.runs.authoring.messages import CheckRequest, DoRequest
from mobiletester.runs.authoring.screens import ShownScreen
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.session import DeviceSession

_HOW_TO_PLAN = (
    'No model is called here: you are the model. To act, call do with one action, such as {"action": "tap", "ref": '
    '"e3"} or {"action": "type", "target": "Email", "value": "a@example.com"}. To check, call check with the claim '
    'and its assertions, such as {"claim": "The total is 18.50", "expect": [{"find": {"beside": "Total"}, "is": '
    '"equals", "value": "18.50"}]}. With no arguments, each lists all that it takes.'
)


async def do(session: DeviceSession, request: DoRequest, shown: ShownScreen) -> StepResult:
    if request.step and request == DoRequest(step=request.step):
        return await _without_model(session.run(request.step))
    if request.step or not request.action:
        raise CaseError(f"Give either a step alone, or an action, whose step is written for you. {_HOW_TO_PLAN}")
    if (request.ref and (request.target or request.near)) or (request.other_ref and request.other):
        raise CaseError("Give an element either by its ref or by its label, not by both.")
    if request.near and not request.target:
        raise CaseError("near tells apart the elements that have one label. Give that label as target.")
    target: object = request.target and {"label": request.target, "near": [request.near] * bool(request.near)}
    # As a plain text, "#2" would be read as a number of the model's view.
    other: object = {"label": request.other} if request.other.startswith("#") else request.other
    if request.ref or request.other_ref:
        screen = await session.screen()
        target = shown.element(request.ref, screen) if request.ref else target
        other = shown.element(request.other_ref, screen) if request.other_ref else other
    try:
        action = action_fields(request.action, request.value, target=target, other=other, read=request.read)
        return await _without_model(session.act(action))
    except BadPlanError as error:
        raise CaseError(str(error)) from None
    except OptionsError as error:
        raise CaseError(f"{error} {describe_action(request.action)} A ref can stand for the target.") from None


async def check(session: DeviceSession, request: CheckRequest) -> StepResult:
    if not request.claim.strip():
        raise CaseError("Give the claim in words too, such as: The total is 18.50. It becomes the step's line.")
    try:
        return await _without_model(session.check(request.claim, expect=request.expect, complete=request.complete))
    except OptionsError as error:
        raise CaseError(f"{error} {describe_assertion_keys()}") from None


async def _without_model(step: Awaitable[StepResult]) -> StepResult:
    """The agent's advice, to run the case in another mode, does not apply here."""
    try:
        result = await step
    except SetupError as error:
        if REPLAY_ONLY not in (message := str(error)):
            raise
        why = message.removesuffix(f". {REPLAY_ONLY}").partition(" needs a model")[2]
        raise CaseError(f"The step has no literal form that fits this screen{why}. {_HOW_TO_PLAN}") from None
    return result.model_copy(update={"reason": result.reason.removesuffix(f". No model could be asked: {REPLAY_ONLY}")})
