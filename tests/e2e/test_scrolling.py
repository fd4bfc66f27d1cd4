"""A page that has something of its own to move just where a scroll would begin."""

import pytest

from mobiletester.cases.case import parse_case
from tests.rig.browser.lab import format_run, scripted_lab
from tests.rig.browser.phone import browser_phone
from tests.rig.browser.site import serve
from tests.rig.server import finished

pytestmark = pytest.mark.slow

APP = "com.example.form"
# A drag begins at four fifths of the screen's 844 pixels.
PLACE = "position: absolute; top: 630px; left: 10px; width: 370px; height: 90px; margin: 0"
PAGE = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
{inner}<button style="margin-top: 1200px" onclick="this.textContent = 'Saved'">Save</button>"""
INNER = {
    "list": f'<select multiple aria-label="Plants" style="{PLACE}">{"<option>Fern" * 200}</select>',
    "slider": f'<input type="range" aria-label="Water" value="5" style="{PLACE}" oninput="fetch(`/moved`)">',
}


async def test_the_page_scrolls_and_an_inner_list_or_a_slider_stays_as_it_is(tmp_path):
    steps = ['Tap "Save"', 'Verify "Saved" is visible']
    with serve() as site, browser_phone({APP: site.url}) as device:
        async with scripted_lab(tmp_path, device, {}) as lab:
            for name, inner in INNER.items():
                site.files["/index.html"] = PAGE.format(inner=inner)
                run = await finished(lab, parse_case({"goal": name, "packageName": APP, "steps": steps}))
                assert (run.status, "/moved" in site.requests) == ("passed", False), format_run(run)
