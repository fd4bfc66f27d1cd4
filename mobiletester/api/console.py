"""The console: opening it, and what its page needs beyond the messages."""

from collections.abc import AsyncIterator
from typing import Annotated

from litestar import delete, get, patch, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody
from litestar.response import ServerSentEvent, ServerSentEventMessage
from pydantic import Field, model_validator

from mobiletester.api.formats import JPEG
from mobiletester.api.runs import PackageQuery
from mobiletester.api.schema import documented
from mobiletester.api.streams import EVENTS, event_stream
from mobiletester.cases.case import MAX_STEPS, MAX_TEXT, CaseError, parse_package
from mobiletester.runs.console.saving import ConsoleCase
from mobiletester.runs.console.state import ConsoleState, ConsoleStep
from mobiletester.runs.execution import DeviceList
from mobiletester.runs.lab import Lab
from mobiletester.value import Value

Text = Annotated[str, Field(max_length=MAX_TEXT, pattern=r"^[^\x00]*$")]
Fraction = Annotated[float, Field(ge=0, le=1)]


class OpenConsole(Value):
    package_name: str
    device: Text | None = None
    ask_first: bool | None = None
    reset: bool = False
    """Clear the app's data before a new conversation. A case that is saved from it does so too."""

    @model_validator(mode="before")
    @classmethod
    def _names_an_app(cls, data: dict[str, object]) -> dict[str, object]:
        if data.get("packageName") in (None, ""):
            raise CaseError("Missing packageName")
        return data


class ConsoleChange(Value):
    ask_first: bool | None = None
    queue: tuple[int, ...] | None = None
    """The ids of queued steps, in the new order. Steps that are left out come after them."""


class Tap(Value):
    across: Fraction
    """From the left edge, as a fraction of the width."""
    down: Fraction


class Typing(Value):
    text: Annotated[Text, Field(min_length=1)]


class Decision(Value):
    id: int
    """The approval's id, so that a late decision cannot allow other actions."""
    approve: bool
    hint: Text = ""
    """With a refusal: what the agent should do instead."""


class Answer(Value):
    id: int
    """The question's id, so that a late answer cannot choose for another step."""
    choice: int | None = None
    """The candidate's number, from 1. Without one, the step is cancelled and fails."""


class PlanGoal(Value):
    goal: Text


class PlanEdit(Value):
    id: int
    """The plan's id, so that a late decision cannot apply to other steps."""
    steps: Annotated[tuple[Text, ...], Field(max_length=MAX_STEPS)] | None = None
    """Steps in place of those that have not passed."""


class PlanApproval(PlanEdit):
    ask: bool = False
    """Whether the steps may ask which element they mean."""


class PlanRevision(PlanEdit):
    hint: Text = ""
    """What the model should do differently."""


class CaseName(Value):
    name: Text
    goal: Text | None = None
    tags: tuple[str, ...] = ()


@get("/console")
async def get_console(lab: NamedDependency[Lab]) -> ConsoleState:
    """The console's device, steps and queue, and what it waits for."""
    return lab.console.state


@post("/console", status_code=200, opt=documented(errors=(409,)))
async def open_console(data: JSONBody[OpenConsole], lab: NamedDependency[Lab]) -> ConsoleState:
    """Lease a device and launch the app. This resumes a paused conversation on that app, or starts a new one."""
    await lab.console.open(parse_package(data.package_name), data.device or None, reset=data.reset)
    return await lab.console.change(ask_first=data.ask_first)


@patch("/console", opt=documented(errors=(409,)))
async def change_console(data: JSONBody[ConsoleChange], lab: NamedDependency[Lab]) -> ConsoleState:
    """Turn ask-first on or off, or reorder the queue."""
    return await lab.console.change(ask_first=data.ask_first, order=data.queue or ())


@delete("/console")
async def close_console(lab: NamedDependency[Lab]) -> None:
    """Release the device. The conversation can be read and saved until the next one is opened."""
    await lab.console.close()


@get("/console/events", media_type=EVENTS, opt=documented(also={EVENTS: ConsoleState}))
async def follow_console(lab: NamedDependency[Lab]) -> ServerSentEvent:
    """Server-sent `console` events: the whole state now, and again at each change."""

    async def states() -> AsyncIterator[ServerSentEventMessage]:
        async for state in lab.console.follow():
            yield ServerSentEventMessage(state.model_dump_json(), event="console")

    return event_stream(states())


@get("/console/devices")
async def list_console_devices(lab: NamedDependency[Lab], package_name: PackageQuery = None) -> DeviceList:
    """The devices that the console can lease. They are the server's own, even in a fleet."""
    return await lab.console.devices(parse_package(package_name) if package_name else None)


@get("/console/screen", media_type=JPEG, opt=documented(errors=(409,)))
async def get_console_screen(lab: NamedDependency[Lab]) -> bytes:
    """A screenshot of the console's device, with secrets masked. It does not reset the idle timeout."""
    return await lab.console.picture()


@post("/console/tap", status_code=200, opt=documented(errors=(409,)))
async def tap_screen(data: JSONBody[Tap], lab: NamedDependency[Lab]) -> ConsoleStep:
    """Tap this point, and write the matching step. The agent must not be busy."""
    return await lab.console.act(lambda session: session.tap(data.across, data.down))


@post("/console/type", status_code=200, opt=documented(errors=(409,)))
async def type_text(data: JSONBody[Typing], lab: NamedDependency[Lab]) -> ConsoleStep:
    """Set the text of the field that has the focus, and write the matching step. The agent must not be busy."""
    return await lab.console.act(lambda session: session.fill(data.text))


@post("/console/interrupt", status_code=204)
async def interrupt_step(lab: NamedDependency[Lab]) -> None:
    """End the step in progress, if there is one. The queued steps still run."""
    lab.console.interrupt()


@post("/console/approval", status_code=204, opt=documented(errors=(409,)))
async def decide_approval(data: JSONBody[Decision], lab: NamedDependency[Lab]) -> None:
    """In ask-first mode, allow the planned actions, or refuse them with a hint."""
    lab.console.decide(data.id, None if data.approve else data.hint)


@post("/console/answer", status_code=204, opt=documented(errors=(409,)))
async def answer_question(data: JSONBody[Answer], lab: NamedDependency[Lab]) -> None:
    """Choose the element that the step in progress means, or cancel the step."""
    lab.console.answer(data.id, data.choice)


@post("/console/plan", status_code=202, opt=documented(errors=(409,)))
async def request_plan(data: JSONBody[PlanGoal], lab: NamedDependency[Lab]) -> ConsoleState:
    """Have the model propose steps for a goal, from the screen that the queued steps leave. None of them runs yet."""
    async with lab.console.plan() as plan:
        plan.request(data.goal)
    return lab.console.state


@post("/console/plan/approval", status_code=202, opt=documented(errors=(409,)))
async def approve_plan(data: JSONBody[PlanApproval], lab: NamedDependency[Lab]) -> ConsoleState:
    """Run a proposed plan, or go on with a paused one. It pauses at the first step that does not pass."""
    async with lab.console.plan() as plan:
        plan.approve(data.id, data.steps, ask=data.ask)
    return lab.console.state


@post("/console/plan/revision", status_code=202, opt=documented(errors=(409,)))
async def revise_plan(data: JSONBody[PlanRevision], lab: NamedDependency[Lab]) -> ConsoleState:
    """Refuse the steps that have not passed, and have the model propose others from the current screen."""
    async with lab.console.plan() as plan:
        plan.revise(data.id, data.steps, data.hint)
    return lab.console.state


@delete("/console/plan", opt=documented(errors=(409,)))
async def discard_plan(lab: NamedDependency[Lab]) -> None:
    """Discard the plan. Its steps that have started stay in the conversation."""
    async with lab.console.plan() as plan:
        plan.discard()


@delete("/console/steps/{id:int}", opt=documented(errors=(409,)))
async def remove_step(lab: NamedDependency[Lab], id: FromPath[int]) -> None:
    """Remove a queued or an ended step from the conversation."""
    await lab.console.remove(id)


@post("/console/case", opt=documented(errors=(409,)))
async def save_console_case(data: JSONBody[CaseName], lab: NamedDependency[Lab]) -> ConsoleCase:
    """Save the steps that passed as a case, with its recording. Its goal is by default that of the plan."""
    return await lab.console.save_case(data.name, data.goal, data.tags)


ROUTES = [
    get_console,
    open_console,
    change_console,
    close_console,
    follow_console,
    list_console_devices,
    get_console_screen,
    tap_screen,
    type_text,
    interrupt_step,
    decide_approval,
    answer_question,
    request_plan,
    approve_plan,
    revise_plan,
    discard_plan,
    remove_step,
    save_console_case,
]
