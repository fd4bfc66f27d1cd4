"""The console's plan and question, through the real server."""

import re
from contextlib import asynccontextmanager

import pytest

from mobiletester.agent.planning.proposal import INSTRUCTIONS
from mobiletester.agent.steps.literal import literal_readings
from mobiletester.agent.steps.step import read_step
from tests.api.test_console import Talk, talking
from tests.api.test_secrets import MARKER, SECRET, files_in, leaks
from tests.rig.answers import parse_answer
from tests.rig.basket import BASKET, Basket
from tests.rig.model_server import Entry, ModelServer
from tests.rig.server import LONG_WAIT, phone, serving

GOAL = "Test removing an item"
TEA, NO_TEA = 'Tap "Remove" next to "Tea"', 'Verify "Tea" is not visible'
BREAD = 'Verify "Bread" is visible'
HANGS = {"thinkDurationMS": 60_000, "responseMessage": {"steps": []}}


def proposes(*steps, expects=(), **more):
    return {"expectMessage": ["Goal to plan:", *expects], "responseMessage": {"steps": list(steps), **more}}


@asynccontextmanager
async def in_basket(folder, script=None, config=None, environ=None):
    """A console on the basket. Without a script there is no model."""
    app = Basket()
    with ModelServer(script or []) as model:
        config = (model.settings() if script else {}) | (config or {})
        environ = (model.environ if script else {}) | (environ or {})
        async with talking(folder, [phone(apps=[app])], BASKET, config=config, environ=environ) as talk:
            talk.app, talk.model = app, model
            yield talk


async def settled_plan(talk):
    return (await talk.when(lambda state: state["status"] == "stable"))["plan"]


async def post(talk, path, **sent):
    """The plan, once the console has done what it can after this request."""
    (await talk.client.post(f"/console/plan{path}", json=sent)).raise_for_status()
    return await settled_plan(talk)


async def question(talk):
    return (await talk.when(lambda state: state["question"]))["question"]


async def choose(talk, asked, choice):
    return (await talk.client.post("/console/answer", json={"id": asked["id"], "choice": choice})).status_code


def progress(plan):
    return plan["phase"], [step["status"] for step in plan["steps"]]


async def test_question_is_answered_once_and_its_saved_step_replays_on_the_same_row(tmp_path):
    async with in_basket(tmp_path) as talk:
        await talk.send("Tap Remove", ask=True)
        asked = await question(talk)
        assert (await talk.client.get("/console/screen")).status_code == 200
        answers = [(asked, 0), (asked, 4), ({"id": asked["id"] + 1}, 1), (asked, 2), (asked, 1)]
        assert [await choose(talk, *answer) for answer in answers] == [409, 409, 409, 204, 409]
        assert await talk.say() == [('Tap "Remove" next to "Oat milk"', "passed")]
        talk.app.items = ["Oat milk", "Bread", "Tea"]
        run = await talk.save_and_replay()
    assert [(step["text"], step["handledBy"]) for step in run["steps"]] == [
        ('Tap "Remove" next to "Oat milk"', "replay")
    ]
    assert talk.app.removed == ["Oat milk"] * 2


async def test_client_that_does_not_opt_in_is_never_asked(tmp_path):
    async with in_basket(tmp_path) as talk:
        assert await talk.say("Tap Remove") == [("Tap Remove", "failed")]
        assert "3 elements fit" in (await talk.messages())[-1]["content"]


async def test_cancel_and_interrupt_end_a_question_without_input(tmp_path):
    async with in_basket(tmp_path) as talk:
        await talk.send("Tap Remove", "Tap Remove", ask=True)
        first = await question(talk)
        assert await choose(talk, first, None) == 204
        await talk.when(lambda state: state["question"] not in (None, first))
        await talk.client.post("/console/interrupt")
        state = await talk.when(lambda state: state["status"] == "stable")
    assert [step["reason"] for step in state["steps"]] == [
        "3 elements fit the step, and none was chosen",
        "not finished: it was interrupted",
    ]
    assert (state["question"], talk.app.removed) == (None, [])


async def test_question_that_nobody_answers_does_not_hold_the_device(tmp_path):
    async with in_basket(tmp_path, config={"console": {"idle_timeout": 0.3}}) as talk:
        assert await talk.say("Tap Remove", ask=True) == [("Tap Remove", "skipped")]
        state = await talk.state()
    assert (state["phase"], state["question"]) == ("paused", None) and "nobody answered" in state["steps"][0]["reason"]


async def test_plan_is_revised_edited_paused_fixed_and_saved_with_its_goal(tmp_path):
    script = [
        proposes(BREAD, expects=['"Oat milk"', GOAL], note="I assumed a full basket."),
        proposes('Tap "Remove"', NO_TEA, expects=["other steps than these", "Bread", "The tester says: Remove one"]),
    ]
    async with in_basket(tmp_path, script) as talk:
        first = await post(talk, "", goal=GOAL)
        assert (first["note"], first["usage"]["modelCalls"]) == ("I assumed a full basket.", 1)
        plan = await post(talk, "/revision", id=first["id"], hint="Remove one")
        late = await talk.client.post("/console/plan/approval", json={"id": first["id"]})
        assert (late.status_code, progress(plan), await talk.messages()) == (409, ("proposed", ["pending"] * 2), [])

        steps = ['Tap "Remove"', 'Verify "9 items" is visible', NO_TEA]
        await talk.client.post("/console/plan/approval", json={"id": plan["id"], "steps": steps, "ask": True})
        await choose(talk, await question(talk), 1)
        plan = await settled_plan(talk)
        assert progress(plan) == ("paused", ["passed", "failed", "pending"]) and plan["steps"][0]["text"] == TEA
        assert (await talk.client.post("/console/plan", json={"goal": "Another"})).status_code == 409
        early = (await talk.client.post("/console/case", json={"name": "Early"})).json()
        assert "The plan is not finished" in early["warnings"][0]

        plan = await post(talk, "/approval", id=plan["id"], steps=['Verify "2 items" is visible', NO_TEA])
        assert progress(plan) == ("done", ["passed"] * 3)
        talk.app.items = ["Bread", "Oat milk", "Tea"]
        run = await talk.save_and_replay()
    assert (run["status"], run["case"]["goal"], len(run["steps"])) == ("passed", GOAL, 3)


async def test_message_waits_behind_a_running_plan_and_an_interrupt_pauses_it(tmp_path):
    async with in_basket(tmp_path, [proposes(BREAD, LONG_WAIT, TEA)]) as talk:
        plan = await post(talk, "", goal=GOAL)
        await talk.client.post("/console/plan/approval", json={"id": plan["id"]})
        await talk.send('Verify "Tea" is visible')
        await talk.when(lambda state: state["steps"][-1]["text"] == LONG_WAIT)
        await talk.client.post("/console/interrupt")
        assert await talk.say() == [(BREAD, "passed"), (LONG_WAIT, "skipped"), ('Verify "Tea" is visible', "passed")]
        assert progress(await settled_plan(talk)) == ("paused", ["passed", "skipped", "pending"])


async def test_queued_step_of_a_plan_does_not_run_once_it_is_removed_or_the_plan_is_discarded(tmp_path):
    async with in_basket(tmp_path, [proposes(TEA, NO_TEA)]) as talk:
        plan = await post(talk, "", goal=GOAL)
        await talk.send(LONG_WAIT)
        state = (await talk.client.post("/console/plan/approval", json={"id": plan["id"]})).json()
        await talk.client.delete(f"/console/steps/{state['queue'][0]['id']}")
        plan = (await talk.state())["plan"]
        assert progress(plan) == ("paused", ["pending"] * 2)
        await talk.client.post("/console/plan/approval", json={"id": plan["id"]})
        await talk.client.delete("/console/plan")
        await talk.client.post("/console/interrupt")
        assert await talk.say() == [(LONG_WAIT, "skipped")] and talk.app.removed == []


async def test_message_that_asks_for_a_test_gets_a_plan_only_if_its_sender_opted_in(tmp_path):
    parsed = parse_answer('1: "x"')
    script = [
        {"responseMessage": parsed | {"wantsTest": True}},
        proposes(TEA),
        {"responseMessage": parse_answer('2: "x"') | {"wantsTest": True}},
        {"responseMessage": {"actions": [], "cannot": "It is no step."}},
    ]
    async with in_basket(tmp_path, script) as talk:
        assert await talk.say(GOAL, ask=True) == [(GOAL, "skipped")]
        plan = await settled_plan(talk)
        assert (plan["goal"], plan["phase"], plan["fromMessage"], talk.app.removed) == (GOAL, "proposed", True, [])
        assert (await talk.say(GOAL))[-1] == (GOAL, "failed")
    assert ["wantsTest" in str(request.body) for request in talk.model.requests] == [True, False, False, False]


async def test_label_that_the_model_has_not_seen_goes_back_once_and_then_loses_its_quotes(tmp_path):
    steps = [TEA, 'Type "Lisbon" into "Password"', 'Tap "Pay now"', 'Verify "${total}" is visible']
    script = [
        proposes(*steps, 'Verify "Thanks" is visible', data=["Lisbon"]),
        proposes(*steps, expects=['not seen: "Pay now", "Thanks". Give'], data=["Lisbon"]),
    ]
    async with in_basket(tmp_path, script) as talk:
        plan = await post(talk, "", goal=GOAL)
    assert [step["text"] for step in plan["steps"]] == [*steps[:2], "Tap Pay now", steps[3]]


def test_forms_that_the_model_is_told_of_are_literal():
    forms = re.findall(r"^  (\w.*)", INSTRUCTIONS, re.MULTILINE)
    assert len(forms) > 5 and all(list(literal_readings(read_step(1, form))) for form in forms)


async def test_plan_without_a_model_is_refused_with_the_fix(tmp_path):
    async with in_basket(tmp_path) as talk:
        refused = await talk.client.post("/console/plan", json={"goal": GOAL})
        assert refused.status_code == 409 and re.search(r"A plan needs a model.*_KEY", refused.text)
        await talk.client.patch("/config/saved", json={"mode": "replay"})
        assert "Choose mode auto" in (await talk.client.post("/console/plan", json={"goal": GOAL})).text
        assert (await talk.client.post("/console/plan", json={"goal": " "})).status_code == 400
        assert (await talk.state())["plan"] is None


async def test_proposal_that_fails_or_is_interrupted_loses_no_edits(tmp_path):
    async with in_basket(tmp_path, [Entry(status=400), HANGS, HANGS]) as talk:
        plan = await post(talk, "", goal=GOAL)
        assert (plan["error"]["code"], (await talk.state())["problem"]) == ("provider_error", None)
        for steps, words in (([], "has no steps"), ([TEA, " "], "Step 2 of the plan is blank")):
            refused = await talk.client.post("/console/plan/approval", json={"id": plan["id"], "steps": steps})
            assert refused.status_code == 400 and words in refused.text
        await talk.client.post("/console/plan/revision", json={"id": plan["id"], "steps": [TEA]})
        await talk.when(lambda _: len(talk.model.requests) == 2)
        await talk.client.post("/console/interrupt")
        assert [step["text"] for step in (await settled_plan(talk))["steps"]] == [TEA]
        await talk.client.post("/console/plan", json={"goal": GOAL})
        await talk.when(lambda _: len(talk.model.requests) == 3)
        await talk.client.delete("/console/plan")
        assert await settled_plan(talk) is None


async def test_plan_that_waits_for_an_answer_is_paused_by_a_restart_and_goes_on(tmp_path):
    async with in_basket(tmp_path, [proposes('Tap "Remove"', NO_TEA)]) as talk:
        plan = await post(talk, "", goal=GOAL)
        await talk.client.post("/console/plan/approval", json={"id": plan["id"], "ask": True})
        old = await question(talk)
    async with serving(tmp_path, [phone(apps=[Basket()])]) as served:
        state = await (talk := Talk(served)).state()
        assert (state["question"], progress(state["plan"])) == (None, ("paused", ["skipped", "pending"]))
        await talk.client.post("/console/plan/approval", json={"id": state["plan"]["id"], "ask": True})
        asked = await question(talk)
        assert [await choose(talk, each, 1) for each in (old, asked)] == [409, 204]
        assert progress(await settled_plan(talk)) == ("done", ["passed"] * 2)


@pytest.mark.parametrize("environ", [SECRET, {}], ids=["secret", "typed password"])
async def test_secret_in_a_goal_or_a_step_of_a_plan_is_kept_nowhere(tmp_path, environ):
    name = "${PIN}" if environ else "${PASSWORD}"
    async with in_basket(tmp_path, [proposes(BREAD, expects=[name] * bool(environ))], environ=environ) as talk:
        plan = await post(talk, "", goal=f"Test signing in with {MARKER}")
        steps = [f'Type "{MARKER}" into "Password"', f'Verify "{MARKER}" is not visible']
        plan = await post(talk, "/approval", id=plan["id"], steps=steps)
        assert plan["goal"] == f"Test signing in with {name}" and talk.app.entries == {"Password": MARKER}
        places = {"state": await talk.state(), "requests": talk.model.requests if environ else ""}
    assert leaks(places | files_in(tmp_path)) == []
