"""Which screens are one state."""

import pytest

from devices.hierarchy import parse_hierarchy
from devices.virtual import Handset, ManualClock, VirtualDevice
from devices.virtual.widgets import Button, Dialog, Field, List, Page, Row, Switch, Text
from mobiletester.runs.explore.states import States, View
from tests.rig.exploring import APP_ID, app_of


def view_of(page, platform="android"):
    clock = ManualClock()
    device = VirtualDevice(Handset(platform, [app_of(home=lambda _: page)], clock=clock))
    device.launch(APP_ID)
    clock.advance(5)
    return View.of(device.screen())


def ids_of(*pages, platform="android"):
    states = States()
    return [states.place(view_of(page, platform)).id for page in pages]


def product(name, price):
    return Page(name, [Text(price), Text("Ships in two days"), Button("Add to cart", print)])


def orders(count, first=0):
    rows = [Row([Text(f"Crate {chr(65 + each)}"), Text(f"${each}.00")], print) for each in range(first, first + count)]
    return Page("Orders", [Field("Search"), List(rows)])


def menu(title, *names):
    return Page(title, [List([Row([Text(name)], print) for name in names])])


def asking(question):
    return Page("Orders", [Button("Sign out", print)], overlay=Dialog(question, "", [Button("OK"), Button("Cancel")]))


@pytest.mark.parametrize("platform", ["android", "ios"])
@pytest.mark.parametrize(
    "pages",
    [
        [product("Blue mug", "$4.00"), product("Teapot", "$19.50")],
        [orders(3), orders(25), orders(4, first=12)],
        [Page("Alarm", [Text(time), Button("Snooze", print)]) for time in ("9:41", "10:02")],
        [Page("Note", [Field("Text", autofocus=focus), Button("Save", print)]) for focus in (False, True)],
    ],
    ids=["products", "rows", "clock", "keyboard"],
)
def test_screens_that_differ_only_in_their_data_are_one_state(pages, platform):
    assert set(ids_of(*pages, platform=platform)) == {1}


@pytest.mark.parametrize("platform", ["android", "ios"])
@pytest.mark.parametrize(
    "pages",
    [
        [menu("Sound", "Volume", "Ringtone"), menu("Display", "Brightness", "Wallpaper")],
        [Page("Privacy", [Switch("Tracking")]), Page("Alerts", [Switch("Email")])],
        [Page("Orders", [Button("Sign out", print)]), asking("Sign out?"), asking("Delete the order?")],
        [Page("Checkout", [Button("As a guest", print)]), Page("Checkout", [Field("Name"), Button("Pay", print)])],
        [Page("About", [Text("Version 1")]), Page("Terms", [Text("Version 1")])],
    ],
    ids=["menus", "switches", "dialogs", "one title", "texts"],
)
def test_different_screens_are_different_states(pages, platform):
    assert ids_of(*pages, platform=platform) == list(range(1, len(pages) + 1))


def test_real_screens_merge_only_with_other_captures_of_themselves(corpus):
    states, names = States(), {}
    for pattern in ("*/settings-*", "*/nku-*", "*/contacts-*", "*/wikipedia-[12]", "*/mediaphone-*", "*/wdio-rn-[al]*"):
        for file in sorted(corpus.glob(f"{pattern}.xml")):
            names.setdefault(states.place(View.of(parse_hierarchy(file.read_bytes()))), set()).add(file.stem)
    assert [each for each in names.values() if len(each) > 1] == [
        {"settings-security", "settings-security-partial"},
        {f"nku-compose-triage-{each}" for each in ("chip", "form", "result", "scrolled")},
        {"contacts-create-1", "contacts-create-4"},
        {"wikipedia-1", "wikipedia-2"},
    ]
