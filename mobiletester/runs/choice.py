"""Which devices a run may have."""

from collections.abc import Collection
from dataclasses import dataclass

from devices import DeviceState, Platform
from mobiletester.runs.slot import Slot

CONSOLE = "console"
"""What stands in the place of a run's id while the console holds a device."""

_CURES = {
    DeviceState.LOCKED: "Unlock it.",
    DeviceState.UNAUTHORIZED: "Accept the debugging prompt on its screen.",
    DeviceState.OFFLINE: "Reconnect it.",
}
_CURES_BY_DRIVER = {
    (DeviceState.OFFLINE, "wda"): "Start WebDriverAgent on it, and check its url in devices.wda.",
    (DeviceState.OFFLINE, "appium"): "Start the Appium server, and check its url in devices.appium.",
    (DeviceState.UNAUTHORIZED, "appium"): "Check its credentials in devices.appium.",
}


@dataclass(frozen=True, slots=True)
class Demand:
    holder: str
    app: str | None = None
    platform: Platform | None = None
    device: str | None = None
    suite: str | None = None

    def admits(self, slot: Slot) -> bool:
        return self.platform in (None, slot.info.platform) and self.device in (None, slot.info.id)


def cure(state: DeviceState, driver: str) -> str:
    """What to do about a device that is not ready."""
    return _CURES_BY_DRIVER.get((state, driver), _CURES[state])


def candidates(demand: Demand, slots: Collection[Slot], since: float) -> list[Slot]:
    """The devices that are equally right for the demand, busy or not, in the order of choice.

    One that has not answered yet counts as having the app, so that the quickest answer does not decide.
    """

    def has_app(slot: Slot) -> bool | None:
        if not slot.knows(demand.app, since):
            # One that was not ready before may take long to say so again. It is waited for only as a last hope.
            return True if slot.state in (None, DeviceState.READY) else None
        return slot.state is DeviceState.READY and (demand.app is None or slot.apps[demand.app])

    def rank(slot: Slot) -> tuple[bool, bool]:
        # A lone run gets the same platform whatever the load. A suite spreads over both.
        return not has_app(slot), demand.suite is None and slot.info.platform is not Platform.ANDROID

    able = [slot for slot in slots if demand.admits(slot) and has_app(slot) is not False]
    best = min(map(rank, able), default=None)
    return sorted((slot for slot in able if rank(slot) == best), key=lambda slot: (slot.info.platform, slot.info.id))


def refusal(demand: Demand, slots: Collection[Slot], problems: Collection[str]) -> str:
    """Why there is no candidate, and what to do about it."""
    admitted = [slot for slot in slots if demand.admits(slot)]
    if not slots:
        cause = "No device is connected. Connect one and check it with `mobiletester doctor`, or try --virtual."
    elif not admitted:
        wanted = " ".join(filter(None, [demand.platform, "device", demand.device]))
        found = ", ".join(f"{slot.info.id} ({slot.info.platform})" for slot in slots)
        cause = f"There is no {wanted}. Connect it, or choose among {found}."
    else:
        ready = [slot.info.id for slot in admitted if slot.state is DeviceState.READY]
        causes = [
            f"No device has {demand.app} installed (looked at {', '.join(ready)}). Install it, or check packageName."
            if ready
            else "No device is ready."
        ]
        causes += [
            f"{slot.info.id} is {slot.state}. {cure(slot.state, slot.info.driver)}"
            for slot in admitted
            if slot.state in _CURES
        ]
        cause = " ".join(causes)
    return " ".join([cause, *problems])
