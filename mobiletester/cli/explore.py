"""`mobiletester explore`."""

import asyncio
import json
import logging
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError
from pydantic.alias_generators import to_snake
from rich.console import Console

from mobiletester.cases.case import Case, parse_package
from mobiletester.cases.files import read_cases
from mobiletester.cli.context import CommandContext, ExitCode, UsageError
from mobiletester.cli.explore_output import ExploreProgress, show_exploration, show_warning
from mobiletester.cli.plural import counted
from mobiletester.cli.remote import open_run_client
from mobiletester.cli.signals import stop_on_signals
from mobiletester.client.assignments import parse_assignments
from mobiletester.client.backends import require_backends_of
from mobiletester.client.exploration_files import save_exploration, taken_names
from mobiletester.client.explorations import ExplorationClient
from mobiletester.client.protocol import RunClient
from mobiletester.reports.exploration import Exploration, ExplorationStatus
from mobiletester.reports.text import one_line
from mobiletester.runs.device_request import DeviceRequest, matching_devices, no_device_message
from mobiletester.runs.errors import ConflictError, NoDeviceError, ServerError
from mobiletester.runs.explore.request import ExploreRequest

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class ExploreCommand:
    package: str
    minutes: float
    device: str | None
    any_device: bool
    before: Path | None
    avoid: Sequence[str]
    cases: Sequence[Path]
    variables: Sequence[str]
    env: str | None
    seed: int | None
    max_actions: int | None
    executor: str | None
    no_model: bool
    out: Path | None
    as_json: bool
    recordings: Path | None
    server: str | None
    config: Path | None

    async def __call__(self, context: CommandContext) -> ExitCode:
        if self.as_json:
            console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
            context = replace(context, console=console)
        request = self._request(context)
        self._require_usable_out()
        async with open_run_client(context, self.server) as client:
            is_virtual = await self._require_device(client, request)
            show_warning(context, request)
            stopping = asyncio.Event()
            with stop_on_signals(stopping.set):
                exploration = await _explore(context, client.explorations, request, stopping)
                await self._report(context, client, exploration, is_virtual)
        if stopping.is_set() or exploration.status is ExplorationStatus.STOPPED:
            return ExitCode.INTERRUPTED
        if exploration.status is not ExplorationStatus.FINISHED:
            return ExitCode.ERROR
        return ExitCode.FAILED if exploration.findings else ExitCode.OK

    def _request(self, context: CommandContext) -> ExploreRequest:
        if self.server and self.recordings:
            raise UsageError(
                "--recordings works only without --server: a server keeps its own. Give it to `mobiletester serve`."
            )
        if self.executor and self.no_model:
            raise UsageError("--executor names a model, and --no-model turns it off. Leave one of them out.")
        known = context.settings.executors
        if self.executor and not self.server and self.executor not in known:
            raise UsageError(f"There is no executor {self.executor}. Choose one of {', '.join(known)}.")
        app = parse_package(self.package)
        try:
            return ExploreRequest(
                package_name=app,
                device=self.device,
                any_device=self.any_device,
                minutes=self.minutes,
                max_actions=self.max_actions,
                seed=self.seed,
                before=self._before(context, app),
                avoid=tuple(self.avoid),
                cases=self._team_cases(context, app),
                vars=parse_assignments(self.variables),
                env=self.env,
                executor_info_id=self.executor,
                # A model that was asked for by name must not be dropped with only a note.
                use_model=False if self.no_model else True if self.executor else None,
            )
        except ValidationError as error:
            fault = error.errors()[0]
            raise UsageError(f"--{to_snake(str(fault['loc'][0])).replace('_', '-')}: {fault['msg']}") from None

    def _before(self, context: CommandContext, app: str) -> Case | None:
        if self.before is None:
            return None
        if len(cases := read_cases([self.before], package=app)) > 1:
            raise UsageError(f"--before takes one case, and {self.before} has {len(cases)}. Give a file that has one.")
        self._require_backends(context, cases, [self.before], app)
        return cases[0]

    def _team_cases(self, context: CommandContext, app: str) -> tuple[Case, ...]:
        found = read_cases(self.cases, package=app) if self.cases else []
        cases = tuple(case for case in found if case.package_name == app)
        if found and not cases:
            raise UsageError(f"None of the cases in --cases is for {app}. Give those of the app that is explored.")
        if others := len(found) - len(cases):
            context.print(f"Note: --cases leaves out {counted(others, 'case')} of other apps.", "yellow")
        self._require_backends(context, cases, self.cases, app)
        return cases

    def _require_backends(
        self, context: CommandContext, cases: Sequence[Case], paths: Sequence[Path], app: str
    ) -> None:
        if not self.server:
            require_backends_of(cases, context.settings.backends, paths, app)

    def _require_usable_out(self) -> None:
        """The files are written at the end, which is too late to learn that they cannot be."""
        folder = self.out or Path()
        if self.out and (taken := taken_names(folder)):
            raise UsageError(
                f"{folder} already has {', '.join(taken)}, and an exploration replaces nothing. Choose another --out."
            )
        nearest = next(each for each in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(each))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            raise UsageError(f"Cannot write to {nearest}. Give --out a folder that you can write to.")

    async def _require_device(self, client: RunClient, request: ExploreRequest) -> bool:
        """Returns whether the devices that it may take are the simulated phones."""
        wanted = DeviceRequest(app=request.package_name, device=request.device)
        listing = await client.devices(request.package_name)
        devices = matching_devices(wanted, listing.devices)
        if not (request.device or request.any_device):
            names = ", ".join(f"{device.id} ({device.platform})" for device in devices)
            choice = f"These have {wanted.app}: {names}." if devices else no_device_message(wanted, listing)
            raise UsageError(
                "An exploration clears the app's data and taps whatever it finds, so name its device with --device ID, "
                f"or allow any with --any-device. {one_line(choice)}"
            )
        request.require_usable()
        if not devices:
            raise NoDeviceError(no_device_message(wanted, listing))
        return all(device.driver == "virtual" for device in devices)

    async def _report(
        self, context: CommandContext, client: RunClient, exploration: Exploration, is_virtual: bool
    ) -> None:
        folder = None
        try:
            if exploration.screens:
                out = self.out or Path(f"exploration-{exploration.id}")
                folder = await save_exploration(client.explorations, exploration.id, out)
        except (OSError, ServerError) as error:
            raise ServerError(
                f"{error} The files are still in the history: a server on it has them at "
                f"/explorations/{exploration.id}/archive."
            ) from None
        finally:  # The result is still shown if its files cannot be saved.
            show_exploration(context, exploration, folder, self._run_flags(exploration, is_virtual))
            if self.as_json:
                result = exploration.model_dump(mode="json") | {"folder": folder and str(folder)}
                print(json.dumps(result, indent=2), flush=True)

    def _run_flags(self, exploration: Exploration, is_virtual: bool) -> list[str]:
        """The written cases clear the app's data too, so they get the device that was allowed for that."""
        has_device = exploration.device and (is_virtual or not self.server)
        return [
            *(["--device", str(exploration.device)] if has_device else []),
            *(["--virtual"] if is_virtual else []),
            *(["--config", str(self.config)] if self.config else []),
        ]


async def _explore(
    context: CommandContext, explorations: ExplorationClient, request: ExploreRequest, stopping: asyncio.Event
) -> Exploration:
    state = await explorations.start(request)
    async with _stopped_when(stopping, explorations, state.id):
        with ExploreProgress(context) as progress:
            async for state in explorations.follow(state.id):  # noqa: B020
                progress.show(state)
    return state


@asynccontextmanager
async def _stopped_when(stopping: asyncio.Event, explorations: ExplorationClient, id: str) -> AsyncIterator[None]:
    """It is also stopped if the block raises, since a server would go on tapping with nobody watching."""

    async def stop() -> None:
        try:
            with suppress(ConflictError):
                await explorations.stop(id)
        except ServerError as error:
            log.warning("Exploration %s may still be running. Stop it on the dashboard. %s", id, error)

    async def stop_when_asked() -> None:
        await stopping.wait()
        await stop()

    stopper = asyncio.create_task(stop_when_asked())
    try:
        yield
    except BaseException:
        await stop()
        raise
    finally:
        stopper.cancel()
