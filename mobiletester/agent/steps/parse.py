"""A model splits steps into parts. It sees no screen, so nothing that an app shows can turn a check into an action."""

import json
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from pydantic import BaseModel, Field

from mobiletester.agent.errors import InvalidAnswerError
from mobiletester.agent.steps.literal import with_expected_effect
from mobiletester.agent.steps.step import Kind, Part, Step

MAX_STEPS = 40
"""The most steps in one request."""

INSTRUCTIONS = files(__package__).joinpath("parse.txt").read_text(encoding="utf-8").strip()

REQUEST_INSTRUCTIONS = INSTRUCTIONS + (
    '\n\nA tester is writing this test with you. Set "wantsTest" beside "steps" to true if the text is no step, but '
    'asks you to write a whole test, such as "test the checkout" or "write a test for search". An outcome to '
    'reach, such as "check out as a guest", is a step. Give the parts either way.'
)


class ParsedStep(BaseModel):
    step: int
    parts: list[Part]


class ParseAnswer(BaseModel):
    steps: list[ParsedStep]


class RequestParseAnswer(ParseAnswer):
    wants_test: bool = Field(default=False, alias="wantsTest")


def write_request(steps: Sequence[Step]) -> str:
    return "\n".join(["Steps to split:", *(f"{s.number}: {json.dumps(s.body, ensure_ascii=False)}" for s in steps)])


def parts_of(step: Step, answer: ParseAnswer) -> tuple[Part, ...]:
    """The step's parts, checked to contain every word of the step and no other."""
    parts = next((entry.parts for entry in answer.steps if entry.step == step.number), [])
    if not parts:
        raise InvalidAnswerError(f"step {step.number} has no parts")
    if len(parts) == 1:
        parts = [parts[0].model_copy(update={"text": step.body})]
    cited = [_letters(part.text) for part in parts]
    if not all(text and text in _letters(step.body) for text in cited) or Counter("".join(cited)) != Counter(
        _letters(step.body)
    ):
        raise InvalidAnswerError(f"the texts of step {step.number}'s parts must hold each of its words exactly once")
    if step.only_checks:
        parts = [part.model_copy(update={"kind": Kind.CHECK}) if part.acts else part for part in parts]
    validate_parts(parts, step)
    return with_expected_effect(step, tuple(parts))


def validate_parts(parts: Sequence[Part], step: Step) -> None:
    """Check that conditions and `only_if` parts are paired. Otherwise a step could pass without checking anything."""
    has_condition = awaits_part = False
    for part in parts:
        if part.only_if and not has_condition:
            raise InvalidAnswerError(f"in step {step.number}, a part with onlyIf must come after a condition")
        has_condition |= part.kind is Kind.CONDITION
        awaits_part = part.kind is Kind.CONDITION or (awaits_part and not part.only_if)
    if awaits_part:
        raise InvalidAnswerError(f"in step {step.number}, a condition must be followed by a part with onlyIf")


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
