"""Saves the steps that passed in a session as a case with its recording."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from devices import Platform
from mobiletester.agent import Recordings, write_recording
from mobiletester.cases.case import Case
from mobiletester.cases.phone import PhoneConditions
from mobiletester.runs.case_export import ExportedCase, export_case
from mobiletester.runs.case_export import PassedStep as PassedStep
from mobiletester.runs.errors import ConflictError
from mobiletester.runs.redaction import redact_case
from mobiletester.runs.session_passwords import Passwords
from mobiletester.runs.store.cases import CaseStore, SavedCase


class RecordedCase(SavedCase):
    warnings: tuple[str, ...]
    """The reasons that the case may not pass from a clean start without a model."""


@dataclass(frozen=True, slots=True)
class StrayInput:
    """Input that the app got and that no passed step sends, such as keystrokes or the taps of a failed step."""

    description: str


@dataclass(frozen=True, slots=True)
class Launch:
    """The app was launched."""


@dataclass(frozen=True, slots=True)
class LateCrash:
    """The app failed after a step had passed."""

    description: str


Entry = PassedStep | StrayInput | Launch | LateCrash

KEYSTROKES = StrayInput("keystrokes")


@dataclass(frozen=True, slots=True)
class CaseDraft:
    """What was done to an app, in order."""

    app: str | None
    platform: Platform | None
    """Like `app`, it is None when no device was ever opened."""
    reset: bool
    """Whether the app's data was cleared before the first entry."""
    entries: tuple[Entry, ...]
    no_reset_warning: str = (
        "The session began with the app's data as it was, so the case relies on that state. "
        "To record from a clean start, open the session with reset=True."
    )
    variables: Mapping[str, str] = field(default_factory=dict)
    """Each with its latest value."""
    phone: PhoneConditions | None = None
    before: Case | None = None
    """The case that ran before the first entry."""

    def steps(self) -> list[PassedStep]:
        """The case's steps. It restarts the app wherever the app was launched between two of them."""
        steps: list[PassedStep] = []
        restarts = False
        for entry in self.entries:
            if isinstance(entry, Launch):
                restarts = bool(steps or self.before)
            elif isinstance(entry, PassedStep):
                steps += [PassedStep("Restart the app"), entry] if restarts else [entry]
                restarts = False
        return steps

    def warnings(self) -> Iterator[str]:
        if not self.reset:
            yield self.no_reset_warning
        last = max((place for place, entry in enumerate(self.entries) if isinstance(entry, PassedStep)), default=0)
        for entry in self.entries[:last]:
            if isinstance(entry, StrayInput) and entry.description:
                what = entry.description
                yield f"The app also got input that is not in the case: {what}. Later steps may rely on it."
        for entry in self.entries:
            if isinstance(entry, LateCrash):
                yield f"After a step had passed, {entry.description}. A run of the case may fail for that."


class CaseWriter:
    def __init__(self, cases: CaseStore, recordings: Recordings) -> None:
        self._cases, self._recordings = cases, recordings

    async def export(
        self, draft: CaseDraft, passwords: Passwords, name: str, goal: str | None, tags: Sequence[str]
    ) -> ExportedCase:
        if not (steps := draft.steps()) or draft.app is None or draft.platform is None:
            raise ConflictError("No step has passed yet, so there is nothing to save.")
        secrets, before = passwords.secrets, draft.before
        exported = await asyncio.to_thread(
            export_case,
            secrets.redact(name),
            draft.app,
            draft.platform,
            steps,
            before=before and redact_case(before, secrets),
            recordings=self._recordings,
            reset=draft.reset,
            goal=goal and secrets.redact(goal),
            tags=list(map(secrets.redact, tags)),
            variables={key: secrets.redact_exact(value) for key, value in draft.variables.items()},
            phone=draft.phone,
        )
        unset = map(_unset_secret_warning, passwords.not_in_environment(exported.case))
        return replace(exported, warnings=(*draft.warnings(), *exported.warnings, *unset))

    async def save(
        self, draft: CaseDraft, passwords: Passwords, name: str, goal: str | None, tags: Sequence[str]
    ) -> RecordedCase:
        exported = await self.export(draft, passwords, name, goal, tags)
        (saved,) = await self._cases.add([exported.case])
        (text,), warnings = exported.recordings.values(), list(exported.warnings)
        try:
            assert saved.platform
            await asyncio.to_thread(write_recording, self._recordings.path(saved.case(), saved.platform), text)
        except OSError as error:
            warnings.append(f"The recording could not be saved, so the case's first run starts afresh: {error}")
        return RecordedCase(**dict(saved), warnings=tuple(warnings))


def _unset_secret_warning(name: str) -> str:
    return (
        f"The case types the secret ${{{name}}}. The server forgets a typed password when it restarts. "
        f"Set MOBILETESTER_SECRET_{name} wherever the case is run."
    )
