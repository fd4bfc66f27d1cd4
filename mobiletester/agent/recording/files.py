"""Stores recordings as one small YAML file for each case or name of shared steps, app, platform and locale."""

import hashlib
import os
import re
import sys
import threading
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from devices import Platform
from mobiletester.agent.recording import variants, version1
from mobiletester.agent.recording.format import ABILITIES, VERSION, Recorded, RecordedStep, RecordingFile
from mobiletester.agent.steps.step import Step
from mobiletester.cases.case import Case
from mobiletester.cases.yaml_loader import BoundedLoader
from mobiletester.vision.baselines import Baselines

if sys.platform != "win32":
    import fcntl

EntryKey = tuple[str, int]
"""A step's text, and how many steps before it have that text."""
Entries = dict[EntryKey, RecordedStep]

_WRITING = threading.Lock()


class DamagedRecordingError(Exception):
    """A recording cannot be used. The run goes on without it."""


class NewerRecordingError(DamagedRecordingError):
    """A later release wrote the recording, so it must not be replaced."""


class Recordings:
    def __init__(self, folder: Path, baselines: Baselines | None = None) -> None:
        self.folder, self.baselines = folder, baselines or Baselines(folder)

    def path(self, case: Case, platform: Platform) -> Path:
        return self._path(case, case.key, platform)

    def shared_path(self, case: Case, platform: Platform, name: str) -> Path:
        """The file of the shared steps of this name, which all cases of the app use."""
        return self._file(case, platform, f"shared {name}", f"shared\0{name}")

    def carry_over(self, case: Case, platform: Platform) -> Path:
        """Return the file to read. If the case has none under its id yet, the one under its title is copied first."""
        own, by_title = self.path(case, platform), self._path(case, case.title, platform)
        try:
            if not own.exists() and by_title.exists():
                write_recording(own, by_title.read_text(encoding="utf-8"))
        except (OSError, UnicodeError):
            return by_title
        return own

    def load(self, case: Case, platform: Platform, steps: Sequence[Step]) -> Recorded:
        """Load the recorded steps. They are matched by text and occurrence, so editing one step keeps the others."""
        entries = read_entries(self.carry_over(case, platform))
        keys = entry_keys([step.body for step in steps])
        found = {step.number: entries.get(key) for step, key in zip(steps, keys, strict=True)}
        return {
            number: step
            for number, step in found.items()
            if step and step.parts and version1.fits_values(step, case.variables)
        }

    def save(self, case: Case, platform: Platform, steps: Sequence[Step], recorded: Recorded) -> None:
        # A step with no recording is listed too, since it counts as an occurrence of its text.
        entries = [recorded.get(step.number) or RecordedStep(step=step.body) for step in steps]
        write_entries(self.path(case, platform), case.title, entries)

    def _path(self, case: Case, key: str, platform: Platform) -> Path:
        return self._file(case, platform, key.rpartition("::")[2] if key == case.id else key, key)

    def _file(self, case: Case, platform: Platform, name: str, key: str) -> Path:
        """Each locale has files of its own, since its labels differ."""
        words = re.sub(r"[^a-z0-9]+", "-", name.lower())[:50].strip("-") or "case"
        if case.phone and (locale := case.phone.locale):
            words, key = f"{words}-{re.sub(r'[^a-z0-9]+', '-', locale.lower())}", f"{key}\0{locale.lower()}"
        digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:8]
        return self.folder / case.package_name / platform / f"{words}-{digest}.yaml"


def read_entries(path: Path, text: str | None = None) -> Entries:
    """The steps of the file, or of `text` in its place. A missing file has none."""
    try:
        data = _parse(path.read_bytes() if text is None else text.encode())
        if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > VERSION:
            raise NewerRecordingError(f"The recording {path} is in format {version}. Upgrade mobiletester to use it.")
        if isinstance(data, dict) and data.get("version") == 1:
            steps = [step or RecordedStep(step=body) for body, step in version1.read_file(data)]
        else:
            file = RecordingFile.model_validate(data)
            steps = list(file.steps) if file.abilities >= ABILITIES else list(map(_without_old_parses, file.steps))
        return dict(zip(entry_keys([step.step for step in steps]), steps, strict=True))
    except FileNotFoundError:
        return {}
    except ValidationError as error:
        problem = error.errors()[0]
        cause = f"{'.'.join(map(str, problem['loc'])) or 'the file'}: {problem['msg']}"
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        cause = " ".join(str(error).split())[:200]
    raise DamagedRecordingError(f"The recording {path} is damaged ({cause}). The next passing run replaces it.")


def _without_old_parses(entry: RecordedStep) -> RecordedStep:
    others = tuple(each for each in entry.alternatives if not each.depends_on_abilities)
    return entry.model_copy(update={"parts": () if entry.depends_on_abilities else entry.parts, "alternatives": others})


def write_entries(path: Path, title: str, entries: Sequence[RecordedStep]) -> None:
    write_recording(path, recording_text(title, entries))


def recording_text(title: str, entries: Sequence[RecordedStep]) -> str:
    is_dated = any(each.depends_on_abilities for entry in entries for each in (entry, *entry.alternatives))
    file = RecordingFile(version=2, case=title, abilities=ABILITIES if is_dated else 1, steps=tuple(entries))
    data = file.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def merge_recording(path: Path, text: str, base: str | None) -> None:
    """Write `text`, which a run made from `base`, and keep what other runs have added to the file since."""
    with locked(path):
        with suppress(DamagedRecordingError):
            current, new = read_entries(path), read_entries(path, text)
            if current and current != (old := read_entries(path, base) if base else {}):
                for key, entry in current.items():
                    if key in new and entry != old.get(key):
                        new[key] = entry if new[key] == old.get(key) else variants.combined(new[key], entry)
                write_entries(path, str(_parse(text.encode())["case"]), list(new.values()))
                return
        write_recording(path, text)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads from changing the file, and other processes too where a folder can be locked."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _WRITING, ExitStack() as stack:
        if sys.platform != "win32":
            with suppress(OSError):
                stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield


@lru_cache(maxsize=64)
def _parse(content: bytes) -> Any:
    """A server reads the same recordings again and again, and parsing YAML is slow. Callers only read the result."""
    return yaml.load(content, BoundedLoader)


def write_recording(path: Path, text: str) -> None:
    """Write the file atomically: readers and other writers see the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def entry_keys(texts: Sequence[str]) -> list[EntryKey]:
    seen: Counter[str] = Counter()
    keys = []
    for text in texts:
        keys.append((text, seen[text]))
        seen[text] += 1
    return keys
