from contextlib import suppress

import pytest

from devices import AppCrashedError, AppState, DeviceError, Key, Platform
from devices.virtual import App
from devices.virtual.widgets import Page
from tests.devices.conformance.probe import APP
from tests.rig.android.phone import commands_run
from tests.rig.every_stack import native_only

pytestmark = native_only


def crash(bench):
    with suppress(AppCrashedError):
        bench.tap("Save")


def test_a_device_never_gives_the_wrong_answer_about_an_app(bench):
    assert bench.device.has_app(APP) is not False
    assert bench.device.has_app("com.example") is not True


def test_launching_a_missing_app_is_an_error_that_names_it(bench):
    with pytest.raises(DeviceError, match=r"com\.example\.missing"):
        bench.device.launch("com.example.missing")


def test_a_launch_is_cold_and_keeps_the_data(bench):
    bench.app.storage["user"] = "ada"
    bench.app.go("form")
    pid = bench.handset.pid(APP)
    bench.device.launch(APP)
    assert bench.handset.pid(APP) not in (pid, None)
    assert (bench.app.route, bench.app.storage) == ("home", {"user": "ada"})


def test_clearing_data_wipes_it_or_says_what_is_left(bench):
    bench.app.storage["user"] = bench.app.keychain["token"] = "ada"
    note = bench.device.clear_data(APP)
    assert bool(note) is bool(bench.app.storage or bench.app.keychain)
    assert bench.handset.platform is Platform.IOS or note is None


def test_health_follows_the_app_to_the_background_and_to_its_end(bench):
    assert bench.device.health(APP).state is AppState.IN_FRONT
    bench.device.press(Key.HOME)
    assert bench.device.health(APP).state is AppState.IN_BACKGROUND
    bench.device.close_app(APP)
    assert bench.handset.pid(APP) is None
    assert bench.device.health(APP).state is AppState.NOT_RUNNING


def test_an_app_beneath_a_permission_prompt_is_in_front(bench):
    bench.tap("Locate")
    assert bench.device.health(APP).state is AppState.IN_FRONT


def test_a_crash_is_noticed_and_the_tap_that_caused_it_is_not_repeated(bench):
    crash(bench)
    assert bench.device.health(APP).state is AppState.CRASHED
    assert bench.received() == [("tap", "Save")]
    assert bench.handset.pid(APP) is None


def test_a_crash_before_the_launch_does_not_count(bench):
    crash(bench)
    bench.device.launch(APP)
    health = bench.device.health(APP)
    assert (health.state, health.log) == (AppState.IN_FRONT, "")


def test_another_apps_crash_does_not_count(bench):
    other = App(f"{APP}.other", home=lambda _: Page("Other"))
    bench.handset.install(other)
    bench.handset.launch(other.id)
    bench.handset.activate(APP)
    other.crash("Not ours")
    assert bench.device.health(APP).state is AppState.IN_FRONT
    assert "Not ours" not in bench.device.log(APP)


@pytest.mark.parametrize("url", ["probe://item?id=7&tag=a%20b#top", 'probe://q/it\'s "$(injected)"; injected 東京'])
def test_a_link_reaches_the_running_app_exactly(bench, url):
    pid = bench.handset.pid(APP)
    bench.device.open_link(APP, url)
    assert (bench.app.events, bench.handset.pid(APP)) == ([url], pid)
    assert not [words for words in commands_run(bench.handset) if "injected" in words[0]]


def test_a_link_that_the_app_does_not_take_is_an_error(bench):
    with pytest.raises(DeviceError):
        bench.device.open_link(APP, "other://nowhere")


def test_an_interrupt_between_calls_does_not_spoil_the_next(bench):
    point = bench.find("Pay").visible.centre
    bench.device.interrupt()
    bench.device.tap(point)
    assert bench.app.events == ["paid"]


def test_a_released_device_works_again_and_its_app_is_as_it_was(bench):
    bench.tap("Pay")
    bench.device.release()
    bench.device.release()
    bench.tap("Pay")
    assert bench.app.events == ["paid", "paid"]
