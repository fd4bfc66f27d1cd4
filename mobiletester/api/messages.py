"""The console's messages, in the shape of coder/agentapi. Its clients depend on these exact keys."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Literal

from litestar import get, post
from litestar.di import NamedDependency
from litestar.params import JSONBody
from litestar.response import ServerSentEvent, ServerSentEventMessage
from pydantic import Field

from mobiletester.api.console import Text
from mobiletester.api.schema import documented
from mobiletester.api.streams import EVENTS, event_stream
from mobiletester.runs.console.state import AgentStatus, ConsoleState, Message, Problem
from mobiletester.runs.lab import Lab
from mobiletester.value import Value


class NewMessage(Value):
    content: Text
    type: Literal["user", "raw"]
    interrupt: bool = False
    """The step takes the place of the one in progress, ahead of the queue."""
    ask: bool = False
    """The sender answers questions and plans, which `GET /console` shows. Without it, a step never waits for either."""


class Accepted(Value):
    ok: Literal[True] = True


class MessageList(Value):
    messages: tuple[Message, ...]


class StatusChange(Value):
    status: AgentStatus
    agent_type: Literal["mobiletester"] = Field(default="mobiletester", alias="agent_type")


class MessageUpdate(Value):
    id: int
    role: Literal["user", "agent"]
    message: str
    time: datetime


@post("/message", status_code=200, opt=documented(errors=(409,)))
async def post_message(data: JSONBody[NewMessage], lab: NamedDependency[Lab]) -> Accepted:
    """A `user` message is a step, started or queued. A `raw` one goes to the device as keystrokes and is not kept."""
    if data.type == "raw":
        await lab.console.keys(data.content)
    else:
        await lab.console.send(data.content, interrupt=data.interrupt, ask=data.ask)
    return Accepted()


@get("/messages")
async def get_messages(lab: NamedDependency[Lab]) -> MessageList:
    """The conversation: each step, and the agent's PASS or FAIL line for it."""
    return MessageList(messages=tuple(lab.console.state.messages()))


@get("/status")
async def get_status(lab: NamedDependency[Lab]) -> StatusChange:
    """`running` from the moment a step is accepted until the queue is empty."""
    return StatusChange(status=lab.console.state.status)


@get("/events", media_type=EVENTS, opt=documented(also={EVENTS: MessageUpdate | StatusChange | Problem}))
async def follow_messages(lab: NamedDependency[Lab]) -> ServerSentEvent:
    """Server-sent `message_update`, `status_change` and `agent_error` events, starting with the current state."""
    return event_stream(_changes(lab.console.follow()))


async def _changes(states: AsyncIterator[ConsoleState]) -> AsyncIterator[ServerSentEventMessage]:
    latest, status, problem = -1, None, None
    async for state in states:
        for each in state.messages():
            if each.id > latest:
                latest = each.id
                update = MessageUpdate(id=each.id, role=each.role, message=each.content, time=each.time)
                yield ServerSentEventMessage(update.model_dump_json(), event="message_update")
        if state.problem and state.problem != problem:
            yield ServerSentEventMessage(state.problem.model_dump_json(), event="agent_error")
        if state.status != status:
            yield ServerSentEventMessage(StatusChange(status=state.status).model_dump_json(), event="status_change")
        status, problem = state.status, state.problem


ROUTES = [post_message, get_messages, get_status, follow_messages]
