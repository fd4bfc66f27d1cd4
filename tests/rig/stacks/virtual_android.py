"""The virtual phone's own driver."""

from contextlib import contextmanager

from devices.device import Platform
from devices.virtual import VirtualDevice

PLATFORM = Platform.ANDROID
SLOW = False


@contextmanager
def connect(handset):
    yield VirtualDevice(handset)
