import sys
from pathlib import Path

import pytest

from devices import DeviceError
from devices.browser import BrowserSettings
from devices.browser.addresses import address_of
from devices.browser.source import BrowserSource
from mobiletester.settings import SettingsError
from tests.rig.server import settings_in

HOME = "http://127.0.0.1:8081/shop/index.html"


def source(chromium=None):
    return BrowserSource([BrowserSettings(id="web", apps={"com.shop": HOME}, chromium=chromium)], 30)


def test_a_scan_gives_the_same_device_each_time_which_has_the_configured_apps():
    browsers = source(sys.executable)
    [device] = browsers.scan()
    assert browsers.scan() == [device]
    assert (device.info.id, device.has_app("com.shop"), device.has_app(HOME)) == ("web", True, False)
    with pytest.raises(DeviceError, match="web build"):
        device.install(Path("shop.apk"))


def test_a_missing_chromium_is_reported_with_its_cure(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match=r"looked for chromium, .*Install Chromium"):
        source().scan()


def test_a_missing_playwright_is_reported_with_its_cure(monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(DeviceError, match=r"pip install '\.\[browser\]'"):
        source().scan()


@pytest.mark.parametrize("url", ["localhost:8081", "file:///app/index.html", "http://ada:hunter2@localhost/", ""])
def test_an_app_needs_a_plain_web_address(tmp_path, url):
    with pytest.raises(SettingsError, match=r"devices\.browser\.0\.apps\.com\.shop: write it as") as error:
        settings_in(tmp_path, {"devices": {"browser": [{"id": "web", "apps": {"com.shop": url}}]}})
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("shop://cart?id=7", "http://127.0.0.1:8081/shop/cart?id=7"),
        ("shop:////other.test/", "http://127.0.0.1:8081/shop/other.test/"),
        ("HTTP://127.0.0.1:8081/help", "HTTP://127.0.0.1:8081/help"),
    ],
)
def test_a_link_becomes_a_page_of_the_app(link, address):
    assert address_of(link, HOME) == address


@pytest.mark.parametrize(
    "link",
    [
        "http://127.0.0.1:8082/",
        "https://127.0.0.1:8081/",
        "http://127.0.0.1:8081@other.test/",
        "http://other.test\\@127.0.0.1:8081/",
        "http://127.0.0.1:8081.other.test/",
        "//other.test/",
        "file:///notes.txt",
        "javascript:alert(1)",
        "data:text/html,hello",
    ],
)
def test_a_step_cannot_send_the_browser_to_another_site(link):
    with pytest.raises(DeviceError, match="leads out of the app"):
        address_of(link, HOME)
