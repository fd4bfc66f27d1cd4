"""`mobiletester devices`."""

from mobiletester.cli.context import CommandContext, ExitCode
from mobiletester.cli.remote import connect
from mobiletester.cli.table import show_table
from mobiletester.runs.device_request import CONSOLE, EXPLORATION, SESSION
from mobiletester.runs.execution import DeviceStatus


async def list_devices(context: CommandContext, server: str | None) -> ExitCode:
    if server:
        async with connect(context, server) as remote:
            listing = await remote.devices()
    else:
        async with context.pool() as pool:
            listing = await pool.survey()
    rows = [
        (
            device.id,
            device.platform,
            "simulated" if device.simulated else device.driver,
            _state(device),
            device.name,
        )
        for device in listing.devices
    ]
    if rows:
        show_table(context, ("ID", "PLATFORM", "DRIVER", "STATE", "NAME"), rows)
    else:
        context.print("No device is connected. See `mobiletester doctor`, or try the simulated phones with --virtual.")
    for problem in listing.problems:
        context.print(problem, "yellow")
    return ExitCode.OK


def _state(device: DeviceStatus) -> str:
    if device.run_id is None:
        return device.state
    holders = {CONSOLE: "held by the console", SESSION: "held by a session", EXPLORATION: "held by an exploration"}
    return holders.get(device.run_id, f"busy with run {device.run_id}")
