"""Everything that one process needs to run cases, put together from the settings."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from devices import DeviceSource, Platform
from executors import Executor, create_executor
from mobiletester.agent import Listener, Recordings
from mobiletester.cases.phone import PhoneConditions
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.attachments import Attachments
from mobiletester.runs.authoring.registry import AuthoringSessions
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.console.service import Console
from mobiletester.runs.device_request import SESSION, DeviceRequest
from mobiletester.runs.errors import OptionsError, StoreError
from mobiletester.runs.execution import Execution
from mobiletester.runs.explore.service import Explorations
from mobiletester.runs.job import RunOptions
from mobiletester.runs.local import LocalExecution
from mobiletester.runs.pool import DevicePool
from mobiletester.runs.preferences import Preferences
from mobiletester.runs.process_lock import ProcessLock
from mobiletester.runs.remote_runs import WorkerGateway
from mobiletester.runs.service import Runs
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_factory import SessionFactory
from mobiletester.runs.sources import device_sources
from mobiletester.runs.store.cases import CaseStore
from mobiletester.runs.store.conversation import ConversationStore
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.explorations import ExplorationStore
from mobiletester.runs.store.history import History
from mobiletester.runs.store.runs import RunStore
from mobiletester.runs.store.saved_settings import SettingsStore
from mobiletester.settings import Settings, read_environment

log = logging.getLogger(__name__)

_PRUNE_INTERVAL = 30.0


@dataclass(frozen=True, slots=True)
class Lab:
    settings: Settings
    executors: Mapping[str, Executor]
    pool: DevicePool
    execution: Execution
    runs: Runs
    history: History
    cases: CaseStore
    console: Console
    gateway: WorkerGateway
    preferences: Preferences
    sessions: SessionFactory
    attachments: Attachments
    explorations: Explorations
    authoring: AuthoringSessions

    @asynccontextmanager
    async def session(
        self,
        app: str,
        device: str | None = None,
        *,
        platform: Platform | str | None = None,
        reset: bool = False,
        options: RunOptions | None = None,
        timeout: float | None = None,
        listener: Listener | None = None,
        variables: Mapping[str, object] | None = None,
        phone: PhoneConditions | Mapping[str, object] | None = None,
        recording: str | None = None,
    ) -> AsyncIterator[DeviceSession]:
        """Lease one of this machine's devices and launch the app on it. Leaving the block releases the device.

        `reset` clears the app's data first. `timeout` is how many seconds to wait for a busy device, and defaults to
        `agent.device_timeout`. `listener` gets the agent's events. `variables` and `phone` are the keys of a case. With
        a `recording` name, steps replay what a session of that name saved with `save_recording`.
        """
        if platform is not None and platform not in list(Platform):
            raise OptionsError(f"There is no platform {platform!r}. Choose among {', '.join(Platform)}.")
        request = DeviceRequest(SESSION, app, Platform(platform) if platform else None, device)
        session = await self.sessions.open(
            request,
            reset=reset,
            options=options,
            timeout=timeout,
            listener=listener,
            variables=variables,
            phone=phone,
            recording=recording,
        )
        try:
            yield session
        finally:
            await session.close()


@asynccontextmanager
async def open_lab(
    settings: Settings,
    sources: Mapping[str, DeviceSource] | None = None,
    *,
    environ: Mapping[str, str] | None = None,
    server: bool = False,
    fleet: Callable[[Settings, WorkerGateway], Awaitable[Execution]] | None = None,
) -> AsyncIterator[Lab]:
    """Open a lab. Devices come from `sources`, or else the settings. A `server` resumes the previous one's queue.

    Runs execute on those devices, or on the `Execution` that `fleet` returns.
    """
    environ = read_environment() if environ is None else environ
    secrets = Secrets.from_environment(environ)
    executors = {name: create_executor(name, spec, environ) for name, spec in settings.executors.items()}
    sources = device_sources(settings) if sources is None else sources
    async with AsyncExitStack() as stack:
        database = await Database.open(settings.data_dir, settings.database_url)
        stack.push_async_callback(database.close)
        owner = ProcessLock(partial(database.lock, settings.locks_dir), server=server)
        stack.push_async_callback(owner.close)
        await owner.acquire()
        pool = DevicePool(sources, settings)
        execution: Execution = LocalExecution(pool, executors, secrets, settings.recordings_dir, settings.backends)
        stack.push_async_callback(execution.close)
        gateway = WorkerGateway(settings.recordings_dir)
        if fleet:
            execution = await fleet(settings, gateway)
            stack.push_async_callback(execution.close)
        preferences = Preferences(settings, executors, SettingsStore(database))
        if server:  # A command that shares the data folder uses only its own flags and files.
            await preferences.load()
        store = RunStore(database)
        runs = Runs(settings, preferences, secrets, store, execution, owner)
        stack.push_async_callback(runs.close)
        cases = CaseStore(database, secrets, Recordings(settings.recordings_dir))
        publisher = TranscriptPublisher(ConversationStore(database))
        await publisher.load()
        sessions = SessionFactory(settings, executors, preferences, secrets, pool, cases)
        stack.push_async_callback(sessions.close)
        console = Console(sessions, publisher, settings.console.idle_timeout)
        stack.push_async_callback(console.shut_down)
        explorations = Explorations(
            settings, preferences, ExplorationStore(database), sessions, runs, owner, has_fleet=fleet is not None
        )
        stack.push_async_callback(explorations.close)
        authoring = AuthoringSessions(sessions, settings.console.idle_timeout)
        stack.push_async_callback(authoring.close)
        history, attachments = History(database), Attachments(store, settings.recordings_dir)
        lab = Lab(
            settings,
            executors,
            pool,
            execution,
            runs,
            history,
            cases,
            console,
            gateway,
            preferences,
            sessions,
            attachments,
            explorations,
            authoring,
        )
        await _prune_and_recover(lab)
        stack.callback(asyncio.create_task(_prune_and_recover_periodically(lab)).cancel)
        yield lab


async def _prune_and_recover_periodically(lab: Lab) -> None:
    while True:
        await asyncio.sleep(_PRUNE_INTERVAL)
        await _prune_and_recover(lab)


async def _prune_and_recover(lab: Lab) -> None:
    try:
        await lab.history.prune(lab.settings.runs.keep_days, lab.settings.runs.keep_runs)
        await lab.cases.prune()
        await lab.explorations.prune()
        await lab.runs.recover()
        await lab.explorations.recover()
    except StoreError as error:
        log.error("%s", error)
