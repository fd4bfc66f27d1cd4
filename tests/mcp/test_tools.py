"""Each test that takes `connect` runs on this process's devices, and on a server's over HTTP."""

import asyncio
import io
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import yaml
from mcp import Client
from PIL import Image

from devices.virtual import SHOP_ID
from mobiletester.cases.secrets import Secrets
from mobiletester.cli.context import CommandContext
from mobiletester.cli.mcp import open_toolbox
from mobiletester.client.local import LocalRunClient
from mobiletester.mcp.project import Project
from mobiletester.mcp.server import create_server
from mobiletester.mcp.toolbox import Toolbox
from mobiletester.runs.authoring.messages import OpenRequest
from mobiletester.runs.authoring.registry import MAX_SESSIONS
from mobiletester.runs.errors import NotFoundError
from mobiletester.runs.store.history import RunFilter
from tests.mcp.caller import Caller, refs
from tests.rig.server import FALSE, LONG_WAIT, lab_in, phone, serving, until, write_case

EMAIL = "test@example.com"
ENVIRON = {"MOBILETESTER_TOKEN": "a-token-of-the-test-server", "MOBILETESTER_SECRET_USER": EMAIL}


@pytest.fixture
def project(tmp_path, monkeypatch):
    (folder := tmp_path / "project").mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(params=["local", "server"])
def connect(request, tmp_path, project):
    """There is one phone, so a run needs the device that the caller holds."""

    @asynccontextmanager
    async def connect(idle_timeout=600):
        config = {"agent": {"check_timeout": 0.2, "a11y": "off"}, "console": {"idle_timeout": idle_timeout}}
        phones = [phone()]
        async with AsyncExitStack() as stack:
            if request.param == "local":
                config["recordings"] = str(project / "recordings")
                lab = await stack.enter_async_context(lab_in(tmp_path, phones, config=config, environ=ENVIRON))
                session = lab.authoring.get(lab.authoring.create())
                toolbox = Toolbox(LocalRunClient(lab, Secrets()), session, Project(project, project / "recordings"))
            else:
                served = await stack.enter_async_context(serving(tmp_path, phones, config=config, environ=ENVIRON))
                lab, context = served.lab, CommandContext(served.lab.settings, {}, Secrets(), False, None)
                toolbox = await stack.enter_async_context(open_toolbox(context, None, served.url))
            # The mode that frames messages as a real connection does, with its cancellations.
            caller = Caller(await stack.enter_async_context(Client(create_server(toolbox), mode="legacy")))
            caller.lab, caller.phone = lab, phones[0]
            yield caller

    return connect


def is_free(caller):
    return caller.lab.pool.holders() == {"virtual-android": None}


async def test_a_case_with_secrets_is_written_saved_and_replayed_without_a_model(connect, project):
    async with connect() as caller:
        assert "virtual-android: android, simulated" in await caller.call("devices")
        home = await caller.call("open", app=SHOP_ID)
        assert "${USER}" in home
        form = await caller.tap(*refs(home, 'button "Login"'))
        assert 'step 1: Tap "Login"' in form
        typed = await caller.passes("do", action="type", ref=refs(form, '"Username"')[0], value="${USER}")
        assert 'step 2: Type "${USER}" into "Username"' in typed
        await caller.passes("do", action="type", ref=refs(form, '"Password"')[0], value="hunter2")
        await caller.passes("do", step="Tap Submit")
        expect = [{"find": {"id": "profile_email"}, "is": "equals", "value": "${USER}"}]
        await caller.passes("check", claim="The profile is that of ${USER}", expect=expect)
        await caller.call("look", screenshot=True)
        assert "contains a secret" in await caller.refused("save", name="With hunter2")
        saved = await caller.call("save", name="Sign in")
        ran = await caller.call("run")

        assert ran.startswith("PASSED: 1 passed; no model calls")
        assert all("virtual-android" in text for text in caller.texts if "secret" not in text)
        assert "mobiletester run cases/sign-in.yaml --mode replay" in saved and "SECRET_PASSWORD" in saved
        files = [file.read_text() for file in project.rglob("*.yaml")]
        assert len(files) == 2 and not any(EMAIL in text or "hunter2" in text for text in files + caller.texts)
        assert len(yaml.safe_load((project / "cases/sign-in.yaml").read_text())["steps"]) == 5
        profile = Image.open(io.BytesIO(caller.pictures[0])).convert("L")
        assert bytes(80) in bytes(value // 64 for value in profile.tobytes()), "No dark box hides the address"


async def test_a_wrong_call_says_how_to_write_it_and_a_false_check_is_a_result(connect):
    async with connect() as caller:
        assert "Call open" in await caller.refused("look")
        assert "No device has com.other installed" in await caller.refused("open", app="com.other")
        home = await caller.call("open", app=SHOP_ID)
        for tool, arguments, fix in [
            ("do", {"step": "Sign in as somebody"}, '{"action": "tap"'),
            ("check", {"claim": "It looks welcoming"}, '"expect": [{"find"'),
            ("check", {"claim": "Hello", "expect": [{"find": {"label": "a"}, "is": "shown"}]}, "find has role, id"),
            ("check", {"claim": "Hello", "expect": "shown"}, 'Example: {"find"'),
            ("do", {"action": "tap_point", "value": "50,50"}, "Choose among tap,"),
            ("do", {"action": "tap", "x": 3}, "do takes step, action, ref"),
            ("do", {"action": "type", "target": "Login"}, "type takes target, a field; value"),
            ("do", {"action": "tap", "target": "Login", "step": "Sign in and pay"}, "either a step alone"),
            ("save", {"name": "Nothing"}, "No step has passed"),
        ]:
            assert fix in await caller.refused(tool, **arguments)
        expect = [{"find": {"id": "greeting"}, "is": "equals", "value": "Goodbye"}]
        failed = await caller.call("check", claim="It says Goodbye", expect=expect)
        assert "FAILED, not added" in failed and 'Found: saw "Welcome to the shop"' in failed
        assert "mode auto" not in await caller.call("do", step='Tap "Zebra"')

        await caller.tap(*refs(home, 'button "Login"'))
        assert "stale" in await caller.refused("do", action="tap", ref=refs(home, "Browse as guest")[0])
        assert (await caller.call("save")).splitlines()[1:-1] == ['1. Tap "Login"']


async def test_saving_warns_and_keeps_to_the_project_and_replaces_nothing_unasked(connect, project):
    (project / "out").symlink_to(project.parent)
    (project / "settings.yaml").write_text("agent: {}")
    write_case(project / "cases/theirs.yaml")
    theirs = (project / "cases/theirs.yaml").read_text()
    async with connect() as caller:
        await caller.call("open", app=SHOP_ID)
        await caller.passes("do", step="Tap Login")
        assert "checks nothing" in await caller.call("save", name="Mine")
        expect = [{"find": {"contains": "Oops"}, "is": "absent"}]
        checked = await caller.passes("check", claim="No error is shown", expect=expect)
        assert "Cause: the step does not quote" in checked and "drop: [2]" in checked
        saved = await caller.call("save", name="Mine", drop=[1])
        assert "Step 1 is guarded" in saved and 'input that is not in the case: tapped button "Login"' in saved

        for path in ("../a.yaml", str(project.parent / "a.yaml"), "out/a.yaml"):
            assert "outside the project" in await caller.refused("save", name="Other", path=path)
        assert "outside the project" in await caller.refused("run", paths=["out"])
        assert "must end in .yaml" in await caller.refused("save", name="Other", path="a.py")
        assert "not a folder" in await caller.refused("save", name="Other", path="settings.yaml/a.yaml")
        assert not list(caller.lab.settings.recordings_dir.rglob("other*"))
        assert "overwrite: true" in await caller.refused("save", name="Theirs")
        assert "Another case has this name" in await caller.refused("save", name="Mine", path="b.yaml")
        assert "is kept" in await caller.refused("save", name="Other", path="settings.yaml", overwrite=True)
        with (project / "cases/mine.yaml").open("a") as file:
            file.write("# Edited\n")
        assert "overwrite: true" in await caller.refused("save", name="Mine")
        assert (project / "cases/theirs.yaml").read_text() == theirs and not (project.parent / "a.yaml").exists()
        await caller.call("save", name="Theirs", overwrite=True)
        assert "No error is shown" in (project / "cases/theirs.yaml").read_text()


async def test_a_failed_run_is_a_result_that_can_be_read_and_the_steps_outlast_it(connect, project):
    write_case(project / "cases/wrong.json", "Tap Login", FALSE)
    async with connect() as caller:
        await caller.call("open", app=SHOP_ID)
        await caller.passes("do", action="tap", target="login_button")
        assert (await caller.call("run")).startswith("FAILED: 1 failed")
        failure = await caller.call("failure", screenshot=True)
        for words in ("virtual-android", f"Step 2: {FALSE}", 'matcher): "Zebra 9000"', "Found: ", 'field "Username"'):
            assert words in failure
        assert caller.pictures[0].startswith(b"\xff\xd8")

        assert "replay: true" in await caller.refused("do", step="Go back")
        assert 'field "Username"' in await caller.call("open", replay=True)
        assert "step 2:" in await caller.passes("check", claim='"Submit" is visible')
        assert not list(caller.lab.settings.recordings_dir.rglob("draft*"))
        await caller.call("save", drop=[1])
        assert 'Dropped step 1: Expect: "Submit" is visible' in await caller.call("open", replay=True)


async def test_a_crash_is_a_result_and_opening_the_app_again_begins_a_new_case(connect):
    async with connect() as caller:
        await caller.call("open", app=SHOP_ID)
        await caller.passes("check", claim='"Login" is visible')
        caller.phone.handset.apps[SHOP_ID].crash()
        assert "Now the app crashed" in await caller.call("look")
        assert "FAILED" in await caller.call("do", action="tap", target="Login")
        assert "After a step had passed, the app crashed" in await caller.call("save", name="Home")
        assert "without the 1 earlier steps" in await caller.call("open")
        assert "The case has no steps" in await caller.call("save")


async def test_cancelling_stops_the_runs_and_the_step_in_progress(connect, project):
    for name in "ab":
        write_case(project / f"cases/{name}.json", 'Verify "Login" is visible', LONG_WAIT)
    async with connect() as caller:
        heard = []

        async def hear(progress, total, message):
            heard.append((progress, message))

        running = asyncio.create_task(caller.client.call_tool("run", {}, progress_callback=hear))
        await until(lambda: any("step 1 of 2 passed" in message for _, message in heard))
        running.cancel()
        await caller.call("open", app=SHOP_ID)
        runs = (await caller.lab.history.page(RunFilter(), 10, 0)).runs
        assert [run.status for run in runs] == ["stopped", "stopped"]
        assert [progress for progress, _ in heard] == list(range(1, len(heard) + 1))

        waiting = asyncio.create_task(caller.client.call_tool("do", {"step": "Wait 600 seconds"}))
        await asyncio.sleep(0.1)
        waiting.cancel()
        assert "step 1:" in await caller.passes("check", claim='"Login" is visible')


async def test_an_idle_session_releases_its_device_and_can_still_be_saved(connect):
    async with connect(idle_timeout=0.3) as caller:
        # Sent together, so that no pause between them counts as idle.
        await asyncio.gather(caller.call("open", app=SHOP_ID), caller.passes("check", claim='"Login" is visible'))
        await until(lambda: is_free(caller))
        assert "after 0.3 s without a call" in await caller.refused("look")
        assert "Saved cases/home.yaml" in await caller.call("save", name="Home")


async def test_a_server_guards_its_sessions_and_recordings_and_a_client_that_leaves_frees_its_device(tmp_path, project):
    async with serving(tmp_path, [phone()], environ=ENVIRON) as served:
        assert (await served.client.post("/sessions")).status_code == 401
        context = CommandContext(served.lab.settings, {}, Secrets(), False, None)
        for is_first in (True, False):
            async with open_toolbox(context, None, served.url) as toolbox, Client(create_server(toolbox)) as client:
                caller = Caller(client)
                await caller.call("open", app=SHOP_ID)
                await caller.passes("check", claim='"Login" is visible')
                if is_first:
                    assert f"--server {served.url}" in await caller.call("save", name="Home")
                    for file in project.rglob("*.yaml"):
                        file.unlink()
                    continue
                assert "The server has a recording" in await caller.refused("save", name="Home")
                await served.lab.authoring.close()
                assert "has lost this session" in await caller.refused("look")
                await caller.call("open", app=SHOP_ID)
            await until(lambda: served.lab.pool.holders() == {"virtual-android": None})


async def test_at_its_limit_a_lab_forgets_the_oldest_session_that_has_no_device(tmp_path):
    async with lab_in(tmp_path, [phone()]) as lab:
        holder = lab.authoring.create()
        await lab.authoring.get(holder).open(OpenRequest(app=SHOP_ID))
        oldest, *others = [lab.authoring.create() for _ in range(MAX_SESSIONS)]
        assert all(map(lab.authoring.get, [holder, *others]))
        with pytest.raises(NotFoundError):
            lab.authoring.get(oldest)


async def test_advice_for_a_recording_that_no_longer_fits_names_the_tools(connect):
    async with connect() as caller:
        await caller.call("open", app=SHOP_ID)
        expect = [{"find": {"id": "greeting"}, "is": "equals", "value": "Welcome to the shop"}]
        await caller.passes("check", claim="It greets the user", expect=expect)
        await caller.call("save", name="Greeting")
        (recording,) = caller.lab.settings.recordings_dir.rglob("*.yaml")
        recording.write_text(recording.read_text().replace("Welcome", "Goodbye"))
        for text in (await caller.call("run"), await caller.call("failure")):
            assert "save with drop, open with replay" in text and "mode model" not in text
