import pytest

from devices.virtual.widgets import (
    Button,
    Column,
    Dialog,
    Field,
    IconButton,
    List,
    Page,
    Row,
    Sheet,
    Space,
    Switch,
    Text,
)
from tests.rig.trial import act, expect, move


def rows(count, **options):
    return List([Row([Text(f"Row {number}")], lambda: None) for number in range(1, count + 1)], **options)


def test_a_sliding_sheet_is_tapped_where_it_comes_to_rest(trial):
    sheet = Sheet([Button("Share"), Button("Rename"), Button("Delete")], seconds=0.6)
    app = trial(lambda app: Page("Files", [Button("More", lambda: app.show(sheet))]))
    assert app.run("Tap More", "Tap Share").passed
    assert app.handset.tapped == ["More", "Share"]


def test_a_button_that_late_content_pushes_down_is_tapped_where_it_is_now(trial):
    def page(app):
        banner = [Button("Advert")] if app.now > 1000.7 else []
        return Page("News", [*banner, Button("Read")])

    app = trial(page)
    assert app.run("Hit read", model=[act("tap", "#Read")], think=2).passed
    assert app.handset.tapped == ["Read"]


def test_a_slow_app_is_tapped_once(trial):
    def page(app):
        pay = Button("Pay", lambda: app.after(3, lambda: app.storage.update(paid=True)))
        return Page("Pay", [Text("Paid") if app.storage else pay])

    app = trial(page)
    assert app.run("Tap Pay", 'Verify "Paid" is visible').passed
    assert app.handset.tapped == ["Pay"]


def test_a_model_that_would_tap_a_slow_app_again_is_made_to_wait(trial):
    def page(app):
        pay = Button("Pay", lambda: app.after(3, lambda: app.storage.update(paid=True)))
        return Page("Bill", [Text("Bill paid") if app.storage else pay])

    app = trial(page)
    assert app.run("Pay the bill", model=[act("tap", "Pay"), act("tap", "Pay"), expect("shown", "Bill paid")]).passed
    assert app.handset.tapped == ["Pay"]


def test_a_step_may_ask_for_the_same_tap_three_times(trial):
    app = trial(Button("+"))
    assert app.run("Tap + three times", model=[{"actions": [move("tap", "+")] * 3}]).passed
    assert app.handset.tapped == ["+"] * 3


def test_a_screen_that_never_holds_still_can_be_tapped_where_it_does(trial):
    app = trial(lambda app: Page("Live", [Button("Stop"), Space(int(app.now * 100) % 200), Text("Ball")]))
    assert app.run("Tap Stop").passed
    assert app.handset.tapped == ["Stop"]


def test_a_disabled_button_fails_untouched(trial):
    app = trial(Button("Save", enabled=False))
    assert "is disabled" in app.run("Tap Save").failure
    assert not app.handset.journal


def test_a_button_that_becomes_enabled_is_waited_for(trial):
    app = trial(lambda app: Page("Form", [Button("Save", enabled=app.now > 1003)]))
    assert app.run("Tap Save").passed
    assert app.handset.tapped == ["Save"]


def test_a_tap_on_plain_text_that_changes_nothing_fails(trial):
    assert "changed nothing" in trial(Text("Terms")).run("Hit the terms", model=[act("tap", "Terms")]).failure


def test_the_row_is_tapped_and_not_the_parent_that_joins_its_label(trial):
    plans = [Row([Text(name)], lambda: None) for name in ("Plan Inactive", "Plan Active")]
    app = trial(Column(plans, label="Plan Inactive Plan Active"))
    assert app.run('Tap "Plan Active"').passed
    assert app.handset.tapped == ["Plan Active"]


@pytest.fixture
def basket(trial):
    return trial(*(Row([Text(name), Button("Remove", id=f"r{len(name)}")]) for name in ("Tea", "Oat milk")))


def test_twins_are_never_chosen_between_silently(basket):
    assert "2 elements fit" in basket.run("Tap Remove", model=[]).failure
    assert not basket.handset.journal


def test_a_twin_that_is_not_there_fails_whatever_the_model_picks(basket):
    assert "no third" in basket.run("Tap the third Remove", model=[act("tap", "#Remove#2")]).failure
    assert not basket.handset.journal


@pytest.mark.parametrize("step", ["Tap the second Remove", "Tap Remove next to Oat milk"])
def test_a_model_that_picks_the_wrong_twin_is_corrected(basket, step):
    assert basket.run(step, model=[act("tap", "#Remove"), act("tap", "#Remove#2")]).passed
    assert [entry.widget.id for entry in basket.handset.journal] == ["r8"]


@pytest.mark.parametrize("model", [None, lambda _: act("tap", "#Milk, 2.50, Remove")], ids=["literal", "model"])
def test_a_button_merged_into_a_react_native_row_fails_with_a_hint(trial, model):
    row = Row([Text("Milk"), Text("2.50"), Button("Remove")], lambda: None)
    app = trial(row, platform="ios", react_native=True)
    assert "accessible={false}" in app.run("Hit Remove" if model else "Tap Remove", model=model).failure
    assert not app.handset.journal


def test_the_only_button_left_is_not_taken_for_a_missing_rows(trial):
    app = trial(Row([Text("Bread"), Button("Remove")]))
    assert "not beside" in app.run("Tap Remove next to Oat milk", model=lambda _: act("tap", "Remove")).failure
    assert not app.handset.journal


@pytest.mark.parametrize(("name", "tapped"), [("Later", []), ("skip_button", ["Skip"])])
def test_a_condition_on_a_target_looks_for_that_target(trial, name, tapped):
    app = trial(Text("You can change this later"), Button("Skip", id="skip_button"))
    assert app.run(f'Tap "{name}" if it appears').passed
    assert app.handset.tapped == tapped


def test_a_label_with_a_comma_of_its_own_is_no_merged_row(trial):
    app = trial(Button("Yes, Delete"))
    assert app.run("Hit delete", model=[act("tap", "Yes, Delete")]).passed


@pytest.mark.parametrize("name", ["save_button", "saveButton", "Save it"])
def test_a_react_native_touchable_goes_by_its_test_id_or_its_label(trial, name):
    app = trial(Button("Save it", id="save_button"), react_native=True)
    assert app.run(f"Tap {name}").passed
    assert app.handset.tapped == ["Save it"]


def test_a_row_is_tapped_beside_the_button_in_its_middle(trial):
    app = trial(Row([Text("Tea"), IconButton("Like"), Text("2.50")], lambda: None))
    assert app.run("Tap Tea").passed
    assert app.handset.tapped == ["Tea"]


@pytest.mark.parametrize("keeps_rows", [False, True])
def test_rows_of_a_long_list_are_found_in_both_directions(trial, keeps_rows):
    app = trial(rows(130, keeps_rows=keeps_rows))
    steps = [step for row in (37, 113, 3) for step in (f'Scroll to "Row {row}"', f'Tap "Row {row}"')]
    assert app.run(*steps).passed
    assert app.handset.tapped == ["Row 37", "Row 113", "Row 3"]


def test_a_missing_row_fails_once_the_list_has_ended(trial):
    app = trial(rows(60))
    assert "found no" in app.run('Scroll to "Row 61"').failure
    assert len(app.handset.journal) < 30


@pytest.mark.parametrize("step", ["Pick the second from the list", "Pick an empty one", "Pick one that is far away"])
def test_a_list_is_not_tapped_in_place_of_its_entry(trial, step):
    app = trial(rows(60, id="drinks"))
    ran = app.run(step, model=[act("tap", "drinks")] * 2)
    assert "give the entry as the target" in ran.failure
    assert not app.handset.journal


def test_a_list_takes_the_tap_of_a_step_that_asks_for_its_blank_area(trial):
    app = trial(rows(2, id="drinks"))
    ran = app.run("Hit an empty area of the list", model=[act("tap", "drinks")] * 2)
    assert "tapping it changed nothing" in ran.failure


@pytest.mark.parametrize("step", ["Hit the pop-up's button", "Hit a spot outside the pop-up"])
def test_a_dialog_is_not_tapped_in_place_of_its_button_or_its_backdrop(trial, step):
    app = trial(lambda _: Page("Start", overlay=Dialog("Saved", buttons=[Button("Fine")])), platform="ios")
    assert "give the entry" in app.run(step, model=[act("tap", "#1")] * 2).failure
    assert not app.handset.journal


def test_a_model_may_give_a_list_and_the_entry_to_pick_from_it(trial):
    app = trial(rows(60, id="drinks"))
    assert app.run("Pick Row 2 from the list", model=[act("tap", "drinks", "Row 2")]).passed
    assert app.handset.tapped == ["Row 2"]


def test_a_row_held_out_of_sight_is_brought_into_view_before_its_tap(trial):
    app = trial(rows(40, keeps_rows=True))
    assert app.run('Tap "Row 30"').passed
    assert app.handset.tapped == ["Row 30"]


def test_every_tap_lands_through_a_rotation_and_back(trial):
    app = trial(lambda _: Page("Photo", actions=[IconButton("Share")]))
    assert app.run("Rotate to landscape", "Tap Share", "Rotate to portrait", "Tap Share").passed
    assert app.handset.tapped == ["Share", "Share"]


def test_a_point_in_the_reduced_screenshot_is_scaled_to_the_device(trial):
    app = trial(lambda app: Page("Game", [Space(300), IconButton("", lambda: app.toast("Hit"), id="gem")]))

    def model(request):
        if "The screenshot is" not in request:
            return {"actions": [], "need_screenshot": True}
        scale = int(request.split("The screenshot is ")[1].split()[0]) / app.handset.bounds.width
        x, y = app.handset.locate("gem").centre
        return act("tap_point", value=f"{x * scale:.0f},{y * scale:.0f}")

    assert app.run("Hit the jewel", model=model).passed
    assert app.handset.tapped == ["gem"]


def test_a_point_that_the_model_only_guessed_is_refused(trial):
    app = trial(Button("Pay"))
    assert "screenshot" in app.run("Hit pay", model=[act("tap_point", value="100,200")] * 2).failure
    assert not app.handset.journal


@pytest.mark.parametrize(("step", "kind"), [("Double tap Photo", "double tap"), ("Long-press Photo", "long press")])
def test_other_gestures_arrive_as_such(trial, step, kind):
    app = trial(Button("Photo", on_double_tap=lambda: None, on_long_press=lambda: None))
    assert app.run(step).passed
    assert [(entry.kind, entry.target) for entry in app.handset.journal] == [(kind, "Photo")]


def test_a_row_is_swiped_across(trial):
    app = trial(lambda app: Page("Mail", [Row([Text("Bill")], lambda: None, on_swipe=lambda: app.toast("Archived"))]))
    assert app.run(
        "Swipe the bill to the left", 'Verify "Archived" is visible', model=[act("swipe", "Bill", "left")]
    ).passed


def test_a_switch_is_tapped_only_when_it_is_not_as_wanted(trial):
    app = trial(Switch("Updates"))
    assert app.run("Turn on updates", "Turn the updates on", model=[act("turn_on", "Updates")] * 2).passed
    assert app.handset.tapped == ["Updates"]


@pytest.mark.parametrize("slip", [act("tap", "Mobile plan"), act("long_press", "Mobile network"), act("tap", "Lisbon")])
def test_a_doubtful_action_goes_back_to_the_model_before_it_reaches_the_phone(trial, slip):
    app = trial(Button("Mobile plan"), Button("Mobile network"))
    assert app.run("Pick the network for mobiles", model=[slip, act("tap", "Mobile network")]).passed
    assert [entry.target for entry in app.handset.journal] == ["Mobile network"]


def test_a_model_that_always_wants_more_does_only_what_a_single_order_says(trial):
    app = trial(Field("Surname"), Button("Add to favourites"), Button("Save"))
    model = [
        act("type", "Surname", "Example", more=True),
        act("tap", "Add to favourites", more=True),
        act("tap", "Save"),
    ]
    assert app.run("Put Example as the last name", "Hit the favourite star", model=model).passed
    assert app.handset.tapped == ["Surname", "Add to favourites"]


def test_a_single_order_may_take_two_screens(trial):
    app = trial(lambda app: Page("Form", [Button("Country", lambda: app.show(Sheet([Button("Italy")])))]))
    model = [act("tap", "Country", more=True), act("tap", "Italy")]
    assert app.run("Choose italy as the country", model=model).passed
    assert app.handset.tapped == ["Country", "Italy"]


def test_a_model_may_insist_on_an_action_that_was_only_doubted(trial):
    app = trial(Button("Menu"), Button("Account help"))
    assert app.run("Hit the way to my account", model=[act("tap", "Menu")] * 2).passed


def test_a_key_does_not_stand_in_for_the_button_that_the_step_names(trial):
    app = trial(Button("Archive"))
    ran = app.run("Press the big archive button", model=[act("press", "Archive", "back")] * 2)
    assert 'no key; tap "Archive"' in ran.failure
    assert not app.handset.journal


def test_a_model_may_say_press_for_a_button(trial):
    app = trial(Button("Archive"))
    assert app.run("Press the big archive button", model=[act("press", "Archive", "button")]).passed
    assert app.handset.tapped == ["Archive"]


def test_a_switch_that_does_not_move_fails(trial):
    app = trial(Switch("Updates", on_change=lambda _: None))
    assert "stayed off" in app.run("Turn on updates", model=[act("turn_on", "Updates")]).failure


def test_a_link_is_opened_and_back_leaves_its_page(shop):
    steps = ["Open the link myapp://product/3", 'Verify "$18.00" is visible', "Go back"]
    assert shop.run(*steps, "Verify the Catalogue screen is visible").passed


@pytest.fixture
def prompting(trial):
    def page(app):
        ask = lambda: app.ask_permission("use your location", lambda yes: app.storage.update(allowed=yes))  # noqa: E731
        return Page("Map", [Button("Locate", ask), Button("Next")])

    return trial(page)


def test_a_step_can_answer_a_permission_prompt(prompting):
    assert prompting.run("Tap Locate", 'Tap "Don\'t allow"').passed
    assert prompting.app.storage == {"allowed": False}


@pytest.mark.parametrize("step", ["Tap Next", "Hit next"])
def test_a_permission_prompt_is_never_answered_unasked(prompting, step):
    ran = prompting.run("Tap Locate", step, model=lambda _: {"actions": [move("tap", "Allow"), move("tap", "Next")]})
    assert "system dialog" in ran.failure
    assert prompting.handset.tapped == ["Locate"]


def test_a_prompt_that_a_model_foresees_is_not_answered_unasked_either(prompting):
    ran = prompting.run("Hit locate", model=[{"actions": [move("tap", "Locate"), move("tap", "Allow")]}])
    assert "system dialog" in ran.failure
    assert prompting.handset.tapped == ["Locate"]
