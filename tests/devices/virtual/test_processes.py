import pytest

from devices import AppState, DeviceError, Key, Platform
from devices.virtual import App
from devices.virtual.widgets import Button, Field, Page


def faulty(app):
    return Page("Home", [Button("Save", lambda: app.crash("Disk on fire")), Button("Freeze", app.hang), Field("Name")])


def test_crash_is_reported_with_its_log_until_the_next_launch(stage):
    phone = stage(faulty)
    phone.hit("Save")
    health = phone.health(phone.app.id)
    assert health.state is AppState.CRASHED
    assert "Disk on fire" in health.log
    assert phone.foreground != phone.app.id
    phone.launch(phone.app.id)
    assert phone.health(phone.app.id).state is AppState.IN_FRONT
    assert phone.logs(phone.app.id) == []
    assert any("Disk on fire" in line.message for line in phone.logs())


def test_crash_of_another_app_is_not_this_apps(stage):
    phone = stage(faulty)
    other = App("com.example.other", home=faulty)
    phone.install(other)
    phone.launch(other.id)
    other.after(1, other.crash)
    phone.activate(phone.app.id)
    phone.wait(1)
    assert phone.health(other.id).state is AppState.CRASHED
    assert phone.health(phone.app.id).state is AppState.IN_FRONT


def test_frozen_app_takes_no_input(stage, platform):
    phone = stage(faulty)
    save = phone.locate("Save").centre
    phone.hit("Freeze")
    phone.tap(save)
    assert phone.tapped == ["Freeze", ""]
    assert phone.health(phone.app.id).state is AppState.NOT_RESPONDING
    if platform is Platform.ANDROID:
        phone.hit("Close app")
        assert phone.health(phone.app.id).state is AppState.NOT_RUNNING


def test_app_keeps_its_form_in_the_background_and_loses_it_on_a_cold_start(stage):
    phone = stage(faulty)
    phone.fill("Name", "Ada")
    phone.press(Key.HOME)
    assert phone.health(phone.app.id).state is AppState.IN_BACKGROUND
    phone.hit(phone.app.name)
    assert phone.foreground == phone.app.id
    assert phone.app.entries == {"Name": "Ada"}
    phone.launch(phone.app.id)
    assert phone.app.entries == {}


def test_keychain_survives_clearing_data_only_on_ios(stage, platform):
    phone = stage(faulty)
    phone.app.storage["theme"] = phone.app.keychain["session"] = "kept"
    phone.clear_data(phone.app.id)
    assert phone.app.storage == {}
    assert bool(phone.app.keychain) == (platform is Platform.IOS)


def test_lock_screen_keeps_taps_from_the_app(stage):
    phone = stage(faulty)
    save = phone.locate("Save").centre
    phone.locked = True
    phone.tap(save)
    phone.locked = False
    assert phone.tapped == [""]
    assert phone.foreground == phone.app.id


def test_unknown_app_and_unknown_link_are_refused_by_name(stage):
    phone = stage(faulty, details=lambda _: Page("Details"))
    phone.open_link(phone.app.id, "test://details")
    assert phone.app.route == "details"
    with pytest.raises(DeviceError, match="test://nowhere"):
        phone.open_link(phone.app.id, "test://nowhere")
    with pytest.raises(DeviceError, match=r"com\.missing is not installed"):
        phone.launch("com.missing")
