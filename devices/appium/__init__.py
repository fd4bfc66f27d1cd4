"""Android and iOS through Appium. The driver is in `devices.appium.source`, so that settings load no client."""

from devices.appium.settings import AppiumSettings

__all__ = ["AppiumSettings"]
