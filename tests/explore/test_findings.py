"""What becomes a finding, and what the written cases do."""

import asyncio
from functools import partial

import pytest

from devices.virtual.controls import PinPad
from devices.virtual.widgets import Button, Field, IconButton, List, Page, Row, Switch, Tab, Text
from mobiletester.cases.files import read_cases
from mobiletester.runs.explore.shortening import shorten
from mobiletester.runs.job import RunOptions
from mobiletester.runs.store.history import RunFilter
from tests.explore.test_walk import leaf, menu_app
from tests.rig.exploring import app_of, explore
from tests.rig.server import finished

pytestmark = pytest.mark.slow
find = partial(explore, until="writing")


def nothing(*_):
    pass


def test_each_kind_of_failure_is_found_with_the_shortest_case(tmp_path):
    def tools(app):
        faults = {"Crash": app.crash, "Hang": app.hang, "Throw": partial(app.script_error, "x is undefined")}
        return Page(
            "Tools", [*(Button(name, fault) for name, fault in faults.items()), Switch("Wi-Fi", False, nothing)]
        )

    app = app_of(home=lambda app: Page("Home", [Button("Open", partial(app.go, "tools"))]), tools=tools)
    assert sorted(find(tmp_path, app).findings) == [
        ("anr", 'Tap "Open"', 'Tap "Hang"'),
        ("crash", 'Tap "Open"', 'Tap "Crash"'),
        ("dead_control", 'Tap "Open"', 'Tap "Wi-Fi" and expect an effect'),
        ("error_screen", 'Tap "Open"', 'Tap "Throw"'),
    ]


def test_a_dead_tab_is_reported_once(tmp_path):
    def page(app):
        tabs = [Tab(name, partial(app.go, name, root=True), selected=name == app.route) for name in ("Mail", "News")]
        return Page(app.route, tabs=[*tabs, Tab("Maps", nothing)])

    assert find(tmp_path, app_of(Mail=page, News=page)).findings == [
        ("dead_control", 'Tap "Maps" and expect an effect')
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_controls_that_rightly_change_nothing_are_not_dead(tmp_path, seed):
    def home(app):
        count = app.values.get("count", 1)

        def step(by):
            app.values["count"] = min(2, max(1, count + by))

        def add():
            if app.entries.get("Amount", "").isdigit():
                app.toast("Added")

        return Page(
            "Home",
            [
                Row([Button("Fewer", partial(step, -1)), Text(f"{count} guests"), Button("More", partial(step, 1))]),
                Button("Copy", lambda: setattr(app.phone_state, "clipboard", "A code")),
                Button("Remind me", partial(app.toast, "Done", 0.8)),
                Button("Archive", nothing, enabled=False),
                Row([Text("Version"), Text("Four")], nothing),
                Field("Amount"),
                Button("Add", add),
            ],
            tabs=[Tab("Start", nothing, selected=True)],
        )

    explored = find(tmp_path, app_of(home=home), seed=seed)
    assert explored.findings == []
    assert {'Tap "Fewer"', 'Tap "Copy"', 'Tap "Version"', 'Tap "Add"'} <= set(explored.walk)


def test_a_button_that_resets_a_filter_is_not_dead_though_the_filter_was_tapped_twice(tmp_path):
    def home(app):
        choose = partial(partial, app.values.__setitem__, "filter")
        filters = Row([Button(name, choose(name)) for name in ("All", "Open", "Closed")])
        shown = Text(f"{app.values.get('filter', 'All')} jobs")
        return Page("Jobs", [filters, shown, Button("Reset", choose("All"))])

    assert find(tmp_path, app_of(home=home)).findings == []


def test_the_delete_key_of_an_empty_pad_is_not_dead(tmp_path):
    explored = find(tmp_path, app_of(home=lambda _: Page("Wallet", [PinPad(id="pin")])), seed=2)
    assert ('Tap "Delete"' in explored.walk, explored.findings) == (True, [])


def test_a_crash_that_no_case_reproduces_is_only_a_note(tmp_path):
    crashes = [True]
    app = app_of(
        home=lambda app: Page("Home", [Button("Sync", lambda: app.crash() if crashes and crashes.pop() else 0)])
    )
    explored = find(tmp_path, app)
    assert explored.findings == []
    assert 'Once, after a tap on "Sync" in Home, the app crashed' in explored.notes


def test_a_late_crash_is_blamed_on_the_input_that_caused_it(tmp_path):
    def home(app):
        def save():
            app.toast("Saving")
            app.after(1.3, app.crash)

        return Page("Home", [Button("Save", save), Button("Help", partial(app.go, "help"))])

    for seed in (1, 2):
        (finding,) = find(tmp_path / str(seed), app_of(home=home, help=leaf("Help")), seed=seed).findings
        assert finding == ("crash", 'Tap "Save"')


def test_a_crash_that_needs_data_keeps_the_step_that_made_it(tmp_path):
    def home(app):
        report = Button("Report", lambda: app.crash() if app.toggles.get("Metric") else app.go("report"))
        return Page(
            "Home", [Switch("Sound"), Switch("Metric"), Switch("Bold")], actions=[IconButton("Report", report.on_tap)]
        )

    explored = find(tmp_path, app_of(home=home, report=leaf("Report")))
    assert explored.findings == [("crash", 'Turn on "Metric"', 'Tap "Report"')]


def test_the_accessibility_errors_of_a_screen_share_one_case(tmp_path):
    def home(app):
        return Page("Home", actions=[IconButton("", partial(app.toast, name), id=name) for name in ("star", "share")])

    findings = find(tmp_path, app_of(home=home), agent={"a11y": "report"}).result.findings
    assert [(each.kind, each.case.steps) for each in findings] == [
        ("accessibility", ("The screen has no accessibility errors",))
    ] * 2
    assert findings[0].case == findings[1].case
    assert findings[0].box != findings[1].box


def test_a_finding_passes_once_it_is_fixed_and_the_suite_fails_on_a_dead_link(tmp_path):
    is_first_build = [True]

    def home(app):
        news, help = (partial(app.go, "news"), nothing) if is_first_build else (nothing, partial(app.go, "help"))
        return Page("Home", [Text("News"), Button("Read", news), Text("More"), Button("Help", help)])

    app = app_of(home=home, news=leaf("News"), help=leaf("Help"))

    async def leftovers(lab):
        page = await lab.history.page(RunFilter(), 10)
        return sorted((run.status.value, run.suite, run.tags) for run in page.runs), list(
            lab.settings.recordings_dir.rglob("*")
        )

    explored = explore(tmp_path / "first", app, then=leftovers)
    marks = "exploration-test", ("exploration",)
    assert explored.afterwards == ([("failed", *marks), ("passed", *marks)], [])

    async def run_written(lab):
        for path, content in explored.files.items():
            file = (lab.settings.recordings_dir if "recordings/" in path else tmp_path) / path.removeprefix(
                "recordings/"
            )
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        cases = [case for folder in ("findings", "smoke") for case in read_cases([tmp_path / folder])]
        return [(await finished(lab, case, RunOptions(mode="replay"))).status for case in cases]

    is_first_build.clear()
    assert explore(tmp_path / "second", app, until="walking", then=run_written).afterwards == ["passed", "failed"]


def test_a_check_has_no_count_and_no_text_of_the_screen_before(tmp_path):
    def inbox(_):
        return Page("Mail", [Text("3 unread"), Text("Inbox"), Text("Newest first")])

    app = app_of(home=lambda app: Page("Mail", [Button("Open the inbox", partial(app.go, "inbox"))]), inbox=inbox)
    (case,) = explore(tmp_path, app).result.suite
    assert case.steps[-2:] == ('Tap "Open the inbox"', 'Verify "Newest first" is visible')


def test_a_check_does_not_name_the_day(tmp_path):
    app = app_of(
        home=lambda app: Page("Home", [Button("Agenda", partial(app.go, "day"))]),
        day=lambda _: Page("Thursday", [Text("December"), Text("Your events")]),
    )
    (case,) = explore(tmp_path, app).result.suite
    assert case.steps[-1] == 'Verify "Your events" is visible'


def test_screens_with_short_japanese_titles_are_checked_and_name_their_file(tmp_path):
    app = app_of(home=lambda app: Page("本", [Button("次へ", partial(app.go, "list"))]), list=lambda _: Page("一覧"))
    (case,) = explore(tmp_path, app).result.suite
    assert (case.screens, case.file) == ((1, 2), "smoke/01-open-本-and-一覧.yaml")


def test_a_note_names_the_rows_of_data_that_the_suite_depends_on(tmp_path):
    def feed(app):
        rows = [Row([Text(name), Text("2 min ago")], partial(app.go, "post")) for name in ("Otters", "Rain", "Jazz")]
        return Page("Feed", [List(rows)])

    explored = explore(tmp_path, app_of(feed=feed, post=leaf("Post")))
    (case,) = explored.result.suite
    (tap,) = [step for step in case.steps if step.startswith("Tap")]
    assert f"{case.file} fails if the app's data no longer has {tap.removeprefix('Tap ')}." in explored.notes


def test_a_stop_keeps_the_map_and_says_what_was_not_confirmed(tmp_path):
    explored = explore(tmp_path, app_of(home=lambda app: Page("Home", [Button("Go", app.crash)])), until="reproducing")
    assert (explored.result.status, explored.names, explored.findings) == ("stopped", ["Home"], [])
    assert "1 possible problem" in explored.notes


def test_a_phase_ends_at_its_time_limit_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr("mobiletester.runs.explore.explorer.MIN_PHASE_MINUTES", 0)
    explored = explore(tmp_path, menu_app("Maps"), minutes=0.01)
    assert (explored.result.status, explored.result.suite) == ("finished", ())
    assert "reached its limit" in explored.notes
    assert "The smoke suite leaves out Menu" in explored.notes


def test_shortening_keeps_only_what_is_needed_within_its_bound():
    calls = []

    async def still_fails(items):
        calls.append(items)
        return {2, 7} <= set(items)

    assert asyncio.run(shorten(range(8), still_fails, tries=20)) == [2, 7]
    calls.clear()
    assert {2, 7} <= set(asyncio.run(shorten(range(64), still_fails, tries=3)))
    assert len(calls) == 3
