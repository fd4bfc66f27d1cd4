"""What the walk does on a web site, in the real browser."""

import pytest

from mobiletester.runs.explore.explorer import Explorer
from mobiletester.runs.explore.request import ExploreRequest
from tests.rig.browser.lab import LentDevice
from tests.rig.browser.phone import browser_phone
from tests.rig.browser.site import serve
from tests.rig.exploring import APP_ID
from tests.rig.server import lab_in

pytestmark = pytest.mark.slow

HEAD = '<meta name="viewport" content="width=device-width">'
OTHER = f"""{HEAD}<h1>Elsewhere</h1><button onclick="fetch('/followed')">Follow</button>"""
HOME = """<h1>Plants</h1><p><a href="{other}">Our author</a></p>
<select aria-label="Action" onchange="fetch('/chosen')"><option>Keep<option>Delete all plants</select>
<select aria-label="Key"><option>None<option>Key s3cr3t-value</select>"""


PAGES = {
    "/index.html": '<h1>People</h1><p><a href="/ada.html">Ada</a></p>',
    "/ada.html": """<h1>Profile: Ada</h1><p style="height: 1500px"></p>
<button onclick="sheet.showModal()">Choose a day</button>
<dialog id="sheet"><h2>Which day?</h2><button onclick="sheet.close()">Never mind</button></dialog>""",
}


async def test_a_long_page_that_a_pop_up_leaves_scrolled_is_checked_by_its_heading_without_the_data_in_it(tmp_path):
    request = ExploreRequest(package_name=APP_ID, any_device=True, seed=1, use_model=False, max_actions=4)
    config = {"agent": {"screenshots": False, "a11y": "off"}}
    with (
        serve(files={path: HEAD + body for path, body in PAGES.items()}) as site,
        browser_phone({APP_ID: site.url}) as device,
    ):
        async with lab_in(tmp_path, [LentDevice(device)], server=False, config=config) as lab:
            listeners = {"on_change": lambda _: None, "on_file": lambda *_: None}
            result = await Explorer("test", request, lab.sessions, lab.runs, **listeners).run()
    assert [case.steps for case in result.suite] == [
        (
            'Verify the "People" screen is visible',
            'Tap "Ada"',
            'Verify "Profile" is visible',
            'Tap "Choose a day"',
            'Verify the "Which day?" screen is visible',
        )
    ], result.notes


async def test_the_walk_stays_on_the_site_and_chooses_no_avoided_or_secret_option(tmp_path):
    states = []

    def on_change(value):
        states.append(value.model_dump_json())
        if value.phase == "reproducing":
            explorer.stop()

    request = ExploreRequest(package_name=APP_ID, any_device=True, seed=1, use_model=False, avoid=("Delete",))
    options = {
        "config": {"agent": {"screenshots": False, "a11y": "off"}},
        "environ": {"MOBILETESTER_SECRET_KEY": "s3cr3t-value"},
    }
    with (
        serve(files={"/index.html": OTHER}) as other,
        serve(files={"/index.html": HEAD + HOME.format(other=other.url)}) as site,
        browser_phone({APP_ID: site.url}) as device,
    ):
        async with lab_in(tmp_path, [LentDevice(device)], server=False, **options) as lab:
            explorer = Explorer("test", request, lab.sessions, lab.runs, on_change=on_change, on_file=print)
            result = await explorer.run()
    assert {
        "screens": [(screen.name, screen.avoided) for screen in result.screens],
        "asked": {"/", "/followed"} & set(other.requests) | {"/chosen"} & set(site.requests),
        "has_secret": any("s3cr3t" in state for state in states),
    } == {"screens": [("Plants", ("Action",))], "asked": {"/"}, "has_secret": False}
