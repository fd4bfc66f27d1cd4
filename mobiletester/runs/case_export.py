"""Turns steps that passed in a session into a case with its recording."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from devices import Platform
from mobiletester.agent import Recordings, entries_of, needs_model, recording_file, variables_in, write_recording
from mobiletester.cases.case import Case, CaseError, parse_case
from mobiletester.cases.files import case_to_yaml
from mobiletester.cases.phone import PhoneConditions
from mobiletester.cases.secrets import names_in
from mobiletester.cases.tree import Section
from mobiletester.runs.job import RunOptions, with_variables
from mobiletester.runs.matrix import expand_runs


@dataclass(frozen=True, slots=True)
class PassedStep:
    text: str
    recorded: JsonValue = None
    """What `InteractiveAgent.recorded` gave for it."""


@dataclass(frozen=True, slots=True)
class ExportedCase:
    case: Case
    """Its id is its name, so its recording is found wherever its file is."""
    yaml: str
    recordings: Mapping[str, str]
    """The text of each recording, by its path in a folder of recordings."""
    warnings: tuple[str, ...]
    """The reasons that the case may not pass without a model."""

    def write_recordings(self, folder: Path) -> None:
        for path, text in self.recordings.items():
            write_recording(folder / path, text)


def export_case(
    name: str,
    app: str,
    platform: Platform,
    steps: Sequence[PassedStep],
    *,
    before: Case | None = None,
    recordings: Recordings | None = None,
    reset: bool = True,
    goal: str | None = None,
    tags: Sequence[str] = (),
    variables: Mapping[str, str] | None = None,
    phone: PhoneConditions | None = None,
) -> ExportedCase:
    """The case, for this platform alone. Of `variables` it keeps those that it uses.

    The setup and the steps of `before` become its setup, and the teardown stays. Their recording is read from
    `recordings`, which blocks.
    """
    if not name.strip():
        raise CaseError("Missing name")
    used = {each for step in steps for each in (*names_in(step.text), *variables_in(step.recorded))}
    own = {key: value for key, value in (variables or {}).items() if key in used}
    keys = {"id": name, "name": name, "goal": goal or name, "tags": list(tags), "steps": [step.text for step in steps]}
    case = parse_case(
        keys | {"packageName": app, "platform": platform, "reset": reset, "phone": phone, "variables": own}
    )
    kept = [step.recorded for step in steps]
    if before:
        before = with_variables(expand_runs(before)[0], RunOptions(), {})
        around = {"setup": (*before.setup, *before.steps), "teardown": before.teardown}
        case = case.model_copy(update=around | {"variables": before.variables | own, "phone": before.phone or phone})
        entries = entries_of(recordings, before, platform)
        first = sum(node.section is not Section.TEARDOWN for node in before.walk())
        kept = [*entries[:first], *kept, *entries[first:]]
    path, text = recording_file(case, platform, kept)
    return ExportedCase(case, case_to_yaml(case), {path: text}, tuple(_warnings(case, kept)))


def _warnings(case: Case, kept: Sequence[JsonValue]) -> Iterator[str]:
    for node, recorded in zip(case.walk(), kept, strict=True):
        if needs_model(recorded):
            yield f"Step {node.number} ({node.text}) needs a model on every run. Name its target by a label or an id."
