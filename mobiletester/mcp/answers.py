"""The text of the tools' answers. Text from a step or an app stays on its line."""

from collections.abc import Iterator, Sequence

from mobiletester.agent import RECORD_ANEW, StepResult, StepStatus, Trust
from mobiletester.reports.run import Run, RunStatus, StepReport, Suite
from mobiletester.reports.text import device_label, one_line, run_label, totals_line
from mobiletester.runs.authoring.draft import guarded_warning
from mobiletester.runs.authoring.messages import CaseFiles, SessionAnswer, SessionSteps
from mobiletester.runs.execution import DeviceList, DeviceStatus

_MAX_RUNS = 50
_LOG_LINES = 20
_LONGEST_LOG_LINE = 300
_WRITE_ANEW = (
    "If the app is right, write the step anew. For the case that you wrote last: save with drop, open with replay, "
    "add the steps, and save. For another: write it again, and save with overwrite"
)


def devices(listing: DeviceList, apps: Sequence[str]) -> str:
    lines = list(map(_device, listing.devices)) or ["No device is connected. `mobiletester doctor` gives the fix."]
    lines += [f"Problem: {problem}" for problem in listing.problems]
    lines += [f"Known apps: {', '.join(apps)}"] * bool(apps)
    return _joined(lines)


def _device(device: DeviceStatus) -> str:
    facts = [device.platform, "simulated" if device.simulated else device.driver, device.name, device.state]
    facts += [f"in use by {device.run_id}"] * bool(device.run_id)
    facts += {True: ["has the app"], False: ["lacks the app"], None: []}[device.has_app]
    return f"{device.id}: {', '.join(facts)}"


def session(answer: SessionAnswer) -> str:
    lines = [f"{answer.app} on {device_label(answer.device, answer.simulated)}, {answer.platform}"]
    lines += [*(_step(answer.step) if answer.step else ()), *answer.notes]
    if not answer.is_diff:
        return f"{_joined(lines)}\nScreen:\n{answer.screen}"
    if not answer.screen:
        return f"{_joined(lines)}\nThe screen's text did not change."
    return f"{_joined(lines)}\nChanges (- gone, + new, ~ new ref; other refs stay valid):\n{answer.screen}"


def _step(step: StepResult) -> Iterator[str]:
    if step.status is not StepStatus.PASSED:
        yield f"FAILED, not added to the case: {step.text}"
        yield from _evidence(step)
        return
    yield f"PASSED, step {step.number}: {step.text}"
    yield from (f"Holds: {each.expected}. Found: {each.seen}" for each in step.evidence.findings if each.holds)
    if step.trust is Trust.GUARDED:
        yield f"Warning: {guarded_warning(step.number, step)}"


def _evidence(step: StepResult) -> Iterator[str]:
    yield f"Reason: {step.reason}"
    if step.evidence.actions:
        yield f"Input sent: {', '.join(step.evidence.actions)}"
    for finding in step.evidence.findings:
        yield f"{'Holds' if finding.holds else 'Expected'} (selector and matcher): {finding.expected}"
        yield f"Found: {finding.seen}"


def steps(listing: SessionSteps) -> str:
    lines = [f"{number}. {step}" for number, step in enumerate(listing.steps, start=1)]
    ending = "Nothing was saved. Give a name to save them." if lines else "The case has no steps."
    return _joined([f"Steps on {listing.device}:", *lines, ending])


def saved(case: CaseFiles, files: Sequence[str], command: str) -> str:
    lines = [f"Warning: {warning}" for warning in case.warnings]
    lines.append("Call run before you begin another case: only the latest case's steps can be changed.")
    lines.append(f"Commit both files. In CI, run: {command}")
    if case.secrets:
        lines.append(f"That needs the variables {', '.join(f'MOBILETESTER_SECRET_{name}' for name in case.secrets)}.")
    head = one_line(f"Saved {files[0]} and its recording {', '.join(files[1:])}, from {case.device}:")
    return f"{head}\n{case.yaml}\n{_joined(lines)}"


def suite(results: Suite) -> str:
    runs = sorted(results.runs, key=lambda run: run.status is RunStatus.PASSED)
    lines = [f"{results.status.upper()}: {totals_line(results)}"]
    for run in runs[:_MAX_RUNS]:
        lines += [_run(run), *[f"  {run.reason}"] * bool(run.reason)]
    lines += [f"({len(runs) - _MAX_RUNS} more runs)"] * (len(runs) > _MAX_RUNS)
    lines += ["Call failure with a run's id for its step and its screen."] * any(map(has_failed, runs))
    return _joined(lines)


def _run(run: Run) -> str:
    marks = ", flaky" * run.flaky + ", quarantined" * run.quarantined
    return f"{run.status.upper()} {run_label(run)} on {device_label(run.device, run.simulated)}{marks}, run {run.id}"


def has_failed(run: Run) -> bool:
    return run.status in (RunStatus.FAILED, RunStatus.ERROR)


def failed_step(run: Run) -> StepReport | None:
    """The first step that did not pass. A block fails with its step, and has no evidence of its own."""
    failed = [step for step in run.steps if step.status in (StepStatus.FAILED, StepStatus.ERROR)]
    parents = {step.parent for step in failed}
    return next((step for step in failed if step.id not in parents), None) if has_failed(run) else None


def failure(run: Run) -> str:
    notices = [f"Notice: {notice}" for notice in run.notices]
    if not (step := failed_step(run)):
        return _joined([_run(run), run.reason or "No step has failed.", *notices])
    lines = [_run(run), f"Step {step.number}: {step.text}", *_evidence(step), *notices]
    if log := step.evidence.device_log.splitlines()[-_LOG_LINES:]:
        lines += ["End of the device's log:", *(f"  {line[:_LONGEST_LOG_LINE]}" for line in log)]
    return f"{_joined(lines)}\nScreen:\n{step.evidence.screen or '(it was not read)'}"


def _joined(lines: Sequence[str]) -> str:
    """The agent's advice for a recording that no longer fits needs a model or a shell, so it is replaced."""
    return "\n".join(one_line(line.replace(RECORD_ANEW, _WRITE_ANEW)) for line in lines)
