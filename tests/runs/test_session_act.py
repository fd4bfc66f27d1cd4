"""`DeviceSession.act` and `check`, whose caller takes the model's place."""

import pytest

from devices.virtual import App
from devices.virtual.widgets import (
    Button,
    Column,
    Field,
    IconButton,
    Image,
    List,
    Page,
    Row,
    Spinner,
    Switch,
    Tab,
    Text,
)
from mobiletester.agent import SetupError
from mobiletester.runs.errors import OptionsError
from tests.rig.answers import act, move
from tests.rig.session_harness import SessionHarness, element

SAVE = {"do": "tap", "target": "Save"}


def shown(text):
    return [{"find": {"text": text}, "is": "shown"}]


@pytest.fixture
def phone(tmp_path):
    """An app of one page, given as its widgets or as a function of the app."""

    def phone(*widgets, routes=None, **options):
        home = widgets[0] if callable(widgets[0]) else lambda _: Page("Start", widgets)
        return SessionHarness(tmp_path, App("com.example.app", home=home, **routes or {}), **options)

    return phone


def editor(app):
    save = Button("Save", lambda: app.values.update(saved=True))
    return Page("Editor", [Text(app.values.get("total", "Total: $12"), id="sum"), save, Button("Drop"), *saved(app)])


def saved(app):
    return [Text("Draft kept")] * bool(app.values.get("saved"))


def cart(names, removed):
    def row(place, name):
        return Row([Text(name), Button("Remove", lambda: removed.append(name), id=f"remove_{place}")])

    return lambda _: Page("Cart", [row(place, name) for place, name in enumerate(names)])


@pytest.mark.parametrize("platform", ["android", "ios"])
@pytest.mark.parametrize("with_recording", [True, False])
def test_written_steps_send_the_same_inputs_with_and_without_their_recording(phone, platform, with_recording):
    hits = []
    keys = [IconButton("", lambda number=number: hits.append(number)) for number in range(3)]
    twins = [Button("More", lambda name=name: hits.append(name)) for name in ("first", "second")]
    odd = Button("Use ${code} “now”", lambda: hits.append("odd"))
    app = phone(Row([Text("Stars"), *keys]), *twins, odd, Switch("Offers"), Field("Note"), platform=platform)

    async def script(session):
        bare = [
            each for each in (await session.screen()).shown if each.role == "button" and each.label in ("", "Stars")
        ]
        await session.act({"do": "tap", "target": bare[1]})
        await session.act({"do": "tap", "target": await element(session, "More", 1)})
        await session.act({"do": "tap", "target": await element(session, odd.label)})
        await session.act({"do": "turn_on", "target": "Offers"})
        await session.act({"do": "type", "target": {"role": "field", "label": "Note"}, "text": 'in "a"  box'})
        return session.steps

    assert [step.status for step in app.drive(script)] == ["passed"] * 5
    assert app.exported.warnings == ()
    assert (ran := app.replay(with_recording=with_recording)).passed, ran
    assert hits == [1, "second", "odd"] * 2
    assert (app.app.toggles, app.app.entries) == ({"Offers": True}, {"Note": 'in "a"  box'})


@pytest.mark.parametrize("with_recording", [True, False])
def test_a_button_of_a_row_is_found_by_its_row_although_the_ids_number_the_rows(phone, with_recording):
    names, removed = ["Tea", "Oat milk"], []
    app = phone(cart(names, removed))

    async def script(session):
        return await session.act({"do": "tap", "target": await element(session, "remove_1")})

    assert app.drive(script).text == 'Tap "Remove" next to "Oat milk"'
    names.reverse()
    assert app.replay(with_recording=with_recording).passed
    names.remove("Oat milk")
    assert app.replay(with_recording=with_recording).statuses == ["failed"]
    assert removed == ["Oat milk"] * 2


@pytest.mark.parametrize(
    ("names", "start"),
    [
        (["Tea", "Oat milk"], lambda place, name: [Text(name, id=f"name_{place}")]),
        (["Tea", "Oat milk"], lambda _, name: [Text(name, id=f"name_{name.replace(' ', '_')}")]),
        (["Tea", "Oat milk", "Bread"], lambda place, name: [*[Image("Offer")] * (not place), Text(name)]),
        (["Tea", "Oat milk"], lambda place, name: [*[Image("Offer")] * (not place), Text(name)]),
    ],
)
def test_a_row_that_has_lost_its_button_does_not_take_that_of_the_next_row(phone, names, start):
    sold_out, removed = [], []

    def row(place, name):
        end = Text("Sold out") if name in sold_out else Button("Remove", lambda: removed.append(name))
        return Row([*start(place, name), end])

    app = phone(lambda _: Page("Cart", [row(*each) for each in enumerate(names)]))
    app.drive(lambda session: session.run('Tap "Remove" next to "Tea"'))
    sold_out.append("Tea")
    assert [app.replay(with_recording=each).statuses for each in (True, False)] == [["failed"]] * 2
    assert removed == ["Tea"]


@pytest.mark.parametrize(
    ("names", "heading"),
    [
        (["Tea", "Oat milk"], lambda name: Row([Image("Photo"), Text(name)])),
        (["Tea"], lambda name: Row([Text(name, id="name"), Text("$4")])),
    ],
)
def test_the_heading_of_a_card_names_the_button_in_a_line_below_it(phone, names, heading):
    def card(name):
        return Column([heading(name), Row([Text("Quantity: 1"), Button("Remove", lambda: removed.append(name))])])

    removed = []
    app = phone(lambda _: Page("Cart", [card(name) for name in names]))
    assert app.run('Tap "Remove" next to "Tea"', mode="replay").passed
    assert removed == ["Tea"]


@pytest.mark.parametrize(
    ("step", "answer"),
    [('Tap "Remove" next to "Oat"', act("tap", "remove_1")), ('Turn on "offers"', act("turn_on", "Email offers"))],
)
def test_an_optional_step_that_names_its_target_loosely_goes_to_the_model(phone, step, answer):
    app = phone(lambda app: Page("Cart", [*cart(["Tea", "Oat milk"], [])(app).children, Switch("Email offers")]))
    assert app.run({"optional": [step]}, model=[answer]).passed and len(app.handset.tapped) == 1


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ('"Save" is visible and "Zebra" is visible', "failed"),
        ('"Save" is visible, and "Drop" is not visible', "failed"),
        ('"Save" is visible and "Zebra" is not visible', "passed"),
        ('Verify "Yak" and "Zebra" is not visible', "passed"),
    ],
)
def test_each_literal_check_of_a_claim_must_hold_whatever_the_assertions_are(phone, claim, status):
    assert phone(editor).drive(lambda session: session.check(claim, expect=shown("Save"))).status == status


def test_a_text_that_replaces_a_secret_in_a_plain_field_is_no_password(phone):
    async def script(session):
        await session.act({"do": "type", "target": "Name", "text": "${USER}"})
        return await session.act({"do": "type", "target": "Name", "text": "nobody"})

    assert phone(Field("Name"), secrets={"USER": "ada@example.com"}).drive(script).text == 'Type "nobody" into "Name"'


def test_a_number_of_the_view_is_a_target_and_an_ambiguous_name_sends_nothing(phone):
    app = phone(cart(["Tea", "Oat milk"], removed := []))

    async def script(session):
        assert '#2 button "Remove"' in await session.view()
        return [await session.act({"do": "tap", "target": target}) for target in ("#2", "Remove")]

    by_number, by_name = app.drive(script)
    assert (by_number.status, by_name.status, removed) == ("passed", "failed", ["Oat milk"])
    assert "2 elements fit" in by_name.reason


def test_variables_fake_values_and_remembered_values_stay_placeholders(phone):
    opened, orders = [], iter(range(7001, 7999))

    def home(app):
        order, name = app.values.setdefault("order", f"A{next(orders)}"), app.entries.get("Email", "none")
        buttons = [Button(label, lambda label=label: opened.append(label)) for label in (f"Track {order}", name, "Tea")]
        return Page(
            "Start", [Field("Email"), Text(order, id="order"), *buttons, Button("Milk", lambda: opened.append(1))]
        )

    async def script(session):
        await session.act({"do": "type", "target": "Email", "text": "${fake.email}"})
        await session.act({"do": "remember", "target": {"id": "order"}, "name": "order"})
        for label in (f"Track {app.app.values['order']}", app.app.entries["Email"]):
            await session.act({"do": "tap", "target": await element(session, label)})
        await session.act({"do": "tap", "target": "${drink}"})

    app = phone(home)
    app.drive(script, variables={"drink": "Tea", "unused": "x"})
    assert app.exported.case.steps[1:] == (
        'Remember "order" as ${order}',
        'Tap "Track ${order}"',
        'Tap "${fake.email}"',
        'Tap "${drink}"',
    )
    assert app.exported.case.variables == {"drink": "Tea"}
    assert (ran := app.replay(variables={"drink": "Milk"})).passed, ran
    assert opened[3:] == [f"Track {app.app.values['order']}", app.app.entries["Email"], 1]
    assert not set(opened[:3]) & set(opened[3:])


def test_a_check_that_holds_a_variables_value_by_chance_still_replays(phone):
    app = phone(editor)
    app.drive(lambda session: session.check("The page is right", expect=shown("Editor")), {"role": "Editor"})
    assert app.replay().passed


def test_secrets_and_typed_passwords_are_in_no_step_event_or_file(phone):
    app = phone(Field("Token"), Field("Password", password=True), secrets={"TOKEN": "t0ps3cret"})

    async def script(session):
        await session.act({"do": "type", "target": "Token", "text": "t0ps3cret"})
        await session.act({"do": "type", "target": "Password", "text": "hunter22"}, step="Type hunter22 into Password")
        with pytest.raises(OptionsError) as refusal:
            await session.act({"do": "t0ps3cret"})
        return session.steps, refusal.value

    told = repr((app.drive(script), app.events, app.exported))
    assert "t0ps3cret" not in told and "hunter22" not in told
    assert app.exported.case.steps == ('Type "${TOKEN}" into "Token"', "Type ${PASSWORD} into Password")
    assert app.replay(secrets={"TOKEN": "other", "PASSWORD": "swordfish"}).passed
    assert app.app.entries == {"Token": "other", "Password": "swordfish"}


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("Tap Save and check that the total is right", "may claim more"),
        ("Tippe auf Save und prüfe die Summe", "may claim more"),
        ("The draft is saved", "may claim more"),
        ("Expect: the draft is saved", "only checks"),
        ('Verify "Save" is visible', "only check"),
        ("Tap Drop", 'would have tapped button "Drop"'),
        ("Long press Save", "would have long-pressed"),
    ],
)
def test_a_step_that_says_more_or_other_than_the_action_fails_before_any_input(phone, step, reason):
    app = phone(editor)
    result = app.drive(lambda session: session.act(SAVE, step=step))
    assert (result.status, app.handset.tapped) == ("failed", []) and reason in result.reason


@pytest.mark.parametrize(
    ("step", "expect", "status"),
    [
        ("Click the Save button", None, "passed"),
        ('Tap Save and check that "Draft kept" appears', None, "passed"),
        ('Tap Save and check that "Sent" appears', None, "failed"),
        ('Tap Save and check that "Sent" appears', shown("Draft kept"), "failed"),
        ("Keep the draft", shown("Draft kept"), "passed"),
        ("Send the draft", shown("Sent"), "failed"),
    ],
)
def test_what_a_step_claims_is_checked_after_its_action_and_on_each_replay(phone, step, expect, status):
    app = phone(editor)
    result = app.drive(lambda session: session.act(SAVE, step=step, expect=expect))
    assert (result.status, result.text, app.handset.tapped) == (status, step, ["Save"])
    if status == "passed":
        assert app.replay().passed
        app.app.routes["home"] = lambda _: Page("Editor", [Button("Save")])
        assert app.replay().passed == (step == "Click the Save button")


def test_a_goal_is_not_proved_by_what_held_before_or_by_its_own_typing(phone):
    async def script(session):
        typing = {"do": "type", "target": "Note", "text": "Milk"}
        holds_text = [{"find": {"role": "field"}, "is": "equals", "value": "Milk"}]
        return (
            await session.act(SAVE, step="Keep the draft", expect=shown("Start")),
            await session.act(typing, step="Add milk to the list", expect=holds_text),
        )

    before, typed = phone(Button("Save"), Field("Note")).drive(script)
    assert before.trust == "guarded" and "held before the step" in before.reason
    assert typed.status == "failed" and "proves no goal" in typed.reason


def test_a_complete_check_replays_on_other_screens_and_fails_on_a_wrong_value(phone):
    app, total = phone(editor), [{"find": {"id": "sum"}, "is": "equals", "value": "$12"}]
    result = app.drive(lambda session: session.check("The total is 12 dollars", expect=total))
    assert (result.status, result.proof, result.trust, result.usage.model_calls) == (
        "passed",
        "grounded",
        "complete",
        0,
    )
    assert "the caller's assertions" in result.reason
    for text, statuses in (("Sum: $12", ["passed"]), ("Total: $13", ["failed"])):
        app.app.routes["home"] = lambda _, text=text: Page("Other", [Text(text, id="sum")])
        assert app.replay().statuses == statuses


@pytest.mark.parametrize(
    ("claim", "expect", "doubt"),
    [
        ("The draft is there", [{"find": {"role": "text"}, "is": "shown"}], "blank screen"),
        ("The draft is there", [{"find": {"pattern": "."}, "is": "shown"}], "blank screen"),
        ("The draft is there", [{"find": {"role": "button"}, "is": "count", "value": ">=0"}], "blank screen"),
        ("The draft is there", [{"find": {"role": "button"}, "is": "count", "value": ">=1"}], "names a text"),
        ("The draft is there", [{"find": {"role": "button"}, "is": "enabled"}], "names a text"),
        ("The draft is there", [{"find": {"role": "button"}, "is": "matches", "value": r"\w+"}], "names a text"),
        ("The total is 13", shown("Editor"), 'the step\'s "13"'),
        ('The heading reads "Notes"', shown("Editor"), 'the step\'s "Notes"'),
        ("Nothing went wrong", [{"find": {"contains": "Oops"}, "is": "absent"}], "has not seen it"),
    ],
)
def test_weak_assertions_replay_only_on_the_screen_that_the_caller_saw(phone, claim, expect, doubt):
    app = phone(editor)
    result = app.drive(lambda session: session.check(claim, expect=expect))
    assert result.trust == "guarded" and doubt in result.reason
    assert app.replay().passed
    app.app.routes["home"] = lambda _: Page("Editor", [Text("Something broke"), Button("Retry")])
    assert isinstance(app.replay().error, SetupError)


def test_the_words_of_a_literal_check_hold_whatever_the_assertions_say(phone):
    result = phone(editor).drive(lambda session: session.check('"Draft kept" is visible', expect=shown("Editor")))
    assert result.status == "failed" and "Draft kept" in result.reason


def test_a_failed_check_cannot_be_passed_by_dropping_its_assertion(phone):
    def total(value):
        return [{"find": {"id": "sum"}, "is": "equals", "value": value}]

    async def script(session):
        for expect in (total("$13"), shown("Editor"), total("$12")):
            await session.check("The total is right", expect=expect)
        for expect in (shown("Editr"), shown("Editor")):
            await session.check("It is the editor", expect=expect)
        return session.steps

    *totals, _, corrected = phone(editor).drive(script)
    assert [each.status for each in totals] == ["failed"] * 3 and "no longer test" in totals[1].reason
    assert corrected.trust == "guarded" and "second try" in corrected.reason


def test_a_check_keeps_its_deadline_and_does_not_hold_after_a_crash(phone):
    def home(app):
        late = Button("Save", lambda: app.after(3, lambda: app.values.update(saved=True)))
        return Page("Start", [late, Button("Quit", lambda: app.after(2, app.crash)), *saved(app)])

    async def script(session):
        await session.act(SAVE)
        late = await session.check("It is kept within 2 seconds", expect=shown("Draft kept"))
        await session.act({"do": "tap", "target": "Quit"})
        return late, await session.check("It is gone", expect=[{"find": {"text": "Draft kept"}, "is": "gone"}])

    late, crashed = phone(home).drive(script)
    assert (late.status, late.failure, crashed.status, crashed.failure) == ("failed", "other", "failed", "crash")


def test_malformed_actions_and_assertions_are_refused_and_make_no_step(phone):
    async def script(session):
        stale = await element(session, "Save")
        await session.run("Tap Next")
        refusals = [
            (session.act("Tap Save"), "is a mapping"),
            (session.act({"do": "shake"}), "'tap', 'double_tap'"),
            (session.act({"do": "tap"}), "at target"),
            (session.act({"do": "tap", "target": {}}), "a label, an id or a role"),
            (session.act({"do": "tap", "target": {"label": "A", "naer": ["B"]}}), "Did you mean near"),
            (session.act({"do": "tap", "target": "#9"}), "no element #9"),
            (session.act({"do": "tap", "target": stale}), "not on the screen any more"),
            (session.act({"do": "press", "key": "back", "target": "Save"}), "takes no target"),
            (session.act({"do": "type", "target": "A", "text": "x" * 10_001}), "10,000"),
            (session.act({"do": "wait", "seconds": 1}, expect_effect=True), "Only an input"),
            (session.act(SAVE, expect=shown("A")), "give the step"),
            (session.act(SAVE, step="Keep it", expect=[]), "1 to 40 assertions"),
            (session.act({"do": "type", "target": "A", "text": "${KEY}"}, step="Go", expect=shown("A")), "not name"),
            (session.check("All is well", expect=[]), "1 to 40 assertions"),
            (session.check("All is well", expect=[{"find": {}, "is": "shown"}]), "a selector needs"),
            (session.check("It is 3", expect=[{"find": {"id": "a"}, "is": "shown", "value": "3"}]), "unknown key"),
            (session.check("It is gone", expect=[{"find": {"text": "${x}"}, "is": "absent"}]), "not name"),
            (session.check('The screen looks like "a"', expect=shown("A")), "tests a screenshot"),
        ]
        for call, words in refusals:
            with pytest.raises(OptionsError, match=words):
                await call
        return session.steps

    def home(app):
        return Page("Start", [Button("Save"), Button("Next", lambda: app.go("next"))])

    app = phone(home, routes={"next": lambda _: Page("Next", [Text("A"), Button("Save")])}, secrets={"KEY": "abcdef"})
    assert len(app.drive(script)) == 1 and app.handset.tapped == ["Next"]


def controls(app):
    def refresh():
        app.values["busy"] = True
        app.after(0.8, lambda: app.values.update(busy=False))

    rows = [Button(f"Row {number}") for number in range(16)]
    buttons = [
        Button("Dead"),
        Button("Toast", lambda: app.toast("Sent")),
        Button("Refresh", refresh),
        Button("Copy", lambda: setattr(app.phone_state, "clipboard", "abc")),
    ]
    ticker = [Text(f"{int(app.now * 4)} online")] * bool(app.storage.get("ticks"))
    tabs = [Tab("Home", selected=True)]
    widgets = [*ticker, Field("Note"), Switch("Offers", True), *buttons, List(rows, keeps_rows=True)]
    return Page("Start", [Spinner()] if app.values.get("busy") else widgets, tabs=tabs, secure=bool(ticker))


@pytest.mark.parametrize(
    ("platform", "steps", "has_effect"),
    [
        ("android", ["Tap Toast"], True),
        ("android", ["Tap Refresh"], True),
        ("android", ["Tap Copy"], True),
        ("android", ["Tap Note"], True),
        ("android", ["Scroll down"], True),
        ("android", ["Tap Dead"], False),
        ("android", ['Tap "Dead" if it appears'], False),
        ("android", ["Tap Home"], False),
        ("android", ['Turn on "Offers"'], False),
        ("android", ['Tap "Row 15"'], False),
        ("android", ["Tap Toast", "Tap Dead"], False),
        ("ios", ["Tap Toast", "Tap Dead"], False),
        ("ios", ["Tap Note", "Tap Dead"], False),
    ],
)
def test_an_effect_is_only_what_the_input_may_have_caused(phone, platform, steps, has_effect):
    app = phone(controls, platform=platform)
    last = app.run(*steps[:-1], f"{steps[-1]} and expect an effect", check_timeout=2).steps[-1]
    assert (last.status, last.failure) == (("passed", None) if has_effect else ("failed", "no_effect")), last.reason


@pytest.mark.parametrize(
    "parts",
    [
        [{"kind": "action"}],
        [{"kind": "action", "text": "Hit the button"}, {"kind": "check", "text": "and expect an effect"}],
    ],
)
def test_code_looks_for_the_effect_however_a_model_splits_the_step(phone, parts):
    step, options = "Hit the button and expect an effect", {"parse": lambda _: {"steps": [{"step": 1, "parts": parts}]}}
    ran = [
        phone(controls).run(step, model=[act("tap", name)], check_timeout=1, **options) for name in ("Dead", "Toast")
    ]
    assert [(each.statuses, each.steps[0].failure) for each in ran] == [(["failed"], "no_effect"), (["passed"], None)]


@pytest.mark.parametrize(("name", "status"), [("Toast", "passed"), ("Dead", "failed")])
def test_a_needless_scroll_before_the_tap_need_have_no_effect(phone, name, status):
    model = [{"actions": [move("scroll_to", name), move("tap", name)]}]
    ran = phone(controls).run("Hit the button and expect an effect", model=model, check_timeout=1)
    assert ran.statuses == [status] and f'tapped button "{name}"' in ran.steps[0].reason


def test_a_text_that_changes_by_itself_is_no_effect(phone):
    app = phone(controls)
    app.app.storage["ticks"] = True
    assert app.run("Tap Dead and expect an effect", check_timeout=1).steps[0].failure == "no_effect"


def test_a_step_that_never_passed_can_be_written_to_fail_until_the_control_works(phone):
    async def script(session):
        screen, action = await session.screen(), {"do": "tap", "target": await element(session, "Drop")}
        written = session.write_step(action, screen, expect_effect=True)
        dead = await session.act(action, expect_effect=True)
        app.app.routes["home"] = lambda app: Page("Editor", [Button("Drop", lambda: app.toast("Dropped"))])
        await session.restart()
        return written, dead, session.passed_step(await session.act({**action, "target": "Drop"}, expect_effect=True))

    app = phone(editor)
    written, dead, passed = app.drive(script)
    assert (dead.text, dead.failure) == ('Tap "Drop" and expect an effect', "no_effect") and written == passed
    app.app.routes["home"] = editor
    assert [app.replay(with_recording=each).steps[0].failure for each in (True, False)] == ["no_effect"] * 2
