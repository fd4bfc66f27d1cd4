"""`DeviceSession.condition`, `restart` and `run_case`."""

import asyncio

import pytest

from devices.virtual import SHOP_ID, App
from devices.virtual.widgets import Button, Field, Page, Text
from mobiletester.cases.files import parse_cases
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.job import RunOptions
from tests.rig.answers import act
from tests.rig.browser.lab import scripted_lab
from tests.rig.browser.phone import browser_phone
from tests.rig.browser.site import serve
from tests.rig.http_service import HttpService, Reply
from tests.rig.server import finished, lab_in
from tests.rig.session_harness import SessionHarness

SIGN_IN = """
goal: Sign in
reset: true
variables: {user: '${fake.email}'}
shared:
  enter:
    - Hit the way in
setup:
  - Type ${user} into Email
steps:
  - if: '"Cookies" is visible'
    then: [Tap Accept]
  - use: enter
teardown:
  - Tap Leave
"""


def home(app):
    buttons = {
        "Crash": lambda: app.crash("Disk full of t0ps3cret"),
        "Later": lambda: (app.toast("Soon"), app.after(0.9, app.crash)),
        "Hang": app.hang,
        "Red": lambda: app.script_error("undefined is not a function"),
        "Enter": lambda: (app.storage.update(user=app.entries["Email"]), app.go("inside")),
        "Leave": lambda: app.storage.update(left=True),
    }
    return Page("Start", [Field("Email"), *(Button(*each) for each in buttons.items())])


def inside(app):
    return Page("Inside", [Text(app.storage["user"]), Button("Leave"), Button("Crash", app.crash)])


@pytest.fixture
def app(tmp_path):
    return SessionHarness(tmp_path, App("com.example.app", home=home, inside=inside), secrets={"KEY": "t0ps3cret"})


@pytest.fixture
def sign_in(app):
    """The case, of which a model has planned a step."""
    (case,) = parse_cases("case.yaml", SIGN_IN.encode(), package=app.app.id)
    assert app.run(*case.steps, model=[act("tap", "Enter")], **{k: v for k, v in case if k != "steps"}).error is None
    return case


def taps(app):
    """Those after the two of the run that recorded `sign_in`."""
    return [name for name in app.handset.tapped if name != "Email"][2:]


@pytest.mark.parametrize(
    ("step", "state", "cause"),
    [
        ("Tap Crash", "crashed", "Disk full of ${KEY}"),
        ("Tap Hang", "not responding", ""),
        ("Tap Red", "in front", "undefined is not a function"),
    ],
)
def test_a_failure_of_the_app_is_a_value_and_a_restart_ends_it(app, step, state, cause):
    async def script(session):
        await session.run(step)
        await asyncio.sleep(10)
        broken, ended = await session.condition(), await session.restart()
        return broken, ended, await session.condition(), await session.run('Tap "Nothing"')

    broken, ended, healthy, missed = app.drive(script)
    assert (broken.state, broken.has_failed, ended) == (state, True, broken) and cause in broken.cause
    assert (healthy.state, healthy.has_failed, missed.failure) == ("in front", False, "other")
    assert "Disk full" not in missed.evidence.device_log


def test_an_app_in_the_background_has_not_failed(app):
    async def script(session):
        await session.act({"do": "background"})
        return await session.condition()

    condition = app.drive(script)
    assert (condition.state, condition.has_failed) == ("in the background", False)


@pytest.mark.parametrize("then", ["condition", "restart", "export"])
def test_a_crash_just_after_a_passed_step_is_not_lost(app, then):
    async def script(session):
        assert (await session.act({"do": "tap", "target": "Later"})).status == "passed"
        if then != "export":
            assert (await (session.restart() if then == "restart" else session.condition(watch=True))).has_failed

    app.drive(script)
    (warning,) = app.exported.warnings
    assert "the app crashed" in warning and app.replay().steps[0].failure == "crash"


@pytest.mark.parametrize(("reset", "steps"), [(False, ("Tap Leave", "Restart the app", "Wait 1 second")), (True, ())])
def test_a_saved_case_has_a_restart_as_a_step_and_begins_at_a_reset(app, reset, steps):
    async def script(session):
        await session.run("Tap Leave")
        await session.restart(reset=reset)
        await session.run("Wait 1 second")
        return len(session.steps)

    assert app.drive(script) == 2
    assert (app.exported.case.steps, bool(app.app.storage)) == (steps or ("Wait 1 second",), not reset)


def test_a_case_replays_in_a_session_and_its_teardown_waits_for_the_next_launch(app, sign_in):
    async def script(session):
        screens = []
        outcome = await session.run_case(sign_in, on_screen=screens.append)
        assert (outcome.passed, outcome.usage.model_calls, taps(app)) == (True, 0, ["Enter"])
        assert [step.status for step in outcome.steps] == ["passed", "not_met", "not_met", "passed"]
        assert {each.label for screen in screens for each in screen.shown if each.role == "title"} == {
            "Start",
            "Inside",
        }
        assert (await session.check('"${user}" is visible')).status == "passed"
        first = app.app.storage["user"]
        await session.run_case(sign_in)
        assert app.app.storage["user"] != first and taps(app) == ["Enter", "Leave", "Enter"]
        await session.restart()
        await session.restart()
        assert taps(app)[3:] == ["Leave"] and len(session.steps) == 1
        await session.run_case(sign_in)
        await session.run("Tap Crash")

    app.drive(script)
    assert taps(app)[4:] == ["Enter", "Crash", "Leave"] and app.app.storage["left"]


def test_a_saved_case_begins_with_the_case_that_ran_and_replays_it_without_a_model(app, sign_in):
    async def script(session):
        await session.run("Tap Leave")
        await session.run_case(sign_in)
        await session.check("The user is greeted as ${user}", expect=[{"find": {"text": "${user}"}, "is": "shown"}])
        await session.run("Tap Leave")

    app.drive(script)
    assert app.exported.warnings == () and len(app.exported.case.steps) == 2
    earlier, ran = len(taps(app)), app.replay()
    assert (ran.error, set(ran.statuses)) == (None, {"passed", "not_met"})
    assert taps(app)[earlier:] == ["Enter", "Leave", "Leave"]


def test_a_case_that_fails_or_proves_nothing_does_not_pass_and_is_not_saved(app, sign_in):
    idle = sign_in.model_copy(update={"steps": sign_in.steps[:1], "teardown": ['Tap "Gone"']})

    async def script(session):
        with pytest.raises(OptionsError, match=r"is for com\.other"):
            await session.run_case(sign_in.model_copy(update={"package_name": "com.other"}))
        outcomes = [
            await session.run_case(each) for each in (idle, sign_in.model_copy(update={"steps": ["Tap Later"]}))
        ]
        await session.restart()
        await session.run("Tap Leave")
        return outcomes

    nothing, crashed = app.drive(script)
    assert (nothing.passed, nothing.reason) == (False, "No step ran and passed.")
    assert not crashed.passed and crashed.reason.startswith("Step 2: the app crashed")
    assert app.exported.case.setup == () and "the steps of 'Sign in'" in app.exported.warnings[0]
    assert any(event.type == "notice" and "teardown did not pass" in event.text for event in app.events)


async def test_calls_of_a_case_give_values_to_the_session_and_its_teardown_runs_at_the_close(tmp_path):
    text = b"""
    goal: Make a user
    setup: [{call: shop, method: POST, path: /users, keep: {button: label}}]
    steps: ['Verify "${button}" is visible']
    teardown: [{call: shop, method: DELETE, path: '/users/${button}'}]
    """
    (case,) = parse_cases("case.yaml", text, package=SHOP_ID)
    with HttpService() as service:
        service.script(Reply({"label": "Login"}))
        config = {"services": {"shop": {"url": service.url}}, "agent": {"screenshots": False}}
        async with lab_in(tmp_path, config=config) as lab:
            async with lab.session(SHOP_ID, reset=True) as session:
                assert (await session.run_case(case)).passed
                assert (await session.act({"do": "tap", "target": "Login"})).status == "passed"
                assert [each.method for each in service.requests] == ["POST"]
            assert service.requests[-1].target == "/users/Login"
            run = await finished(lab, (await session.save_case("Open the form")).case(), RunOptions(mode="replay"))
    assert (run.status, [step.handled_by for step in run.steps[1:3]]) == ("passed", ["replay"] * 2)
    assert [each.method for each in service.requests] == ["POST", "DELETE"] * 2


@pytest.mark.slow
async def test_a_browser_is_healthy_after_a_restart_and_a_change_of_focus_is_no_effect(tmp_path):
    page = """<!doctype html><meta name="viewport" content="width=device-width, initial-scale=1">
    <style>button:hover, button:focus { background: red }</style><h1>Start</h1>
    <p><input placeholder="Note"><p><button>Dead</button><p><button onclick="null.disk">Save</button>
    <p><button onclick="this.after('Done')">Go</button>"""
    with (
        serve(files={"/index.html": page}) as site,
        await asyncio.to_thread(browser_phone, {"com.example.web": site.url}) as device,
    ):
        async with scripted_lab(tmp_path, device, {}) as lab:
            async with lab.session("com.example.web", reset=True) as session:
                crash = await session.act({"do": "tap", "target": "Save"})
                broken, ended = await session.condition(), await session.restart(reset=True)
                healthy = await session.condition(watch=True)
                await session.act({"do": "type", "target": "Note", "text": "Milk"})
                dead = await session.act({"do": "tap", "target": "Dead"}, expect_effect=True)
                await session.act({"do": "tap", "target": "Go"}, expect_effect=True)
                await session.check("It is done", expect=[{"find": {"text": "Done"}, "is": "shown"}])
            run = await finished(lab, (await session.save_case("Go")).case(), RunOptions(mode="replay"))
    assert (crash.failure, broken.state, ended.state, dead.failure) == ("crash", "crashed", "crashed", "no_effect")
    assert broken.cause.startswith("TypeError") and (healthy.state, healthy.has_failed) == ("in front", False)
    assert [(step.status, step.handled_by) for step in run.steps] == [("passed", "replay")] * 3
