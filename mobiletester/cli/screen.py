"""`mobiletester screen`."""

import json
from dataclasses import asdict
from pathlib import Path

from devices import HierarchyError, Screen, parse_hierarchy
from devices.hierarchy.source import MAX_BYTES
from mobiletester.agent.acting.concealing import conceal
from mobiletester.agent.preview import preview_step
from mobiletester.agent.view import render_view
from mobiletester.cli.session import ExitCode, Session, UsageError
from mobiletester.reports.text import one_line
from mobiletester.runs.choice import Demand

_INNER_FIELDS = ("path", "obstacle")


async def show_screen(
    session: Session, file: Path | None, device: str | None, step: str | None, as_json: bool
) -> ExitCode:
    if step is not None and not step.strip():
        raise UsageError('--step is blank. Give a step, such as --step "Tap Submit".')
    screen = conceal(_saved(file) if file else await _live(session, device), session.secrets)
    preview = None if step is None else preview_step(session.secrets.redact_exact(step), screen)
    if as_json:
        fields = (asdict(element).items() for element in screen.shown)
        elements = [{key: value for key, value in each if key not in _INNER_FIELDS} for each in fields]
        verdict = preview and {"outcome": preview.outcome, "point": preview.point, "reason": preview.reason}
        print(json.dumps({"elements": elements, "step": verdict}))
        return ExitCode.OK
    session.say(render_view(screen))
    if preview:
        where = f" at {preview.point.x}, {preview.point.y}" if preview.point else ""
        session.say(f"\n{preview.outcome}{where}: {one_line(preview.reason)}", "bold")
    return ExitCode.OK


def _saved(file: Path) -> Screen:
    try:
        with file.open("rb") as stream:
            return parse_hierarchy(stream.read(MAX_BYTES + 1))
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Check the path.") from None
    except HierarchyError as error:
        raise UsageError(f"{file}: {error}") from None


async def _live(session: Session, device: str | None) -> Screen:
    async with session.pool() as pool, pool.lease(Demand("screen", device=device)) as slot:
        return await slot.worker.call(slot.worker.device.screen)
