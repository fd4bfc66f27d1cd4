"""iOS through WebDriverAgent. The driver is in `devices.wda.source`, so that reading settings loads no client."""

from devices.wda.settings import WdaSettings

__all__ = ["WdaSettings"]
