"""Explores one app: walks it, reproduces what looked wrong, and writes a smoke suite."""

import asyncio
import logging
import math
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from functools import partial

from devices import UnsupportedError
from executors import MissingKeyError
from mobiletester.accessibility.audit import Auditor
from mobiletester.agent import AuditMode, Mode
from mobiletester.cases.fresh import new_seed
from mobiletester.reports.error import ErrorCode, ErrorInfo
from mobiletester.reports.exploration import Exploration, ExplorationPhase, ExplorationStatus
from mobiletester.runs.device_request import EXPLORATION, DeviceRequest
from mobiletester.runs.errors import StoreError, error_info
from mobiletester.runs.explore.control_rules import ControlRules
from mobiletester.runs.explore.coverage import measure_coverage
from mobiletester.runs.explore.describer import Describer
from mobiletester.runs.explore.graph import Graph
from mobiletester.runs.explore.possible_problems import PossibleProblem, PossibleProblems
from mobiletester.runs.explore.progress import Progress
from mobiletester.runs.explore.replays import Replayer, ReplayError
from mobiletester.runs.explore.reproduction import Reproducer
from mobiletester.runs.explore.request import ExploreRequest
from mobiletester.runs.explore.routes import Routes
from mobiletester.runs.explore.smoke import SmokeWriter
from mobiletester.runs.explore.start import CleanStart
from mobiletester.runs.explore.strategy import NearestUntried, StrategyFactory
from mobiletester.runs.explore.walker import Walker
from mobiletester.runs.job import RunOptions
from mobiletester.runs.service import Runs
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_factory import SessionFactory

log = logging.getLogger(__name__)

MIN_PHASE_MINUTES = 5.0
"""Each phase after the walk may take as long as the walk was given, and at least this long."""


class Explorer:
    def __init__(
        self,
        id: str,
        request: ExploreRequest,
        sessions: SessionFactory,
        runs: Runs,
        *,
        on_change: Callable[[Exploration], None],
        on_file: Callable[[str, bytes], None],
        strategy: StrategyFactory = NearestUntried,
    ) -> None:
        """Raises `OptionsError` or `CaseError` for a request that cannot be run."""
        request.require_usable()
        self._request, self._sessions, self._runs, self._strategy = request, sessions, runs, strategy
        self._graph = Graph()
        seed = new_seed() if request.seed is None else request.seed
        first = Exploration(
            id=id, package_name=request.package_name, seed=seed, minutes=request.minutes, started_at=datetime.now(UTC)
        )
        self._progress = Progress(first, self._graph, on_change, on_file, sessions.secrets.redact)
        self._finish = asyncio.Event()
        self._work: asyncio.Task[None] | None = None
        self._is_stopped, self._reset = False, True
        self._unconfirmed: Callable[[], list[PossibleProblem]] = list

    @property
    def exploration(self) -> Exploration:
        return self._progress.value

    async def run(self) -> Exploration:
        """A fault of the device, the provider or the set-up gives the status `error`, with what was found by then."""
        status, error = ExplorationStatus.STOPPED, None
        if not self._is_stopped:
            self._work = asyncio.create_task(self._explore())
            try:
                await self._work
                status = ExplorationStatus.FINISHED
            except asyncio.CancelledError:
                if (task := asyncio.current_task()) and task.cancelling():
                    raise
            except Exception as fault:
                status, error = ExplorationStatus.ERROR, self._described(fault)
        if count := len(self._unconfirmed()):
            self._progress.note(
                f"The findings leave out {count} possible problem{'s' * (count > 1)} that the walk met. "
                "The exploration ended before a case could give proof."
            )
        self._progress.draw_map()
        ended = {"phase": ExplorationPhase.ENDED, "doing": "", "ended_at": datetime.now(UTC)}
        self._progress.update(status=status, error=error, **ended)
        return self.exploration

    def stop(self) -> None:
        """End promptly, with the map and whatever is already confirmed."""
        if self._work and not self._is_stopped:
            self._work.cancel()
        self._is_stopped = True

    def finish_walk(self) -> None:
        """End the walk, and go on to reproduce the findings and write the suite."""
        self._finish.set()

    async def _explore(self) -> None:
        request, graph, progress = self._request, self._graph, self._progress
        describer = self._describer()
        rules = ControlRules(graph, request.avoid, describer, progress.note, is_model_required=self._wants_model)
        progress.avoided = rules.avoided
        async with self._session(request.device, Mode.AUTO if describer else Mode.REPLAY) as session:
            problems = await self._walk(session, rules)
        routes = Routes(graph, for_cases=True)
        recordings = self._sessions.recordings
        replayer = Replayer(self.exploration.id, request, session.device, self._runs, recordings, reset=self._reset)
        smoke = SmokeWriter(graph, progress.routes, replayer, progress, rules.typed)
        self._unconfirmed = problems.copy
        try:
            async with self._phase(ExplorationPhase.REPRODUCING) as announce:
                reproducer, total = Reproducer(graph, routes, replayer, session, progress), len(problems)
                while problems:
                    announce(f"Reproduce possible problem {total - len(problems) + 1} of {total}")
                    await reproducer.confirm(problems[0])
                    problems.pop(0)
            async with self._phase(ExplorationPhase.WRITING) as announce:
                try:
                    await smoke.write(announce, rules.error_texts)
                finally:
                    smoke.note_left_out()
        finally:
            with suppress(StoreError):
                await replayer.delete_unkept()
        if request.cases:
            async with (
                self._phase(ExplorationPhase.COVERING) as announce,
                self._session(session.device.id, Mode.REPLAY, reset=False) as again,
            ):
                await measure_coverage(again, request.cases, graph.states, progress, announce)

    async def _walk(self, session: DeviceSession, rules: ControlRules) -> list[PossibleProblem]:
        request, graph, progress = self._request, self._graph, self._progress
        options = self._runs.options
        auditor = Auditor(session.device.platform, request.package_name, options.a11y_accepted)
        problems = PossibleProblems(graph, rules, None if options.a11y is AuditMode.OFF else auditor)
        self._unconfirmed = problems.all
        start = CleanStart(session, request.before, reset=self._reset, on_usage=progress.add_usage)
        walker = Walker(session, graph, start, rules, problems, progress, self._finish, pictures=options.screenshots)
        progress.update(phase=ExplorationPhase.WALKING, device=session.device.id, platform=session.device.platform)
        try:
            strategy = self._strategy(graph, self.exploration.seed)
            if not await walker.walk(strategy, 60 * request.minutes, request.max_actions):
                progress.note("The walk ended with controls left to try. A longer one may find more.")
        finally:
            for name in rules.avoid.unmatched:
                progress.note(f"No screen had the label or id {name!r}, which was to be avoided. Check its spelling.")
            for state in (state for state, keys in rules.unjudged.items() if keys):
                progress.note(f"{state.name} has controls that the model did not see, so they were left alone.")
        return problems.all()

    @property
    def _wants_model(self) -> bool:
        return bool(self._request.use_model or self._request.executor_info_id)

    def _describer(self) -> Describer | None:
        if self._request.use_model is False:
            return None
        executor, options = self._sessions.model(RunOptions(executor_info_id=self._request.executor_info_id))
        problem = executor.unready()
        if self._wants_model and problem:
            raise MissingKeyError(problem)
        if problem or (options.mode is Mode.REPLAY and not self._wants_model):
            cause = problem or "agent.mode is replay."
            self._progress.note(f"No model was used, so nothing warned of dangerous controls. {cause}")
            return None
        return Describer(executor, options, self._sessions.secrets, self._progress.add_usage)

    @asynccontextmanager
    async def _session(self, device: str | None, mode: Mode, *, reset: bool = True) -> AsyncIterator[DeviceSession]:
        request = self._request
        wanted = DeviceRequest(EXPLORATION, request.package_name, request.platform, device)
        options = RunOptions(executor_info_id=request.executor_info_id, mode=mode)
        # With a recording's name, a made-up password stays in its step. As a secret, no other machine would know it.
        open_session = partial(self._sessions.open, wanted, options=options, recording=EXPLORATION)
        try:
            session = await open_session(reset=reset)
        except UnsupportedError as error:
            session, self._reset = await open_session(), False
            self._progress.note(f"Each start kept the app's data, so the cases depend on it. {error}")
        try:
            yield session
        finally:
            await session.close()

    @asynccontextmanager
    async def _phase(self, phase: ExplorationPhase) -> AsyncIterator[Callable[[str], None]]:
        """A phase after the walk, which ends at its time limit. Yields a function that says what it is doing."""
        minutes, now = max(self._request.minutes, MIN_PHASE_MINUTES), asyncio.get_running_loop().time
        deadline = now() + 60 * minutes

        def announce(doing: str) -> None:
            self._progress.update(
                doing=f"{doing} (at most {math.ceil((deadline - now()) / 60)} min left for this phase)"
            )

        self._progress.update(phase=phase, doing="")
        try:
            async with asyncio.timeout_at(deadline) as limit:
                await asyncio.sleep(0)  # A listener may have stopped the exploration.
                yield announce
        except TimeoutError:
            if not limit.expired():
                raise
            self._progress.note(f"The phase {phase.value!r} reached its limit of {minutes:g} minutes. Raise minutes.")

    def _described(self, fault: Exception) -> ErrorInfo:
        secrets, info = self._sessions.secrets, error_info(fault)
        if isinstance(fault, ReplayError):
            info = ErrorInfo(code=fault.error.code if fault.error else ErrorCode.SETUP_ERROR, message=str(fault))
        if info.code is ErrorCode.INTERNAL:
            trace = secrets.redact("".join(traceback.format_exception(fault)))
            log.error(
                "Exploration %s met a fault in mobiletester itself. Please report it.\n%s", self.exploration.id, trace
            )
        return info.redacted(secrets)
