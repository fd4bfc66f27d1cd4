"""The recordings that one run reads and adds to: its case's own file, and one for each name of shared steps."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from devices import Platform
from mobiletester.agent.recording import variants, version1
from mobiletester.agent.recording.files import (
    DamagedRecordingError,
    Entries,
    EntryKey,
    NewerRecordingError,
    Recordings,
    entry_keys,
    locked,
    read_entries,
    write_entries,
)
from mobiletester.agent.recording.format import RecordedPart, RecordedStep
from mobiletester.agent.recording.templates import StepTemplate
from mobiletester.agent.recording.variants import PassedStep
from mobiletester.agent.steps.step import Part, read_step
from mobiletester.cases.case import Case
from mobiletester.cases.fields import KeyPath
from mobiletester.cases.secrets import names_in
from mobiletester.cases.steps import CaseStep, IfBlock, WhileBlock
from mobiletester.cases.tree import Node, StepKind

# Two files may give one name different steps, so a shared recording keeps some steps that this case does not have.
_MAX_OTHER_STEPS = 100
_MAX_MISSING_ON = 20


@dataclass(frozen=True, slots=True)
class _Slot:
    """Where a step's recording is kept."""

    node: Node
    template: StepTemplate
    key: EntryKey
    own_key: EntryKey
    """Its key in the case's own file, where an earlier release recorded shared steps too."""

    @property
    def shared(self) -> str | None:
        return self.node.shared.name if self.node.shared else None


@dataclass(slots=True)
class _Changes:
    passed: dict[tuple[int, str], PassedStep] = field(default_factory=dict)
    parsed: dict[int, RecordedStep] = field(default_factory=dict)
    missing_on: dict[int, list[str]] = field(default_factory=dict)


class CaseRecording:
    """`load` and `save` block. Without `recordings`, it only carries plans from one round of a loop to the next."""

    def __init__(
        self, recordings: Recordings | None, case: Case, platform: Platform, nodes: Sequence[Node], *, is_fresh: bool
    ) -> None:
        self._recordings, self._case, self._platform, self._is_fresh = recordings, case, platform, is_fresh
        self._slots = {slot.node.number: slot for slot in _slots(nodes)}
        self._files: dict[str | None, Entries] = {slot.shared: {} for slot in self._slots.values()} | {None: {}}
        """The entries of each name of shared steps, and under None those of the case."""
        self._changes = _Changes()
        self._planned: dict[int, RecordedStep] = {}

    @property
    def is_stored(self) -> bool:
        return self._recordings is not None

    def load(self) -> list[str]:
        """Returns a notice for each file that cannot be used."""
        notices = []
        if self._recordings:
            for name in self._files:
                path = self._path(self._recordings, name) if name else self._recordings.carry_over(*self._where)
                try:
                    self._files[name] = self._usable(read_entries(path))
                except DamagedRecordingError as damage:
                    notices.append(str(damage))
        return notices

    def find(self, number: int, rounds: Sequence[int] = ()) -> RecordedStep | None:
        """The recording for a step. `rounds` are the current rounds of the loops around it, from 1."""
        if not (slot := self._slots.get(number)):
            return None
        context, found = self._context(slot, rounds), []
        for entry in (self._files[None].get(slot.own_key), slot.shared and self._files[slot.shared].get(slot.key)):
            found += [step] if entry and (step := variants.choose(entry, slot.template, context)) else []
        found.sort(key=lambda step: not step.has_plans)
        if number in self._planned and not (found and context in found[0].contexts and any(n > 1 for n in rounds)):
            return self._planned[number]
        return found[0] if found else None

    def entry(self, number: int) -> RecordedStep | None:
        """All that is recorded for a step, as an entry for the file of another case that has the step."""
        if not (slot := self._slots.get(number)):
            return None
        stored = self._files[slot.shared].get(slot.key) or RecordedStep(step=slot.key[0])
        chosen = self.find(number) or RecordedStep(step=slot.template.filled)
        others = () if slot.shared else tuple(each for each in stored.alternatives if each.parts != chosen.parts)
        return chosen.model_copy(update={"contexts": (), "alternatives": others, "missing_on": stored.missing_on})

    def add(
        self, number: int, rounds: Sequence[int], parts: Sequence[RecordedPart], *, is_healed: bool, by_model: bool
    ) -> None:
        """Note a step that passed."""
        slot = self._slots[number]
        recorded, context = RecordedStep(step=slot.template.filled, parts=tuple(parts)), self._context(slot, rounds)
        is_healed |= bool((earlier := self._changes.passed.get((number, context))) and earlier.is_healed)
        is_first_round = all(each == 1 for each in rounds)
        self._changes.passed[number, context] = PassedStep(
            recorded, context, is_healed, is_shared=bool(slot.shared) and is_first_round
        )
        if by_model and (is_first_round or number not in self._planned):
            self._planned[number] = recorded

    def missing_on(self, number: int) -> list[str]:
        """The digests of the screens on which a model found nothing for this optional step to act on."""
        slot = self._slots[number]
        entries = (self._files[slot.shared].get(slot.key), slot.shared and self._files[None].get(slot.own_key))
        stored = [digest for entry in entries if entry and not self._is_fresh for digest in entry.missing_on]
        return [*stored, *self._changes.missing_on.get(number, ())]

    def add_missing(self, number: int, digest: str) -> None:
        if not self._slots[number].template.values:  # With other `with` values the step means something else.
            self._changes.missing_on.setdefault(number, []).append(digest)

    def add_parse(self, number: int, parts: Sequence[Part]) -> None:
        if slot := self._slots.get(number):
            unplanned = tuple(RecordedPart(**dict(part) | {"plan": None}) for part in parts)
            self._changes.parsed[number] = RecordedStep(step=slot.template.filled, parts=unplanned)

    def save(self, *, has_passed: bool) -> None:
        """Add this run's steps to the files as they are now, since other runs may have changed them."""
        if self._recordings and (self._changes != _Changes()):
            # The case's own file is last, since it gives up the steps that move to a shared one.
            saved: set[str] = set()
            for name in sorted(self._files, key=lambda name: name is None):
                path = self._path(self._recordings, name)
                with suppress(DamagedRecordingError), locked(path):
                    self._save_file(path, name, has_passed, saved)
                    saved |= {name} if name else set()

    def _save_file(self, path: Path, name: str | None, has_passed: bool, saved: set[str]) -> None:
        try:
            old, is_damaged = self._usable(read_entries(path)), False
        except DamagedRecordingError as damage:
            if isinstance(damage, NewerRecordingError) or not has_passed:
                raise
            old, is_damaged = {}, True
        new: Entries = {}
        ran = {number for number, _ in self._changes.passed}
        for number, slot in self._slots.items():
            if slot.shared == name:
                entry = new.get(slot.key) or old.get(slot.key) or RecordedStep(step=slot.key[0])
                new[slot.key] = self._changed(entry, slot, has_passed)
            elif name is None:
                has_moved = has_passed and number in ran and slot.shared in saved
                new[slot.own_key] = (not has_moved and old.get(slot.own_key)) or RecordedStep(step=slot.own_key[0])
        if is_damaged or any(entry != old.get(key, RecordedStep(step=key[0])) for key, entry in new.items()):
            others = [entry for key, entry in old.items() if name and key not in new][:_MAX_OTHER_STEPS]
            write_entries(path, name or self._case.title, [*new.values(), *others])

    def _changed(self, entry: RecordedStep, slot: _Slot, has_passed: bool) -> RecordedStep:
        steps = [step for (number, _), step in self._changes.passed.items() if number == slot.node.number]
        missing_on = [
            *(() if self._is_fresh else entry.missing_on),
            *self._changes.missing_on.get(slot.node.number, ()),
        ]
        entry = entry.model_copy(update={"missing_on": ()})
        for position, step in enumerate(steps):
            is_fresh = self._is_fresh and not position
            entry = variants.with_step(entry, slot.template, step, has_run_passed=has_passed, is_fresh=is_fresh)
        if parsed := self._changes.parsed.get(slot.node.number):
            entry = variants.with_parse(entry, slot.template, parsed)
        return entry.model_copy(update={"missing_on": tuple(dict.fromkeys(missing_on))[-_MAX_MISSING_ON:]})

    def _usable(self, entries: Entries) -> Entries:
        variables = self._case.variables
        return {
            key: entry if version1.fits_values(entry, variables) else RecordedStep(step=entry.step)
            for key, entry in entries.items()
        }

    @property
    def _where(self) -> tuple[Case, Platform]:
        return self._case, self._platform

    def _path(self, recordings: Recordings, name: str | None) -> Path:
        return recordings.shared_path(*self._where, name) if name else recordings.path(*self._where)

    def _context(self, slot: _Slot, rounds: Sequence[int]) -> str:
        case = self._case
        user = [case.key, slot.node.id] if slot.shared else []
        cell = {key: value for key, value in case.cell.items() if key not in ("locale", "platform")}
        facts = [user, case.example, cell, list(rounds) if any(each > 1 for each in rounds) else []]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:8] if any(facts) else ""


def _slots(nodes: Sequence[Node]) -> Iterator[_Slot]:
    texts = {node.number: text for node in nodes if node.kind is not StepKind.ELSE and (text := _text(node.step))}
    own_keys = dict(zip(texts, entry_keys(list(texts.values())), strict=True))
    by_use: dict[KeyPath, list[str]] = defaultdict(list)
    for node in nodes:
        if not (filled := texts.get(node.number)):
            continue
        own_key = key = own_keys[node.number]
        template = StepTemplate(filled, filled, {})
        if origin := node.shared:
            text = _text(origin.template)
            values = {name: origin.values[name] for name in names_in(text) if name in origin.values}
            template = StepTemplate(text, filled, values)
            key = (text, by_use[origin.path].count(text))
            by_use[origin.path].append(text)
        yield _Slot(node, template, key, own_key)


def _text(step: CaseStep) -> str:
    """The text under which a step is recorded. Empty for one that has nothing to record."""
    match step:
        case str():
            return read_step(0, step).body
        case IfBlock(condition=str(condition)):
            return f"If: {condition}"
        case WhileBlock():
            return f"While: {step.condition}"
    return ""
