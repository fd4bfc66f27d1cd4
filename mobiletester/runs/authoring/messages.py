"""What is sent to an authoring session and what it answers, in this process or over HTTP."""

from typing import Annotated, Protocol

from pydantic import ConfigDict, Field, JsonValue

from devices import Platform
from mobiletester.agent import StepResult
from mobiletester.cases.case import MAX_STEPS, MAX_TEXT
from mobiletester.value import Value

Text = Annotated[str, Field(max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]


class _Request(Value):
    # A misspelt key would silently do or test less.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class OpenRequest(_Request):
    app: Text = ""
    """By default the app that was open last."""
    device: Text = ""
    platform: Platform | None = None
    reset: bool = True
    replay: bool = False
    """Keep the steps so far, and run them again."""


class DoRequest(_Request):
    """Either a literal `step`, or an `action` with the other keys."""

    step: Text = ""
    action: Text = ""
    ref: Text = ""
    target: Text = ""
    near: Text = ""
    value: Text | None = None
    other: Text = ""
    other_ref: Text = ""
    read: Text = ""


class CheckRequest(_Request):
    claim: Text = ""
    expect: tuple[dict[str, JsonValue], ...] | None = None
    complete: bool = True


class DropRequest(_Request):
    drop: tuple[int, ...] = Field(default=(), max_length=MAX_STEPS)
    """The numbers of the steps to remove."""


class ExportRequest(_Request):
    name: Text
    goal: Text = ""
    tags: tuple[Text, ...] = ()


class StoreRequest(ExportRequest):
    replace: bool = False
    """Whether it may replace the recording of a case with this name."""


class NewSession(Value):
    id: str


class SessionAnswer(Value):
    app: str
    device: str
    platform: Platform
    simulated: bool
    screen: str
    """The screen as text, with a ref before each control."""
    is_diff: bool = False
    """Whether `screen` has only what changed since the previous answer."""
    step: StepResult | None = None
    """If it passed, its number is its place in the case."""
    notes: tuple[str, ...] = ()


class SessionSteps(Value):
    device: str
    steps: tuple[str, ...]


class CaseFiles(Value):
    device: str
    id: str
    yaml: str
    recordings: dict[str, str]
    """The text of each recording, by its path in a folder of recordings."""
    secrets: tuple[str, ...]
    """The names of the secrets that a run of the case needs."""
    warnings: tuple[str, ...]


class Authoring(Protocol):
    """One call at a time. A step that fails is an answer. A call that cannot be carried out raises, with the fix."""

    async def open(self, request: OpenRequest) -> SessionAnswer:
        """Lease a device and launch the app. Without `replay`, this begins a new case."""

    async def look(self) -> SessionAnswer: ...

    async def screenshot(self) -> bytes: ...

    async def do(self, request: DoRequest) -> SessionAnswer: ...

    async def check(self, request: CheckRequest) -> SessionAnswer: ...

    async def drop(self, request: DropRequest) -> SessionSteps:
        """Returns the steps that remain."""

    async def export(self, request: ExportRequest) -> CaseFiles:
        """The steps as a case. Nothing is stored."""

    async def store(self, request: StoreRequest) -> None:
        """Put the case's recording where the lab's runs find it."""

    async def release(self) -> None:
        """End the call in progress and release the device. The steps stay."""
