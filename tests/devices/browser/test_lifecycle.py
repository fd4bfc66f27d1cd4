import threading
import time
from urllib.parse import unquote

import pytest

from devices import AppCrashedError, AppState, DeviceError, Key, Point
from tests.devices.conformance.probe import APP
from tests.rig.browser.phone import browser_phone, in_page

pytestmark = pytest.mark.slow

OTHER = f"{APP}.other"
THROWS = """<button onclick="console.log('saving'); window.taps = (window.taps ?? 0) + 1; null.disk">Save</button>"""
DATA = "[localStorage.user ?? null, document.cookie, window.draft ?? null]"
KEEP_DATA = "localStorage.user = 'ada'; document.cookie = 'token=7'; window.draft = 'text'"


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_launch_is_cold_and_keeps_the_data(page, device):
    page("Home").ask(KEEP_DATA)
    device.launch(APP)
    assert page.ask(DATA) == ["ada", "token=7", None]


def test_clearing_data_wipes_it_or_says_what_is_left(page, device):
    page("Home").ask(KEEP_DATA)
    assert device.clear_data(APP) is None
    device.launch(APP)
    assert page.ask(DATA) == [None, "", None]


def test_the_data_outlives_a_release_that_ends_the_browser(page, device):
    page("Home").ask(KEEP_DATA)
    browser = device._chromium._starting.result()
    device.close_app(APP)
    device.release()
    assert not browser.is_connected()
    device.launch(APP)
    assert page.ask(DATA) == ["ada", "token=7", None]


def test_a_browser_that_has_died_is_an_error_and_the_next_launch_starts_another(page, device):
    page("Home")
    device._thread.run(device._chromium._starting.result().close())
    with pytest.raises(DeviceError, match="browser"):
        device.health(APP)
    device.launch(APP)
    assert page.labels == ["Home"]


def test_a_crash_is_noticed_and_the_tap_that_caused_it_is_not_repeated(page, device):
    page(THROWS).tap("Save")
    health = device.health(APP)
    assert (health.state, health.log.partition(":")[0]) == (AppState.CRASHED, "TypeError")
    assert "log: saving" in device.log(APP)
    with pytest.raises(AppCrashedError, match="disk"):
        page.tap("Save")
    assert page.ask("taps") == 1


@pytest.mark.parametrize("script", ["throw 'Disk on fire'", "Promise.reject(new Error('Disk on fire'))"])
def test_whatever_goes_uncaught_at_the_start_is_a_crash(page, device, script):
    page(f"<script>{script}</script>")
    until(lambda: device.health(APP).state is AppState.CRASHED)
    assert "Disk on fire" in device.health(APP).log


def test_another_apps_crash_does_not_count(page, device, site):
    site.files["/other/index.html"] = "<script>localStorage.other = 1; throw new Error('Not ours')</script>"
    device.launch(OTHER)
    page("Home")
    assert (device.health(OTHER).state, device.health(APP).state) == (AppState.CRASHED, AppState.IN_FRONT)
    assert "Not ours" not in device.log(APP)
    assert page.ask("localStorage.other") is None
    device.close_app(OTHER)


def test_a_page_that_never_answers_is_not_responding_and_can_be_launched_again(page, device, monkeypatch):
    page('<button onclick="for (;;);">Freeze</button>')
    point = page.find("Freeze").visible.centre
    monkeypatch.setattr(device._tabs[APP][0], "_hang_timeout", 0.5)
    with pytest.raises(AppCrashedError, match="answered nothing"):
        device.tap(point)
        until(lambda: not device.screen())
    assert device.health(APP).state is AppState.NOT_RESPONDING
    assert page("Again").labels == ["Again"]


@pytest.mark.parametrize("rest", ["item.html?id=7&tag=a%20b#top", 'item.html?q=it\'s "$(injected)"; 東京'])
def test_a_link_reaches_the_running_app_exactly(page, device, site, rest):
    site.files["/item.html"] = "Item"
    for link in (f"probe://{rest}", site.url + rest):
        page("Home")
        device.open_link(APP, link)
        assert unquote(page.ask("location.href")) == unquote(site.url + rest)


def test_an_app_whose_server_has_no_such_page_is_an_error_that_keeps_the_query_to_itself(page):
    with browser_phone({APP: f"{page.site.url}gone?key=hunter2"}) as device, pytest.raises(DeviceError) as error:
        device.launch(APP)
    assert f"{page.site.url}gone (HTTP 404)" in str(error.value)
    assert "hunter2" not in str(error.value)


def test_back_closes_a_modal_before_it_leaves_the_app(page, device):
    device.close_app(APP)
    page('Home<dialog id="ask" style="padding: 80px">Sure?</dialog><script>ask.showModal()</script>')
    assert page.labels == ["Sure?"]
    device.press(Key.BACK)
    assert page.labels == ["Home"]
    device.press(Key.BACK)
    assert (device.health(APP).state, page.labels) == (AppState.IN_BACKGROUND, [])
    assert device.screenshot().image().size == (390, 844)


def test_back_passes_over_the_answer_to_a_form_and_does_not_send_it_again(page, device, site):
    site.files |= {"/sent.html": '<a href="help.html">Help</a>', "/help.html": "Help text"}
    page('<form method="post" action="sent.html"><button>Send</button></form>').tap("Send")
    until(lambda: page.labels == ["Help"])
    page.tap("Help")
    until(lambda: page.labels == ["Help text"])
    device.press(Key.BACK)
    until(lambda: page.labels == ["Send"])
    assert site.requests.count("/sent.html") == 1


def test_a_new_tab_lies_over_the_app_until_back(page, device, site):
    site.files["/help.html"] = "Help text"
    page('<a href="help.html" target="_blank">Help</a>').tap("Help")
    until(lambda: page.labels == ["Help text"])
    assert device.health(APP).state is AppState.IN_BACKGROUND
    device.press(Key.BACK)
    assert (device.health(APP).state, page.labels) == (AppState.IN_FRONT, ["Help"])


@pytest.mark.parametrize(("button", "answer"), [("OK", "Ada"), ("Cancel", None)])
def test_a_prompt_of_the_page_is_a_system_dialog_that_waits_for_its_answer(page, device, button, answer):
    page("""<button onclick="window.answer = prompt('Your name?')">Ask</button>""").tap("Ask")
    until(lambda: device.screen().system_dialog)
    assert "Ask" not in page.labels
    assert "Your name?" in page.labels
    assert device.health(APP).state is AppState.IN_FRONT
    assert device.screenshot().image().size == (390, 844)
    device.set_text("Ada")
    page.tap(button)
    assert (page.ask("answer"), page.labels) == (answer, ["Ask"])


def test_an_interrupt_ends_a_gesture_without_lifting_the_finger(page, device):
    page("""<script>const got = [];
      for (const kind of ["touchstart", "touchend", "touchcancel"]) addEventListener(kind, () => got.push(kind));
      addEventListener("touchstart", () => fetch("touched"))</script>""")

    def interrupt():
        until(lambda: "/touched" in page.site.requests)
        device.interrupt()

    threading.Thread(target=interrupt).start()
    with pytest.raises(DeviceError, match="interrupted"):
        device.swipe(Point(100, 500), Point(100, 100), 25)
    until(lambda: len(in_page(device, APP, "got")) == 2)
    assert page.ask("got") == ["touchstart", "touchcancel"]


def test_a_line_break_is_refused_by_a_field_of_one_line(page, device):
    page('<input aria-label="Name" value="Ada">').tap("Name")
    with pytest.raises(DeviceError, match="one line"):
        device.set_text("one\ntwo")
    assert page.find("Name").value == "Ada"
