"""The explorations of one process: starting, following and stopping them, and ending those of a dead process."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from secrets import token_hex
from typing import TYPE_CHECKING

from mobiletester.agent import Recordings, require_backends
from mobiletester.cases.case import Case, CaseError
from mobiletester.reports.error import ErrorCode
from mobiletester.reports.exploration import Exploration, ExplorationPhase, ExplorationStatus
from mobiletester.runs.errors import (
    ConflictError,
    InterruptedRunError,
    NotFoundError,
    OptionsError,
    QueueFullError,
    error_info,
)
from mobiletester.runs.events import now
from mobiletester.runs.explore.publisher import ExplorationPublisher
from mobiletester.runs.explore.request import ExploreRequest
from mobiletester.runs.explore.saved_cases import save_written_cases
from mobiletester.runs.job import AgentChoices, RunOptions, with_variables
from mobiletester.runs.preferences import Preferences
from mobiletester.runs.process_lock import ProcessLock
from mobiletester.runs.service import Runs
from mobiletester.runs.session_factory import SessionFactory
from mobiletester.runs.store.cases import SavedCase
from mobiletester.runs.store.explorations import ExplorationPage, ExplorationStore
from mobiletester.settings import Settings

if TYPE_CHECKING:
    from mobiletester.runs.explore.explorer import Explorer

log = logging.getLogger(__name__)

MAX_RUNNING = 20

# An exploration in another process can be followed only by polling the store.
_POLL = 0.5
_INTERRUPTED = InterruptedRunError(
    "mobiletester ended before this exploration did, so it has only what was found until then. Start it again."
)


@dataclass
class _ActiveExploration:
    explorer: "Explorer"
    device: str | None
    publisher: ExplorationPublisher
    work: asyncio.Task[None] | None = None
    is_stopped: bool = False

    @property
    def is_running(self) -> bool:
        return self.publisher.latest.status is ExplorationStatus.RUNNING


class Explorations:
    def __init__(
        self,
        settings: Settings,
        preferences: Preferences,
        store: ExplorationStore,
        sessions: SessionFactory,
        runs: Runs,
        owner: ProcessLock,
        *,
        has_fleet: bool = False,
    ) -> None:
        self._settings, self._preferences, self._store = settings, preferences, store
        self._sessions, self._runs, self._owner, self._has_fleet = sessions, runs, owner, has_fleet
        self._live: dict[str, _ActiveExploration] = {}
        self._admission = asyncio.Lock()
        self._is_closed = False

    async def start(self, request: ExploreRequest) -> Exploration:
        """Start an exploration, and return at once. It is saved before this returns."""
        from mobiletester.runs.explore.explorer import Explorer  # Most labs never need its many modules.

        request, id = await self._ready_to_run(request), token_hex(6)
        explorer = Explorer(
            id,
            request,
            self._sessions,
            self._runs,
            on_change=lambda state: publisher.update(state),
            on_file=lambda path, data: publisher.add_file(path, data),
        )
        publisher = ExplorationPublisher(explorer.exploration, self._store)
        async with self._admission:
            self._require_room(request.device)
            await self._store.add(self._owner.id, publisher.published)
            live = self._live[id] = _ActiveExploration(explorer, request.device, publisher)
            live.work = asyncio.create_task(self._explore_and_save(live))
            live.work.add_done_callback(lambda _: self._live.pop(id))
        return publisher.published

    async def get(self, id: str) -> Exploration:
        live = self._live.get(id)
        return live.publisher.published if live else await self._store.get(id)

    async def list(self, package_name: str | None = None, limit: int = 50, offset: int = 0) -> ExplorationPage:
        """Summaries, newest first."""
        return await self._store.page(package_name, limit, offset)

    async def follow(self, id: str) -> AsyncIterator[Exploration]:
        """Yield the whole exploration now, and after changes, until it has ended."""
        if live := self._live.get(id):
            async for state in live.publisher.follow():
                yield state
            return
        yield (seen := await self._store.get(id))
        while seen.status is ExplorationStatus.RUNNING:
            await asyncio.sleep(_POLL)
            if self._is_closed:
                raise InterruptedRunError(f"The server is shutting down. Another process has exploration {id}.")
            if (state := await self._store.get(id)) != seen:
                yield (seen := state)

    async def wait(self, id: str) -> Exploration:
        """The exploration, once it has ended."""
        async for state in self.follow(id):
            last = state
        return last

    async def stop(self, id: str) -> Exploration:
        """End it, and return it with what it had found. Raises `ConflictError` if it has ended."""
        live = await self._running(id)
        live.is_stopped = True
        live.explorer.stop()
        return await self.wait(id)

    async def finish_walk(self, id: str) -> None:
        """End only the walk, without waiting. It goes on to reproduce its findings and write the smoke suite."""
        (await self._running(id)).explorer.finish_walk()

    async def delete(self, id: str) -> None:
        if (await self.get(id)).status is ExplorationStatus.RUNNING:
            raise ConflictError(f"Exploration {id} has not ended. Stop it first.")
        await self._store.delete(id)

    async def files(self, id: str) -> dict[str, bytes]:
        """Its pictures, written cases and recordings so far, by relative path."""
        unsaved = self._unsaved_files(id)
        return dict(sorted((await self._store.files(id) | unsaved).items()))

    async def file(self, id: str, path: str) -> bytes:
        if (data := self._unsaved_files(id).get(path)) is None:
            data = (await self._store.files(id, path)).get(path)
        if data is None:
            raise NotFoundError(f"Exploration {id} has no file {path[:200]}. Its archive has all of its files.")
        return data

    async def save_cases(self, id: str, files: Sequence[str] | None = None) -> Sequence[SavedCase]:
        """Save written cases, with their recordings, among the saved cases. Without `files`, the smoke suite."""
        exploration, recordings = await self.get(id), Recordings(self._settings.recordings_dir)
        async with self._admission:  # A second click must find the cases of the first.
            return await save_written_cases(exploration, files, await self.files(id), self._sessions.cases, recordings)

    async def recover(self) -> None:
        """End the explorations of dead processes as interrupted."""
        for other in await self._store.owners() - {self._owner.id}:
            async with self._owner.claim_if_dead(other) as gone:
                for exploration in await self._store.unfinished(other) if gone else []:
                    await self._store.save(self._ended_by(_INTERRUPTED, exploration), {})

    async def prune(self) -> None:
        await self._store.prune(self._settings.runs.keep_days, self._settings.runs.keep_runs)

    async def close(self) -> None:
        """End what is running as interrupted."""
        async with self._admission:
            self._is_closed = True
        everything = tuple(self._live.values())
        for live in everything:
            live.explorer.stop()
            live.publisher.close()
        await asyncio.gather(*(live.work for live in everything if live.work))

    async def _ready_to_run(self, request: ExploreRequest) -> ExploreRequest:
        """The request with its cases' shared steps and variables. It raises what would otherwise end it much later."""
        if self._has_fleet:
            raise ConflictError(
                "This server runs cases on a fleet, whose devices it cannot explore. "
                "Run `mobiletester explore` without --server, on the machine that has the device."
            )
        self._preferences.known(AgentChoices(executor_info_id=request.executor_info_id).over(self._runs.options))
        options = RunOptions(vars=request.vars, env=request.env)
        if (request.vars or request.env) and not (request.before or request.cases):
            raise OptionsError("Variables are for the cases that an exploration runs. Give before (--before) or cases.")
        before = request.before and await self._resolved(request.before, options)
        cases = tuple([await self._resolved(case, options) for case in request.cases])
        return request.model_copy(update={"before": before, "cases": cases})

    async def _resolved(self, case: Case, options: RunOptions) -> Case:
        case = await self._sessions.cases.shared.resolve(case)
        case = with_variables(case, options, self._settings.environments, only_used=True)
        case.require_steps()
        try:
            if not case.skip:
                require_backends(case, self._settings.backends)
        except CaseError as error:
            raise CaseError(f"In the case {case.title[:80]!r}: {error}") from None
        return case

    def _require_room(self, device: str | None) -> None:
        if self._is_closed:
            raise InterruptedRunError("The server is shutting down. Start the exploration when it is back.")
        running = {id: live for id, live in self._live.items() if live.is_running}
        for id, live in running.items():
            if device and device in (live.device, live.publisher.latest.device):
                raise ConflictError(f"Exploration {id} is using {device}. Stop it, or choose another device.")
        if len(running) >= MAX_RUNNING:
            raise QueueFullError(f"At most {MAX_RUNNING} explorations run at once. Wait for one, or stop it.")

    async def _running(self, id: str) -> _ActiveExploration:
        if (live := self._live.get(id)) and live.is_running:
            return live
        if live or (await self._store.get(id)).status is not ExplorationStatus.RUNNING:
            raise ConflictError(f"Exploration {id} has already ended.")
        raise ConflictError(f"Another process has exploration {id}. Stop it there.")

    def _unsaved_files(self, id: str) -> dict[str, bytes]:
        return dict(live.publisher.unsaved_files) if (live := self._live.get(id)) else {}

    async def _explore_and_save(self, live: _ActiveExploration) -> None:
        await asyncio.gather(self._explore(live), live.publisher.save_until_ended())

    async def _explore(self, live: _ActiveExploration) -> None:
        try:
            ending = await live.explorer.run()
        except Exception as error:
            ending = self._ended_by(error, live.publisher.latest)
            if error_info(error).code is ErrorCode.INTERNAL:
                trace = self._sessions.secrets.redact("".join(traceback.format_exception(error)))
                log.error("Exploration %s met a fault in mobiletester itself. Please report it.\n%s", ending.id, trace)
        if ending.status is ExplorationStatus.STOPPED and not live.is_stopped:
            ending = self._ended_by(_INTERRUPTED, ending)
        live.publisher.end(ending)

    def _ended_by(self, error: Exception, exploration: Exploration) -> Exploration:
        ending = {"status": ExplorationStatus.ERROR, "phase": ExplorationPhase.ENDED, "doing": "", "ended_at": now()}
        return exploration.model_copy(update=ending | {"error": error_info(error).redacted(self._sessions.secrets)})
