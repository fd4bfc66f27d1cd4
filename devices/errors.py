"""What can go wrong with a device. Each message gives the cause and the cure."""


class DeviceError(Exception):
    """The device or its driver cannot do what was asked. It says nothing about the app."""


class DeviceTimeoutError(DeviceError):
    """A call did not end in time. If it carried input, nobody knows whether that arrived."""


class HierarchyError(DeviceError):
    """The text is no screen hierarchy that can be read."""


class AppCrashedError(Exception):
    """The driver learned, in the middle of a call, that the app under test has died. The app is at fault."""
