"""An app of three screens with one crash, which an exploration finishes in a few actions."""

import shutil
from functools import cache

from devices.virtual import App, Handset, VirtualDevice
from devices.virtual.widgets import Button, Page, Text
from mobiletester import ExploreRequest
from tests.rig.server import LONG_WAIT, case, lab_in
from tests.rig.simulated_time import simulated_time
from tests.runs.test_released_data import KEEP, restore_released_data

NOTES_ID = "com.example.notes"
DEVICE = "virtual-android"
# Text from an app must stay text in a terminal and in a file name.
ODD_TITLE = "../About \x1b[2J[bold]"
REQUEST = {"packageName": NOTES_ID, "device": DEVICE, "seed": 1, "useModel": False}


def notes_app():
    return App(
        NOTES_ID,
        home=lambda app: Page("Notes", [Button("Open the list", lambda: app.go("list"))]),
        list=lambda app: Page(
            "All notes", [Button("Export", lambda: app.crash("No disk")), Button("About", lambda: app.go("about"))]
        ),
        about=lambda app: Page(ODD_TITLE, [Text("Version one")]),
    )


def notes_phone(id=None, **options):
    return VirtualDevice(Handset("android", [notes_app()], **options), id)


def notes_case(*steps, **keys):
    return case(*steps, packageName=NOTES_ID, **keys)


def request(**keys):
    return ExploreRequest.model_validate(REQUEST | keys)


def waiting_request(**keys):
    """It holds its device until it is stopped."""
    return request(before=notes_case(LONG_WAIT), **keys)


def in_lab(folder, use, **options):
    """What `use(lab)` returns, on simulated time. It takes the options of `lab_in`."""

    async def run():
        async with lab_in(folder, [notes_phone(clock=clock)], **options) as lab:
            return await use(lab)

    with simulated_time() as clock:
        return clock.run(run())


def explore(folder, **options):
    """A finished exploration, in the history of that folder."""

    async def use(lab):
        return await lab.explorations.wait((await lab.explorations.start(request())).id)

    return in_lab(folder, use, **options)


def restore_explored(tmp_path_factory, folder):
    """Gives the folder a history of the first release, to which a finished exploration was added, and returns that."""
    source = tmp_path_factory.getbasetemp() / "explored"
    exploration = _explore_once(source)
    shutil.copytree(source / "data", folder / "data")
    return exploration


@cache
def _explore_once(folder):
    folder.mkdir()
    restore_released_data(folder)
    return explore(folder, config=KEEP | {"agent": {"a11y": "off"}})
