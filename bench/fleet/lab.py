"""A whole lab as processes: Temporal, PostgreSQL, a server and its workers, with a scripted model."""

import re
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self, TypeVar

from bench.fleet.phones import PHONES, witness_environ
from tests.rig.android.server import free_port
from tests.rig.model_server import Entry, ModelServer
from tests.rig.postgres import Postgres
from tests.rig.server import Command, ServerProcess, body
from tests.rig.temporal import Temporal

T = TypeVar("T")

MODEL_SECONDS = 1
_GIVE_UP_AFTER = 900


def case(name: str, suite: str) -> dict[str, Any]:
    """Three steps, each of them one call to the model. The phone sees the name, so it can tell whose run it has."""
    steps = ("Tap Login", f'Enter "{name}" into Username', 'Verify "Submit" is visible')
    return dict(body(*steps, name=name, suite=suite, mode="model", executorInfoId="QWEN36B"))


def _answer(request: str) -> Entry:
    """The step is the last thing in a request."""
    step = re.findall(r'Tap Login|Enter "[\w-]+" into|Verify "Submit"', request)[-1]
    if step.startswith("Verify"):
        answer = {"expect": [{"test": "shown", "target": "Submit"}]}
    elif step.startswith("Enter"):
        answer = {"actions": [{"do": "type", "target": "Username", "value": step.split('"')[1]}]}
    else:
        answer = {"actions": [{"do": "tap", "target": "Login"}]}
    return Entry(response_message=answer, think_duration_ms=MODEL_SECONDS * 1000)


def wait_until(condition: Callable[[], T], every: float = 0.25) -> T:
    deadline = time.monotonic() + _GIVE_UP_AFTER
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The lab made no progress for {_GIVE_UP_AFTER} s")
        time.sleep(every)
    return value


class Lab:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workers: list[Command] = []
        self._port = str(free_port())

    def __enter__(self) -> Self:
        with ExitStack() as self._stack:
            temporal, postgres = self._stack.enter_context(Temporal(self.folder)), self._stack.enter_context(Postgres())
            model = self._stack.enter_context(ModelServer(_answer))
            self._config = {
                "fleet": temporal.new_fleet(),
                "database_url": postgres.new_database(),
                "agent": {"check_timeout": 5},
                **model.settings("QWEN36B"),
            }
            self.start_server()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def start_server(self) -> None:
        self.server = self._stack.enter_context(ServerProcess(self.folder, "--port", self._port, config=self._config))

    def add_workers(self, count: int) -> None:
        for _ in range(count):
            home = self.folder / f"worker{len(self.workers) + 1}"
            home.mkdir()
            flags = ("--name", home.name, "--server", self.server.url)
            options = {"config": self._config, "environ": witness_environ(home), "module": "bench.fleet.worker"}
            self.workers.append(self._stack.enter_context(Command(home, "worker", *flags, **options)))
        wait_until(lambda: len(self.get("/devices")["devices"]) == PHONES * len(self.workers))

    def get(self, path: str, **query: Any) -> Any:
        return self.server.client.get(path, params=query).raise_for_status().json()

    def submit(self, names: list[str], suite: str) -> dict[str, str]:
        """The id of each run, by its name."""
        return {name: self.server.client.post("/runs", json=case(name, suite)).json()["id"] for name in names}

    def unfinished(self, suite: str) -> int:
        return int(self.get("/runs", suite=suite, status=["queued", "running"], limit=1)["total"])
