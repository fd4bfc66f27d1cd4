"""The WebDriverAgent driver, on facebook-wda, to the stand-in agent."""

from contextlib import contextmanager

from devices.device import Platform
from devices.wda import WdaSettings
from devices.wda.source import WdaSource
from tests.rig.ios.agent import WebDriverAgent

PLATFORM = Platform.IOS
SLOW = False


@contextmanager
def connect(handset):
    with WebDriverAgent(handset) as agent, driving(agent) as device:
        yield device


@contextmanager
def driving(agent, timeout=60):
    [device] = WdaSource([WdaSettings(id="wda-iphone", url=agent.url)], timeout).scan()
    try:
        yield device
    finally:
        device.release()
