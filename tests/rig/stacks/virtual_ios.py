"""The virtual phone's own driver."""

from contextlib import contextmanager

from devices.device import Platform
from devices.virtual import VirtualDevice

PLATFORM = Platform.IOS
SLOW = False


@contextmanager
def connect(handset):
    yield VirtualDevice(handset)
