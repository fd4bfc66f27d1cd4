import pytest

from devices import DeviceError, DeviceState, Platform
from devices.virtual import Handset
from devices.wda import WdaSettings
from devices.wda.source import WdaSource
from tests.devices.conformance.probe import APP, probe_app
from tests.rig.android.server import wait_until
from tests.rig.ios.agent import WebDriverAgent
from tests.rig.ios.usbmuxd import usbmuxd

UDID = "00008030-001A2B3C4D5E802E"


@pytest.fixture
def cables():
    with usbmuxd() as phones:
        yield phones


def new_agent():
    return WebDriverAgent(Handset(Platform.IOS, [probe_app()]))


def over_usb(timeout=60):
    return WdaSource([WdaSettings(id="iphone", url=f"http+usbmux://{UDID}:8100")], timeout).scan()[0]


def test_input_reaches_the_phone_with_that_udid_and_no_other(cables):
    other, ours = new_agent(), new_agent()
    cables |= {"00008030-00000000000000FF": other, UDID: ours}
    device = over_usb()

    device.launch(APP)
    [pay] = [element for element in device.screen().shown if element.label == "Pay"]
    device.tap(pay.visible.centre)

    assert (ours.handset.tapped, other.requests) == (["Pay"], [])
    assert device.screenshot().data == ours.handset.screenshot()


@pytest.mark.parametrize("plugged_in", [{}, {UDID: None}], ids=["no cable", "no agent"])
def test_phone_is_offline_until_it_is_plugged_in_with_its_agent_running(cables, plugged_in):
    cables |= plugged_in
    device = over_usb()
    assert device.state() is DeviceState.OFFLINE
    with pytest.raises(DeviceError, match="Connect the device and start WebDriverAgent"):
        device.screen()

    cables[UDID] = new_agent()

    assert device.state() is DeviceState.READY


def test_questions_to_a_hung_agent_do_not_pile_up(cables):
    agent = cables[UDID] = new_agent()
    hang, device = agent.hold(), over_usb(timeout=0.2)

    assert {device.state() for _ in range(3)} == {DeviceState.OFFLINE}

    assert hang.reached.wait(60)
    assert len(agent.requests) == 1
    hang.end()
    wait_until(lambda: device.state() is DeviceState.READY)
