"""The sample suite as a developer would code it, on uiautomator2 and on Appium.

Each step waits for its element, saves a screenshot and acts. Neither script looks for a crash or reads typed text back.
"""

import re
from pathlib import Path
from typing import Any, Protocol

from appium.webdriver.common.appiumby import AppiumBy
from selenium.webdriver.support.wait import WebDriverWait

from devices.virtual import SHOP_ID

_PATIENCE = 5
_DRAG = [(540, 1900), (540, 1400), (540, 900), (540, 900)]
_BACK = 4


class Script(Protocol):
    """A name is a text, `#id` or `@description`."""

    def start(self) -> None: ...
    def tap(self, name: str) -> None: ...
    def type(self, name: str, text: str) -> None: ...
    def see(self, name: str, *, shown: bool = True) -> None: ...
    def scroll_to(self, name: str) -> None: ...
    def back(self) -> None: ...


def sample_suite(app: Script) -> None:
    app.start()
    for name in ("#browse_button", "Canvas Backpack", "#add_button", "#tab_cart", "@Increase quantity"):
        app.tap(name)
    app.see("Total: $98.00")
    app.type("#promo_code", "SAVE10")
    app.tap("#apply_button")
    app.see("Total: $88.20")

    app.start()
    app.tap("#browse_button")
    app.scroll_to("Reading Lamp")
    app.tap("Reading Lamp")
    app.see("$69.00")
    app.back()
    app.type("#search", "kettle")
    app.see("Steel Kettle")
    app.see("Reading Lamp", shown=False)

    app.start()
    for name in ("#browse_button", "Market Tote", "#add_button", "#tab_cart", "#checkout_button", "#guest_button"):
        app.tap(name)
    app.type("#full_name", "Test Guest")
    app.type("#email", "guest@example.com")
    app.type("#address", "1 Example Street")
    app.tap("#place_order_button")
    app.see("Order placed")

    for password, texts in (("hunter2", ["Your orders"]), ("letmein", ["Wrong username or password", "Login"])):
        app.start()
        app.tap("#login_button")
        app.type("#username", "test@example.com")
        app.type("#password", password)
        app.tap("#submit_button")
        for text in texts:
            app.see(text)


class OnUiautomator2:
    def __init__(self, device: Any, folder: Path) -> None:
        self._device, self._picture = device, str(folder / "step.jpg")

    def start(self) -> None:
        self._device.app_start(SHOP_ID, ".MainActivity", stop=True)

    def tap(self, name: str) -> None:
        self.see(name)
        self._find(name).click()

    def type(self, name: str, text: str) -> None:
        self.see(name)
        self._find(name).set_text(text)

    def see(self, name: str, *, shown: bool = True) -> None:
        self._find(name).must_wait(shown, _PATIENCE)
        self._device.screenshot(self._picture)

    def scroll_to(self, name: str) -> None:
        self._find("#product_list").must_wait(timeout=_PATIENCE)
        while not self._find(name).exists:
            self._device.swipe_points(_DRAG, 0.17)
        self._device.screenshot(self._picture)

    def back(self) -> None:
        self._device.press(_BACK)
        self._device.screenshot(self._picture)

    def _find(self, name: str) -> Any:
        if name.startswith("#"):
            return self._device(resourceIdMatches=f".*:id/{name[1:]}")
        return self._device(**{"descriptionMatches" if name[0] == "@" else "textMatches": re.escape(name.lstrip("@"))})


class OnAppium:
    def __init__(self, driver: Any, folder: Path) -> None:
        self._driver, self._picture = driver, folder / "step.png"
        self._wait = WebDriverWait(driver, _PATIENCE, poll_frequency=0.01)

    def start(self) -> None:
        self._driver.terminate_app(SHOP_ID)
        self._driver.activate_app(SHOP_ID)

    def tap(self, name: str) -> None:
        self._shown(name).click()

    def type(self, name: str, text: str) -> None:
        self._shown(name).send_keys(text)

    def see(self, name: str, *, shown: bool = True) -> None:
        self._wait.until(lambda _: bool(self._find(name)) is shown)
        self._driver.save_screenshot(self._picture)

    def scroll_to(self, name: str) -> None:
        self._wait.until(lambda _: self._find("#product_list"))
        while not self._find(name):
            self._driver.swipe(*_DRAG[0], *_DRAG[-1], 500)
        self._driver.save_screenshot(self._picture)

    def back(self) -> None:
        self._driver.press_keycode(_BACK)
        self._driver.save_screenshot(self._picture)

    def _shown(self, name: str) -> Any:
        element = self._wait.until(lambda _: self._find(name))[0]
        self._driver.save_screenshot(self._picture)
        return element

    def _find(self, name: str) -> Any:
        tests = {"#": f"@resource-id='{SHOP_ID}:id/{name[1:]}'", "@": f"@content-desc='{name[1:]}'"}
        return self._driver.find_elements(AppiumBy.XPATH, f"//*[{tests.get(name[0], f'@text={name!r}')}]")
