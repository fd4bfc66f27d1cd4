"""A step, and the parts that it is split into."""

import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from pydantic import ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

from devices import Platform
from mobiletester.value import Value

LONGEST_WAIT = 600

# No pattern here may scan ahead from every character of a long run, such as of spaces or of opening quotes.
QUOTED = re.compile(
    r'"([^"]*)"|[“„]([^“”„]*)[”“]|«\s?([^«»]*?)\s?»|「([^「」]*)」|『([^『』]*)』|`([^`]*)`|\*\*([^*]+)\*\*'
    r"|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))*)['’](?!\w)"
)
_LIST_NUMBER = re.compile(
    r"\s*(?:step\s*(\d{1,4})\s*[.):-]?\s+|\(?(\d{1,4})(?:\.\d+)*(?:[.):]\s+|[.)](?=[^\W\d])|\s+-\s+)|[-*•]\s+)", re.I
)
KEYWORDS = re.compile(r"(?:(?:given|when|then|and|but)\b,?\s+)*(?P<expect>expect(?:ed)?(?: results?)?\s*:\s*)?", re.I)


class Kind(StrEnum):
    ACTION = "action"
    """Names the inputs to send. It passes when they are delivered."""
    GOAL = "goal"
    """Names an outcome. It passes when a check of the resulting screen passes."""
    CHECK = "check"
    """Reads the screen, and sends no input."""
    CONDITION = "condition"
    """A check that decides whether other parts are run."""


class Part(Value):
    # parse.txt explains each field. A docstring here would go to the model with the schema.
    model_config = ConfigDict(coerce_numbers_to_str=True)

    kind: Kind
    text: str = ""
    numbers: tuple[str, ...] = ()
    within: float | None = Field(default=None, ge=0, le=86_400)
    only_if: Literal["met", "unmet"] | None = None
    platform: Platform | None = None
    steps: tuple[int, ...] = ()
    visual: bool = False
    brief: bool = False
    open_text: bool = False
    changes: bool = False
    no_effect: bool = False
    needs_effect: SkipJsonSchema[bool] = False
    passive: bool = False
    phone: bool = False
    lacks: str = ""

    @property
    def quotes(self) -> list[str]:
        return [text for match in QUOTED.finditer(self.text) if (text := inner(match)).strip()]

    @property
    def acts(self) -> bool:
        return self.kind in (Kind.ACTION, Kind.GOAL)


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    """Its place in the case, from 1."""
    text: str
    own_number: int | None
    """The list number that its author gave it."""
    body: str
    """The text without that number."""

    @property
    def only_checks(self) -> bool:
        """Whether it starts with `Expect:`."""
        keywords = KEYWORDS.match(self.body)
        return bool(keywords and keywords["expect"])


def read_step(number: int, text: str) -> Step:
    body, own_number = text.strip(), None
    if (listed := _LIST_NUMBER.match(body)) and body[listed.end() :]:
        body, own_number = body[listed.end() :], int(listed[1] or listed[2] or 0) or None
    return Step(number, text, own_number, body)


def inner(quoted: re.Match[str]) -> str:
    """The text between the quotes of a match of `QUOTED`."""
    return quoted[quoted.lastindex or 0]


def unquoted(text: str) -> str:
    return inner(match) if (match := QUOTED.fullmatch(text)) else text


def blank_quotes(text: str) -> str:
    """Replace quoted text with underscores, so that the app's words are never parsed as the tester's."""
    return QUOTED.sub(lambda match: '"' + "_" * (len(match[0]) - 2) + '"', text)
