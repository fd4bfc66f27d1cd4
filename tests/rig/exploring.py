"""Explores a small app on a virtual phone, on simulated time."""

from dataclasses import dataclass, field

from devices.virtual import App, Handset, VirtualDevice
from mobiletester.reports.exploration import Exploration
from mobiletester.runs.explore.explorer import Explorer
from mobiletester.runs.explore.request import ExploreRequest
from tests.rig.server import case, lab_in
from tests.rig.simulated_time import simulated_time

APP_ID = "com.example.explored"


def app_of(**routes):
    return App(APP_ID, **routes)


def case_of(*steps, **keys):
    return case(*steps, packageName=APP_ID, **keys)


@dataclass
class Explored:
    result: Exploration | None = None
    files: dict = field(default_factory=dict)
    walk: list = field(default_factory=list)
    """The step of each action."""
    afterwards: object = None

    @property
    def names(self):
        return [screen.name for screen in self.result.screens]

    @property
    def findings(self):
        return [(finding.kind.value, *finding.case.steps) for finding in self.result.findings]

    @property
    def notes(self):
        return "\n".join(self.result.notes)


def explore(folder, app, *, until="ended", model=None, agent=None, environ=None, then=None, platform="android", **keys):
    """`until` is the phase at which it is stopped. `then` is awaited with the lab afterwards."""
    explored = Explored()
    request = {"package_name": app.id, "any_device": True, "seed": 1, "use_model": model is not None, **keys}
    config = {"agent": {"screenshots": False, "a11y": "off", "executor": "DeepSeekV4Flash", **(agent or {})}}
    config |= model.settings("DeepSeekV4Flash") if model else {}

    async def run():
        def on_change(value):
            if value.actions > (explored.result.actions if explored.result else 0):
                explored.walk.append(value.doing)
            explored.result = value
            if value.phase == until:
                explorer.stop()

        phone = VirtualDevice(Handset(platform, [app], clock=clock))
        variables = (environ or {}) | (model.environ if model else {})
        async with lab_in(folder, [phone], config=config, environ=variables) as lab:
            listeners = {"on_change": on_change, "on_file": explored.files.__setitem__}
            explorer = Explorer("test", ExploreRequest(**request), lab.sessions, lab.runs, **listeners)
            await explorer.run()
            explored.afterwards = then and await then(lab)

    folder.mkdir(exist_ok=True)
    with simulated_time(device_seconds=0.3) as clock:
        clock.run(run())
    return explored
