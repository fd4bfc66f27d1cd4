"""The Appium driver, through a real Appium server and its XCUITest driver, to the stand-in WebDriverAgent."""

import uuid
from contextlib import contextmanager

from devices.device import Platform
from tests.rig.appium.server import appium_device
from tests.rig.ios.agent import WebDriverAgent

PLATFORM = Platform.IOS


@contextmanager
def connect(handset):
    with WebDriverAgent(handset) as agent, driving(agent) as device:
        yield device


def driving(agent, timeout=60, **capabilities):
    # From iOS 18 on, the driver also looks for a tunnel to the device.
    phone = {"platformName": "iOS", "platformVersion": "17.5", "udid": uuid.uuid4().hex, "webDriverAgentUrl": agent.url}
    return appium_device("appium-iphone", phone | capabilities, timeout)
