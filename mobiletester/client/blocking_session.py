"""A `DeviceSession` for synchronous code."""

from collections.abc import Mapping, Sequence

from devices import DeviceInfo, Screen
from mobiletester.agent import AppCondition, CaseOutcome, StepResult
from mobiletester.cases.case import Case
from mobiletester.client.loop_thread import LoopThread
from mobiletester.client.protocol import RunClient
from mobiletester.runs.session import DeviceSession, Reading


class BlockingSession:
    """Open one with `BlockingClient.session`. Each member is that of `DeviceSession`, and Ctrl-C interrupts a call."""

    def __init__(self, session: DeviceSession, thread: LoopThread[RunClient]) -> None:
        self._session, self._call = session, thread.call

    @property
    def device(self) -> DeviceInfo:
        return self._session.device

    @property
    def seed(self) -> int:
        return self._session.seed

    @property
    def steps(self) -> tuple[StepResult, ...]:
        return self._session.steps

    def set_variables(self, variables: Mapping[str, object]) -> None:
        self._session.set_variables(variables)

    def run(self, step: str) -> StepResult:
        return self._call(self._session.run(step))

    def act(
        self,
        action: Mapping[str, object],
        *,
        step: str | None = None,
        expect: Sequence[Mapping[str, object]] | None = None,
        expect_effect: bool = False,
    ) -> StepResult:
        return self._call(self._session.act(action, step=step, expect=expect, expect_effect=expect_effect))

    def check(
        self, claim: str, *, expect: Sequence[Mapping[str, object]] | None = None, complete: bool = True
    ) -> StepResult:
        return self._call(self._session.check(claim, expect=expect, complete=complete))

    def read(self, what: str) -> Reading:
        return self._call(self._session.read(what))

    def screen(self) -> Screen:
        return self._call(self._session.screen())

    def view(self) -> str:
        return self._call(self._session.view())

    def screenshot(self) -> bytes:
        return self._call(self._session.screenshot())

    def condition(self, *, watch: bool = False) -> AppCondition:
        return self._call(self._session.condition(watch=watch))

    def restart(self, *, reset: bool = False) -> AppCondition:
        return self._call(self._session.restart(reset=reset))

    def run_case(self, case: Case) -> CaseOutcome:
        return self._call(self._session.run_case(case))

    def await_late_crash(self) -> None:
        self._call(self._session.await_late_crash())

    def save_recording(self, *, passed: bool) -> None:
        self._call(self._session.save_recording(passed=passed))
