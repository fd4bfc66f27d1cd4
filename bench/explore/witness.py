"""Asks axe-core whether an accessibility finding is true."""

import asyncio

from bench.explore.replays import Replayer
from bench.vision.audit import Flag, ask_axe
from devices import Bounds
from devices.browser.device import BrowserDevice
from mobiletester.reports.exploration import ExplorationFinding


async def axe_evidence(replayer: Replayer, finding: ExplorationFinding) -> str:
    """The element for which axe-core reports the same rule, where the finding's case ends. Empty if there is none."""
    device, (case,) = replayer.app.device, replayer.read(finding.case.file)
    if not (isinstance(device, BrowserDevice) and finding.box and finding.rule):
        return ""
    replayer.app.set_buggy(False)
    async with replayer.lab.session(case.package_name) as session:
        await session.run_case(case)
        display = (await session.screen()).bounds
        violations, _ = await asyncio.to_thread(ask_axe, device, case.package_name, display)
    sides = (display.width, display.height) * 2
    area = Bounds(*(round(part * side) for (_, part), side in zip(finding.box, sides, strict=True)))
    ours = Flag(finding.rule, area, finding.title)
    return next((f"axe-core: {theirs.what[:70]}" for theirs in violations if ours.matches(theirs)), "")
