"""Phones: one protocol, one screen model, and a driver for each way of reaching a device."""

from devices.device import (
    AppHealth,
    AppState,
    Device,
    DeviceInfo,
    DeviceSource,
    DeviceState,
    Key,
    Orientation,
    Platform,
)
from devices.errors import AppCrashedError, DeviceError, DeviceTimeoutError, HierarchyError
from devices.geometry import Bounds, Point
from devices.hierarchy import parse_hierarchy
from devices.screen import Element, Obstacle, Role, Screen
from devices.screenshot import Screenshot

__all__ = [
    "AppCrashedError",
    "AppHealth",
    "AppState",
    "Bounds",
    "Device",
    "DeviceError",
    "DeviceInfo",
    "DeviceSource",
    "DeviceState",
    "DeviceTimeoutError",
    "Element",
    "HierarchyError",
    "Key",
    "Obstacle",
    "Orientation",
    "Platform",
    "Point",
    "Role",
    "Screen",
    "Screenshot",
    "parse_hierarchy",
]
