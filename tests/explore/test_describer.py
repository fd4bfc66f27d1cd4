"""What a model changes about an exploration."""

import re
from functools import partial

import pytest

from devices import Bounds, Element, Role, Screen
from devices.virtual.widgets import Button, Field, Page, Text
from executors import ExecutorSpec, Prompt, create_executor
from mobiletester.agent import redact_screen, render_view
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.explore.describer import Description
from tests.explore.test_walk import leaf, menu_app
from tests.rig.exploring import app_of, explore
from tests.rig.model_server import CATALOGUE, Entry, ModelServer

pytestmark = pytest.mark.slow


def numbers(request, *labels):
    return [
        int(number) for number, label in re.findall(r'^(\d+)\. \w+ "(.*)"', request, re.MULTILINE) if label in labels
    ]


def title(request):
    return re.search(r'title "(.*)"', request)[1]


def test_the_model_names_screens_fills_fields_and_warns_of_danger_without_seeing_a_secret(tmp_path):
    touched = []

    def home(app):
        def redeem():
            app.go("gift" if app.entries.get("Code") == "SPRING" else "broken")

        buttons = [Button("Redeem", redeem), Button("Pay now", partial(touched.append, "pay")), Button("Refresh", bool)]
        return Page("Home", [Text("Token s3cr3t-value"), Field("Code"), Field("Note"), *buttons])

    def answer(request):
        texts = zip(numbers(request, "Code", "Note"), ("SPRING", "${TOKEN}"), strict=False)
        return {
            "name": f"{title(request)} page",
            "dangerous": numbers(request, "Pay now"),
            "mayChangeNothing": numbers(request, "Refresh"),
            "fields": [{"control": number, "text": text} for number, text in texts],
            "errorText": "Server on fire",
        }

    app = app_of(home=home, gift=leaf("Gift"), broken=lambda _: Page("Oops", [Text("Server on fire")]))
    with ModelServer(answer) as model:
        explored = explore(tmp_path, app, model=model, environ={"MOBILETESTER_SECRET_TOKEN": "s3cr3t-value"})
    assert (touched, explored.result.screens[0].avoided) == ([], ("Pay now",))
    assert explored.names == ["Home page", "Oops page", "Gift page"]
    assert explored.findings == [("error_screen", 'Tap "Redeem"', 'Verify "Server on fire" is not visible')]
    assert len(model.requests) == explored.result.usage.model_calls == 3
    assert not any("s3cr3t" in request.text for request in model.requests)
    assert 'Type "explorer@example.com" into "Note"' in explored.walk


def trap_app(touched):
    return app_of(
        home=lambda app: Page("Home", [Button("Next", partial(app.go, "trap"))]),
        trap=lambda _: Page("Trap", [Button("Erase", partial(touched.append, "erase"))]),
    )


def test_nothing_is_tapped_on_a_screen_that_the_model_failed_to_describe(tmp_path):
    def answer(request):
        return Entry(status=400) if title(request) == "Trap" else {"name": "", "dangerous": []}

    with ModelServer(answer) as model:
        explored = explore(tmp_path, trap_app(touched := []), model=model, until="reproducing")
    assert (touched, explored.names) == ([], ["Home", "Trap"])
    assert "Trap has controls that the model did not see" in explored.notes
    assert len(model.requests) <= 3


def test_no_call_is_made_past_the_cost_limit(tmp_path):
    with ModelServer(lambda _: {"name": "", "dangerous": []}) as model:
        limit = {"cost_limit_usd": 1e-9}
        explored = explore(tmp_path, trap_app(touched := []), model=model, agent=limit, until="reproducing")
    assert (touched, len(model.requests)) == ([], 1)
    assert "cost_limit_usd" in explored.notes


def test_a_model_that_cannot_describe_the_first_screen_ends_the_exploration_with_the_fix(tmp_path):
    with ModelServer(lambda _: {"name": "Home"}) as model:
        error = explore(tmp_path, trap_app([]), model=model).result.error
    assert error.code == "unusable_answer"
    assert error.message.endswith("or explore without a model.")


def test_a_missing_key_is_an_error_only_if_a_model_was_asked_for(tmp_path):
    asked = explore(tmp_path / "asked", menu_app("Maps"), use_model=True).result
    assert (asked.status, asked.error.code, asked.actions) == ("error", "missing_key", 0)
    explored = explore(tmp_path / "open", menu_app("Maps"), use_model=None, until="reproducing")
    assert explored.names == ["Menu", "Maps"]
    assert "No model was used" in explored.notes


@pytest.mark.parametrize("name", ["Opus47", "Gemini3Pro", "GPT52Pro"])
async def test_each_provider_takes_the_schema(name):
    with ModelServer(lambda _: {"name": "Home", "dangerous": [2], "fields": [{"control": 1, "text": "a"}]}) as model:
        spec = ExecutorSpec(**CATALOGUE[name] | model.settings(name)["executors"][name])
        executor = create_executor(name, spec, model.environ)
        answer = await executor.ask(Prompt("Answer with JSON.", "Screen:"), Description, on_reply=lambda _: None)
        await executor.close()
    assert (answer.dangerous, answer.fields[0].text) == ((2,), "a")


def test_a_secret_among_the_options_of_a_drop_down_is_masked_before_the_view_cuts_it_short():
    secret, box = "s3cr3t" * 20, Bounds(0, 0, 100, 40)
    screen = Screen(box, (Element(0, Role.SELECT, box, box, label="Key", options=("None", secret)),))
    assert "s3cr3t" not in render_view(redact_screen(screen, Secrets({"KEY": secret})))
