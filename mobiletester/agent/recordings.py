"""What worked, kept as one small YAML file for each case, app and platform."""

import hashlib
import re
import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import ValidationError

from devices import Platform
from mobiletester.agent.language.wording import Kind, Step
from mobiletester.agent.plans.plan import Plan
from mobiletester.cases.aliases import BoundedLoader
from mobiletester.cases.case import Case
from mobiletester.value import Value

VERSION = 1

Recorded = Mapping[int, tuple[Plan, ...]]
"""A plan for each clause, by the number of the step."""


class DamagedRecordingError(Exception):
    """A recording cannot be used. The run goes on without it."""


class NewerRecordingError(DamagedRecordingError):
    """A later release wrote it, so it must not be replaced."""


class _RecordedStep(Value):
    step: str
    plans: tuple[Plan, ...]


class _File(Value):
    version: Literal[1]
    case: str
    steps: tuple[_RecordedStep, ...]


class Recordings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, case: Case, platform: Platform) -> Path:
        slug = re.sub(r"[^a-z0-9]+", "-", case.title.lower())[:50].strip("-") or "case"
        digest = hashlib.sha256(case.title.encode(errors="replace")).hexdigest()[:8]
        return self.folder / case.package_name / platform / f"{slug}-{digest}.yaml"

    def load(self, case: Case, platform: Platform, steps: Sequence[Step]) -> Recorded:
        """A step is known by its text and by how many like it come before, so editing one leaves the others theirs."""
        recorded = self._read(self.path(case, platform))
        plans = dict(zip(_keys([item.step for item in recorded]), (item.plans for item in recorded), strict=True))
        found = {
            step.number: plans.get(key, ())
            for step, key in zip(steps, _keys([step.body for step in steps]), strict=True)
        }
        return {step.number: found[step.number] for step in steps if _suits(found[step.number], step)}

    def save(self, case: Case, platform: Platform, steps: Sequence[Step], recorded: Recorded) -> None:
        items = tuple(_RecordedStep(step=step.body, plans=recorded[step.number]) for step in steps)
        data = _File(version=1, case=case.title, steps=items).model_dump(mode="json", exclude_defaults=True)
        text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
        write_recording(self.path(case, platform), text)

    def _read(self, path: Path) -> tuple[_RecordedStep, ...]:
        try:
            data = yaml.load(path.read_bytes(), BoundedLoader)
            if isinstance(data, dict) and isinstance(version := data.get("version"), int) and version > VERSION:
                raise NewerRecordingError(
                    f"The recording {path} is in format {version}. Upgrade mobiletester to use it."
                )
            return _File.model_validate(data).steps
        except FileNotFoundError:
            return ()
        except ValidationError as error:
            problem = error.errors()[0]
            cause = f"{'.'.join(map(str, problem['loc'])) or 'the file'}: {problem['msg']}"
        except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
            cause = " ".join(str(error).split())[:200]
        raise DamagedRecordingError(f"The recording {path} is damaged ({cause}). The next passing run replaces it.")


def write_recording(path: Path, text: str) -> None:
    """Readers and other writers see the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _keys(texts: Sequence[str]) -> list[tuple[str, int]]:
    seen: Counter[str] = Counter()
    keys = []
    for text in texts:
        keys.append((text, seen[text]))
        seen[text] += 1
    return keys


def _suits(plans: Sequence[Plan], step: Step) -> bool:
    """People edit these files. Whatever they hold, a check only looks and no clause passes on nothing."""

    def suits(plan: Plan, kind: Kind) -> bool:
        is_opinion = any(item.test == "judged" for item in plan.expect)
        if kind is Kind.CHECK:
            return bool(plan.expect) and not plan.actions and not is_opinion
        return bool(plan.actions or plan.expect) and not is_opinion

    pairs = zip(plans, step.clauses, strict=False)
    return len(plans) == len(step.clauses) and all(plan.afresh or suits(plan, clause.kind) for plan, clause in pairs)
