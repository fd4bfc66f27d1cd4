"""The tools behind the Model Context Protocol: arguments, errors, progress and cancellation."""

import asyncio
import logging
import sys
from base64 import b64encode
from collections.abc import Mapping
from contextlib import redirect_stdout
from importlib.metadata import version
from itertools import count
from typing import Any

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server
from pydantic import ValidationError

from mobiletester.agent import describe_assertion_keys
from mobiletester.cases.case import CaseError
from mobiletester.mcp.toolbox import Progress, Reply, Toolbox
from mobiletester.mcp.tools import INSTRUCTIONS, TOOLS, list_tools
from mobiletester.reports.error import ErrorCode
from mobiletester.reports.text import one_line, printable
from mobiletester.runs.errors import error_info
from mobiletester.value import Value

log = logging.getLogger(__name__)

_Context = ServerRequestContext[Any, Any]


def create_server(toolbox: Toolbox) -> Server[Any]:
    async def on_list_tools(context: _Context, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list_tools())

    async def on_call_tool(context: _Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. Choose among {', '.join(TOOLS)}.")
        messages: asyncio.Queue[str | None] = asyncio.Queue()
        # The SDK cancels a handler again at each await, which would also cancel the stopping of its runs.
        call = asyncio.create_task(_call(toolbox, params.name, params.arguments or {}, messages.put_nowait))
        call.add_done_callback(lambda _: messages.put_nowait(None))
        try:
            numbers = count(1)
            while (message := await messages.get()) is not None:
                await context.session.report_progress(next(numbers), None, one_line(toolbox.secrets.redact(message)))
            return call.result()
        finally:
            if call.cancel():
                with anyio.CancelScope(shield=True):
                    await asyncio.wait([call])

    return Server(
        "mobiletester",
        version=version("mobiletester"),
        instructions=INSTRUCTIONS,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
    )


async def serve_stdio(toolbox: Toolbox) -> None:
    """Returns when standard input closes, and the calls in progress have stopped."""
    server = create_server(toolbox)
    async with stdio_server() as (reader, writer):
        # The SDK diverts the descriptor only while it serves. Python would flush a stray print after that.
        with redirect_stdout(sys.stderr):
            await server.run(reader, writer, server.create_initialization_options())


async def _call(toolbox: Toolbox, name: str, arguments: Mapping[str, Any], progress: Progress) -> types.CallToolResult:
    try:
        reply, is_error = await toolbox.call(_read_arguments(name, arguments), progress), False
    except Exception as error:
        reply, is_error = Reply(_explain(error)), True
    content: list[types.ContentBlock] = [types.TextContent(text=printable(toolbox.secrets.redact(reply.text)))]
    if reply.jpeg:
        content.append(types.ImageContent(data=b64encode(reply.jpeg).decode(), mime_type="image/jpeg"))
    return types.CallToolResult(content=content, is_error=is_error)


def _read_arguments(name: str, arguments: Mapping[str, Any]) -> Value:
    """An error quotes no value, since that may be a password."""
    model = TOOLS[name].arguments
    try:
        return model.model_validate({key: value for key, value in arguments.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        keys = ", ".join(field.alias or key for key, field in model.model_fields.items())
        cause = f"{'.'.join(map(str, problem['loc']))[:80]}: {problem['msg']}. {name} takes {keys}."
        how = f" expect is a list of assertions. {describe_assertion_keys()}" if name == "check" else ""
        raise CaseError(cause.replace("valid tuple", "list") + how) from None


def _explain(error: Exception) -> str:
    info = error_info(error)
    if isinstance(error, OSError):
        cause = f"{error.strerror or error}: {error.filename}. Choose another path, or fix the folder's permissions."
    elif info.code is ErrorCode.INTERNAL:
        log.error("A tool failed because of a bug in mobiletester", exc_info=error)
        cause = f"A fault in mobiletester itself. Please report it. {info.message}"
    else:
        cause = info.message
    return " ".join([cause, *getattr(error, "__notes__", ())])
