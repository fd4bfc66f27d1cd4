"""The Appium driver, through a real Appium server, its UiAutomator2 driver and a real adb, to the stand-in phone."""

from contextlib import contextmanager

from devices.device import Platform
from tests.rig.android.server import free_port
from tests.rig.appium.android import AppiumReadyPhone
from tests.rig.appium.server import appium_device

PLATFORM = Platform.ANDROID


@contextmanager
def connect(handset):
    with AppiumReadyPhone(handset) as phone, driving(phone) as device:
        yield device


def driving(phone, timeout=60, **capabilities):
    prepared = {"skipServerInstallation": True, "skipDeviceInitialization": True}
    address = {"udid": phone.serial, "adbPort": phone.server.port, "systemPort": free_port()}
    return appium_device("appium-pixel", prepared | address | capabilities, timeout)
