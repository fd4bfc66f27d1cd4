"""Saves the console's conversation as a case."""

from collections.abc import Sequence
from contextlib import suppress

from mobiletester.cases.case import CaseError
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.session_case import RecordedCase
from mobiletester.runs.session_factory import SessionFactory
from mobiletester.runs.session_passwords import Passwords


class ConsoleCase(RecordedCase):
    """The name under which the HTTP API publishes a `RecordedCase`."""


class ConversationSaver:
    def __init__(self, sessions: SessionFactory, publisher: TranscriptPublisher) -> None:
        self._sessions, self._publisher = sessions, publisher

    async def save(self, passwords: Passwords, name: str, goal: str | None, tags: Sequence[str]) -> ConsoleCase:
        """Without a `goal`, the case has that of the plan that it comes from."""
        transcript, warnings = self._publisher.transcript, []
        if (plan := transcript.state.plan) and plan.passed:
            goal = goal or plan.goal
            if plan.remaining:
                warnings.append(
                    f"The plan is not finished, so the case does not test all of its goal. It stops before: "
                    f"{plan.remaining[0].text}"
                )
        saved = await self._sessions.writer.save(transcript.draft(), passwords, name, goal, tags)
        self._publisher.transcript = self._publisher.transcript.model_copy(update={"saved_at": transcript.next_id})
        await self._publisher.save()
        return ConsoleCase(**dict(saved) | {"warnings": (*warnings, *saved.warnings)})

    async def keep_unsaved_steps(self, passwords: Passwords) -> None:
        """Save unsaved steps as a deleted case, which can be restored: the conversation may be someone else's."""
        if (transcript := self._publisher.transcript).has_unsaved_steps:
            name = f"Unsaved console conversation of {transcript.state.steps[-1].time:%Y-%m-%d %H:%M} UTC"
            with suppress(CaseError):  # With its restarts, it may have more steps than a case allows.
                await self._sessions.cases.delete((await self.save(passwords, name, None, ())).id)
