"""A step whose target is ambiguous asks the user, and keeps the answer."""

import pytest

from devices import HierarchyError, parse_hierarchy
from devices.virtual.widgets import Button, Field, IconButton, Row, Switch, Text
from mobiletester.agent import save_recording
from mobiletester.agent.planning.literal import bind
from mobiletester.agent.screen.candidates import in_words, tell_apart
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.steps.step import Kind, Part
from mobiletester.cases.case import Case
from tests.rig.answers import act, move
from tests.rig.basket import Basket
from tests.rig.harness import AgentHarness


def answering(app, step, choice, model=None, meanwhile=lambda: None):
    """The step's result, the questions that it asked, and its recording."""
    asked = []

    async def ask(question):
        asked.append(question)
        meanwhile()
        return choice

    async def script(talk):
        result = await talk.run_step(step, None, ask)
        return result, asked, talk.recorded(result.number)

    return app.talk(script, model=model)


def descriptions(asked):
    return [[candidate.description for candidate in question.candidates] for question in asked]


def keep(app, result, recorded):
    case = Case(goal="Try the app", package_name=app.app.id, steps=[result.text])
    save_recording(app.recordings, case, app.handset.platform, [recorded])


@pytest.fixture
def basket(platform, tmp_path):
    return AgentHarness(Basket(), platform=platform, recordings=tmp_path)


def test_choice_needs_no_model_and_replays_on_its_row_in_any_order(basket):
    result, asked, recorded = answering(basket, "Tap Remove", 1)
    assert asked[0].text == 'Which "Remove" do you mean?'
    assert descriptions(asked) == [[f'"Remove" next to "{item}"' for item in ("Tea", "Oat milk", "Bread")]]
    assert (result.status, result.text) == ("passed", 'Tap "Remove" next to "Oat milk"')

    basket.app.items = ["Bread", "Tea", "Oat milk"]
    keep(basket, result, recorded)
    assert basket.run(result.text, mode="replay").steps[0].handled_by == "replay"
    assert basket.app.removed == ["Oat milk"] * 2


def test_saved_choice_fails_when_only_another_row_is_left(basket):
    result, _, recorded = answering(basket, 'Tap "Remove"', 1)
    keep(basket, result, recorded)
    basket.app.items = ["Tea"]
    assert basket.run(result.text).statuses == ["failed"]
    assert basket.app.removed == ["Oat milk"]


def test_each_candidate_has_the_area_of_its_element(basket):
    _, (question,), _ = answering(basket, "Tap Remove", None)
    for place, area in enumerate(candidate.area for candidate in question.candidates):
        centre = basket.handset.bounds.at(area.left + area.width / 2, area.top + area.height / 2)
        assert basket.handset.locate(f"remove_{place}").holds(centre)


@pytest.mark.parametrize(("items", "removed"), [(["Oat milk", "Bread", "Tea"], ["Oat milk"]), (["Bread", "Tea"], [])])
def test_chosen_element_is_found_again_on_the_screen_after_the_answer(basket, items, removed):
    def change():
        basket.app.items = list(items)

    result, _, _ = answering(basket, "Tap Remove", 1, meanwhile=change)
    assert (basket.app.removed, result.status) == (removed, "passed" if removed else "failed")


def test_cancelled_question_fails_the_step_and_sends_nothing(basket):
    result, _, _ = answering(basket, "Tap Remove", None)
    assert (result.status, result.text, basket.handset.journal) == ("failed", "Tap Remove", [])


@pytest.mark.parametrize(
    ("step", "saved"),
    [
        ("2. When I long press the Save button", '2. When I long press "Save" next to "Home"'),
        ('Tap "Save" and check that "Work" appears', 'Tap "Save" next to "Home" and check that "Work" appears'),
        ("Enter city Porto", 'Enter "Porto" into "City" next to "Home"'),
        ("Clear the City field", 'Clear "City" next to "Home" field'),
        ('Turn on "Default"', 'Turn on "Default" next to "Home"'),
    ],
)
def test_reworded_step_is_still_a_literal_form_for_the_same_element(harness, step, saved):
    app = harness(
        Row([Text("Work"), Button("Save"), Field("City", "x"), Switch("Default")]),
        Row([Text("Home"), Button("Save", id="a"), Field("City", "x", id="b"), Switch("Default", id="c")]),
    )
    result, _, _ = answering(app, step, 1)
    assert (result.status, result.text) == ("passed", saved), result.reason
    assert app.run(saved).passed
    assert {entry.widget.id for entry in app.handset.journal if entry.widget} <= {"a", "b", "c"}


def test_twins_that_no_text_tells_apart_are_offered_by_position(harness):
    app = harness(Button("Open", id="upper"), Button("Open", id="lower"))
    result, (question,), _ = answering(app, "Tap Open", 1)
    assert question.candidates[1].by_position
    assert result.text == 'Tap "Open" (number 2)' and app.run(result.text).passed
    assert [entry.widget.id for entry in app.handset.journal] == ["lower"] * 2


def test_text_of_the_app_never_becomes_a_placeholder_of_the_step(platform):
    result, _, _ = answering(AgentHarness(Basket("${PIN}", "Tea"), platform=platform), "Tap Remove", 0)
    assert result.status == "passed" and "${" not in result.text


@pytest.mark.parametrize("answer", [act("tap", "Remove"), act("tap", "#1", candidates=["#1", "#2", "#3"], varies=True)])
def test_ambiguity_that_the_model_meets_is_asked_and_replays_without_it(basket, answer):
    result, asked, recorded = answering(basket, "Wirf eins raus", 2, model=[answer])
    assert len(asked[0].candidates) == 3 and result.text == 'Wirf eins raus ("Remove" next to "Bread")'
    basket.app.items = ["Bread", "Tea", "Oat milk"]
    keep(basket, result, recorded)
    assert basket.run(result.text, mode="replay").passed and basket.app.removed == ["Bread"] * 2


def test_unlabelled_buttons_are_told_apart_by_their_rows_and_a_repeated_tap_asks_once(harness):
    app = harness(*(Row([Text(name), IconButton("", id=f"more_{n}")]) for n, name in enumerate(("Tea", "Bread"))))
    answer = {"actions": [move("tap", "#1")] * 2, "candidates": ["#1", "#2"]}
    _, asked, _ = answering(app, "Hit the plus twice", 1, model=[answer])
    assert descriptions(asked) == [['the unlabelled button next to "Tea"', 'the unlabelled button next to "Bread"']]
    assert [entry.widget.id for entry in app.handset.journal] == ["more_1"] * 2


def test_step_that_names_its_row_asks_nothing(basket):
    result, asked, _ = answering(basket, "Throw out the tea", 2, model=[act("tap", "Remove", near="Tea")])
    assert (result.text, asked, basket.app.removed) == ("Throw out the tea", [], ["Tea"])


def test_run_tells_its_model_of_no_one_to_ask(basket):
    ran = basket.run("Throw out the tea", model=[act("tap", "Remove", near="Tea")])
    assert not [each for each in ran.all_requests if "candidates" in str(each.body) or "wantsTest" in str(each.body)]
    assert "2 elements fit" in basket.run("Tap Remove").failure


def test_on_real_screens_the_words_for_each_twin_are_read_back_as_that_twin(corpus):
    twins = 0
    for file in [*corpus.glob("*/*.xml"), *corpus.glob("*/*.json")]:
        try:
            screen = parse_hierarchy(file.read_bytes())
        except HierarchyError:
            continue
        for element in screen.shown:
            found = find(Locator(label=element.label), screen) if element.tappable else []
            if len(found) > 1 and element in found:
                twins += 1
                step = f"Tap {in_words(tell_apart(element, found, screen))}"
                (action,) = bind(Part(kind=Kind.ACTION, text=step), screen).actions
                assert find(action.target, screen) == [element], (file.name, step)
    assert twins > 30
