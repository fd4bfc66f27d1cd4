from dataclasses import dataclass

import pytest

from devices import AppState, Device
from tests.devices.conformance.probe import APP
from tests.rig.browser.phone import browser_phone, in_page
from tests.rig.browser.site import Site, serve

OTHER = f"{APP}.other"
HEAD = '<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">'


@pytest.fixture(scope="package")
def site():
    with serve() as site:
        yield site


@pytest.fixture(scope="package")
def device(site):
    """One Chromium for all, since a start takes a second."""
    with browser_phone({APP: site.url, OTHER: f"{site.url}other/"}) as device:
        yield device


@dataclass(frozen=True)
class Opened:
    device: Device
    site: Site

    def __call__(self, body, head=HEAD):
        self.site.files["/index.html"] = head + body
        if self.device.health(APP).state is AppState.IN_FRONT:
            self.device.open_link(APP, self.site.url)  # It spares a new process.
        else:
            self.device.launch(APP)
        return self

    def find(self, label):
        [element] = [element for element in self.device.screen().elements if element.label == label]
        return element

    def tap(self, label):
        self.device.tap(self.find(label).visible.centre)

    def ask(self, script):
        return in_page(self.device, APP, script)

    @property
    def labels(self):
        return [element.label for element in self.device.screen().shown if element.label]


@pytest.fixture
def page(device, site):
    """Call it with the body of a page to open that as the app."""
    site.files.clear()
    site.requests.clear()
    return Opened(device, site)
