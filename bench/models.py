"""The model that a benchmark is told to use."""

import asyncio
import os
import threading
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, cast

import typer

from executors import Executor, ExecutorSpec, create_executor
from mobiletester.settings import load_settings


class _OnRealTime:
    """Runs an executor on a loop of its own. Simulated time stands still during a call, so no retry would start."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def __getattr__(self, name: str) -> Any:
        return getattr(self._executor, name)

    async def ask(self, *arguments: Any, **options: Any) -> Any:
        call = self._executor.ask(*arguments, **options)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(call, _real_loop()))

    async def close(self) -> None:
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._executor.close(), _real_loop()))


@cache
def _real_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="model", daemon=True).start()
    return loop


def real_model(executor: str, config: Path | None) -> Callable[[], Executor]:
    """Returns an executor factory. Each run closes its executor, and so needs its own."""
    specs = load_settings(config, os.environ, {}).executors
    if executor not in specs:
        raise typer.BadParameter(f"There is no executor {executor}. Choose from {', '.join(specs)}, or pass --config.")
    model = partial(create_executor, executor, specs[executor], os.environ)
    if problem := model().unready():
        raise typer.BadParameter(problem)
    return lambda: cast(Executor, _OnRealTime(model()))


def relay_model(folder: Path) -> Callable[[], Executor]:
    spec = ExecutorSpec.model_validate({"provider": "relay", "folder": folder})
    return partial(create_executor, "Relay", spec, {})
