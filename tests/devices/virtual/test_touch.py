import pytest

from devices import Key, Orientation, Platform
from devices.virtual import Display
from devices.virtual.widgets import Button, Dialog, Field, IconButton, List, Page, Row, Sheet, Space, Switch, Text


def rows(_):
    return Page("Rows", [List([Row([Text(f"Row {n}")], lambda: None) for n in range(1, 201)])])


def first_row(phone):
    return next(int(name.split()[1]) for name in phone.names if name.startswith("Row "))


def test_each_gesture_reaches_its_own_handler(stage):
    got = []
    handlers = {"on_long_press": lambda: got.append("long"), "on_double_tap": lambda: got.append("double")}
    phone = stage(lambda _: Page("Home", [Button("Go", lambda: got.append("tap"), **handlers)]))
    for gesture in (phone.tap, phone.long_press, phone.double_tap):
        gesture(phone.locate("Go").centre)
    assert got == ["tap", "long", "double"]


def test_disabled_button_and_plain_text_take_no_tap(stage):
    phone = stage(lambda app: Page("Home", [Button("Pay", app.crash, enabled=False), Text("Hello")]))
    phone.use("Pay", "Hello")
    assert phone.tapped == ["", ""]
    assert phone.foreground == phone.app.id


def test_button_in_a_row_takes_the_tap_before_the_row(stage):
    phone = stage(lambda _: Page("Home", [Row([Text("Milk"), Text("2.50"), Button("Remove")], lambda: None)]))
    phone.use("Remove", "2.50")
    assert phone.tapped == ["Remove", "Milk"]


def test_switch_without_a_handler_keeps_its_own_state(stage):
    phone = stage(lambda _: Page("Home", [Switch("Sound", True)]))
    phone.hit("Sound")
    assert phone.app.toggles == {"Sound": False}
    phone.hit("Sound")
    assert phone.app.toggles == {"Sound": True}


def test_dialog_blocks_the_page_until_it_is_answered(stage):
    phone = stage(lambda app: Page("Home", [Button("Ask", lambda: app.show(Dialog("Sure?")))]))
    ask = phone.locate("Ask").centre
    phone.tap(ask)
    phone.tap(ask)
    phone.hit("OK")
    assert phone.tapped == ["Ask", "", "OK"]
    assert phone.dialog is None


def test_tap_aimed_at_a_sliding_sheet_hits_what_has_moved_there(stage):
    sheet = Sheet([Button("Share"), Button("Delete")], seconds=0.6)
    phone = stage(lambda app: Page("Home", [Button("More", lambda: app.show(sheet))]))
    phone.hit("More")
    phone.wait(0.2)
    early = phone.locate("Share").centre
    phone.wait(0.4)
    phone.tap(early)
    assert phone.tapped == ["More", "Delete"]


def test_delays_count_from_when_they_were_due_not_from_the_next_look(stage):
    phone = stage(lambda app: Page("Home", [Button("Pay", lambda: app.after(3, lambda: app.toast("Paid", 1.5)))]))
    phone.hit("Pay")
    seen = []
    for seconds in (2.9, 1.5, 0.2):
        phone.wait(seconds)
        seen.append(phone.toast)
    assert seen == ["", "Paid", ""]


def test_drag_stops_with_the_finger_and_a_fling_coasts(stage):
    dragged, flung = stage(rows), stage(rows)
    dragged.scroll(0.6)
    flung.scroll(0.1)
    lifted_at = first_row(dragged)
    assert first_row(flung) == lifted_at > 1
    dragged.wait(2)
    flung.wait(2)
    assert first_row(dragged) == lifted_at
    assert first_row(flung) > lifted_at + 15


def test_tap_on_a_coasting_list_only_stops_it(stage):
    phone = stage(rows)
    phone.scroll(0.1)
    phone.wait(0.1)
    phone.tap(phone.bounds.centre)
    stopped_at = first_row(phone)
    phone.wait(2)
    assert first_row(phone) == stopped_at
    assert isinstance(phone.journal[-1].widget, List)


def test_list_ends_at_its_last_row(stage):
    phone = stage(rows)
    for _ in range(12):
        phone.scroll(0.1)
        phone.wait(1)
    assert phone.journal[-1].widget is None
    phone.hit("Row 200")
    assert phone.tapped == ["Row 200"]


def test_row_outside_its_list_cannot_be_touched(stage):
    sizes = List([Button(f"Size {n}") for n in range(1, 13)], height=128, keeps_rows=True)
    phone = stage(lambda _: Page("Sizes", [sizes]))
    phone.use("Size 5", "Size 2")
    assert phone.tapped == ["", "Size 2"]


def test_tap_on_a_field_under_the_keyboard_types_into_the_focused_one(stage):
    form = Page("Form", [Field("First", autofocus=True), Space(480), Field("Second")], avoids_keyboard=False)
    phone = stage(lambda _: form)
    phone.hit("Second")
    assert phone.tapped == ["keyboard"]
    assert list(phone.app.entries) == ["First"]
    assert len(phone.app.entries["First"]) == 1


def test_page_that_avoids_the_keyboard_keeps_the_focused_field_in_view(stage):
    phone = stage(lambda _: Page("Form", [Space(540), Field("Notes")]))
    phone.hit("Notes")
    assert phone.locate("Notes").bottom <= phone.keyboard.top


def test_late_keyboard_opens_after_its_delay(stage):
    phone = stage(lambda _: Page("Form", [Field("Name")], keyboard_delay=0.4))
    phone.hit("Name")
    phone.hide_keyboard()
    assert phone.keyboard is None
    phone.wait(0.4)
    assert phone.keyboard is not None
    phone.hide_keyboard()
    assert phone.keyboard is None


def test_typing_goes_to_the_caret_and_setting_replaces_everything(stage):
    phone = stage(lambda _: Page("Form", [Field("Email", "x" * 80)]))
    phone.hit("Email")
    phone.press(Key.DELETE)
    phone.type_text("AB")
    before, after = phone.focused.value.split("AB")
    assert before and after and len(before + after) == 79
    phone.set_text("Crème 東京 🙂")
    assert phone.app.entries == {"Email": "Crème 東京 🙂"}


def test_field_formats_and_cuts_its_text_and_tab_moves_on(stage):
    phone = stage(lambda _: Page("Form", [Field("Code", formatter=str.upper, max_length=4), Field("Next")]))
    phone.set_text("lost")
    phone.fill("Code", "abcdef")
    phone.press(Key.TAB)
    assert phone.app.entries == {"Code": "ABCD"}
    assert phone.focused.hint == "Next"


@pytest.mark.parametrize("platform", [Platform.ANDROID])
def test_back_closes_the_keyboard_then_the_page_then_the_app(stage):
    phone = stage(lambda _: Page("Home"), form=lambda _: Page("Form", [Field("Name", autofocus=True)]))
    phone.app.go("form")
    states = []
    for _ in range(3):
        phone.press(Key.BACK)
        states.append((phone.keyboard, phone.app.route, phone.foreground == phone.app.id))
    assert states == [(None, "form", True), (None, "home", True), (None, "home", False)]


def test_only_ios_goes_back_by_a_swipe_from_the_edge(stage, platform):
    phone = stage(lambda _: Page("Home"), details=lambda _: Page("Details"))
    phone.app.go("details")
    phone.swipe(phone.bounds.at(0.3, 0.5), phone.bounds.at(0.9, 0.5), 0.3)
    assert phone.app.route == "details"
    phone.swipe(phone.bounds.at(0, 0.5), phone.bounds.at(0.9, 0.5), 0.3)
    assert phone.app.route == ("home" if platform is Platform.IOS else "details")


@pytest.mark.parametrize("display", [None, Display(320, 568, 2), Display(411, 914, 2.625), Display(820, 1180, 2)])
def test_corner_button_follows_the_size_and_the_orientation(stage, display):
    phone = stage(lambda _: Page("Home", actions=[IconButton("Close")]), display=display)
    for orientation in (Orientation.LANDSCAPE, Orientation.PORTRAIT):
        phone.rotate(orientation)
        assert (phone.bounds.width > phone.bounds.height) == (orientation is Orientation.LANDSCAPE)
        assert phone.bounds.at(0.9, 0).x < phone.locate("Close").right <= phone.bounds.right
        phone.hit("Close")
    assert phone.tapped == ["Close", "Close"]
