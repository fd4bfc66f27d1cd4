"""The interface between the run service and whatever executes runs: this process or a fleet."""

from collections.abc import Callable
from typing import Protocol, Self

from devices import DeviceState, Platform
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.event_log import RunEventLog
from mobiletester.runs.events import Progress, RunEnded
from mobiletester.runs.job import Job
from mobiletester.value import Value

Report = Callable[[Progress], None]


class DeviceStatus(Value):
    id: str
    name: str
    platform: Platform
    driver: str
    worker: str | None = None
    """In a fleet, the worker that has it."""
    simulated: bool
    state: DeviceState
    run_id: str | None
    """The run that has the device now, `console`, `exploration`, or `session` for a script's session."""
    has_app: bool | None
    """Whether the requested app is installed. Null if no app was given, or if the driver cannot tell."""

    @property
    def own_id(self) -> str:
        """A fleet calls a device `id@worker`, since two machines may each have an `emulator-5554`."""
        return self.id.removesuffix(f"@{self.worker}") if self.worker else self.id


class DeviceList(Value):
    devices: tuple[DeviceStatus, ...]
    problems: tuple[str, ...]
    """The places that could not be searched for devices, each with its fix."""

    def redacted(self, secrets: Secrets) -> Self:
        return self.model_copy(update={"problems": tuple(map(secrets.redact, self.problems))})


class Execution(Protocol):
    durable: bool
    """Whether a run that has started goes on while the server restarts."""

    async def execute(self, job: Job, event_log: RunEventLog) -> RunEnded:
        """Wait for a device, then make the job's attempts. Cancelling returns at once, and stops the run.

        If `durable`, the event log may hold earlier events, and a run whose log is closed unfinished keeps running.
        """

    def waiting(self) -> list[str]:
        """The runs that wait for a device, the next to be served first."""

    async def devices(self, app: str | None = None) -> DeviceList: ...

    async def screenshot(self, device: str) -> bytes:
        """A JPEG of the display, with secrets masked. During a run it is that run's latest screenshot."""

    async def close(self) -> None: ...
