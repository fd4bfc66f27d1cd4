from itertools import combinations
from zipfile import ZipFile

from playwright.async_api import expect

from devices.virtual import App
from devices.virtual.widgets import Button, Page, Text
from tests.rig.dashboard import IN_BROWSER
from tests.rig.model_server import ModelServer
from tests.rig.server import body, phone
from tests.web.bakery import MARKUP
from tests.web.large_map import SCREENS, TABS, UNREACHED, show_large_map

pytestmark = IN_BROWSER

PLACES = """nodes => Object.fromEntries(nodes.map(node =>
  [node.dataset.screen, [node.offsetLeft, node.offsetTop, node.offsetWidth, node.offsetHeight]]))"""


class Library(App):
    """Three screens. Renew does nothing."""

    def __init__(self):
        super().__init__("com.example.library", home=Library.home, loans=Library.loans, hours=Library.hours)
        self.is_closed = False

    def home(self):
        links = [Button("My loans", lambda: self.go("loans")), Button("Opening hours", lambda: self.go("hours"))]
        return Page("Library", [*links, Button("Leave the library", lambda: setattr(self, "is_closed", True))])

    def loans(self):
        return Page("Loans", [Text("Two books are due"), Button("Renew", lambda: None)])

    def hours(self):
        return Page("Hours", [Text("Open every day")])


def nodes(web):
    return web.page.locator(".map-screen")


async def test_exploration_started_from_the_form_gives_a_map_a_finding_and_cases_that_pass(visit):
    app = Library()
    web = await visit("/cases", phones=[phone(apps=[app])])
    await web.press("Explore an app")
    await expect(web.find("dialog")).to_contain_text("It clears the app's data, and taps whatever it finds")
    await web.served.client.post("/cases", json=body('Tap "My loans"', name="See loans", packageName=app.id))
    await web.page.reload()
    await web.page.get_by_role("combobox", name="App").fill(app.id)
    await web.field("Device").select_option("virtual-android")
    await web.field("Never touch").fill("Leave the library\n")
    await web.find("dialog").get_by_label("Compare with the saved cases").check()
    await web.press("Start exploring")

    await expect(web.page.locator(".page-title .badge")).to_have_text("Finished")
    await expect(nodes(web).locator("img")).to_have_count(3)
    await expect(web.find("region", "Screen")).to_contain_text("Leave the library")
    assert not app.is_closed
    await expect(web.find("button", "Hours, no case reaches it")).to_be_visible()
    await web.press("Loans, 1 finding")
    details = web.find("region", "Screen")
    await expect(details.get_by_role("listitem")).to_contain_text(["Renew", "My loans", "See loans"])
    await expect(details.locator(".mark")).to_have_count(1)
    await details.get_by_role("button", name="Renew").click()
    await web.find("link", "See the run that reproduced it").click()
    await expect(web.page.locator(".page-title .badge")).to_have_text("Failed")
    await web.page.go_back()

    async with web.page.expect_download() as download:
        await web.press("Download")
    smoke = [name for name in ZipFile(await (await download.value).path()).namelist() if name.startswith("smoke/")]
    await web.press("Save as cases")
    await expect(web.page.locator(".toast")).to_contain_text("Saved")
    await web.open("/cases")
    await web.press(f"Run {len(smoke) + 1} cases")
    await expect(web.page.locator(".page-title .badge")).to_have_text("Passed")

    await web.open("/explore")
    await web.find("link", app.id).click()
    await web.press("Explore again")
    await expect(web.field("Never touch")).to_have_value("Leave the library\n")


async def test_exploration_runs_a_case_first_asks_the_model_saves_one_case_and_is_deleted(visit):
    app = Library()
    description = {"name": "Named by the model", "dangerous": []}
    with ModelServer(lambda _: description) as model:
        web = await visit(phones=[phone(apps=[app])], config=model.settings(), environ=model.environ)
        await web.served.client.post("/cases", json=body('Tap "My loans"', name="See loans", packageName=app.id))
        await web.open(f"/explore?new=1&device=virtual-android&app={app.id}&seed=1")
        await web.page.reload()
        await web.field("Run first").select_option(label="See loans")
        await web.field("Never touch").fill("Navigate up")
        await expect(web.find("dialog").get_by_label("Use the model")).to_be_checked()
        await web.press("Start exploring")
        await expect(web.page.locator(".page-title .badge")).to_have_text("Finished")
    await expect(nodes(web).first).to_contain_text("Named by the model")

    await web.find("region", "Findings").get_by_role("button", name="Renew").click()
    await web.find("region", "Findings").get_by_role("button", name="Save as case").click()
    await expect(web.page.locator(".toast")).to_contain_text("Saved")
    (saved,) = [case for case in (await web.json("/cases"))["cases"] if case["name"] != "See loans"]
    assert (saved["setup"], saved["steps"]) == (['Tap "My loans"'], ['Tap "Renew" and expect an effect'])

    await web.press("More")
    await web.find("menuitem", "Delete…").click()
    await web.press("Delete")
    await expect(web.find("heading", "Explore")).to_be_visible()
    await expect(web.find("link", app.id)).to_have_count(0)
    assert (await web.json("/explorations"))["explorations"] == [] and len((await web.json("/cases"))["cases"]) == 2


async def test_screens_stay_in_place_while_the_map_grows_and_stop_keeps_them(visit):
    web = await visit("/explore?new=1&device=virtual-android&app=com.example.myapp&seed=1")
    await web.press("Start exploring")
    await expect(nodes(web).nth(4)).to_be_attached()
    earlier = await nodes(web).evaluate_all(PLACES)
    await expect(nodes(web).nth(len(earlier) + 2)).to_be_attached()
    await expect(web.find("region", "Progress")).to_contain_text("Walking")
    later = await nodes(web).evaluate_all(PLACES)
    assert later.items() > earlier.items()
    assert await web.accessibility_faults() == []

    await web.press("Stop")
    await expect(web.page.locator(".page-title .badge")).to_have_text("Stopped")
    assert await nodes(web).count() >= len(later)
    assert [device["runId"] for device in (await web.json("/devices"))["devices"]] == [None, None]


async def test_ending_the_walk_still_writes_the_smoke_suite(visit):
    web = await visit("/explore?new=1&device=virtual-android&app=com.example.myapp&seed=1")
    await web.press("Start exploring")
    await expect(nodes(web).first).to_be_visible()
    await web.press("End the walk")
    await expect(web.page.locator(".page-title .badge")).to_have_text("Finished")
    await expect(web.find("region", "Notes")).to_contain_text("controls left to try")
    await expect(web.find("button", "Save as cases")).to_be_visible()


async def test_large_map_has_one_arrow_to_each_screen_and_no_overlap_at_any_zoom(visit):
    web = await visit()
    await show_large_map(web)
    arrows = web.page.locator(".map-arrows path")
    await expect(arrows).to_have_count(SCREENS - 1)
    await web.press("Screen 40, 1 finding, no case reaches it")
    await expect(arrows).to_have_count(SCREENS - 1 + len(TABS))
    while True:
        await expect(web.page.locator('.map-screen[aria-pressed="true"]')).to_be_in_viewport()
        places = (await nodes(web).evaluate_all(PLACES)).values()
        assert all(abs(a[0] - b[0]) >= a[2] or abs(a[1] - b[1]) >= a[3] for a, b in combinations(places, 2))
        if await web.find("button", "Zoom in").is_disabled():
            break
        await web.press("Zoom in")


async def test_map_is_walked_with_the_keyboard_and_shows_an_apps_text_as_text(visit):
    web = await visit()
    await show_large_map(web)
    title = web.find("region", "Screen").get_by_role("heading").first
    await expect(web.find("region", "Map")).to_contain_text(f"your cases never reach {len(UNREACHED)}")
    await web.find("button", "Next unreached screen").focus()
    for key, name in [("Tab", "Screen 1"), ("ArrowRight", MARKUP), ("ArrowDown", "A name"), ("Home", "Screen 1")]:
        await web.page.keyboard.press(key)
        await expect(title).to_contain_text(name)
        await expect(web.page.locator(".map-screen:focus")).to_contain_text(name)
    for id in UNREACHED[:2]:
        await web.press("Next unreached screen")
        await expect(title).to_have_text(f"Screen {id}")
    await expect(web.page.locator('img[src="x"]')).to_have_count(0)
