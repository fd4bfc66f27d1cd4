"""Each matcher, on one screen and on a list that must be scrolled."""

from datetime import date

import pytest

from devices import Bounds, Element, Role, Screen
from devices.virtual.widgets import Button, Checkbox, Field, List, Page, Row, Switch, Tab, Text
from mobiletester.agent import render_view
from mobiletester.agent.planning import prompts
from mobiletester.agent.planning.answers import ACTIONS, MATCHERS
from mobiletester.agent.screen.redaction import redact_screen
from mobiletester.cases.secrets import Secrets
from tests.rig.answers import answer, assertion, check, expect
from tests.rig.assertions import flat, game, holds, screen_of


@pytest.mark.parametrize(
    ("text", "matcher", "fields", "result"),
    [
        ("Total: $12.00", "equals", {"value": "$12"}, True),
        ("Total 1 250,50 €", "equals", {"value": "1250.5"}, True),
        ("Total 1 250,00 €", "equals", {"value": "250"}, False),
        ("Total: €12.00", "equals", {"value": "$12"}, False),
        ("Total: -$12.00", "equals", {"value": "$12"}, False),
        ("Total: $0.00", "equals", {"value": "0"}, True),
        ("Total: $0.00", "equals", {"value": "$12"}, False),
        ("Build 007", "equals", {"value": "007"}, True),
        ("₹1,23,456.50", "equals", {"value": "123456.5"}, True),
        *[(text, "equals", {"value": "$10"}, False) for text in ("10%", "CHF 10", "$10K", "10 items, $99", "$10 $25")],
        ("2 items, $10.00", "equals", {"value": "$10"}, True),
        ("Paid, then refunded", "equals", {"value": "Paid"}, False),
        ("$3.499", "less_than", {"value": "4"}, True),
        ("Step 1 of 3", "equals", {"value": "3"}, False),
        ("12:30", "equals", {"value": "12"}, False),
        ("1.2.3", "equals", {"value": "12.3"}, False),
        ("10.0.0.12", "equals", {"value": "10.0.0.1"}, False),
        ("Code: 007", "equals", {"value": "7"}, False),
        ("Status: Paid", "equals", {"value": "paid"}, True),
        ("Partially paid", "equals", {"value": "Paid"}, False),
        ("Unsaved", "contains", {"value": "Saved"}, False),
        ("Draft saved today", "contains", {"value": "Saved"}, True),
        ("5 min ago", "matches", {"value": r"^\d+ MIN ago$"}, True),
        ("a" * 900 + "!", "matches", {"value": "^(a+)+$"}, False),
        ("CHF 1’250", "more_than", {"value": "1000"}, True),
        ("− 5,00 €", "less_than", {"value": "0"}, True),
        ("1.234,50 €", "at_most", {"value": "1234.5"}, True),
        ("4.0", "more_than", {"value": "4"}, False),
        ("Not rated", "at_most", {"value": "5"}, False),
        ("01/02/2024", "less_than", {"value": "2024-01-15", "format": "%m/%d/%Y"}, True),
        ("01/02/2024", "less_than", {"value": "2024-01-15", "format": "%d/%m/%Y"}, False),
        ("Due 9:30 PM", "more_than", {"value": "18:00", "format": "%I:%M %p", "read": "Due (.*)"}, True),
        (f"{date.today():%d %b}", "equals", {"value": "today", "format": "%d %b"}, True),
    ],
)
def test_a_value_is_read_as_a_person_reads_it(text, matcher, fields, result):
    assert holds(flat(["Caption"], [text]), matcher, {"role": "text", "nth": -1}, **fields) is result


@pytest.mark.parametrize(
    ("texts", "matcher", "fields", "result"),
    [
        (["$9", "$10", "$10"], "ascending", {}, True),
        (["$9", "$10", "$2"], "ascending", {}, False),
        (["$10", "$9"], "descending", {"format": "number"}, True),
        (["4.8 (120)", "4.5 (33)"], "descending", {"format": "number"}, True),
        (["900 m", "1 km"], "descending", {}, False),
        (["$9", "Sold out", "$10"], "ascending", {}, False),
        (["$9"], "ascending", {}, False),
        (["1Password", "Écran", "Files"], "ascending", {"format": "text"}, True),
        (["3 Dec 2023", "1 Feb 2024"], "ascending", {}, True),
        (["Tea", "Milk", "tea"], "distinct", {}, False),
        (["Tea", "Milk"], "distinct", {}, True),
        (["Tea", "Jam", "Milk"], "in_order", {"values": ["Tea", "Milk"]}, True),
        (["Green tea", "Milk", "Tea"], "in_order", {"values": ["Tea", "Milk"]}, False),
        (["Tea"], "in_order", {"values": ["Tea", "Milk"]}, False),
    ],
)
def test_rows_are_compared_with_each_other(texts, matcher, fields, result):
    assert (
        holds(
            screen_of(*(Text(text, id=f"line-{n}") for n, text in enumerate(texts))),
            matcher,
            {"id": "line-*"},
            **fields,
        )
        is result
    )


def test_an_example_stands_for_the_same_line_of_every_row(platform):
    screen = screen_of(List([game("Chess", 4), game("Go", 3), game("Ludo", 5)]), platform=platform)
    assert holds(screen, "ascending", {"text": "Go", "alike": True}, format="text")
    assert holds(screen, "count", {"text": "Go", "alike": True}, value="3")


def test_states_are_read_from_controls(platform):
    widgets = (
        Switch("Offers", True),
        Checkbox("Terms"),
        Button("Pay", enabled=False),
        Field("Name"),
        Field("Town", "Rome"),
    )
    screen = screen_of(*widgets, tabs=[Tab("Home", selected=True), Tab("Cart")], platform=platform)
    for label, true, false in [
        ("Offers", "on", "off"),
        ("Terms", "off", "on"),
        ("Pay", "disabled", "enabled"),
        ("Home", "selected", "unselected"),
        ("Cart", "unselected", "selected"),
        ("Name", "empty", "filled"),
        ("Town", "filled", "empty"),
    ]:
        assert (holds(screen, true, {"text": label}), holds(screen, false, {"text": label})) == (True, False), label
    assert not holds(screen, "off", {"text": "Pay"})
    assert [name for name in ("Games", "Home", "Cart", "Pay") if holds(screen, "screen_open", value=name)] == [
        "Games",
        "Home",
    ]


def test_a_screen_from_a_device_that_gives_no_paths_has_rows_too():
    box = Bounds(0, 0, 100, 300)
    rows = [
        Element(n, Role.BUTTON, line, line, label=f"Row {n}", parent=0)
        for n in (1, 2)
        for line in [Bounds(0, 50 * n, 100, 50 * n + 40)]
    ]
    screen = Screen(box, (Element(0, Role.LIST, box, box, id="rows"), *rows))
    assert holds(screen, "count", {"role": "row", "within": "rows"}, value="2")


def test_every_action_and_matcher_has_its_line_in_the_prompt():
    for classes, prompt in ((ACTIONS, prompts.ACT), (MATCHERS, prompts.CHECK)):
        assert all(f"- {', '.join(names)}: {each.prompt}" in prompt for names, each in classes.items())


def test_a_long_message_is_not_cut_short():
    message = "The payment was not taken, since " + "the bank did not answer and " * 8 + "the order expired"
    assert message in render_view(flat([message]))


@pytest.mark.parametrize("keeps_rows", [False, True])
class TestLongLists:
    @pytest.fixture
    def shop(self, harness, keeps_rows, tmp_path):
        def shop(prices):
            rows = [Row([Text(f"Item {n}"), Text(f"${price}", id="price")]) for n, price in enumerate(prices)]
            return harness(List(rows, keeps_rows=keeps_rows, id="items"), recordings=tmp_path)

        return shop

    ROWS = {"role": "row", "within": "items"}  # noqa: RUF012

    def test_a_count_takes_in_every_row(self, shop):
        step, count = check("Forty items are listed", numbers=["40"]), expect("count", self.ROWS, "40")
        ran = shop(range(40)).run(step, model=[count | {"holds": False}, count])
        assert ran.passed, ran
        assert "found 41" in shop(range(41)).run(step, mode="replay").failure

    def test_an_order_is_broken_by_a_row_out_of_sight(self, shop):
        step = check("Prices rise")
        assert shop(range(40)).run(step, model=[expect("ascending", {"id": "price"})]).passed
        assert '"$38", "$1"' in shop([*range(39), 1]).run(step, mode="replay").failure

    def test_an_absence_may_be_of_the_whole_list(self, shop):
        step = check('Nothing in the list costs "$99"')
        assert shop(range(40)).run(step, model=[expect("absent", "$99", wholeList=True)]).passed
        assert not shop([*range(39), 99]).run(step, mode="replay").passed

    def test_the_list_is_read_from_its_start_and_left_where_it_was(self, shop):
        steps = ['Scroll to "Item 25"', check("Prices rise"), 'Verify "Item 25" is visible']
        app = shop(range(60))
        assert app.run(*steps, model=[expect("ascending", {"id": "price"})]).passed
        assert {entry.kind for entry in app.handset.journal} == {"swipe"}
        assert shop([5, *range(1, 60)]).run(*steps, mode="replay").statuses[1] == "failed"

    @pytest.mark.parametrize("count", [0, 2])
    def test_a_count_of_some_rows_takes_in_those_far_from_the_matches(self, shop, count):
        step, prices = check("So many cost 99"), [1] * 4 + [99] * count + [2] * 30
        assert shop(prices).run(step, model=lambda _: expect("count", {"text": "$99"}, str(count))).passed
        assert shop([*prices, 99]).run(step, mode="replay").statuses == ["failed"]

    def test_a_row_that_was_only_scrolled_past_is_not_shown(self, shop):
        given = answer(
            assertion("ascending", {"id": "price"}), assertion("shown", {"role": "row", "contains": "Item 39"})
        )
        assert not shop(range(40)).run(check("Prices rise to the last item"), model=lambda _: given).passed

    def test_two_texts_far_apart_may_be_in_order(self, shop):
        given = expect("in_order", values=["Item 2", "Item 38"], wholeList=True)
        assert shop(range(40)).run(check("The second precedes the last"), model=[given]).passed

    def test_a_short_list_gets_no_input(self, shop):
        app = shop(range(3))
        assert app.run(check("Three are listed"), model=[expect("count", self.ROWS, "3")]).passed
        assert not app.handset.journal


@pytest.mark.parametrize("last_row_after", [0, 0.7, 3])
def test_a_long_list_is_counted_right_after_an_input_although_reading_it_outlasts_the_timeout(
    harness, tmp_path, last_row_after
):
    def shop(count, delay=last_row_after):
        def load(app):
            app.storage["rows"] = count - 2
            app.after(delay, lambda: app.storage.update(rows=count))

        def home(app):
            rows = [Row([Text(f"Item {n}")]) for n in range(count - app.storage.get("rows", 0), count)]
            return Page("Shop", [Button("Load", lambda: load(app)), List(rows, id="items")])

        return harness(home, recordings=tmp_path, delay=lambda: 0.03)

    steps = "Tap Load", check("Sixty items are listed", numbers=["60"])
    assert shop(60, 0).run(*steps, model=lambda _: expect("count", TestLongLists.ROWS, "60")).passed
    replayed = shop(60).run(*steps, mode="replay")
    assert replayed.passed, replayed
    assert shop(61).run(*steps, mode="replay").statuses == ["passed", "failed"]


def test_a_list_that_goes_on_past_the_limit_has_no_count(harness, monkeypatch):
    monkeypatch.setattr("mobiletester.agent.waits.LIST_DRAGS", 1)
    app = harness(List([Row([Text(f"Item {n}")]) for n in range(60)]), platform="android")
    ran = app.run(check("Under fifty are listed"), model=[expect("count", {"role": "row"}, "<50")])
    assert "still went on" in ran.failure


def test_a_claim_on_every_row_of_a_list_that_was_cut_short_is_guarded(harness, monkeypatch):
    monkeypatch.setattr("mobiletester.agent.waits.LIST_DRAGS", 1)
    app = harness(List([Row([Text(f"Item {n}")]) for n in range(60)]), platform="android")
    (step,) = app.run(check("All are items"), model=lambda _: expect("contains", {"role": "row"}, "Item")).steps
    assert (step.status, step.trust) == ("passed", "guarded")
    assert "still went on" in step.reason


class TestCountsByState:
    SWITCHES = {"role": "switch"}  # noqa: RUF012

    @pytest.mark.parametrize("on", range(4))
    def test_only_the_matches_in_that_state_count(self, platform, on):
        screen = screen_of(*(Switch(f"Alert {n}", checked=n < on) for n in range(3)), platform=platform)
        for state, count in (("on", on), ("off", 3 - on)):
            assert [n for n in range(4) if holds(screen, "count", self.SWITCHES, value=n, state=state)] == [count]

    def test_none_is_on_needs_something_that_could_be(self, platform):
        assert not holds(screen_of(Text("Empty"), platform=platform), "count", self.SWITCHES, value=0, state="on")

    def test_a_row_of_mixed_states_goes_to_the_model(self, harness, tmp_path):
        def build(checked):
            rows = [Row([Checkbox(f"Mail {n}"), Checkbox(f"Push {n}", checked=checked)]) for n in range(2)]
            return harness(List(rows), recordings=tmp_path)

        step, none_on = check("Nothing is ticked"), expect("count", {"role": "row"}, "0", state="on")
        assert build(False).run(step, model=[none_on]).passed
        assert "has no single state" in str(build(True).run(step, mode="replay").error)

    @pytest.mark.parametrize(
        "answers",
        [
            [expect("shown", SWITCHES, state="on")] * 2,
            [expect("count", SWITCHES, "2", state="on"), expect("count", SWITCHES, "2")],
        ],
        ids=["by a matcher that has none", "by a second try"],
    )
    def test_a_state_is_never_dropped(self, harness, answers):
        ran = harness(Switch("Mail"), Switch("Push", checked=True)).run(check("Both are on"), model=answers)
        assert ran.statuses == ["error"]


class TestMaskedFields:
    FIELD = {"role": "field"}  # noqa: RUF012

    def states(self, screen, find=FIELD):
        return [state for state in ("masked", "unmasked") if holds(screen, state, find)]

    @pytest.mark.parametrize("password", [True, False])
    def test_a_field_is_masked_if_it_is_a_password_field(self, platform, password):
        screen = screen_of(Field("Code", value="1234", password=password), platform=platform)
        assert self.states(screen) == ["masked" if password else "unmasked"]
        assert ("masked" in render_view(screen)) == password

    @pytest.mark.parametrize("password", [True, False])
    def test_hiding_a_secret_from_the_model_does_not_make_its_field_masked(self, platform, password):
        screen = screen_of(Field("Card", value="4242 42", password=password), platform=platform)
        fields = [(each.id, each.label) for each in screen.elements if each.role is Role.FIELD]
        for _ in range(2):
            screen = redact_screen(screen, Secrets({"CARD": "42424242"}), fields)
            assert self.states(screen) == ["masked" if password else "unmasked"]
            assert "4242" not in render_view(screen)

    def test_a_text_is_neither(self, platform):
        assert not self.states(screen_of(Text("Code"), platform=platform), {"text": "Code"})
