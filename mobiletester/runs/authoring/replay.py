"""Runs a draft's steps again from a clean start, so that more can follow them."""

from secrets import token_hex

from mobiletester.agent import StepStatus
from mobiletester.runs.authoring.draft import Draft
from mobiletester.runs.session import DeviceSession
from mobiletester.runs.session_factory import SessionFactory
from mobiletester.runs.session_passwords import Passwords


async def replay(draft: Draft, session: DeviceSession, sessions: SessionFactory, passwords: Passwords) -> list[str]:
    """Drops the steps from the first that fails, since the app is not where they began. Returns the notes to show."""
    lines, folder = draft.lines, sessions.recordings.folder
    exported = await sessions.writer.export(draft.case_draft(), passwords, f"Draft {token_hex(6)}", None, ())
    try:
        exported.write_recordings(folder)
        outcome = await session.run_case(exported.case)
    finally:
        for path in exported.recordings:
            (folder / path).unlink(missing_ok=True)
    failed = next((each for each in outcome.steps if each.status is not StepStatus.PASSED), None)
    kept = failed.number - 1 if failed else len(outcome.steps)
    draft.keep_first(kept)
    if failed:
        draft.add(session, failed)
    if outcome.passed:
        return [f"The {kept} steps passed again. The next step follows them."]
    dropped = (f"Dropped step {number}: {line}" for number, line in enumerate(lines[kept:], start=kept + 1))
    return [f"The replay failed. {outcome.reason}", *dropped]
