"""What a screen should show, as data that code can test."""

from collections.abc import Callable
from enum import StrEnum
from typing import Self

from pydantic import model_validator

from mobiletester.agent.plans.locator import Locator
from mobiletester.agent.view import quote
from mobiletester.value import Value


class Test(StrEnum):
    SHOWN = "shown"
    ABSENT = "absent"
    SCREEN = "screen"
    EQUALS = "equals"
    MORE = "more_than"
    LESS = "less_than"
    ON = "on"
    OFF = "off"
    ENABLED = "enabled"
    DISABLED = "disabled"
    SELECTED = "selected"
    UNSELECTED = "unselected"
    COUNT = "count"
    ASCENDING = "ascending"
    DESCENDING = "descending"
    BEFORE = "before"
    JUDGED = "judged"


STATES = (Test.ON, Test.OFF, Test.ENABLED, Test.DISABLED, Test.SELECTED, Test.UNSELECTED)
COMPARISONS = (Test.EQUALS, Test.MORE, Test.LESS)
ROWS = (Test.COUNT, Test.ASCENDING, Test.DESCENDING)

_PHRASES = {
    Test.SHOWN: "{subject} is shown",
    Test.ABSENT: "{subject} is not shown",
    Test.SCREEN: "the {text} screen is open",
    Test.EQUALS: "{target} reads {text}",
    Test.MORE: "{target} is more than {text}",
    Test.LESS: "{target} is less than {text}",
    Test.COUNT: "the count of {target} is {bare}",
    Test.ASCENDING: "the rows like {target} ascend",
    Test.DESCENDING: "the rows like {target} descend",
    Test.BEFORE: "{target} comes before {text}",
    Test.JUDGED: "the screenshot shows what the step says",
}


class Expectation(Value):
    test: Test
    target: Locator | None = None
    """How the element is found. This may heal."""
    text: str = ""
    """What is expected. This never does."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.test in (*STATES, *COMPARISONS, *ROWS, Test.BEFORE) and not self.target:
            raise ValueError(f"{self.test} needs a target")
        needs_text = self.test in (Test.SCREEN, Test.MORE, Test.LESS, Test.COUNT, Test.BEFORE) or not self.target
        if needs_text and not self.text.strip():
            raise ValueError(f"{self.test} needs a value")
        return self

    def __str__(self) -> str:
        phrase = _PHRASES.get(self.test, f"{{target}} is {self.test}")
        text = quote(self.text)
        return phrase.format(subject=self.target or text, target=self.target, text=text, bare=self.text)

    @property
    def texts(self) -> list[str]:
        return [self.text, *(self.target.texts if self.target else ())]

    def reworded(self, change: Callable[[str], str]) -> "Expectation":
        target = self.target.reworded(change) if self.target else None
        return self.model_copy(update={"text": change(self.text), "target": target})
