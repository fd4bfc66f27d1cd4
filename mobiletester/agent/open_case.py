"""A case that runs inside a session. The app stays open after its steps, and its teardown waits."""

from collections.abc import Callable
from dataclasses import dataclass

from devices import Screen
from mobiletester.agent.backends.settings import Backends
from mobiletester.agent.events import Listener
from mobiletester.agent.flow.tree_runner import TreeRunner, without_secrets
from mobiletester.agent.observer import RunObserver
from mobiletester.agent.options import Mode
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.recording.files import Recordings
from mobiletester.agent.results import StepResult, StepStatus, Usage
from mobiletester.agent.runner import StepRunner
from mobiletester.agent.session import AppSession
from mobiletester.cases.case import Case
from mobiletester.cases.tree import flatten
from mobiletester.vision.frame import Frame


@dataclass(frozen=True, slots=True)
class CaseOutcome:
    passed: bool
    reason: str
    """Why it did not pass."""
    steps: tuple[StepResult, ...]
    """The rows of its setup and its steps, numbered as in a run of the case."""
    usage: Usage


class OpenCase:
    def __init__(
        self, runner: StepRunner, case: Case, recordings: Recordings | None, backends: Backends, listener: Listener
    ) -> None:
        """`runner` is for this case alone, since it keeps plans by step number."""
        case, roots = without_secrets(case, runner.variables.secrets)
        platform, is_fresh = runner.session.device.info.platform, runner.model.options.mode is Mode.MODEL
        recording = CaseRecording(recordings, case, platform, list(flatten(roots)), is_fresh=is_fresh)
        self.has_teardown = bool(case.teardown)
        self._runner, self._tree = runner, TreeRunner(runner, case, roots, recording, backends, listener)

    async def run(self, on_screen: Callable[[Screen], object] | None = None) -> CaseOutcome:
        tree, session = self._tree, self._runner.session
        observers = session.observers
        session.observers = [*observers, _ScreenWatcher(session, on_screen)] if on_screen else observers
        try:
            await tree.run_steps(tree.load_recording)
        except Exception:
            await tree.save_recording(has_passed=False)
            raise
        finally:
            session.observers = observers
        await tree.save_recording(has_passed=tree.steps_have_passed)
        # A step ends before the blocks around it, so the first failure gives the cause.
        failed = next((each for each in tree.results.values() if each.status is StepStatus.FAILED), None)
        reason = f"Step {failed.number}: {failed.reason}" if failed else "No step ran and passed."
        steps = tuple(sorted(tree.results.values(), key=lambda each: each.number))
        return CaseOutcome(
            tree.steps_have_passed, reason * (not tree.steps_have_passed), steps, self._runner.model.usage
        )

    async def tear_down(self, *, has_crashed: bool) -> list[StepResult]:
        """Returns the rows of the teardown. A stop takes effect only when it has ended."""
        tree, ended = self._tree, set(self._tree.results)
        await tree.tear_down(has_crashed=has_crashed)
        if rows := [row for number, row in tree.results.items() if number not in ended]:
            await tree.save_recording(has_passed=tree.has_passed)
        return rows


class _ScreenWatcher(RunObserver):
    def __init__(self, session: AppSession, tell: Callable[[Screen], object]) -> None:
        self._session, self._tell, self._last = session, tell, Screen.blank()

    def on_screen(self, step: int, screen: Screen, frame: Frame | None) -> None:
        if self._session.is_settled and screen != self._last:
            self._last = screen
            self._tell(screen)
