"""Where the walk goes, and what it leaves alone."""

from functools import partial

import pytest

from devices.virtual.widgets import (
    Button,
    Checkbox,
    Column,
    Dialog,
    Field,
    IconButton,
    List,
    Page,
    Row,
    Space,
    Tab,
    Text,
)
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.explore.forms import text_for
from mobiletester.runs.explore.request import ExploreRequest
from tests.explore.test_states import view_of
from tests.rig.exploring import APP_ID, app_of, case_of, explore

pytestmark = pytest.mark.slow
walk = partial(explore, until="reproducing")


def leaf(title):
    return lambda _: Page(title, [Text(f"All about {title.lower()}")])


def menu_app(*names):
    def home(app):
        return Page("Menu", [List([Row([Text(name)], partial(app.go, name)) for name in names])])

    return app_of(home=home, **{name: leaf(name) for name in names})


def shop_app():
    """Its basket has a way to pay only after something was added on another tab."""

    def tabs(app):
        names = ("Shop", "Basket")
        return [Tab(name, partial(app.go, name, root=True), selected=name == app.route) for name in names]

    def add(app):
        app.values["full"] = True
        app.toast("Added")

    def basket(app):
        full = [Text("A teapot"), Button("Empty it", app.values.clear), Button("Pay", partial(app.go, "Receipt"))]
        return Page("Basket", full if app.values else [Text("Nothing here")], tabs=tabs(app))

    return app_of(
        Shop=lambda app: Page("Shop", [Text("A teapot"), Button("Add", partial(add, app))], tabs=tabs(app)),
        Basket=basket,
        Receipt=leaf("Receipt"),
    )


def test_every_row_of_a_menu_is_tried_also_out_of_sight(tmp_path):
    names = [f"Page {letter}" for letter in "ABCDEFGHIJKLMNOP"]
    assert sorted(walk(tmp_path, menu_app(*names)).names) == ["Menu", *names]


def test_a_few_rows_of_data_stand_for_all(tmp_path):
    def home(app):
        rows = [Row([Text(f"Crate {chr(65 + n)}"), Text(f"${n}")], partial(app.go, "crate")) for n in range(10)]
        return Page("Crates", [List(rows)])

    explored = walk(tmp_path, app_of(home=home, crate=leaf("Crate")))
    assert explored.names == ["Crates", "Crate"]
    assert len({step for step in explored.walk if step.startswith('Tap "Crate ')}) == 3


def test_the_same_seed_gives_the_same_walk_and_another_seed_another(tmp_path):
    one, again, other = (
        walk(tmp_path / name, menu_app("Maps", "News", "Mail", "Music"), seed=seed, max_actions=8).walk
        for name, seed in (("one", 1), ("again", 1), ("other", 2))
    )
    assert one == again != other
    assert len(one) == 8


@pytest.mark.parametrize("seed", [1, 2])
def test_a_screen_that_needs_data_from_another_is_reached_and_its_case_adds_that_data(tmp_path, seed):
    explored = explore(tmp_path, shop_app(), seed=seed)
    (steps,) = [case.steps for case in explored.result.suite if 'Tap "Pay"' in case.steps]
    assert [step for step in steps if step.startswith("Tap")] == ['Tap "Add"', 'Tap "Basket"', 'Tap "Pay"']
    assert steps[-1] == 'Verify the "Receipt" screen is visible'
    assert sorted(id for case in explored.result.suite for id in case.screens) == [1, 2, 3, 4]


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_controls_with_new_labels_come_before_those_that_repeat_a_label(tmp_path, seed):
    filters = {"Colour": ("All", "Red"), "Size": ("All", "Tall"), "Light": ("All", "Shade"), "Pot": ("All", "Clay")}

    def home(app):
        def row(name, choices):
            buttons = [Button(each, partial(app.values.update, {name: each})) for each in choices]
            return Row([Text(f"{name}: {app.values.get(name)}"), *buttons])

        return Page("Plants", [row(*each) for each in filters.items()])

    steps = walk(tmp_path, app_of(home=home), seed=seed, max_actions=5).walk
    assert sum('"All"' in step for step in steps) <= 1, steps


def test_a_screen_that_only_a_change_of_data_opens_is_finished_before_the_walk_leaves_it(tmp_path):
    def tabs(app):
        return [Tab(name, partial(app.go, name, root=True), selected=name == app.route) for name in ("Home", "Help")]

    def home(app):
        turn = Button("Next", lambda: app.values.update(page=app.values.get("page", 0) + 1))
        extras = [Checkbox(name) for name in ("Tips", "Offers", "Sounds", "Badges")]
        pages = [[Text("Welcome"), turn], [Text("Water weekly"), turn], [Text("Choose your extras"), *extras]]
        return Page("Home", pages[app.values.get("page", 0)], tabs=tabs(app))

    app = app_of(Home=home, Help=lambda app: Page("Help", [Text("Ask us")], tabs=tabs(app)))
    steps = walk(tmp_path, app).walk
    assert [step.partition(' "')[0] for step in steps[1:6]] == ["Tap", "Tap", "Turn on", "Turn on", "Turn on"], steps


def test_a_form_is_filled_to_enable_its_button_with_digits_where_letters_are_refused(tmp_path):
    def form(app):
        age = Field("Age", formatter=lambda text: "".join(filter(str.isdigit, text)))
        is_filled = "@" in app.entries.get("Email", "") and bool(app.entries.get("Age"))
        return Page("Join", [Field("Email"), age, Button("Send", partial(app.go, "done"), enabled=is_filled)])

    assert walk(tmp_path, app_of(form=form, done=leaf("Welcome"))).names == ["Join", "Welcome"]


def test_a_button_that_ignores_its_form_does_not_keep_the_walk_going(tmp_path):
    def home(app):
        note = [Text("Too short")] * bool(app.entries)
        return Page("Codes", [Field("Code"), Button("Apply", bool), *note])

    explored = walk(tmp_path, app_of(home=home), max_actions=30)
    assert len(explored.walk) < 15


@pytest.mark.parametrize(
    ("hint", "text"),
    [("Day (YYYY-MM-DD)", "${today+7d:%Y-%m-%d}"), ("TT.MM.JJJJ", "${today+7d:%d.%m.%Y}"), ("E-mail", "@example.com")],
)
def test_a_field_gets_a_date_in_the_form_of_its_mask(hint, text):
    (field,) = view_of(Page("Form", [Field(hint)])).controls.values()
    assert text_for(field.element).endswith(text)


def test_an_avoided_control_is_not_touched_through_its_row_or_by_enter_and_a_typo_gets_a_note(tmp_path):
    touched = []

    def home(app):
        def touch(name):
            return partial(touched.append, name)

        return Page(
            "Account",
            [
                Field("Reason", on_submit=touch("enter")),
                Button("Delete account", touch("button")),
                Row([Column([Text("Storage"), Text("Wipe everything")])], touch("row")),
                Column([Button("Leave", touch("inside"))], id="danger_zone"),
                Button("Help", partial(app.go, "help")),
            ],
        )

    avoid = ("delete", "Wipe everything", "danger_zone", "Delte")
    explored = explore(tmp_path, app_of(home=home, help=leaf("Help")), avoid=avoid)
    assert (touched, explored.names) == ([], ["Account", "Help"])
    assert explored.result.screens[0].avoided == ("Delete account", "Storage", "Leave")
    assert [note for note in explored.result.notes if "avoided" in note] == [
        "No screen had the label or id 'Delte', which was to be avoided. Check its spelling."
    ]


@pytest.mark.parametrize("platform", ["android", "ios"])
def test_a_dialog_that_asks_about_an_avoided_action_is_not_answered(tmp_path, platform):
    def home(app):
        question = Dialog("Delete account?", "For ever", [Button("Yes", partial(touched.append, "yes"))])
        return Page("Account", [Button("Close my profile", partial(app.show, question))])

    touched = []
    explored = walk(tmp_path, app_of(home=home), avoid=("Delete account",), platform=platform)
    assert (touched, explored.result.screens[1].avoided) == ([], ("Yes",))


def test_enter_is_not_pressed_while_an_avoided_control_is_scrolled_out_of_the_tree(tmp_path):
    touched = []
    send = partial(touched.append, "send")
    page = Page("Transfer", [Button("Send", send), *[Space(100)] * 8, Field("Amount", on_submit=send)])
    explored = walk(tmp_path, app_of(home=lambda _: page), avoid=("Send",))
    assert (touched, "Scroll down" in explored.walk) == ([], True)


def test_no_case_taps_an_icon_whose_step_also_fits_an_avoided_one(tmp_path):
    def icons(app, id):
        return Row([IconButton("", partial(app.go, "stars")), IconButton("", bool), IconButton("", bool)], id=id)

    app = app_of(
        home=lambda app: Page("", [Text("Shelf"), icons(app, "danger"), Button("Open", partial(app.go, "tools"))]),
        tools=lambda app: Page("", [Text("Shelf"), icons(app, "tools"), Button("7 items", app.back)]),
        stars=leaf("Stars"),
    )
    explored = explore(tmp_path, app, avoid=("danger",))
    assert not [step for case in explored.result.suite for step in case.steps if "unlabelled" in step]
    assert "leaves out Stars: no steps that are safe" in explored.notes


def test_a_wizard_is_walked_to_its_end_though_a_later_page_looks_like_an_earlier_one(tmp_path):
    bodies = [[Text("Who are you"), Field("Name")], [Text("Pick a plan"), Checkbox("Yearly")], [Text("Nearly done")]]

    def page(number, app):
        buttons = Row([Button("Back", app.back), Button("Next", partial(app.go, str(number + 1)))])
        return Page("Setup", [Text(f"Step {number + 1} of 3"), *bodies[number], buttons])

    app = app_of(**{str(number): partial(page, number) for number in range(3)}, **{"3": leaf("Done")})
    assert walk(tmp_path, app).names == ["Setup", "Setup (Pick a plan)", "Done"]


def signed_app():
    def sign_in(app):
        if app.entries.get("Password") == "open sesame":
            app.go("inside", root=True)

    def inside(app):
        rows = [Row([Text(name)], partial(app.go, name)) for name in ("Bills", "Cards")]
        sign_out = Button("Leave", partial(app.go, "door", root=True))
        return Page("Inside", [Text("Hello ada@example.com"), sign_out, List(rows)])

    def door(app):
        return Page("Door", [Field("Email"), Field("Password", password=True), Button("Go", partial(sign_in, app))])

    return app_of(door=door, inside=inside, Bills=leaf("Bills"), Cards=leaf("Cards"))


SIGN_IN = ('Type "ada@example.com" into "Email"', 'Type "${WORD}" into "Password"', 'Tap "Go"')


def test_signing_out_is_tried_last_and_the_suite_signs_in_first_with_its_secret_hidden(tmp_path):
    environ = {"MOBILETESTER_SECRET_WORD": "open sesame"}
    explored = explore(tmp_path, signed_app(), before=case_of(*SIGN_IN), environ=environ, max_actions=11)
    assert (explored.names[0], sorted(explored.names[1:3]), explored.names[3:]) == (
        "Inside",
        ["Bills", "Cards"],
        ["Door"],
    )
    cases = [explored.files[case.file].decode() for case in explored.result.suite]
    assert cases and all("setup:" in text and "${WORD}" in text for text in cases)
    assert not any(b"open sesame" in content for content in explored.files.values())


def test_a_case_to_run_first_that_fails_ends_the_exploration_in_an_error(tmp_path):
    result = explore(tmp_path, menu_app("Maps"), before=case_of('Tap "Zebra"', name="Sign in")).result
    assert (result.status, result.error.code) == ("error", "setup_error")
    assert "'Sign in', failed" in result.error.message


def test_the_walk_goes_on_after_a_prompt_of_the_system_which_the_suite_leaves_out(tmp_path):
    def home(app):
        return Page("Home", [Button("Scan", lambda: app.ask_permission("use the camera", lambda _: app.go("scan")))])

    explored = explore(tmp_path, app_of(home=home, scan=leaf("Scanner")))
    assert explored.names[-1] == "Scanner"
    assert [id for case in explored.result.suite for id in case.screens] == [1, 3]
    assert "it is the system's" in explored.notes


def test_the_map_says_which_of_the_teams_cases_reach_each_screen(tmp_path):
    cases = (case_of('Tap "Maps"', name="See maps"), case_of('Tap "Zebra"', name="Broken"))
    explored = explore(tmp_path, menu_app("Maps", "News"), cases=cases)
    reached = {screen.name: screen.reached_by for screen in explored.result.screens}
    assert reached == {"Menu": ("See maps", "Broken"), "Maps": ("See maps",), "News": ()}
    assert "'Broken' did not pass" in explored.notes


def test_a_request_that_names_no_device_is_refused():
    with pytest.raises(OptionsError, match="--any-device"):
        ExploreRequest(package_name=APP_ID).require_usable()
