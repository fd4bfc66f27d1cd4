"""The shapes in which a model may answer. They are flat and small, so that a small model can fill them in."""

from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model

from mobiletester.agent.language.wording import Kind
from mobiletester.agent.plans.expectations import Test

Verb = Literal[
    "tap",
    "double_tap",
    "long_press",
    "type",
    "turn_on",
    "turn_off",
    "press",
    "hide_keyboard",
    "scroll",
    "scroll_to",
    "swipe",
    "wait",
    "tap_point",
    "open_link",
    "restart",
    "rotate",
    "remember",
    "cannot",
]

MAX_ITEMS = 20


class _Shape(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class _Move(_Shape):
    do: Verb
    target: str = ""
    value: str = ""


class Move(_Move):
    only_if: str = ""


class Claim(_Shape):
    test: Annotated[Test | Literal["cannot"], WithJsonSchema({"type": "string", "enum": [*Test, "cannot"]})]
    target: str
    value: str = ""


class Answer(_Shape):
    """All that a model may say. It is asked for a part of this."""

    kind: Literal["action", "goal", "check"] | None = None
    actions: list[Move] = []
    more: bool = False
    varies: bool = False
    expect: list[Claim] = []
    need_screenshot: bool = False

    @property
    def refusal(self) -> str | None:
        """Why the model holds that no screen of an app can do or show the step."""
        reasons = [move.value or move.target for move in self.actions if move.do == "cannot"]
        reasons += [claim.value or claim.target for claim in self.expect if claim.test == "cannot"]
        return reasons[0] if reasons else None


@cache
def shape_for(kind: Kind, *, conditional: bool = False, may_ask_to_see: bool = False) -> type[BaseModel]:
    """Only the fields that such a step can use. A check has no room for an action, and a weak model fills any room."""
    fields: dict[str, Any] = {}
    if kind is Kind.OPEN:  # First, so that the model commits to it before it writes the rest.
        fields["kind"] = (Literal["action", "goal", "check"], ...)
    if kind is not Kind.CHECK:
        fields["actions"] = (list[Move] if conditional else list[_Move], Field(max_length=MAX_ITEMS))
        fields |= {"more": (bool, False), "varies": (bool, False)}
    if kind is not Kind.ACTION or conditional:
        fields["expect"] = (list[Claim], Field(... if kind is Kind.CHECK else [], max_length=MAX_ITEMS))
    if may_ask_to_see:
        fields["need_screenshot"] = (bool, False)
    return create_model("Answer", __base__=_Shape, **fields)
