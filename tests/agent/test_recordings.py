from concurrent.futures import ThreadPoolExecutor

import pytest

from devices.virtual import App, Display
from devices.virtual.widgets import Button, Dialog, Field, List, Page, Row, Switch, Text
from tests.rig.bombs import MERGES
from tests.rig.trial import Trial, act, claim, expect, move

STEPS = ["Hit the pay button", "The receipt says $12.00"]
FIRST_RUN = [act("tap", "Pay"), expect("equals", "#Receipt: $12.00", "$12.00")]


@pytest.fixture
def till(platform, tmp_path):
    """Builds of one app that share their recordings."""

    def till(button="Pay", receipt="Receipt: $12.00", receipt_id="sum", popup=None, more=(), **options):
        def home(app):
            overlay = (
                popup and not app.storage and Dialog(popup, buttons=[Button("Later", lambda: app.storage.update(a=1))])
            )
            pay = [Button(button, lambda: app.go("receipt"), id="go")] if button else []
            return Page("Till", [*more, *pay], overlay=overlay or None)

        app = App("com.example.till", home=home, receipt=lambda _: Page("Thanks", [Text(receipt, id=receipt_id)]))
        return Trial(app, platform=platform, recordings=tmp_path, **options)

    return till


@pytest.fixture
def recording(till, tmp_path):
    assert till().run(*STEPS, model=FIRST_RUN).passed
    (file,) = tmp_path.rglob("*.yaml")
    return file


@pytest.mark.parametrize("platform", ["android"])
def test_a_recording_describes_elements_and_holds_no_place_or_verdict(recording):
    assert recording.read_text().splitlines() == [
        "version: 1",
        "case: Try the app",
        "steps:",
        "- step: Hit the pay button",
        "  plans:",
        "  - actions:",
        "    - do: tap",
        "      target: {role: button, label: Pay, id: go}",
        "- step: The receipt says $12.00",
        "  plans:",
        "  - expect:",
        "    - test: equals",
        "      target: {role: text, id: sum, like: 'Receipt: $#'}",
        "      text: $12.00",
        "    proof: grounded",
    ]


@pytest.mark.parametrize("mode", ["auto", "replay"])
def test_a_repeat_run_needs_no_model_on_any_screen_size(till, recording, mode):
    app = till(display=Display(768, 1024, 2), more=[Text("News")])
    ran = app.run(*STEPS, mode=mode)
    assert [(step.status, step.handled_by) for step in ran.steps] == [("passed", "replay")] * 2
    assert ran.steps[1].proof == "grounded"
    assert ran.steps[1].reason.endswith("(replayed)")
    assert app.handset.tapped == ["Pay"]


def test_mode_model_asks_anew_and_records_anew(till, recording):
    assert till("Buy").run(*STEPS, mode="model", model=[act("tap", "Buy"), FIRST_RUN[1]]).passed
    assert "Buy" in recording.read_text()


def test_a_value_that_no_longer_holds_fails_without_a_model_and_says_how_to_record_anew(till, recording):
    before = recording.read_bytes()
    ran = till(receipt="Receipt: $21.00").run(*STEPS, model=[])
    assert 'reads "$12.00", but saw "Receipt: $21.00"' in ran.failure
    assert "record anew" in ran.failure
    assert recording.read_bytes() == before


def test_a_reworded_button_heals_and_shows_old_and_new(till, recording):
    ran = till("Buy").run(*STEPS, model=[act("tap", "Buy")])
    assert [(step.status, step.healed) for step in ran.steps] == [("passed", True), ("passed", False)]
    assert 'tapped button "Pay" → tapped button "Buy"' in ran.steps[0].reason
    assert till("Buy").run(*STEPS, mode="replay").passed


def test_in_mode_replay_a_button_with_the_old_id_and_another_label_is_not_tapped(till, recording):
    app = till("Delete account")
    assert "no longer fits" in app.run(*STEPS, mode="replay", model=[]).failure
    assert not app.handset.tapped


@pytest.mark.parametrize(("amount", "status"), [("$12.00", "passed"), ("$21.00", "failed")])
def test_healing_finds_a_checked_element_anew_and_keeps_what_is_expected_of_it(till, recording, amount, status):
    app = till(receipt=f"Your receipt is {amount}", receipt_id="other")
    ran = app.run(*STEPS, model=[expect("equals", f"#Your receipt is {amount}", "$12.00")])
    assert ran.statuses[1] == status


def test_healing_does_not_let_one_element_answer_for_two(till):
    step = "Gift note and gift wrap are on"
    first = {"expect": [claim("on", "Gift note"), claim("on", "Gift wrap")]}
    assert till(more=[Switch("Gift note", True), Switch("Gift wrap", True)]).run(step, model=[first]).passed
    again = {"expect": [claim("on", "Gift wrapping"), claim("on", "Gift note")]}
    ran = till(more=[Switch("Gift note", True), Switch("Gift wrapping")]).run(step, model=[again])
    assert "it is off" in ran.failure


def test_a_replayed_goal_is_not_proved_by_what_was_so_before(till):
    model = [act("tap", "Pay"), expect("shown", "Bill paid")]
    assert till(receipt="Bill paid").run("Pay the bill", model=model).passed
    assert "before the step" in till(receipt="Bill paid", more=[Text("Bill paid")]).run("Pay the bill").failure


def test_recorded_text_that_is_gone_does_not_heal(till):
    steps = ["Tap Pay", "A receipt appears"]
    assert till(receipt="Receipt ready").run(*steps, model=[expect("shown", "Receipt ready")]).passed
    assert till(receipt="Receipt lost").run(*steps, model=[]).statuses == ["passed", "failed"]


def test_healing_does_not_repeat_what_was_delivered(till):
    step, first = "Hit more and then pay", {"actions": [move("tap", "More"), move("tap", "Pay")]}
    assert till(more=[Button("More")]).run(step, model=[first]).passed
    app = till("Buy", more=[Button("More")])
    ran = app.run(step, model=[act("tap", "Buy")])
    assert app.handset.tapped == ["More", "Buy"]
    assert 'do not repeat:\n- tapped button "More"' in ran.requests[0].text


def test_a_healing_model_may_not_repeat_what_was_delivered_either(till):
    step, both = "Hit more and then pay", {"actions": [move("tap", "More"), move("tap", "Pay")]}
    assert till(more=[Button("More")]).run(step, model=[both]).passed
    app = till("Buy", more=[Button("More")])
    app.run(step, model=lambda _: {"actions": [move("tap", "More"), move("tap", "Buy")]})
    assert app.handset.tapped.count("More") == 1


def test_a_healing_model_cannot_pass_a_step_by_doing_nothing(till):
    step, both = "Hit more and then pay", {"actions": [move("tap", "More"), move("tap", "Pay")]}
    assert till(more=[Button("More")]).run(step, model=[both]).passed
    assert till("", more=[Button("More")]).run(step, model=lambda _: {"actions": []}).statuses == ["failed"]


def test_a_quoted_label_does_not_heal_into_another(till):
    assert till().run('Tap "Pay"').passed
    app = till("Delete")
    assert app.run('Tap "Pay"', model=lambda _: act("tap", "Delete")).statuses == ["failed"]
    assert not app.handset.tapped


def test_editing_one_step_keeps_the_others(till, recording):
    ran = till().run("Wait 1 second", "1. " + STEPS[0], "The receipt comes to $12.00", model=FIRST_RUN[1:])
    assert [step.handled_by for step in ran.steps] == ["literal", "replay", "model"]


@pytest.mark.parametrize("recorded_with", [True, False])
def test_a_condition_is_evaluated_afresh(till, recorded_with):
    for shows in (recorded_with, not recorded_with, recorded_with):
        app = till(popup="Rate us" if shows else None)
        assert app.run('Tap "Later" if it appears', "Tap Pay").passed
        assert app.handset.tapped == ["Later"] * shows + ["Pay"]


def test_a_condition_that_a_model_translated_is_evaluated_afresh_by_code(till):
    steps = ["Hit later if they ask for a rating", "Tap Pay"]
    assert till(popup="Rate us").run(*steps, model=[{"actions": [move("tap", "Later", only_if="Rate us")]}]).passed
    for popup in (None, "Rate us"):
        assert till(popup=popup).run(*steps, mode="replay").passed


def test_a_pop_up_that_a_model_waved_away_need_not_come_again(till, recording):
    assert till(popup="Rate us").run(*STEPS, model=[{"actions": [move("tap", "Later"), move("tap", "Pay")]}]).passed
    for popup in (None, "Rate us"):
        assert till(popup=popup).run(*STEPS, mode="replay").passed


def test_an_error_dialog_is_not_waved_away(till, recording):
    app = till(popup="Something went wrong")
    assert "Something went wrong" in app.run(*STEPS, model=[act("tap", "Later", more=True)]).failure
    assert not app.handset.journal


@pytest.mark.parametrize("step", ["Tap the cheapest flight", "Pick any free seat", "Choose tomorrow"])
def test_a_choice_that_depends_on_data_is_made_on_each_run(till, step):
    assert till().run(step, model=[act("tap", "Pay")]).passed
    assert till("Other").run(step, model=[act("tap", "Other")]).steps[0].handled_by == "model"
    assert "Mode replay calls no model" in str(till().run(step, mode="replay").error)


def test_variables_stay_symbolic(till, tmp_path):
    app = till(more=[Field("Name")])
    step = "Put ${who} in as the name"
    assert app.run(step, variables={"who": "Ada"}, model=[act("type", "Name", "Ada")]).passed
    assert app.run(step, variables={"who": "Bo"}, mode="replay").passed
    assert app.app.entries == {"Name": "Bo"}
    assert "Ada" not in next(tmp_path.rglob("*.yaml")).read_text()


def test_a_row_is_known_by_its_neighbour_wherever_it_has_moved(till):
    def cart(*names):
        return till(
            more=[List([Row([Text(name), Button("Remove", id=f"r{len(name)}")]) for name in names], height=300)]
        )

    step = "Tap Remove next to Oat milk"
    assert cart("Tea", "Oat milk").run(step, model=[act("tap", "#Remove#2")]).passed
    moved = cart("Oat milk", "Bread", "Tea")
    assert moved.run(step, mode="replay").passed
    assert [entry.widget.id for entry in moved.handset.journal] == ["r8"]
    gone = cart("Tea")
    assert gone.run(step, mode="replay").statuses == ["failed"]
    assert not gone.handset.tapped


@pytest.mark.parametrize("ending", [{"stop_after": 1}, {"model": None}, {"model": lambda _: act("tap", "Nothing")}])
def test_a_run_that_does_not_pass_leaves_the_recording(till, recording, ending):
    before = recording.read_bytes()
    assert not till("Buy").run(*STEPS, mode="model", **{"model": lambda _: act("tap", "Buy")} | ending, think=2).passed
    assert recording.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b"\xff\xfe\x00",
        b"<<<<<<< HEAD\nversion: 1",
        b"version: 1\ncase: x\nsteps: [{step: 1}]",
        pytest.param(MERGES.encode(), id="aliases"),
    ],
)
def test_a_damaged_recording_is_reported_and_replaced(till, recording, damage):
    good = recording.read_bytes()
    recording.write_bytes(damage)
    ran = till().run(*STEPS, model=FIRST_RUN)
    assert ran.passed
    assert "is damaged" in ran.notices[0]
    assert recording.read_bytes() == good


def test_a_recording_of_a_later_release_is_left_alone(till, recording):
    recording.write_text("version: 2\n")
    assert "Upgrade" in till().run(*STEPS, model=FIRST_RUN).notices[0]
    assert recording.read_text() == "version: 2\n"


@pytest.mark.parametrize(
    "plan", ["{}", "{actions: [{do: wait, seconds: 0}]}", "{expect: [{test: judged, text: 'yes: x'}]}"]
)
def test_an_edited_recording_cannot_make_a_check_pass_on_nothing(till, recording, plan):
    recording.write_text(f"version: 1\ncase: x\nsteps: [{{step: A refund appears, plans: [{plan}]}}]")
    assert not till().run("A refund appears", mode="replay").passed


def test_runs_at_the_same_time_leave_one_whole_recording(till, tmp_path):
    with ThreadPoolExecutor(4) as threads:
        runs = list(threads.map(lambda n: till().run(*[f"Wait {n} seconds"] * 20), range(8)))
    assert [(ran.passed, ran.notices) for ran in runs] == [(True, [])] * 8
    (file,) = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert file.read_text().count("- step:") == 20
