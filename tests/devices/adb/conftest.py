import pytest

from devices import Platform
from devices.virtual import Handset, ManualClock
from tests.devices.conformance.probe import APP, Bench, probe_app
from tests.rig.android.phone import StandInPhone
from tests.rig.stacks.adb import driving


@pytest.fixture
def handset():
    return Handset(Platform.ANDROID, [probe_app()], clock=ManualClock())


@pytest.fixture
def phone(request, handset):
    with StandInPhone(handset, **getattr(request, "param", {})) as phone:
        yield phone


@pytest.fixture
def device(phone):
    with driving(phone) as device:
        yield device


@pytest.fixture
def bench(device, handset):
    device.launch(APP)
    return Bench(device, handset, handset.apps[APP], handset.clock)
