import pytest

from devices.virtual import ManualClock
from tests.devices.conformance.probe import APP, Bench, probe_app
from tests.rig.every_stack import attach, react_native, stack  # noqa: F401


@pytest.fixture
def bench(attach):  # noqa: F811
    clock, app = ManualClock(), probe_app()
    handset, device = attach(app, clock=clock)
    device.launch(APP)
    return Bench(device, handset, app, clock)
