"""What the agent can do to a phone, as data. Each reads as a report of having been done."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from devices import Key, Orientation
from mobiletester.agent.plans.locator import Locator
from mobiletester.agent.view import quote
from mobiletester.value import Value

LONGEST_WAIT = 600


class Direction(StrEnum):
    UP = "up"
    DOWN = "down"
    LEFT = "left"
    RIGHT = "right"

    @property
    def opposite(self) -> "Direction":
        return Direction({"up": "down", "down": "up", "left": "right", "right": "left"}[self])


class _Action(Value):
    do: str
    target: Locator | None = None
    only_if: str = ""
    """Text that must be on the screen. Without it there, the action is left out."""
    on_screen: str = ""
    """The title of the screen where this was chosen. On a screen with another, it is not repeated."""


class _Aimed(_Action):
    target: Locator


class Tap(_Aimed):
    do: Literal["tap", "double_tap", "long_press"]

    def __str__(self) -> str:
        verb = {"tap": "tapped", "double_tap": "double-tapped", "long_press": "long-pressed"}[self.do]
        return f"{verb} {self.target}"


class Type(_Aimed):
    do: Literal["type"]
    text: str

    def __str__(self) -> str:
        return f"typed {quote(self.text)} into {self.target}" if self.text else f"cleared {self.target}"


class Toggle(_Aimed):
    do: Literal["turn_on", "turn_off"]

    def __str__(self) -> str:
        return f"turned {self.do.removeprefix('turn_')} {self.target}"


class Remember(_Aimed):
    do: Literal["remember"]
    name: str
    after: str = ""
    """The words in front of the value, such as "Order number"."""

    def __str__(self) -> str:
        return f"remembered {self.target} as ${{{self.name}}}"


class ScrollTo(_Aimed):
    do: Literal["scroll_to"]
    direction: Direction = Direction.DOWN

    def __str__(self) -> str:
        return f"scrolled to {self.target}"


class Slide(_Action):
    """A scroll goes where the content is; a swipe goes where the finger moves."""

    do: Literal["scroll", "swipe"]
    direction: Direction

    def __str__(self) -> str:
        verb = "scrolled" if self.do == "scroll" else "swiped"
        return f"{verb} {self.direction}" + (f" on {self.target}" if self.target else "")


class TapPoint(_Action):
    do: Literal["tap_point"]
    across: float = Field(ge=0, lt=1)
    down: float = Field(ge=0, lt=1)

    def __str__(self) -> str:
        return f"tapped {self.across:.0%} across and {self.down:.0%} down"


class Press(_Action):
    do: Literal["press"]
    key: Key

    def __str__(self) -> str:
        return f"pressed {self.key.title()}"


class Wait(_Action):
    do: Literal["wait"]
    seconds: float = Field(ge=0, le=LONGEST_WAIT)

    def __str__(self) -> str:
        return f"waited {self.seconds:g} s" if self.seconds else "did nothing"


class OpenLink(_Action):
    do: Literal["open_link"]
    text: str

    def __str__(self) -> str:
        return f"opened {quote(self.text)}"


class Rotate(_Action):
    do: Literal["rotate"]
    orientation: Orientation

    def __str__(self) -> str:
        return f"rotated to {self.orientation}"


class Command(_Action):
    do: Literal["hide_keyboard", "restart"]

    def __str__(self) -> str:
        return "hid the keyboard" if self.do == "hide_keyboard" else "restarted the app"


Action = Annotated[
    Tap | Type | Toggle | Remember | ScrollTo | Slide | TapPoint | Press | Wait | OpenLink | Rotate | Command,
    Field(discriminator="do"),
]
