import time

from tests.rig.android.server import wait_until
from tests.rig.appium.remote import APP, on, on_appium


@on("appium_ios")
def test_keep_alive_holds_the_session_past_its_idle_limit(remote):
    it = remote(newCommandTimeout=6)
    end = time.monotonic() + 7
    while time.monotonic() < end:
        it.device.keep_alive()
        time.sleep(0.2)
    it.tap("Pay")
    assert it.server.count("POST", "/session") == 1


@on_appium
def test_session_that_expired_all_the_same_is_reopened_with_the_app_as_it_was(remote):
    it = remote(newCommandTimeout=3)
    pid = it.handset.pid(APP)
    taps = []

    def tap_after_a_silence():
        time.sleep(3.3)
        it.tap("Pay")
        taps.append("Pay")
        return it.server.count("POST", "/session") > 1

    wait_until(tap_after_a_silence)
    assert (it.handset.tapped, it.handset.pid(APP)) == (taps, pid)


@on_appium
def test_phones_that_open_at_the_same_moment_each_get_their_own_session(remote, in_background):
    phones = [remote(launch=False) for _ in range(3)]
    for launch in [in_background(it.device.launch, APP) for it in phones]:
        launch.result()
    for it, name in zip(phones, ("Pay", "Name", "Locate"), strict=True):
        it.tap(name)
    assert [it.handset.tapped for it in phones] == [["Pay"], ["Name"], ["Locate"]]


@on_appium
def test_users_own_driver_setting_wins(remote):
    assert remote(**{"settings[snapshotMaxDepth]": 55}).server.settings["snapshotMaxDepth"] == 55
