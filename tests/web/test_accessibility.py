import pytest
from playwright.async_api import expect

from devices.virtual.widgets import Icon
from tests.rig.dashboard import DESKTOP, IN_BROWSER, PHONE
from tests.rig.server import FALSE, TRUE, body
from tests.web.bakery import BakeryLab
from tests.web.large_map import show_large_map

pytestmark = IN_BROWSER

IN_EACH_LAYOUT = pytest.mark.parametrize(
    ("size", "colours"), [(DESKTOP, "light"), (PHONE, "dark")], ids=["desktop", "phone"]
)


@IN_EACH_LAYOUT
async def test_no_page_has_a_serious_violation_or_scrolls_sideways(visit, size, colours):
    web, faults = await visit(), []
    await web.page.set_viewport_size(size)
    await web.page.emulate_media(color_scheme=colours)

    async def check(ready):
        await expect(ready).to_be_visible()
        faults.extend((web.page.url, fault) for fault in await web.accessibility_faults())

    await web.served.client.post("/cases", json=body(TRUE, FALSE, TRUE, name="A long name " * 12, tags=["smoke"]))
    await web.open("/cases")
    await web.page.get_by_role("link", name="A long name").click()
    await web.press("Run Test")
    await check(web.find("img", "Failed"))
    await web.find("link", "See the evidence").click()
    await check(web.find("list", "Timeline"))
    await web.served.client.post("/console", json={"packageName": "com.example.myapp", "askFirst": True})
    for step in (TRUE, "Tap Login", "Go back"):
        await web.served.client.post("/message", json={"content": step, "type": "user"})
    await show_large_map(web)
    await web.find("region", "Smoke suite").get_by_role("button", name="Reach").click()
    await web.page.get_by_role("button", name="Screen 40, 1 finding").click()
    await web.find("region", "Screen").get_by_role("button", name="The app crashed").click()
    await check(web.find("link", "See the run that reproduced it"))
    for path, ready in {
        "/explore": web.find("img", "Finished"),
        "/explore?new=1": web.find("button", "Start exploring"),
        "/cases": web.page.get_by_role("img", name="Last runs"),
        "/history": web.find("img", "Failed"),
        "/history?view=cases": web.find("img", "Cost by day"),
        "/history?view=suites": web.text("No suite is found"),
        "/devices": web.text("Held by the console"),
        "/console": web.find("button", "Approve"),
        "/settings": web.find("button", "Check again"),
    }.items():
        await web.open(path)
        await check(ready)
    await web.page.keyboard.press("Control+k")
    await check(web.find("menuitem", "Devices"))
    assert faults == []


@IN_EACH_LAYOUT
async def test_comparison_findings_and_video_have_no_serious_violation_and_fit(visit, size, colours):
    lab, looks = await BakeryLab.start(visit), 'The screen looks like "home"'
    web = lab.web
    await web.page.set_viewport_size(size)
    await web.page.emulate_media(color_scheme=colours)
    await lab.run(looks)
    lab.app.icon = Icon.BAG
    await lab.show(looks, video="on")
    await web.press("Accept")
    await web.page.locator(".rule > button").first.click()
    await expect(web.find("button", "Accepted")).to_be_visible()
    await expect(web.find("button", "Play")).to_be_enabled()
    assert await web.accessibility_faults() == []
    await web.press("Enlarge: Old")
    await web.press("Slide")
    assert await web.accessibility_faults() == []
