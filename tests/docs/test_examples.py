"""Every fenced block of the docs is run or loaded. `pages.py` explains the kinds of block.

Each page's commands run in order in an empty folder, with a stand-in Android phone behind a private adb server, and a
scripted model behind every executor.
"""

import json
import re
import shutil
import subprocess

import pytest
import yaml
from lxml import etree, html
from pydantic import TypeAdapter

from devices.virtual import SHOP_ID
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.recording.format import RecordingFile
from mobiletester.cases.files import parse_cases
from mobiletester.settings import Settings, load_settings
from tests.docs.pages import PAGES, ROOT, ShellCommand, blocks_in, commands_in, matches_output, read
from tests.docs.terminal import PROGRAMS, Terminal
from tests.rig.android.phone import StandInPhone
from tests.rig.android.server import free_port, running_server
from tests.rig.answers import act, asked_about, check, expect, is_parse, parse_answer
from tests.rig.browser import example
from tests.rig.model_server import ModelServer
from tests.rig.programs import require_program
from tests.rig.server import body, phone
from tests.rig.temporal import Temporal

# Commands that these tests do not run. Their shell syntax is checked, and so are their make targets and files.
NOT_RUN = {
    "make test": "It runs these tests.",
    "make demo": "It installs packages. The tutorial runs `mobiletester demo`.",
    "make install": "It installs packages. `make test` depends on it.",
    "make install example": "It installs packages. `make test` depends on both targets.",
    "source .venv/bin/activate": "The tests already use the virtual environment.",
    "pip install --constraint .mobiletester/constraints.txt ./.mobiletester": (
        "It installs packages. .ci/install-check installs a wheel with the same constraints."
    ),
    "./gradlew assembleDebug": "It builds the reader's own app.",
    "sudo chmod 666 /dev/kvm": "It changes the machine.",
    "npm install --global appium": "It installs packages.",
    "appium driver install uiautomator2": "It installs packages.",
    "appium driver install xcuitest": "It installs packages, and needs a Mac.",
    "appium --log-level warn": "It listens on Appium's default port. tests/rig/appium starts it on a free one.",
    "temporal server start-dev --ip 0.0.0.0 --db-filename temporal.db": (
        "It listens on Temporal's default ports. tests/rig/temporal.py starts it on a free one."
    ),
}

# Blocks that another test file runs, by page and language.
RUN_ELSEWHERE = {
    ("docs/ci.md", "yaml"): "tests/cli/test_ci_recipe.py",
    ("docs/extending.md", "python"): "tests/test_extending.py",
    ("docs/mcp.md", "json"): "tests/mcp/test_stdio.py",
    ("docs/mcp.md", "text"): "tests/mcp/test_stdio.py",
    ("docs/python.md", "python"): "tests/client/test_snippets.py",
    ("docs/sessions.md", "python"): "tests/runs/test_session.py",
}

# Blocks that are not code, by page and first words.
DIAGRAMS = {("docs/architecture.md", "cli, ")}

ACTIONS = {
    "Continue without signing in": act("tap", "Browse as guest"),
    "Open the backpack": act("tap", "Canvas Backpack"),
    "Remember the total as ${reading}": {
        "actions": [{"do": "remember", "target": "total", "value": "reading", "read": "Total: (.*)"}]
    },
}
CHECKS = {
    "Expect: The cart has exactly one line": expect("count", {"role": "button", "text": "Remove"}, "1"),
    "The cart has exactly one line": expect("count", {"role": "button", "text": "Remove"}, "1"),
    "The login page opens": expect("screen_open", value="Login"),
    "One can log in": expect("enabled", {"role": "button", "text": "Login"}),
}


def scripted_answer(request):
    if is_parse(request):
        return parse_answer(request, [check(step) for step in CHECKS])
    return (ACTIONS | CHECKS)[asked_about(request)[1]]


def shell_commands(blocks):
    return [command for block in blocks if block.language == "sh" for command in commands_in(block)]


def workflow_commands(workflow):
    return [ShellCommand(step["run"]) for job in workflow["jobs"].values() for step in job["steps"] if "run" in step]


def commands_to_run(blocks):
    return [command for command in shell_commands(blocks) if command.text not in NOT_RUN]


def check_page(page, markdown, folder):
    """Loads each snippet, and fails for a block that neither this nor another test covers."""
    blocks = blocks_in(markdown)
    commands = commands_to_run(blocks)
    for previous, block in zip([None, *blocks], blocks, strict=False):
        if block.is_output:
            assert previous and commands_to_run([previous]), f"No command is run for this output:\n{block.text}"
        elif block.language == "sh":
            assert not block.file, f"No test runs the script {block.file}"
            subprocess.run(["bash", "-n"], input=block.text, encoding="utf-8", check=True)
            for command in commands_to_run([block]):
                assert command.program in PROGRAMS, f"No test runs `{command.text}`. Run it, or add it to NOT_RUN."
        elif block.language == "yaml":
            check_yaml(page, block, commands, folder)
        elif block.language == "gherkin":
            check_cases("a.feature", block, commands)
        elif block.file:
            assert is_used(block, commands), f"No command uses {block.file}"
        else:
            is_diagram = any(page == name and block.text.startswith(start) for name, start in DIAGRAMS)
            assert is_diagram or (page, block.language) in RUN_ELSEWHERE, f"No test covers this block:\n{block.text}"


def check_yaml(page, block, commands, folder):
    data = yaml.safe_load(block.text)
    if "jobs" in data:
        for command in workflow_commands(data):
            is_run = command.words in [each.words for each in commands]
            assert is_run or command.text in NOT_RUN, f"No test runs the workflow's `{command.text}`"
        assert "script:" not in block.text or (page, "yaml") in RUN_ELSEWHERE, "No test runs the workflow's script"
    elif "goal" in data or "cases" in data:
        check_cases("a.yaml", block, commands)
    elif "version" in data:
        RecordingFile.model_validate(data)
    elif "find" in data:
        TypeAdapter(AnyAssertion).validate_python(data)
    else:
        assert set(data) <= set(Settings.model_fields), f"No test covers this block:\n{block.text}"
        (folder / "settings.yaml").write_text(block.text, encoding="utf-8")
        load_settings(folder / "settings.yaml", {})


def check_cases(name, block, commands):
    cases = parse_cases(name, block.text.encode(), package=SHOP_ID, warn=pytest.fail)
    if any(case.package_name.startswith(SHOP_ID) for case in cases):
        assert is_used(block, commands), f"No command runs this case for the sample app:\n{block.text}"


def is_used(block, commands):
    """Whether a command names the block's file or its folder."""
    names = {block.file, block.file.partition("/")[0]} if block.file else set()
    return any(word.rstrip("/") in names for command in commands for word in command.words)


@pytest.mark.parametrize("page", PAGES)
def test_every_block_is_covered_and_every_snippet_loads(page, tmp_path):
    check_page(page, read(page), tmp_path)


@pytest.mark.parametrize(
    ("markdown", "message"),
    [
        ("```sh\nadb devices\n```", "No test runs `adb devices`"),
        ("1. Then:\n   ~~~sh\n   adb devices\n   ~~~", "No test runs `adb devices`"),
        ("```python\nprint(1)\n```", "No test covers"),
        ("```\nmobiletester demo\n```", "No test covers"),
        ("```sh\nmobiletester demo", "not closed"),
        ("```sh\nmake test\n```\n```text output\nok\n```", "No command is run"),
        ('```csv title="a.csv"\nTitle\n```', "No command uses"),
        ("```yaml\nagents: {}\n```", "No test covers"),
        ("```yaml\nagent: {executer: Opus47}\n```", "executer"),
        ("```yaml\ngoal: Pay\nsteps: [Tap Pay]\n```", "No command runs this case"),
        ("```yaml\njobs: {a: {steps: [{run: mobiletester demo}]}}\n```", "No test runs the workflow's"),
    ],
)
def test_a_block_that_is_wrong_or_not_covered_is_found(markdown, message, tmp_path):
    with pytest.raises((AssertionError, ValueError), match=message):
        check_page("docs/new.md", markdown, tmp_path)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [("a b\nc", True), ("...\nc", True), ("a ...\n...", True), ("a b", False), ("a ...", False), ("c\n...", False)],
)
def test_shown_output_must_match_except_at_its_dots(shown, expected):
    assert matches_output(shown, "a b\nc\n") is expected


def test_the_tables_of_exceptions_are_up_to_date():
    blocks = [block for page in PAGES for block in blocks_in(read(page))]
    workflows = [yaml.safe_load(block.text) for block in blocks if block.language == "yaml" and "jobs:" in block.text]
    commands = shell_commands(blocks) + [command for each in workflows for command in workflow_commands(each)]
    assert set(NOT_RUN) <= {command.text for command in commands}
    for (page, _), test in RUN_ELSEWHERE.items():
        assert page.removeprefix("docs/") in read(test)


def test_the_make_targets_and_files_of_commands_that_are_not_run_exist():
    targets = {target for text in NOT_RUN if text.startswith("make ") for target in text.split()[1:]}
    assert targets <= set(re.findall(r"^(\w+):", read("Makefile"), re.MULTILINE))
    assert all((ROOT / name).exists() for name in re.findall(r"\.mobiletester/(\S+)", " ".join(NOT_RUN)))


@pytest.fixture(scope="module")
def adb():
    with running_server() as server:
        yield server


@pytest.fixture
def android(adb):
    with StandInPhone(phone().handset, adb) as stand_in:
        yield stand_in


@pytest.fixture
def terminal(tmp_path, adb, android):
    with ModelServer(scripted_answer) as model:
        executors = {
            f"MOBILETESTER_EXECUTORS__{id}": json.dumps(spec) for id, spec in model.settings()["executors"].items()
        }
        environ = adb.environment | model.environ | executors
        environ["MOBILETESTER_DEVICES__ADB"] = adb.settings.model_dump_json()
        with Terminal(tmp_path, environ) as terminal:
            yield terminal


def add_cases(terminal, request):
    terminal.save("cases/home.json", json.dumps(body(tags=["smoke"])))
    for name in ("login.json", "login.yaml"):
        terminal.save(name, json.dumps(body("Tap Login")))
    terminal.save("cart.yaml", json.dumps(body(*ACTIONS)))


def add_screen(terminal, request):
    android = request.getfixturevalue("android")
    android.handset.launch(SHOP_ID)
    terminal.save("home.xml", android.handset.uiautomator_xml())
    terminal.replacements["emulator-5554"] = android.serial


def add_example_app(terminal, request):
    require_program("chromium", "chromium-browser", "google-chrome")
    assert example.BUILD.exists(), "The example's web build is missing. Run `make example`."
    port = terminal.replacements["8081"] = str(free_port())
    terminal.save("examples/sprout/mobiletester.yaml", read("examples/sprout/mobiletester.yaml").replace("8081", port))
    terminal.save("examples/sprout/backend.py", read("examples/sprout/backend.py"))
    for name in ("cases", "dist"):
        shutil.copytree(example.EXAMPLE / name, terminal.folder / "examples/sprout" / name)


def add_fleet_servers(terminal, request):
    temporal = terminal.enter_context(Temporal(request.getfixturevalue("tmp_path")))
    database = request.getfixturevalue("postgres").new_database()
    terminal.replacements["lab.example.com:7233"] = temporal.address
    terminal.replacements["postgresql://mobiletester:password@db.example.com/mobiletester"] = database


# What a page expects the reader to have already.
SET_UP = {
    "docs/browser.md": [add_example_app],
    "docs/ci.md": [add_cases],
    "docs/cli.md": [add_cases, add_screen],
    "docs/fleet.md": [add_cases, add_fleet_servers],
    "docs/models.md": [add_cases],
}
TUTORIAL = "docs/tutorial.md"


def follow(page, terminal):
    """Saves the page's files, runs its commands and compares the output that it shows."""
    blocks, printed = blocks_in(read(page)), ""
    if any("curl " in command.text for command in commands_to_run(blocks)):
        require_program("curl")
    for block in blocks:
        if block.file:
            terminal.save(block.file, block.text)
        elif block.is_output:
            assert matches_output(block.text, printed), f"The page shows:\n{block.text}\nIt printed:\n{printed}"
        else:
            printed = "".join(terminal.run(command) for command in commands_to_run([block]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if page != TUTORIAL and commands_to_run(blocks_in(read(page)))]
)
def test_the_commands_of_a_page_run_and_print_what_it_shows(page, terminal, request):
    for add in SET_UP.get(page, ()):
        add(terminal, request)
    follow(page, terminal)


@pytest.mark.slow
def test_the_tutorial_catches_the_bug_and_its_workflow_passes_on_the_fixed_build(terminal):
    follow(TUTORIAL, terminal)
    report = html.parse(terminal.folder / "reports/report.html")
    assert report.xpath("//img") and "Total: $49.00" in report.getroot().text_content()

    workflow = yaml.safe_load((terminal.folder / ".github/workflows/mobile.yml").read_text())
    terminal.run(ShellCommand(workflow_commands(workflow)[-1].text.replace(f"{SHOP_ID}.buggy", SHOP_ID)))
    junit = etree.parse(terminal.folder / "reports/junit.xml")
    assert junit.xpath("//testcase[not(failure | error)]/@name") == ["Cart total"]


@pytest.mark.parametrize("command", ["curl localhost:11434/v1", "mobiletester run a --server https://a.example"])
def test_a_command_with_an_address_that_no_test_server_replaces_is_not_run(command, tmp_path):
    with Terminal(tmp_path, {}) as terminal, pytest.raises(AssertionError, match="No test server stands in"):
        terminal._with_own_addresses(command)
