"""Which device a run needs. The local pool and the fleet both schedule by these rules."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from devices import DeviceInfo, DeviceState, Platform
from mobiletester.runs.execution import DeviceList, DeviceStatus
from mobiletester.runs.job import Job

CONSOLE = "console"
"""The holder of a device that the console has."""
SESSION = "session"
"""The holder of a device that `lab.session` has."""
EXPLORATION = "exploration"
"""The holder of a device that an exploration walks on. The cases that it replays are ordinary runs."""

_FIXES = {
    DeviceState.LOCKED: "Unlock it.",
    DeviceState.UNAUTHORIZED: "Accept the debugging prompt on its screen.",
    DeviceState.OFFLINE: "Reconnect it.",
}
_FIXES_BY_DRIVER = {
    (DeviceState.OFFLINE, "wda"): "Start WebDriverAgent on it, and check its url in devices.wda.",
    (DeviceState.OFFLINE, "appium"): "Start the Appium server, and check its url in devices.appium.",
    (DeviceState.UNAUTHORIZED, "appium"): "Check its credentials in devices.appium.",
}


@dataclass(frozen=True, slots=True)
class DeviceRequest:
    """The device that a run needs. A field that is None matches any device."""

    holder: str = ""
    """Who gets the device, such as a run's id. A request that is only matched against devices needs none."""
    app: str | None = None
    platform: Platform | None = None
    device: str | None = None
    suite: str | None = None

    @classmethod
    def for_job(cls, job: Job) -> Self:
        return cls(job.id, job.case.package_name, job.case.platform, job.case.device, job.suite)

    @property
    def prefers_one_platform(self) -> bool:
        """A single run gets the same platform whatever the load. A suite spreads over all platforms."""
        return not (self.suite or self.platform or self.device)

    def by_preference(self) -> list[Self]:
        """The requests to try in turn. The first that has a matching device is served, even if that one is busy."""
        return [replace(self, platform=each) for each in sorted(Platform)] if self.prefers_one_platform else [self]

    def admits(self, device: DeviceInfo | DeviceStatus) -> bool:
        """Whether the platform and the name fit, whatever the device's state and apps."""
        own_id = device.own_id if isinstance(device, DeviceStatus) else device.id
        return self.platform in (None, device.platform) and self.device in (None, device.id, own_id)


def how_to_fix(state: DeviceState, driver: str) -> str:
    """What to do about a device that is not ready."""
    return _FIXES_BY_DRIVER.get((state, driver), _FIXES[state])


def matching_devices(request: DeviceRequest, devices: Iterable[DeviceStatus]) -> list[DeviceStatus]:
    """The devices that could serve the request, busy or not. `devices` must have been listed for its app."""
    return [
        one for one in devices if request.admits(one) and one.state is DeviceState.READY and one.has_app is not False
    ]


def no_device_message(request: DeviceRequest, listing: DeviceList) -> str:
    """Why no device matches, and how to fix it."""
    admitted = [device for device in listing.devices if request.admits(device)]
    if not listing.devices:
        cause = "No device is connected. Connect one and check it with `mobiletester doctor`, or try --virtual."
    elif not admitted and (named := [one for one in listing.devices if request.device in (one.id, one.own_id)]):
        cause = (
            f"The case is for {request.platform}, and {request.device} is {named[0].platform}. "
            "Change the case's platform, or choose another device."
        )
    elif not admitted:
        wanted = " ".join(filter(None, [request.platform, "device", request.device]))
        found = ", ".join(f"{device.id} ({device.platform})" for device in listing.devices)
        cause = f"There is no {wanted}. Connect it, or choose among {found}."
    else:
        ready = [device.id for device in admitted if device.state is DeviceState.READY]
        causes = [
            f"No device has {request.app} installed (looked at {', '.join(ready)}). Install it, or check packageName."
            if ready
            else "No device is ready."
        ]
        causes += [
            f"{one.id} is {one.state}. {how_to_fix(one.state, one.driver)}" for one in admitted if one.state in _FIXES
        ]
        cause = " ".join(causes)
    return " ".join([cause, *listing.problems])
