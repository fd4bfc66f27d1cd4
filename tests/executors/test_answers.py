from typing import Literal

import pytest
from pydantic import BaseModel, Field

from executors.answers import read_answer, schema_of


class Check(BaseModel):
    kind: Literal["shown"]
    title: str | None = Field(default=None, description="Its label.")
    default: int | None


class Checks(BaseModel):
    checks: list[Check] = []


def test_a_schema_is_inlined_closed_and_free_of_needless_nulls():
    assert schema_of(Checks)["properties"]["checks"]["items"] == {
        "type": "object",
        "properties": {
            "kind": {"type": "string", "enum": ["shown"]},
            "title": {"type": "string", "description": "Its label."},
            "default": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
        },
        "required": ["kind", "default"],
        "additionalProperties": False,
    }


@pytest.mark.parametrize("text", ["{}", "```json\n{}\n```\n", "```\n{}```", "<think>\nNot {1}\n</think>\n\n{}"])
def test_fences_and_thoughts_around_an_answer_are_dropped(text):
    assert read_answer(text, Checks) == Checks()


@pytest.mark.parametrize("text", ["I will not answer {}", "{} or perhaps {}", "[]", " "])
def test_an_answer_is_not_fished_out_of_other_text(text):
    assert read_answer(text, Checks).startswith("the answer was")
