"""The kinds of step. A step is text, a block that holds other steps, or a call to a service or a command."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, TypeAlias

from pydantic import Field, JsonValue

from devices import Platform
from mobiletester.value import Value

HttpMethod = Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
BACKEND_NAME = re.compile(r"[^\W\d][\w.-]*")
"""What `call` or `run` must give to be a whole step in YAML. With any other value, the line is a text."""


class OnPlatform(Value):
    platform: Platform


class IfBlock(Value):
    condition: str | OnPlatform = Field(alias="if")
    """A check in plain words, or a platform."""
    then: "tuple[CaseStep, ...]"
    otherwise: "tuple[CaseStep, ...]" = Field(default=(), alias="else")


class RepeatBlock(Value):
    repeat: int
    steps: "tuple[CaseStep, ...]"


class WhileBlock(Value):
    condition: str = Field(alias="while")
    max: int
    """The most rounds. The block fails if its condition still holds after them."""
    steps: "tuple[CaseStep, ...]"


class OptionalBlock(Value):
    """A failure ends the block, and the case goes on. A crash or an error is never optional."""

    steps: "tuple[CaseStep, ...]" = Field(alias="optional")


class RetryBlock(Value):
    retry: int
    """The most attempts after the first."""
    steps: "tuple[CaseStep, ...]"


class UseShared(Value):
    use: str
    """The name of the shared steps."""
    values: dict[str, str] = Field(default_factory=dict, alias="with")
    steps: "tuple[CaseStep, ...]" = ()
    """The shared steps, with their placeholders. If there are none, the server looks them up by name."""


class ExpectedAnswer(Value):
    status: int | None = None
    """Null accepts any 2xx."""
    body: dict[str, JsonValue] = Field(default_factory=dict, alias="json")
    """The value that each JMESPath expression must have in the answer."""


class Call(Value):
    service: str = Field(alias="call")
    """The name of a service in the settings."""
    method: HttpMethod = "GET"
    path: str = ""
    query: dict[str, str] = Field(default_factory=dict)
    body: JsonValue = Field(default=None, alias="json")
    expect: ExpectedAnswer = ExpectedAnswer()
    keep: dict[str, str] = Field(default_factory=dict)
    """The JMESPath expression that gives each variable its value."""
    within: float | None = None
    """For how many seconds a GET is repeated until `expect` holds."""


class RunCommand(Value):
    command: str = Field(alias="run")
    """The name of a command in the settings."""
    values: dict[str, str] = Field(default_factory=dict, alias="with")
    keep: dict[str, str] = Field(default_factory=dict)
    """The pattern that finds each variable's value in the output."""


CaseStep: TypeAlias = (
    str | IfBlock | RepeatBlock | WhileBlock | OptionalBlock | RetryBlock | UseShared | Call | RunCommand
)

for _block in (IfBlock, RepeatBlock, WhileBlock, OptionalBlock, RetryBlock, UseShared):
    _block.model_rebuild()


def map_steps(steps: Sequence[CaseStep], change: Callable[[CaseStep], CaseStep]) -> tuple[CaseStep, ...]:
    """Change each step at every depth. A block is changed after the steps inside it."""

    def changed(step: CaseStep) -> CaseStep:
        if not isinstance(step, str):
            inside = {name: map_steps(value, change) for name, value in step if isinstance(value, tuple)}
            step = step.model_copy(update=inside)
        return change(step)

    return tuple(map(changed, steps))


def map_texts(steps: Sequence[CaseStep], change: Callable[[str], str]) -> tuple[CaseStep, ...]:
    """Change each text that may hold a placeholder, at every depth."""
    return map_steps(steps, lambda step: with_texts(step, change))


def with_texts(step: CaseStep, change: Callable[[str], str]) -> CaseStep:
    """Change the step's own texts that may hold a placeholder. The steps inside a block stay as they are."""
    each = partial(_with_json_texts, change)
    match step:
        case str():
            return change(step)
        case IfBlock(condition=str(condition)) | WhileBlock(condition=condition):
            return step.model_copy(update={"condition": change(condition)})
        case UseShared() | RunCommand():
            return step.model_copy(update={"values": each(dict(step.values))})
        case Call():
            expect = step.expect.model_copy(update={"body": each(step.expect.body)})
            request = {"path": change(step.path), "query": each(dict(step.query)), "body": each(step.body)}
            return step.model_copy(update=request | {"expect": expect})
    return step


def _with_json_texts(change: Callable[[str], str], value: JsonValue) -> JsonValue:
    if isinstance(value, list):
        return [_with_json_texts(change, item) for item in value]
    if isinstance(value, dict):
        return {key: _with_json_texts(change, item) for key, item in value.items()}
    return change(value) if isinstance(value, str) else value


def texts_of(step: CaseStep) -> list[str]:
    """The step's own texts that may hold a placeholder."""
    texts: list[str] = []

    def collect(text: str) -> str:
        texts.append(text)
        return text

    with_texts(step, collect)
    return texts
