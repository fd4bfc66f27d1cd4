"""The shapes in which a model may answer. They are flat and small, so that a small model can fill them in."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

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
]

MAX_ITEMS = 20


class _Shape(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class Move(_Shape):
    do: Verb
    target: str = ""
    value: str = ""
    only_if: str = ""


class Claim(_Shape):
    test: Test
    target: str
    value: str = ""


class Look(_Shape):
    expect: list[Claim] = Field(max_length=MAX_ITEMS)
    cannot: str = ""
    need_screenshot: bool = False


class Act(_Shape):
    actions: list[Move] = Field(max_length=MAX_ITEMS)
    more: bool = False
    varies: bool = False
    expect: list[Claim] = Field(default=[], max_length=MAX_ITEMS)
    cannot: str = ""
    need_screenshot: bool = False


class _Settling(_Shape):
    kind: Literal["action", "goal", "check"]


class Settle(Act, _Settling):
    pass  # The kind comes first, so that the model commits to it before it writes the rest.


def shape_for(kind: Kind) -> type[Look] | type[Act]:
    """A check's shape has no room for an action."""
    return Look if kind is Kind.CHECK else Settle if kind is Kind.OPEN else Act
