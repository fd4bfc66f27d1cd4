"""Checks that the step's own words decide, and what ends a step whatever it checks."""

import pytest

from devices import parse_hierarchy
from devices.virtual import App
from devices.virtual.widgets import Button, Dialog, List, Page, Row, Space, Spinner, Tab, Text
from mobiletester.agent.checking.checks import Sight, check
from mobiletester.agent.events import StepStarted
from mobiletester.agent.plans.expectations import Expectation
from mobiletester.agent.plans.locator import Locator
from tests.rig.trial import CATALOGUE, Trial, act, expect


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [
        ("Unsaved changes", "Saved"),
        ("11 items", "1 item"),
        ("1 items", "1 item"),
        ("Not saved", "Saved"),
        ("Total: $112.50", "$12.50"),
        ("Total: -$5.00", "$5.00"),
        ("Total: $5.01", "$5"),
        ("other.a@example.com", "a@example.com"),
        ("a@example.com.au", "a@example.com"),
        ("1,250 points", "250 points"),
        ("Your order could not be placed", "placed"),
    ],
)
def test_text_that_only_holds_the_words_does_not_show_them(trial, shown, wanted):
    ran = trial(Text(shown)).run(f'Verify "{wanted}" is visible')
    assert f'"{wanted}"' in ran.failure
    assert shown in ran.failure


@pytest.mark.parametrize(("shown", "wanted"), [("Invoice No 1042", "1042"), ("Non-stop flights", "flights")])
def test_a_no_that_denies_nothing_is_no_obstacle(trial, shown, wanted):
    assert trial(Text(shown)).run(f'Verify "{wanted}" is visible').passed


def test_a_passed_literal_check_is_exact(trial):
    (step,) = trial(Text("Order placed!")).run("Then I should see “order placed”").steps
    assert (step.status, step.handled_by, step.proof) == ("passed", "literal", "exact")


def test_a_failed_check_names_the_nearest_text(trial):
    assert 'nearest is "Order plased"' in trial(Text("Order plased")).run('Verify "Order placed" is visible').failure


@pytest.mark.parametrize("mode", ["auto", "model"])
def test_a_model_that_claims_success_passes_nothing(trial, mode):
    ran = trial(Text("Hello")).run(
        'Verify "Zebra 9000" is visible', mode=mode, model=lambda _: expect("shown", "Hello")
    )
    assert ran.statuses == ["failed"]


def test_a_row_scrolled_out_of_sight_is_not_shown(trial):
    app = trial(List([Row([Text(f"Size {size}")]) for size in range(1, 13)], height=200, keeps_rows=True))
    assert "off screen" in app.run('Verify "Size 12" is visible').failure


def test_text_beneath_a_dialog_is_not_shown(trial):
    app = trial(lambda _: Page("Order", [Text("Order placed")], overlay=Dialog("Card declined")))
    assert "Card declined" in app.run('Verify "Order placed" is visible').failure


def test_a_check_waits_for_late_text_up_to_its_own_limit(trial):
    app = trial(lambda app: Page("Upload", [Text("Done" if app.now > 1012 else "Working")]))
    assert app.run('Verify "Done" is visible', check_timeout=2).statuses == ["failed"]
    assert app.run('Verify "Done" is visible within 20 seconds', check_timeout=2).passed


@pytest.mark.parametrize("other", [Button("Profile"), Text("Profile is loading")])
def test_a_button_or_an_unselected_tab_does_not_show_its_screen(trial, other):
    app = trial(lambda _: Page("Home", [other], tabs=[Tab("Home", selected=True), Tab("Profile")]))
    ran = app.run("Verify the Profile screen is visible")
    assert 'the title is "Home"' in ran.failure
    assert "No model could be asked" in ran.failure


def test_the_first_failure_ends_the_run_unless_told_to_go_on(trial):
    steps = ['Verify "A" is visible', 'Verify "B" is visible', 'Verify "A" is visible']
    ended = trial(Text("A")).run(*steps)
    assert ended.statuses == ["passed", "failed", "skipped"]
    assert ended.steps[2].reason == "not run: step 2 failed"
    assert trial(Text("A")).run(*steps, continue_on_failure=True).statuses == ["passed", "failed", "passed"]


class TestAbsence:
    STEP = 'Verify "Error" is not visible'

    def test_it_holds_beside_a_ticking_clock(self, trial):
        assert trial(lambda app: Page("Timer", [Text(f"00:{app.now % 60:05.2f}")])).run(self.STEP).passed

    def test_it_does_not_hold_while_the_screen_loads(self, trial):
        assert "loading" in trial(Spinner("Loading")).run(self.STEP).failure

    def test_it_does_not_hold_while_the_layout_moves(self, trial):
        app = trial(lambda app: Page("Feed", [Space(int(app.now * 100) % 200), Text("Post")]))
        assert "moving" in app.run(self.STEP).failure

    def test_it_does_not_hold_on_a_screen_without_text(self, trial):
        assert "no readable text" in trial(lambda _: Page()).run(self.STEP).failure

    def test_it_does_not_hold_just_before_the_answer_to_a_tap(self, trial):
        def page(app):
            save = Button("Save", lambda: app.after(0.9, lambda: app.storage.update(failed=True)))
            return Page("Form", [save, *[Text("Error")] * len(app.storage)])

        assert trial(page).run("Tap Save", self.STEP).statuses == ["passed", "failed"]

    def test_it_does_not_hold_for_a_toast_that_came_and_went(self, trial):
        app = trial(lambda app: Page("Form", [Button("Save", lambda: app.toast("Error", 1))]))
        assert app.run("Tap Save", self.STEP).statuses == ["passed", "failed"]

    def test_it_does_not_hold_on_a_screen_of_which_only_a_toast_is_left(self, trial):
        def page(app):
            buttons = [Button("Save", lambda: app.toast("Saved", 30)), Button("Next", lambda: app.go("blank"))]
            return Page("Form", buttons)

        assert "blank" in trial(page, routes={"blank": lambda _: Page()}).run("Tap Save", "Tap Next", self.STEP).failure

    def test_an_element_without_a_name_is_reported_by_its_role(self):
        screen = parse_hierarchy(
            '<hierarchy><node class="android.widget.FrameLayout" bounds="[0,0][400,800]">'
            '<node class="android.widget.TextView" text="Form" bounds="[0,0][400,50]"/>'
            '<node class="android.widget.Switch" checkable="true" bounds="[0,400][80,450]"/></node></hierarchy>'
        )
        outcome = check(Expectation(test="absent", target=Locator(role="switch")), Sight(screen), "")
        assert (outcome.holds, outcome.seen) == (False, "the switch is shown")

    def test_no_error_means_none_in_any_words(self, trial):
        ran = trial(Text("Payment failed")).run("No error is shown", model=[expect("absent", "error")])
        assert "Payment failed" in ran.failure

    @pytest.mark.parametrize(("text", "passes"), [("Welcome", True), ("Error", False)])
    def test_it_holds_for_text_beneath_a_dialog_unless_that_is_a_complaint(self, trial, text, passes):
        app = trial(
            lambda app: Page("Form", [Text(text), Button("Help", lambda: app.show(Dialog("Read me")))]), platform="ios"
        )
        assert app.run("Tap Help", f'Verify "{text}" is not visible').passed is passes

    def test_it_does_not_hold_once_the_app_has_been_left(self, trial):
        assert "not in front" in trial(Text("Fine"), platform="android").run("Go back", self.STEP).failure

    def test_a_step_may_wait_for_it(self, trial):
        app = trial(lambda app: Page("Files", [Text("Uploading" if app.now < 1010 else "Stored")]))
        assert app.run('Wait up to 20 seconds for "Uploading" to disappear').passed


class TestToasts:
    @pytest.fixture
    def form(self, trial):
        return trial(lambda app: Page("Form", [Button("Send", lambda: app.toast("Sent", 1.5)), Button("Other")]))

    def test_one_that_ends_while_the_model_thinks_was_seen(self, form):
        ran = form.run("Tap Send", "A toast confirms that it was sent", model=[expect("shown", "Sent")], think=4)
        assert ran.passed

    def test_one_that_has_ended_can_still_be_checked_after_a_wait(self, form):
        assert form.run("Tap Send", "Wait 3 seconds", 'Verify the toast "Sent" is shown').passed

    @pytest.mark.parametrize(
        "steps", [['Wait until "Sent" is not visible'], ["Wait 9 s", 'Verify "Sent" is not visible']]
    )
    def test_one_may_be_waited_out(self, form, steps):
        assert form.run("Tap Send", *steps).passed

    @pytest.mark.parametrize("wait", [0, 3])
    def test_one_from_an_earlier_action_proves_nothing(self, form, wait):
        ran = form.run("Tap Send", f"Wait {wait} seconds", "Tap Other", 'Verify the toast "Sent" is shown')
        assert ran.statuses == ["passed"] * 3 + ["failed"]

    def test_the_same_one_counts_again_for_a_later_action(self, form):
        check = 'Verify the toast "Sent" is shown'
        assert form.run("Tap Send", check, "Tap Send", check).passed


class TestCrashes:
    def test_a_crash_fails_its_step_with_the_log(self, trial):
        app = trial(lambda app: Page("Form", [Button("Save", lambda: app.crash("No row"))]))
        ran = app.run("Tap Save", 'Verify "Error" is not shown')
        assert ran.statuses == ["failed", "skipped"]
        assert "crashed" in ran.failure
        if app.handset.platform == "android":
            assert "No row" in ran.steps[0].evidence.device_log

    @pytest.mark.parametrize("last", ['Verify "Error" is not shown', "Wait 3 seconds"])
    def test_a_late_crash_fails_the_step_after(self, trial, last):
        app = trial(lambda app: Page("Form", [Button("Save", lambda: app.after(1.6, app.crash))]))
        ran = app.run("Tap Save", "Wait 0.2 seconds", last, continue_on_failure=True)
        assert "crashed" in ran.failure

    def test_a_restart_does_not_hide_a_crash_that_came_between_steps(self, trial):
        app = trial(Text("Hello"))

        def crash_before_the_restart(event):
            if isinstance(event, StepStarted) and event.step == 2:
                app.app.crash()

        ran = app.run('Verify "Hello" is visible', "Restart the app", listener=crash_before_the_restart)
        assert ran.statuses == ["passed", "failed"] and "crashed" in ran.failure

    def test_a_crash_at_launch_fails_and_is_no_error(self, platform):
        app = App("com.example.app", home=lambda _: Page("Start"))
        app.on_start = app.crash
        ran = Trial(app, platform=platform).run("Wait 1 second")
        assert "crashed" in ran.failure
        assert ran.error is None

    def test_an_app_that_does_not_respond_fails(self, trial):
        app = trial(lambda app: Page("Form", [Button("Save", app.hang)]), platform="android")
        assert "ANR" in app.run("Tap Save").failure

    def test_a_react_native_error_screen_fails_even_a_check_of_its_own_text(self, trial):
        app = trial(
            lambda app: Page("Form", [Button("Save", lambda: app.script_error("x is null"))]), react_native=True
        )
        ran = app.run("Tap Save", 'Verify "x is null" is visible', continue_on_failure=True)
        assert ran.statuses == ["failed", "failed"]
        assert "React Native error screen" in ran.failure


class TestLooks:
    STEP = "The banner is green"

    def test_a_look_is_judged_from_a_screenshot_and_labelled_so(self, trial):
        ran = trial(Text("Sale")).run(self.STEP, model=[expect("judged", "a green banner", "yes")])
        assert (ran.passed, ran.steps[0].proof) == (True, "judged")
        assert ran.requests[0].jpeg

    @pytest.mark.parametrize("opinion", ["no", "", "yesterday", "not sure"])
    def test_only_a_yes_passes(self, trial, opinion):
        ran = trial(Text("Sale")).run(self.STEP, model=lambda _: expect("judged", "a banner", opinion))
        assert ran.statuses == ["failed"]

    def test_a_setting_refuses_it(self, trial):
        assert "allow_judged" in trial(Text("Sale")).run(self.STEP, model=[], allow_judged=False).failure

    def test_a_protected_screen_is_read_from_its_tree_and_never_judged(self, trial):
        app = trial(lambda _: Page("Bank", [Text("Balance"), Button("Send")], secure=True))
        ran = app.run('Verify "Balance" is visible', "Hit send", self.STEP, model=[act("tap", "Send")])
        assert ran.statuses == ["passed", "passed", "failed"]
        assert "cannot verify" in ran.failure
        assert [request.jpeg for request in ran.requests] == [None]

    def test_a_screen_without_text_passes_only_as_judged(self, trial):
        app = trial(lambda _: Page("", [Space(10)]))
        assert app.run("The game has begun", model=lambda _: expect("absent", "Loading")).statuses == ["failed"]


def test_a_model_without_eyes_cannot_check_a_screen_without_text(trial, monkeypatch):
    monkeypatch.setitem(CATALOGUE["DeepSeekV4Flash"], "takes_images", False)
    ran = trial(lambda _: Page()).run("The map is centred", model=[])
    assert ran.statuses == ["error"]
    assert "a screen without readable text, and DeepSeekV4Flash takes no images" in str(ran.error)
