"""The recordings of a session's steps, which are kept as JSON data until they become a case's file."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import JsonValue

from devices import Platform
from mobiletester.agent.recording import version1
from mobiletester.agent.recording.case_recording import CaseRecording
from mobiletester.agent.recording.files import Recordings, recording_text, write_recording
from mobiletester.agent.recording.format import RecordedStep
from mobiletester.agent.results import Proof
from mobiletester.agent.steps.step import read_step
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets, names_in
from mobiletester.cases.tree import Section

_KEYWORDS = ("do", "is", "kind", "role", "key", "direction", "orientation", "platform", "onlyIf", "proof")


def redact_recorded(kept: JsonValue, secrets: Secrets) -> JsonValue:
    """Redact the output of `InteractiveAgent.recorded` again, for values that have since become secrets."""
    if isinstance(kept, list):
        return [redact_recorded(each, secrets) for each in kept]
    if isinstance(kept, dict):
        return {key: value if key in _KEYWORDS else redact_recorded(value, secrets) for key, value in kept.items()}
    return secrets.redact_exact(kept) if isinstance(kept, str) else kept


def needs_model(kept: JsonValue) -> bool:
    """Whether a step with this recording would ask a model on its next run."""
    parts = RecordedStep.model_validate(kept).parts if isinstance(kept, dict) else ()
    return any(part.plan.afresh or part.plan.proof is Proof.JUDGED for part in parts if part.plan)


def variables_in(kept: JsonValue) -> list[str]:
    """The names that the recording fills in, and those whose present value it is valid for."""
    parts = RecordedStep.model_validate(kept).parts if isinstance(kept, dict) else ()
    plans = [part.plan for part in parts if part.plan]
    return [name for plan in plans for name in (*names_in(plan.model_dump_json()), *plan.values)]


def entries_of(recordings: Recordings | None, case: Case, platform: Platform) -> list[JsonValue]:
    """The stored recording of each row of the case. None for a row that takes none, such as a call. It blocks."""
    recording = CaseRecording(recordings, case, platform, nodes := case.walk(), is_fresh=False)
    recording.load()
    entries = (recording.entry(node.number) for node in nodes)
    return [entry.model_dump(mode="json", exclude_defaults=True) if entry else None for entry in entries]


def recording_file(case: Case, platform: Platform, kept: Sequence[JsonValue]) -> tuple[str, str]:
    """The path, in a folder of recordings, and the text of a case's recording. `kept` has an item for each row."""
    entries = []
    for node, data in zip(case.walk(), kept, strict=True):
        body = read_step(node.number, node.text).body
        if isinstance(data, dict):
            entries.append(
                RecordedStep.model_validate(data | ({"step": body} if node.section is Section.STEPS else {}))
            )
        elif isinstance(node.step, str):
            # A step with no recording is listed too, since it counts as an occurrence of its text.
            entries.append((data and version1.read_plans(body, data)) or RecordedStep(step=body))
    return Recordings(Path()).path(case, platform).as_posix(), recording_text(case.title, entries)


def save_recording(recordings: Recordings, case: Case, platform: Platform, kept: Sequence[JsonValue]) -> None:
    """Save a recording from `InteractiveAgent.recorded` of each step. A step with none is planned on the first run."""
    path, text = recording_file(case, platform, kept)
    write_recording(recordings.folder / path, text)
