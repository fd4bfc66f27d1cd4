"""The audit of a page in the real Chromium."""

import pytest

from devices import Platform
from mobiletester.accessibility.audit import Auditor
from mobiletester.vision.frame import Frame
from tests.rig.browser.phone import browser_phone
from tests.rig.browser.site import serve

pytestmark = pytest.mark.slow

PAGE = """<!doctype html><meta name="viewport" content="width=device-width">
<style>body { font: 16px sans-serif } div, p { margin: 0 0 24px }
.tiny { width: 16px; height: 16px; padding: 0 }</style>
<div><button id="icon" style="width: 40px; height: 40px"><span aria-hidden="true">x</span></button></div>
<div><a href="#clock" style="display: inline-block"><span title="Choose a time"
  style="display: block; width: 30px; height: 30px"></span></a></div>
<div>Email <input id="captioned"></div>
<div><label>Name <input id="labelled"></label></div>
<div><img width="40" height="40" src="dot.svg"> <img width="40" height="40" src="dot.svg" alt=""></div>
<div><button class="tiny" id="less" aria-label="Less"></button><button
  class="tiny" id="more" aria-label="More"></button></div>
<div><button class="tiny" id="alone" aria-label="Help"></button></div>
<div style="position: relative; height: 70px">
  <input aria-label="Time" style="position: absolute; top: 18px; width: 300px; height: 40px">
  <div id="pop-up" style="position: absolute; left: 80px; width: 120px; height: 22px; background: white">
    <a href="#cancel" style="display: block; height: 16px; line-height: 16px">Cancel</a></div></div>
<p>Read the <a href="#a">terms</a><br>and the <a href="#b">policy</a></p>
<h2 id="faint" style="font: 16px sans-serif; color: #777">Just too faint</h2>
<p id="enough" style="color: #767676">Just enough</p>
<p id="large" style="color: #888; font-size: 24px">Large text</p>
<h3 id="translucent" style="font: 14px sans-serif; opacity: .4">Translucent</h3>
<div><button disabled style="color: #ccc">Disabled</button></div>
"""
DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>'


def test_a_page_is_judged_by_its_accessible_names_its_spacing_and_its_declared_colours():
    with serve(files={"/index.html": PAGE, "/dot.svg": DOT}) as site, browser_phone({"app": site.url}) as device:
        device.launch("app")
        screen = device.screen()
        findings = Auditor(Platform.WEB, "app").audit(screen, Frame(device.screenshot(), screen)).findings
    assert sorted((each.rule, each.element.partition("#")[2] or each.element.split()[0]) for each in findings) == [
        ("no-name", "captioned"),
        ("no-name", "icon"),
        ("no-name", "image"),
        ("text-contrast", "faint"),
        ("text-contrast", "translucent"),
        ("touch-target", "less"),
        ("touch-target", "more"),
    ]
    assert "The text is #777777 on #ffffff, a contrast of 4.4:1. Raise it to 4.5:1." in [e.message for e in findings]
