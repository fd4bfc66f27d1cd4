"""The adb driver, through a real adb server, to the stand-in phone."""

from contextlib import contextmanager

from devices.adb.device import AdbDevice
from devices.device import Platform
from tests.rig.android.phone import StandInPhone

PLATFORM = Platform.ANDROID


@contextmanager
def connect(handset):
    with StandInPhone(handset) as phone, driving(phone) as device:
        yield device


@contextmanager
def driving(phone, timeout=60):
    device = AdbDevice(phone.server.settings, phone.serial, timeout)
    try:
        yield device
    finally:
        device.release()
