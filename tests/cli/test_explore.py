import asyncio
import io
import json
import re
import shlex
import signal

import pytest
import yaml
from rich.console import Console

from devices.virtual import SHOP_ID
from mobiletester import Exploration, RunOptions, read_cases
from mobiletester.cases.secrets import Secrets
from mobiletester.cli.context import CommandContext
from mobiletester.cli.explore_output import ExploreProgress, show_exploration
from mobiletester.runs.events import now
from tests.rig.answers import act, is_parse, parse_answer
from tests.rig.forked import Command, ServerProcess, command
from tests.rig.model_server import ModelServer
from tests.rig.notes_app import DEVICE, NOTES_ID, in_lab, notes_phone
from tests.rig.server import body, finished, serving, write_case

SHOP = ("explore", "--package", SHOP_ID, "--seed", "1", "--no-model")
ON_ANDROID = (*SHOP, "--device", DEVICE)
slow = pytest.mark.slow


def run_printed_command(folder, output):
    """Runs the smoke suite as the output says, with no key and an empty data folder."""
    _, *arguments = shlex.split(re.search(r"mobiletester run \S*[^\n]*smoke.*", output)[0])
    code, printed = command(folder, *arguments, "--data-dir", "fresh")
    assert code == 0 and re.search(r"^\d+ passed; no model calls$", printed, re.MULTILINE), printed


@slow
def test_the_printed_command_passes_with_the_shared_steps_and_recordings_of_the_case_that_ran_first(tmp_path):
    shared = {"shared": {"enter": ["Continue without signing in"]}}
    (tmp_path / "guest.yaml").write_text(yaml.safe_dump(shared | body({"use": "enter"}, name="Guest")))
    write_case(tmp_path / "cases/other.json", packageName=NOTES_ID)
    flags = ("--virtual", "--recordings", "ours")
    with ModelServer(lambda asked: parse_answer(asked) if is_parse(asked) else act("tap", "Browse as guest")) as model:
        options = {"config": model.settings("Opus47"), "environ": model.environ}
        recording = ("run", "guest.yaml", "--device", DEVICE, "--executor", "Opus47")
        assert command(tmp_path, *recording, *flags, **options)[0] == 0
    ours = sorted((tmp_path / "ours").rglob("*.yaml"))
    flags += ("--before", "guest.yaml", "--cases", "guest.yaml", "--cases", "cases", "--out", "my suite")
    code, output = command(tmp_path, *ON_ANDROID, *flags, "--max-actions", "4")
    assert code == 0 and f"This clears the data of {SHOP_ID} on {DEVICE}, and taps" in output, output
    assert "leaves out 1 case of other apps" in output and "none of your cases reaches it" in output, output
    assert sorted((tmp_path / "ours").rglob("*.yaml")) == ours
    run_printed_command(tmp_path, output)


@slow
def test_the_case_that_runs_first_takes_variables_and_the_written_cases_keep_them(tmp_path):
    write_case(tmp_path / "first.json", 'Verify "${greeting}" is visible', 'Tap "${entry}"')
    config = {"environments": {"staging": {"greeting": "Welcome to the shop", "entry": "Nothing"}}}
    flags = ("--virtual", "--before", "first.json", "--max-actions", "4", "--var", "entry=Login", "--env")
    code, output = command(tmp_path, *ON_ANDROID, *flags, "live", config=config)
    assert code == 2 and "There is no environment 'live'" in output, output
    code, output = command(tmp_path, *ON_ANDROID, *flags, "staging", config=config)
    assert code == 0, output
    run_printed_command(tmp_path, output)


@slow
def test_a_folder_from_a_server_runs_here_and_a_killed_server_keeps_what_was_found(tmp_path):
    (tmp_path / "server").mkdir()
    with ServerProcess(tmp_path / "server") as server:
        code, output = command(tmp_path, *ON_ANDROID, "--server", server.url, "--max-actions", "2")
        assert code == 0, output
        cut = server.client.post("/explorations", json={"packageName": SHOP_ID, "anyDevice": True}).json()["id"]
        with server.client.sse(f"/explorations/{cut}/events") as events:
            seen = next(event.json() for event in events if event.json()["screens"])
        server.process.send_signal(signal.SIGKILL)
    run_printed_command(tmp_path, output)

    async def read(lab):
        return await lab.explorations.get(cut), await lab.explorations.files(cut)

    ended, files = in_lab(tmp_path / "server", read)
    assert (ended.status, ended.error.code) == ("error", "interrupted")
    assert ended.screens[0].name == seen["screens"][0]["name"] and "screens/1.jpg" in files


@slow
async def test_a_finding_exits_1_and_its_case_fails_elsewhere(tmp_path):
    (tmp_path / "server").mkdir()
    async with serving(tmp_path / "server", [notes_phone()]) as served:
        arguments = ("explore", "--package", NOTES_ID, "--any-device", "--no-model", "--server", served.url)
        code, output = await asyncio.to_thread(command, tmp_path, *arguments, "--out", "out", "--json")
    result = json.loads(output[output.index("\n{\n") :])
    (finding,) = result["findings"]
    assert (code, result["folder"], finding["kind"]) == (1, "out", "crash")
    assert f"out/{finding['case']['file']}" in output and "\x1b" not in output
    assert all(re.fullmatch(r"\w[\w.-]*", file.name) for file in (tmp_path / "out").rglob("*"))

    async def replay(lab):
        return await finished(lab, read_cases([tmp_path / "out/findings"])[0], RunOptions(mode="replay"))

    run = await asyncio.to_thread(in_lab, tmp_path, replay, config={"recordings": str(tmp_path / "out/recordings")})
    assert run.status == "failed" and "No disk" in run.model_dump_json()


@slow
def test_ctrl_c_exits_130_and_writes_what_was_found(tmp_path):
    with Command(tmp_path, *ON_ANDROID, "--virtual") as running:
        running.wait_for("Screen 1: ")
        running.process.send_signal(signal.SIGINT)
        assert running.wait() == 130 and "\nMap\n1. " in running.output, running.output
    id = re.search(r"Exploration (\w+) stopped", running.output)[1]
    assert (tmp_path / f"exploration-{id}/screens/1.jpg").exists()


@slow
@pytest.mark.parametrize(
    ("flags", "code", "cause"),
    [
        ((), 2, f"These have {SHOP_ID}: virtual-android (android), virtual-ios (ios)."),
        (("--device", "pixel"), 3, "There is no device pixel"),
        (("--any-device", "--out", "."), 2, ". already has smoke, and an exploration replaces nothing"),
        (("--any-device", "--out", "smoke/a.json/out"), 2, "Give --out a folder that you can write to"),
        (("--any-device", "--max-actions", "0"), 2, "--max-actions: Input should be greater than or equal to 1"),
        (("--any-device", "--executor", "Opus47"), 2, "Leave one of them out"),
        (("--any-device", "--before", "smoke"), 2, "--before takes one case, and smoke has 2"),
        (("--any-device", "--before", "smoke/a.json"), 2, f"is for {NOTES_ID}, not {SHOP_ID}"),
        (("--any-device", "--cases", "smoke"), 2, f"None of the cases in --cases is for {SHOP_ID}"),
    ],
)
def test_bad_input_is_refused_before_anything_is_tapped(tmp_path, flags, code, cause):
    for name in "ab":
        write_case(tmp_path / f"smoke/{name}.json", packageName=NOTES_ID)
    exit_code, output = command(tmp_path, *SHOP, "--virtual", *flags)
    assert exit_code == code and cause in output and "This clears" not in output, output


def printed(show, **console_options):
    console = Console(file=io.StringIO(), markup=False, highlight=False, soft_wrap=True, **console_options)
    show(CommandContext(None, {}, Secrets(), False, console))
    return console.file.getvalue()


MAP = Exploration(
    id="a1",
    package_name=NOTES_ID,
    seed=1,
    minutes=1,
    started_at=now(),
    doing="Tap \x1b]0;[red]",
    screens=[
        {"id": 1, "name": "Home", "reachedBy": ["Ours"]},
        {"id": 2, "name": "List\n[red]", "controls": 5, "tried": 2, "avoided": ["Delete"], "reachedBy": ["Ours"]},
        {"id": 3, "name": "Note", "reachedBy": []},
        {"id": 4, "name": "Help", "reachedBy": ["Ours"]},
        {"id": 5, "name": "Tour", "reachedBy": ["Ours"]},
    ],
    edges=[
        {"source": source, "target": target, "step": f"Tap {target}"}
        for source, target in ((1, 2), (2, 3), (3, 1), (3, 4), (1, 4))
    ],
)


def test_the_map_has_each_screen_once_on_a_shortest_way():
    assert printed(lambda context: show_exploration(context, MAP, None, [])).startswith(
        "\nMap\n"
        "1. Home\n"
        "├─ 2. List [red]  ← Tap 2  (2 controls not tried; left alone: Delete)\n"
        "│  └─ 3. Note  ← Tap 3  (none of your cases reaches it)\n"
        "└─ 4. Help  ← Tap 4\n"
        "5. Tour\n"
        "Your cases reach 4 of 5 screens.\n"
    )


def test_a_terminal_shows_each_screen_once_and_the_latest_action_as_text():
    def show(context):
        with ExploreProgress(context) as progress:
            progress.show(MAP)
            progress.show(MAP)

    output = printed(show, force_terminal=True, force_interactive=True, width=100, _environ={"TERM": "xterm"})
    assert output.count("Screen 1: Home") == 1 and "5 screens, 0 actions, 0 findings  Tap \ufffd]0;[red]" in output
