"""Chromium as a touch phone. The driver is in `devices.browser.source`, so that reading settings loads no client."""

from devices.browser.settings import BrowserSettings

__all__ = ["BrowserSettings"]
