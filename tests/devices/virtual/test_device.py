import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from devices import DeviceError, DeviceState, Key, Platform
from devices.virtual import BUGGY_SHOP_ID, SHOP_ID, VirtualDevice, VirtualSource
from devices.virtual.widgets import Button, Page


def home(app):
    return Page("Home", [Button("Send", lambda: (app.toast("Sent"), app.log("sending"), app.go("details")))])


def labels(device):
    return [element.label for element in device.screen().shown]


def test_source_has_two_simulated_phones_with_both_builds():
    source = VirtualSource()
    devices = source.scan()
    assert [device.info.id for device in devices] == ["virtual-android", "virtual-ios"]
    assert devices == source.scan()
    for device in devices:
        assert device.info.simulated
        assert "Simulated" in device.info.name
        assert [device.has_app(app) for app in (SHOP_ID, BUGGY_SHOP_ID, "com.other")] == [True, True, False]


def test_tap_toast_log_and_back_work_through_the_protocol(stage):
    phone = stage(home, details=lambda _: Page("Details"))
    device = VirtualDevice(phone)
    device.tap(next(element for element in device.screen().shown if element.label == "Send").visible.centre)
    assert {"Details", "Sent"} <= set(labels(device))
    assert "sending" in device.log(phone.app.id)
    device.press(Key.BACK)
    assert "Home" in labels(device)


def test_interrupted_tap_never_arrives_and_the_next_one_does(stage):
    phone = stage(lambda _: Page("Home", [Button("Pay")]))
    waiting = threading.Event()
    device = VirtualDevice(phone, input_delay=lambda: waiting.set() or 120)
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(device.tap, phone.locate("Pay").centre)
        assert waiting.wait(60)
        device.interrupt()
        with pytest.raises(DeviceError, match="interrupted"):
            call.result(60)
    assert phone.tapped == []
    device.input_delay = 0
    device.tap(phone.locate("Pay").centre)
    assert phone.tapped == ["Pay"]


def test_device_says_what_it_cannot_do(stage, platform):
    phone = stage(home)
    device = VirtualDevice(phone)
    assert ("keychain" in (device.clear_data(phone.app.id) or "")) == (platform is Platform.IOS)
    with pytest.raises(DeviceError, match="simulated"):
        device.install(Path("app.apk"))
    phone.locked = True
    assert device.state() is DeviceState.LOCKED
