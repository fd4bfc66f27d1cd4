"""`--server`, and the client that a command uses with or without it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import httpx2

from mobiletester.cli.context import CommandContext, UsageError
from mobiletester.client.http import HttpRunClient, http_client
from mobiletester.client.protocol import RunClient
from mobiletester.runs.errors import OptionsError


@asynccontextmanager
async def open_run_client(context: CommandContext, url: str | None) -> AsyncIterator[RunClient]:
    if url:
        async with connect(context, url) as client:
            yield client
    else:
        from mobiletester.client.local import LocalRunClient  # `devices` starts sooner without the store.
        from mobiletester.runs.lab import open_lab

        async with open_lab(context.settings, context.sources(), environ=context.environ) as lab:
            yield LocalRunClient(lab, context.secrets)


@asynccontextmanager
async def connect(context: CommandContext, url: str) -> AsyncIterator[RunClient]:
    if context.virtual:
        raise UsageError("With --server, the server's devices are used. Start that with --virtual instead.")
    async with server_client(context, url) as http:
        yield HttpRunClient(http, context.settings, context.secrets)


def server_client(context: CommandContext, url: str) -> httpx2.AsyncClient:
    try:
        return http_client(url, context.settings)
    except OptionsError:
        raise UsageError("--server takes an address such as http://127.0.0.1:8080") from None
