"""One case on one device: load its recordings, run its steps, close the app, and save what passed."""

import asyncio
from functools import partial

from devices import DeviceTimeoutError
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import waits
from mobiletester.agent.audit import auditors
from mobiletester.agent.backends.settings import Backends
from mobiletester.agent.events import AgentEvent, Listener, Notice
from mobiletester.agent.flow.tree_runner import TreeRunner, without_secrets
from mobiletester.agent.observer import ObserverGroup, RunObserver
from mobiletester.agent.options import AgentOptions, AuditMode, Mode, VideoMode
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.recording.files import Recordings
from mobiletester.agent.results import StepResult
from mobiletester.agent.runner import StepRunner
from mobiletester.agent.video import VideoObserver, require_encoder
from mobiletester.cases.case import Case
from mobiletester.cases.fresh import FreshValues
from mobiletester.cases.secrets import Secrets
from mobiletester.cases.tree import Node, flatten


class Agent:
    """Runs one case, once.

    To stop it, cancel the task that awaits it. The app then gets no further input, except from the case's teardown.
    """

    def __init__(
        self,
        worker: DeviceWorker,
        executor: Executor,
        options: AgentOptions,
        *,
        secrets: Secrets,
        recordings: Recordings | None,
        listener: Listener,
        backends: Backends | None = None,
        fresh: FreshValues | None = None,
    ) -> None:
        self._new_runner = partial(
            StepRunner,
            worker,
            executor,
            options,
            secrets=secrets,
            fresh=fresh,
            baselines=recordings.baselines if recordings else None,
        )
        self._observers = RunObserver()
        self._auditors: list[RunObserver] = []
        self._audit_fault: Exception | None = None
        self._worker, self._options = worker, options
        self._platform = worker.device.info.platform
        self._secrets = secrets
        self._recordings = recordings
        self._listener = listener
        self._backends = backends or Backends()

    async def run(self, case: Case) -> list[StepResult]:
        """Run the case. Every step emits `StepEnded`, however the run ends, and an error is raised only after that."""
        case, roots = without_secrets(case, self._secrets)
        nodes = list(flatten(roots))
        runner = self._new_runner(case.package_name, listener=self._emit, goal=case.goal, variables=case.variables)
        is_fresh = self._options.mode is Mode.MODEL
        recording = CaseRecording(self._recordings, case, self._platform, nodes, is_fresh=is_fresh)
        tree = TreeRunner(runner, case, roots, recording, self._backends, self._emit)
        self._observe(runner, nodes)
        try:
            try:
                await tree.run(partial(self._prepare, tree))
            except asyncio.CancelledError:
                self._observers.on_interrupt()
                await self._observers.finish(has_passed=False)
                raise
            except Exception as error:
                if isinstance(error, DeviceTimeoutError):
                    self._observers.on_interrupt()
                await self._end(tree, runner, has_passed=False, timeout=waits.CLOSE_AFTER_ERROR)
                raise
            await self._end(tree, runner, has_passed=tree.has_passed)
        finally:
            self._release_observers(runner)
            runner.release_pictures()
            runner.model.log_total()
        if tree.has_passed and self._audit_fault and self._options.a11y is AuditMode.FAIL:
            raise self._audit_fault  # The screens that were not audited may have errors.
        return [tree.results[node.number] for node in nodes]

    def _observe(self, runner: StepRunner, nodes: list[Node]) -> None:
        options, session = self._options, runner.session
        self._auditors = auditors(options, session, self._emit, runner.variables)
        observers = [*self._auditors]
        if options.video is not VideoMode.OFF:
            titles = {node.number: node.text for node in nodes if not node.kind.is_block}
            observers.append(VideoObserver(options, self._worker, session, runner.variables, titles, self._emit))
        if observers:
            self._observers = ObserverGroup(observers, self._on_fault)
            session.observers = [self._observers]

    def _release_observers(self, runner: StepRunner) -> None:
        self._observers.release()
        # They refer back to this agent, so the run's events would stay in memory until a full garbage collection.
        self._observers, self._auditors, runner.session.observers = RunObserver(), [], []

    def _emit(self, event: AgentEvent) -> None:
        self._observers.on_event(event)
        self._listener(event)

    def _on_fault(self, observer: RunObserver, error: Exception) -> None:
        is_audit = observer in self._auditors
        if is_audit:
            self._audit_fault = error
        what = "The accessibility audit is incomplete" if is_audit else "The video could not be made"
        self._listener(Notice(text=self._secrets.redact(f"{what} ({type(error).__name__}: {error}).")))

    async def _end(
        self, tree: TreeRunner, runner: StepRunner, *, has_passed: bool, timeout: float | None = None
    ) -> None:
        await self._observers.finish(has_passed=has_passed)
        await runner.close(timeout)
        await tree.save_recording(has_passed=has_passed)

    async def _prepare(self, tree: TreeRunner) -> None:
        if self._options.video is not VideoMode.OFF:
            await require_encoder()
        await tree.load_recording()
