"""`mobiletester mcp`."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from mobiletester.cli.context import CommandContext, ExitCode, UsageError
from mobiletester.cli.remote import server_client
from mobiletester.cli.signals import stop_on_signals
from mobiletester.client.authoring import HttpAuthoring
from mobiletester.client.connection import ServerConnection
from mobiletester.client.http import HttpRunClient
from mobiletester.client.local import LocalRunClient
from mobiletester.mcp.project import RECORDINGS, Project
from mobiletester.mcp.server import serve_stdio
from mobiletester.mcp.toolbox import Toolbox
from mobiletester.runs.lab import open_lab


async def serve_mcp(context: CommandContext, config: Path | None, server: str | None) -> ExitCode:
    stopping = asyncio.Event()
    with stop_on_signals(stopping.set) as signals:
        async with open_toolbox(context, config, server) as toolbox:
            serving, stopped = asyncio.create_task(serve_stdio(toolbox)), asyncio.create_task(stopping.wait())
            await asyncio.wait([serving, stopped], return_when=asyncio.FIRST_COMPLETED)
            stopped.cancel()
            serving.cancel()
            await toolbox.wait_until_idle()
        for number in signals:
            signal.raise_signal(number)  # The thread that reads standard input cannot be stopped.
    serving.result()
    return ExitCode.OK


@asynccontextmanager
async def open_toolbox(context: CommandContext, config: Path | None, server: str | None) -> AsyncIterator[Toolbox]:
    """The project is the working folder. Its recordings are kept there, so that they are committed with its cases."""
    if server and context.virtual:
        raise UsageError("With --server, the server's devices are used. Start that with --virtual instead.")
    root = Path.cwd()
    settings = context.settings.model_copy(update={"recordings": context.settings.recordings or root / RECORDINGS})
    project = Project(root, settings.recordings_dir)
    async with AsyncExitStack() as stack:
        if server:
            http = await stack.enter_async_context(server_client(context, server))
            session = HttpAuthoring(connection := ServerConnection(http))
            stack.push_async_callback(session.close)
            project.flags = ["--server", connection.url]
            yield Toolbox(HttpRunClient(http, settings, context.secrets), session, project)
        else:
            lab = await stack.enter_async_context(open_lab(settings, context.sources(), environ=context.environ))
            project.flags = ["--recordings", project.name(project.recordings), *["--virtual"] * context.virtual]
            project.flags += ["--config", project.name(config)] if config else []
            own = lab.authoring.get(lab.authoring.create())
            yield Toolbox(LocalRunClient(lab, context.secrets), own, project, _known_apps(context))


def _known_apps(context: CommandContext) -> list[str]:
    if context.virtual:
        from devices.virtual import BUGGY_SHOP_ID, SHOP_ID

        return [SHOP_ID, BUGGY_SHOP_ID]
    return list(dict.fromkeys(app for browser in context.settings.devices.browser for app in browser.apps))
