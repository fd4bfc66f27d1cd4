"""The steps of the case that is being written, and the other input that the app got between them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from devices import Platform
from mobiletester.agent import StepResult, StepStatus, Trust
from mobiletester.cases.case import CaseError
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_case import CaseDraft, LateCrash, PassedStep, StrayInput

_NO_RESET = "The app's data was not cleared first, so the case relies on its state. Open the app with reset: true."


@dataclass(frozen=True, slots=True)
class _KeptStep:
    session: DeviceSession
    result: StepResult

    def passed(self) -> PassedStep:
        """It is read anew each time, since a text in it may have become a password."""
        return self.session.passed_step(self.result)


@dataclass(slots=True)
class Draft:
    app: str
    device: str
    platform: Platform
    reset: bool
    entries: list[_KeptStep | StrayInput | LateCrash] = field(default_factory=list)

    @property
    def _steps(self) -> list[_KeptStep]:
        return [entry for entry in self.entries if isinstance(entry, _KeptStep)]

    @property
    def lines(self) -> list[str]:
        return [step.passed().text for step in self._steps]

    def add(self, session: DeviceSession, result: StepResult) -> None:
        self.entries.append(_KeptStep(session, result) if result.status is StepStatus.PASSED else _input_of(result))

    def add_crash(self, description: str) -> None:
        if self.entries and isinstance(self.entries[-1], _KeptStep):
            self.entries.append(LateCrash(description))

    def drop(self, numbers: Collection[int]) -> None:
        steps = self._steps
        if unknown := [number for number in numbers if not 0 < number <= len(steps)]:
            raise CaseError(f"There is no step {unknown[0]}. The case has {len(steps)}. Nothing was dropped.")
        dropped = {id(steps[number - 1]): steps[number - 1] for number in numbers}
        self.entries = [_input_of(dropped[id(each)].result) if id(each) in dropped else each for each in self.entries]

    def keep_first(self, count: int) -> None:
        """After a replay from the start: the app has had these steps and no other input."""
        self.entries = [*self._steps[:count]]

    def case_draft(self) -> CaseDraft:
        entries = tuple(entry.passed() if isinstance(entry, _KeptStep) else entry for entry in self.entries)
        return CaseDraft(self.app, self.platform, self.reset, entries, no_reset_warning=_NO_RESET)

    def check_warnings(self) -> Iterator[str]:
        results = [step.result for step in self._steps]
        if not any(result.proof for result in results):
            yield "The case checks nothing, so it passes whatever the app shows. Add a check."
        for number, result in enumerate(results, start=1):
            if result.trust is Trust.GUARDED:
                yield guarded_warning(number, result)


def guarded_warning(number: int, result: StepResult) -> str:
    _, found, doubt = result.reason.rpartition("guarded, as ")
    return (
        f"Step {number} is guarded: without a model it passes only on this very screen. "
        + f"Cause: {doubt.removeprefix('that ')}. " * bool(found)
        + f"Fix: call save with drop: [{number}] and no name, then check again with assertions that remove the cause."
    )


def _input_of(result: StepResult) -> StrayInput:
    return StrayInput(", ".join(result.evidence.actions))
