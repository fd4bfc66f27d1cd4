"""A report replaces nobody's work, and is always that of the command that names it."""

import json
import os
import signal
import subprocess
import sys

import pytest
from lxml import etree, html

from mobiletester.reports.formats.json import render_error as error_json
from mobiletester.reports.protected_files import why_protected
from mobiletester.reports.run import Suite
from mobiletester.settings import Settings
from tests.rig.android.server import free_port
from tests.rig.forked import Command, ServerProcess, command
from tests.rig.server import HANG_GUARD, LONG_WAIT, TRUE, body, write_case, write_config

REPORTS = ("--junit", "out/junit.xml", "--json=out/suite.json", "--html", "out/report.html")
CASE = "goal: Sign in\npackageName: com.example.myapp\nsteps:\n  - Tap Login\n"


@pytest.fixture(scope="module")
def green(tmp_path_factory):
    """The reports of a command that passed, by name."""
    folder = tmp_path_factory.mktemp("green")
    write_case(folder / "earlier.json")
    code, output = command(folder, "run", "earlier.json", "--virtual", *REPORTS)
    assert code == 0, output
    return {file.name: file.read_bytes() for file in (folder / "out").iterdir()}


@pytest.fixture
def job(tmp_path, green):
    """A folder with two cases, and the green reports of an earlier command."""
    write_case(tmp_path / "cases/a.json")
    write_case(tmp_path / "cases/b.json")
    (tmp_path / "out").mkdir()
    for name, content in green.items():
        (tmp_path / "out" / name).write_bytes(content)
    return tmp_path


def suite_in(folder):
    return json.loads((folder / "out/suite.json").read_bytes())


def assert_reports_say(folder, cause):
    """Each is whole, is not green and gives the cause, and nothing else is beside them."""
    assert sorted(file.name for file in (folder / "out").iterdir()) == ["junit.xml", "report.html", "suite.json"]
    junit, suite = etree.parse(folder / "out/junit.xml"), suite_in(folder)
    assert int(junit.getroot().get("errors")) > 0 and cause in junit.xpath("string(//error/@message)")
    assert suite["status"] in ("error", "stopped") and cause in (suite.get("reason") or suite["runs"][-1]["reason"])
    assert cause in html.parse(folder / "out/report.html").getroot().text_content()


def run_patched(folder, patch, *arguments):
    """Runs the command after `patch`, which can make it signal itself at an exact moment."""
    program = f"import os, signal, sys\n{patch}\nfrom mobiletester.cli import main\nmain()"
    return subprocess.run(
        [sys.executable, "-c", program, "run", *arguments, "--config", write_config(folder)],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(folder)},
        capture_output=True,
        text=True,
        timeout=HANG_GUARD,
    )


def signal_at(event, condition, name="SIGTERM"):
    """A patch that sends the signal once, at the first audit event of that name whose arguments fit."""
    return f"""
sent = []
def hook(event, args):
    if event == {event!r} and not sent and ({condition}):
        sent.append(True)
        signal.raise_signal(signal.{name})
sys.addaudithook(hook)
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("login.yaml", CASE.encode()),
        ("LOGIN.YML", b"not written yet"),
        ("login.feature", b"Feature: Sign in"),
        ("login.json", json.dumps(body()).encode()),
        ("list.json", json.dumps([body()], indent=2).encode()),
        ("with-id.json", json.dumps({"id": "login", "runs": ["nightly"], **body()}).encode()),
        ("broken.json", b'{"goal": "Sign in",}'),
        ("windows.json", json.dumps(body()).encode("utf-16")),
        ("included.json", b'{"shared": {"login": ["Tap Login"]}}'),
        ("recording.bak", b"version: 2\ncase: Sign in\nsteps: []\n"),
        ("lab.conf", b"\xef\xbb\xbfagent:\n  mode: replay\n"),
        (".env.ci", b"GOOGLE_API_KEY=made-up"),
        ("history.db", b"SQLite format 3\0"),
        *[("settings.json", json.dumps({key: None}).encode()) for key in Settings.model_fields],
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_protected_though_the_command_does_not_name_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (tmp_path / "link.xml").symlink_to(name)
    assert why_protected(tmp_path / name, ()) and why_protected(tmp_path / "link.xml", ())


@pytest.mark.parametrize("content", ["", "Error: Missing goal", '{"status": "passed"}', error_json("goal: missing")])
def test_other_output_may_be_replaced(tmp_path, content):
    (tmp_path / "out.json").write_text(content)
    assert why_protected(tmp_path / "out.json", ()) is None


def test_an_error_report_has_the_keys_of_a_suite():
    error, suite = json.loads(error_json("No cases")), Suite(id="a", runs=()).model_dump(mode="json")
    assert error.keys() == {*suite, "reason"} and error["usage"] == suite["usage"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["--json", "cases/a.json", "cases/b.json"],
        ["cases", "--junit", "cases/../cases/a.json"],
        ["cases", "--html", "config.json"],
        ["cases", "--json", ".env"],
        ["cases", "--install", "app.apk", "--junit", "app.apk"],
        ["cases", "--dry-run", "--json", "cases/a.json"],
    ],
    ids=" ".join,
)
def test_a_report_that_would_replace_an_input_is_refused_before_anything_runs(job, arguments):
    (job / ".env").write_text("MOBILETESTER_SECRET_PASSWORD=hunter2")
    (job / "app.apk").write_bytes(b"PK")
    before = {
        file: file.read_bytes() for file in (*job.glob("cases/*"), job / ".env", job / "app.apk", write_config(job))
    }
    code, output = command(job, "run", "--virtual", *arguments)
    assert code == 2 and "would overwrite" in output and "Put a name for the report after the flag" in output, output
    assert {file: file.read_bytes() for file in before} == before and not (job / "data").exists()


@pytest.mark.slow
def test_a_case_file_is_kept_when_the_flags_are_not_valid(job):
    before = (job / "cases/a.json").read_bytes()
    assert command(job, "run", "--json", "cases/a.json")[0] == 2
    assert (job / "cases/a.json").read_bytes() == before


@pytest.mark.slow
def test_a_file_that_appears_during_the_run_is_not_replaced(tmp_path):
    write_case(tmp_path / "slow.json", TRUE, LONG_WAIT)
    with Command(tmp_path, "run", "slow.json", "--virtual", "--json", "new.yaml") as running:
        running.wait_for("PASS  1.")
        (tmp_path / "new.yaml").write_text(CASE)
        running.process.terminate()
        assert running.wait() == 2 and "would overwrite new.yaml" in running.output, running.output
    assert (tmp_path / "new.yaml").read_text() == CASE


@pytest.mark.slow
def test_two_reports_cannot_share_a_file(job):
    code, output = command(job, "run", "cases", "--virtual", "--junit", "report", "--html", "./report")
    assert code == 2 and "--junit and --html both name report" in output, output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "environ", "code", "cause"),
    [
        (["<&>.yaml"], {}, 2, "<&>.yaml, line"),
        (["hunter2.yaml"], {"MOBILETESTER_SECRET_PASSWORD": "hunter2"}, 2, "${PASSWORD}.yaml"),
        ([], {"MOBILETESTER_RUNS__RETRIES": "many"}, 2, "Invalid settings: runs.retries"),
        (["--no-such-flag"], {}, 2, "Its output gives the cause"),
        (["--install", "missing.apk"], {}, 2, "Its output gives the cause"),
        (["--server", "{nowhere}"], {}, 3, "Cannot reach"),
        (["--server", "{nowhere}", "--each-device"], {}, 3, "Cannot reach"),
        (["--data-dir", "cases/a.json"], {}, 3, "Cannot write to"),
    ],
)
def test_after_bad_input_every_report_is_an_error_with_the_cause(job, arguments, environ, code, cause):
    (job / "<&>.yaml").write_text("goal: [")
    arguments = [each.format(nowhere=f"http://127.0.0.1:{free_port()}") for each in arguments]
    exited, output = command(job, "run", "cases", *arguments, *REPORTS, environ=environ)
    assert exited == code and "Traceback" not in output, output
    assert_reports_say(job, cause)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        (signal_at("os.remove", "True"), "SIGTERM"),
        (signal_at("import", "args[0] == 'typer'"), "SIGTERM"),
        (signal_at("import", "args[0] == 'typer'", "SIGINT"), "before it had a result"),
        (signal_at("import", "args[0] == 'pydantic'"), "SIGTERM"),
        (signal_at("open", "str(args[0]).endswith('b.json')"), "SIGTERM"),
        (signal_at("os.rename", "str(args[1]).endswith('suite.json')"), "SIGTERM"),
        (signal_at("sqlite3.connect", "True"), "SIGTERM"),
    ],
    ids=["removing", "first import", "Ctrl-C", "later import", "reading cases", "writing", "opening the history"],
)
def test_a_signal_during_start_up_exits_130_with_error_reports(job, patch, cause):
    done = run_patched(job, patch, "cases", "--virtual", *REPORTS)
    assert done.returncode == 130 and "Traceback" not in done.stderr, done.stderr
    assert_reports_say(job, cause)


@pytest.mark.slow
def test_cases_that_a_signal_kept_from_starting_are_in_the_reports(job):
    one_at_a_time = """
from mobiletester.cli import progress
from mobiletester.client import suite
suite._MAX_IN_FLIGHT, show = 1, progress.Progress.show
def show_and_signal(self, run, event):
    show(self, run, event)
    if run.status.final:
        signal.raise_signal(signal.SIGTERM)
progress.Progress.show = show_and_signal
"""
    assert run_patched(job, one_at_a_time, "cases", "--virtual", *REPORTS).returncode == 130
    assert [(run["title"], run["status"]) for run in suite_in(job)["runs"]] == [("a", "passed"), ("b", "stopped")]
    assert_reports_say(job, "before this case started")


@pytest.mark.slow
def test_sigterm_while_the_results_are_written_loses_none_of_them(job):
    patch = signal_at("os.rename", "b'virtual-' in open(args[0], 'rb').read(2000) and 'junit' in str(args[1])")
    assert run_patched(job, patch, "cases", "--virtual", *REPORTS).returncode == 130
    assert [(run["title"], run["status"]) for run in suite_in(job)["runs"]] == [("a", "passed"), ("b", "passed")]
    assert len(etree.parse(job / "out/junit.xml").xpath("//testcase")) == 2
    assert html.parse(job / "out/report.html").xpath("//img")


@pytest.mark.slow
def test_a_run_on_a_server_that_is_lost_is_an_error_in_the_reports(job):
    write_case(job / "slow.json", LONG_WAIT)
    with ServerProcess(job) as server:
        kill_the_server = f"""
from mobiletester.cli import progress
from mobiletester.client import connection
def show(self, run, event):
    if event.type == "step_started":
        connection.TIMEOUT = 0
        os.kill({server.process.pid}, signal.SIGKILL)
progress.Progress.show = show
"""
        done = run_patched(job, kill_the_server, "slow.json", "--server", server.url, *REPORTS)
    assert done.returncode == 3 and [run["status"] for run in suite_in(job)["runs"]] == ["error"], done.stderr
    assert_reports_say(job, server.url)


@pytest.mark.slow
def test_a_killed_command_leaves_error_reports(job):
    write_case(job / "slow.json", TRUE, LONG_WAIT)
    with Command(job, "run", "slow.json", "--virtual", *REPORTS) as running:
        running.wait_for("PASS  1.")
        running.process.send_signal(signal.SIGKILL)
    assert_reports_say(job, "was killed")


@pytest.mark.slow
def test_a_write_that_fails_part_way_leaves_no_half_report(job):
    # The history's files outgrow any limit that a report would meet, so the limit starts with the report.
    full_disk = """
import resource
from mobiletester.reports import html
render = html.render_html
def render_and_limit(*arguments):
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    return render(*arguments)
html.render_html = render_and_limit
"""
    done = run_patched(job, full_disk, "cases", "--virtual", *REPORTS)
    page = (job / "out/report.html").read_text()
    assert done.returncode == 3 and "Cannot write out/report.html" in page and page.endswith("</html>\n"), done.stderr
    assert suite_in(job)["status"] == "passed" and len(list((job / "out").iterdir())) == 3


@pytest.mark.slow
def test_a_dry_run_removes_old_reports_and_help_does_not(job):
    assert command(job, "run", "cases", *REPORTS, "--help")[0] == 0 and suite_in(job)["status"] == "passed"
    assert command(job, "run", "cases", *REPORTS, "--dry-run")[0] == 0 and not list((job / "out").iterdir())


@pytest.mark.slow
def test_a_json_report_in_the_folder_of_cases_is_not_read_as_a_case(job, green):
    (job / "cases/suite.json").write_bytes(green["suite.json"])
    code, output = command(job, "run", "cases", "--virtual", "--json", "cases/suite.json")
    assert code == 0, output
    assert [run["title"] for run in json.loads((job / "cases/suite.json").read_bytes())["runs"]] == ["a", "b"]


@pytest.mark.slow
def test_a_report_goes_through_a_link_and_once_to_standard_output(job):
    (job / "latest.json").symlink_to("out/suite.json")
    code, output = command(job, "run", "cases", "--virtual", "--json", "latest.json", "--junit", "/dev/stdout")
    assert code == 0 and "PASS  1." in output and output.count("<testsuites") == 1, output
    assert (job / "latest.json").is_symlink() and len(suite_in(job)["runs"]) == 2


def test_the_typer_app_is_still_exported():
    from mobiletester.cli import app, commands

    assert app is commands.app
