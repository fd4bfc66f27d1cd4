"""The shapes that the agent asks for, through each SDK. The scripted server refuses what its provider would."""

import json

import pytest

from executors import Prompt
from mobiletester.agent.planning.answers import (
    ActionAnswer,
    AskingActionAnswer,
    CheckAnswer,
    PhoneActionAnswer,
    PhoneCheckAnswer,
)
from mobiletester.agent.planning.proposal import Proposal
from mobiletester.agent.steps.parse import ParseAnswer, RequestParseAnswer
from tests.rig.model_dialects import DIALECTS
from tests.rig.model_server import CATALOGUE, KEY_VARIABLE, ModelServer

PARTS = [
    {"kind": "condition", "text": "If a tip shows", "within": 2.5},
    {"kind": "action", "text": "close it twice", "numbers": ["2"], "onlyIf": "met", "platform": "ios"},
]
MOVES = [{"do": "type", "target": "Name", "value": "Grüße"}, {"do": "tap", "target": "Delete", "nth": 2}]
ASSERTIONS = [
    {"find": {"role": "row", "within": "hotels", "nth": -1}, "read": r"([\d.]+) stars", "is": "at_least", "value": "4"},
    {"is": "in_order", "values": ["Porto", "Lisbon"]},
]
ANSWERS = {
    ParseAnswer: {"steps": [{"step": 3, "parts": PARTS}]},
    ActionAnswer: {"actions": MOVES, "more": True},
    CheckAnswer: {"seen": "Two hotels.", "expect": ASSERTIONS, "holds": True, "complete": False},
    PhoneActionAnswer: {"actions": [{"do": "send_push", "value": "Shipped", "other": "Shop"}]},
    PhoneCheckAnswer: {"seen": "No text.", "expect": [{"is": "clipboard_equals"}], "holds": True, "complete": True},
    RequestParseAnswer: {"steps": [{"step": 3, "parts": PARTS}], "wantsTest": True},
    AskingActionAnswer: {"actions": MOVES, "candidates": ["#1", "#2"]},
    Proposal: {"steps": ['Type "Grüße" into "Name"'], "data": ["Grüße"]},
}
NULLS = {
    ParseAnswer: {"steps": [{"step": 3, "parts": [PARTS[0] | {"numbers": None, "visual": None}, PARTS[1]]}]},
    ActionAnswer: {"actions": [move | {"near": None} for move in MOVES], "cannot": None},
    CheckAnswer: {"expect": [each | {"wholeList": None} for each in ASSERTIONS], "visual": None},
    PhoneActionAnswer: {"cannot": None},
    PhoneCheckAnswer: {"expect": [{"is": "clipboard_equals", "value": None}]},
    RequestParseAnswer: {"steps": [{"step": 3, "parts": [PARTS[0] | {"numbers": None}, PARTS[1]]}]},
    AskingActionAnswer: {"cannot": None},
    Proposal: {"note": None},
}

pytestmark = pytest.mark.parametrize("shape", ANSWERS, ids=lambda shape: shape.__name__)


async def ask(scripted, shape):
    prompt = Prompt("You test a phone.", "Step: Look")
    answer = await scripted.executor.ask(prompt, shape, on_reply=scripted.replies.append, ask_again=False)
    return answer.model_dump(mode="json", by_alias=True, exclude_defaults=True)


async def test_every_dialect_takes_the_schema_and_the_answer_comes_back_whole(model, shape):
    requests, entry = [], {"responseMessage": ANSWERS[shape]}
    for executor_id in CATALOGUE:
        scripted = model(executor_id, entry)
        assert await ask(scripted, shape) == ANSWERS[shape], executor_id
        requests += scripted.server.requests
    with ModelServer([entry]) as server:  # No executor of the catalogue speaks this dialect.
        url = server.base_url("openai-compatible")
        scripted = model("QWEN36B", provider="openai-compatible", base_url=url, api_key_env=KEY_VARIABLE)
        assert await ask(scripted, shape) == ANSWERS[shape]
        requests += server.requests
    assert {request.dialect for request in requests} == DIALECTS.keys()
    for request in requests:
        sent = json.dumps(request.schema) if request.schema else request.instructions
        assert all(f'"{key}"' in sent for key in ANSWERS[shape]) and "maxItems" not in sent, request.dialect


async def test_null_for_an_optional_field_is_a_valid_answer(model, hosted_id, shape):
    scripted = model(hosted_id, {"responseMessage": ANSWERS[shape] | NULLS[shape]})
    assert await ask(scripted, shape) == ANSWERS[shape]
