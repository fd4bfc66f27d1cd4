"""Checks of where an element is: the matchers, what a model is shown, and how they replay."""

from dataclasses import replace

import pytest

from devices import Bounds, Element, Obstacle, Role, Screen
from devices.virtual import App
from devices.virtual.widgets import Button, Column, List, Page, Row, Text
from tests.rig.answers import answer, check, expect
from tests.rig.assertions import holds, screen_of
from tests.rig.harness import AgentHarness

SIDES = ("left_of", "right_of", "above", "below")


def laid_out(*boxes, obstacle=None):
    """A screen of 900 by 900 with a button for each (label, box). `obstacle` is that of the last."""
    elements = [
        Element(n, Role.BUTTON, Bounds(*box), Bounds(*box), obstacle if n == len(boxes) - 1 else None, label, path=(n,))
        for n, (label, box) in enumerate(boxes)
    ]
    return Screen(Bounds(0, 0, 900, 900), tuple(elements))


def sides(screen, text, other=""):
    return [side for side in SIDES if holds(screen, side, {"text": text}, value=other)]


@pytest.mark.parametrize(
    ("cancel", "right"),
    [
        ((100, 400, 300, 500), ["left_of"]),
        ((100, 390, 410, 480), ["left_of"]),
        ((700, 400, 800, 500), ["right_of"]),
        ((400, 200, 700, 300), ["above"]),
        ((400, 500, 700, 600), ["below"]),
        ((100, 100, 200, 200), ["left_of", "above"]),
        ((400, 300, 480, 400), ["above"]),
        ((620, 420, 680, 480), ["right_of"]),
        ((400, 400, 700, 500), []),
    ],
    ids=["beside", "overlapping", "after", "over", "under", "diagonal", "wrapped and narrow", "inside", "same box"],
)
def test_one_element_is_compared_with_another(cancel, right):
    assert sides(laid_out(("Cancel", cancel), ("Delete", (400, 400, 700, 500))), "Cancel", "Delete") == right


@pytest.mark.parametrize(
    ("box", "right"),
    [((0, 800, 900, 900), ["below"]), ((700, 0, 900, 100), ["right_of", "above"]), ((300, 500, 600, 600), [])],
)
def test_without_another_it_is_a_third_of_the_screen(box, right):
    assert sides(laid_out(("Banner", box), ("Shop", (0, 0, 9, 9))), "Banner") == right


@pytest.mark.parametrize("other", ["Cancel", "Remove", "Delete"], ids=["itself", "missing", "in a sentence"])
def test_nothing_is_beside_itself_or_what_is_missing(other):
    assert not sides(laid_out(("Cancel", (0, 0, 99, 99)), ("Delete it?", (400, 400, 700, 500))), "Cancel", other)


@pytest.mark.parametrize("obstacle", list(Obstacle))
def test_what_cannot_be_seen_has_no_position(obstacle):
    screen = laid_out(("Cancel", (0, 0, 99, 99)), ("Delete", (400, 400, 700, 500)), obstacle=obstacle)
    assert sides(screen, "Cancel", "Delete") + sides(screen, "Delete", "Cancel") + sides(screen, "Delete") == []


@pytest.mark.parametrize("is_swapped", [False, True])
def test_each_match_is_compared_within_its_own_row(platform, is_swapped):
    rows = [[Text(name), Text("In stock")] for name in ("Tea", "Milk", "Rice")]
    rows[1] = rows[1][:: -1 if is_swapped else 1]
    screen = screen_of(*(Row([Column(row), Button("Add")]) for row in rows), platform=platform)
    assert holds(screen, "above", {"pattern": "^(Tea|Milk|Rice)$", "role": "text"}, value="In stock") != is_swapped


def test_a_field_is_compared_with_its_own_caption():
    caption, field = laid_out(("Name", (0, 100, 900, 140)), ("Name", (0, 150, 900, 220))).elements
    elements = replace(caption, role=Role.TEXT), replace(field, role=Role.FIELD, captioned=True)
    screen = Screen(Bounds(0, 0, 900, 900), elements)
    assert [side for side in SIDES if holds(screen, side, {"role": "field"}, value="Name")] == ["below"]


def test_a_row_that_has_lost_the_other_element_goes_to_the_model(harness, tmp_path):
    def build(stocked):
        texts = {name: [Text(name), *[Text("In stock")] * (name in stocked)] for name in ("Tea", "Milk", "Rice")}
        return harness(*(Row([Column(each), Button("Add")]) for each in texts.values()), recordings=tmp_path)

    step, above = check("Tea is above its stock note"), expect("above", {"text": "Tea"}, "In stock")
    assert build(("Tea", "Milk", "Rice")).run(step, model=[above]).steps[0].trust == "complete"
    assert "may mean any of 2 elements" in str(build(("Milk", "Rice")).run(step, mode="replay").error)


@pytest.mark.parametrize("is_swapped", [False, True])
def test_a_whole_list_is_scrolled_through(harness, is_swapped):
    rows = [[Text(f"Item {n}", id="name"), Button("Add")] for n in range(22)]
    rows[-1] = rows[-1][:: -1 if is_swapped else 1]
    right = expect("right_of", {"text": "Add"}, "name", wholeList=True)
    app = harness(List([Row(row) for row in rows]), platform="android")
    ran = app.run(check("Add ends each row"), model=lambda _: right)
    assert ran.passed != is_swapped


class TestThroughTheAgent:
    STEP = check("Cancel is to the left of Delete", visual=True)
    ANSWER = expect("left_of", {"text": "Cancel"}, "Delete")

    @pytest.fixture
    def build(self, platform, tmp_path):
        def build(*labels):
            app = App("com.example.app", home=lambda _: Page("Note", [Row(list(map(Button, labels)))]))
            return AgentHarness(app, platform=platform, recordings=tmp_path)

        return build

    def test_a_position_replays_with_no_model_and_catches_a_swap(self, build):
        assert build("Cancel", "Delete").run(self.STEP, model=[self.ANSWER]).steps[0].trust == "complete"
        assert build("Cancel", "Delete").run(self.STEP, mode="replay").passed
        failure = build("Delete", "Cancel").run(self.STEP).failure
        assert 'expected that "Cancel" is left of "Delete", but "Cancel" is at x ' in failure

    def test_a_second_try_is_recorded_too(self, build):
        mistyped = expect("left_of", {"text": "Cancle"}, "Delete")
        assert build("Cancel", "Delete").run(self.STEP, model=[mistyped, self.ANSWER]).steps[0].trust == "guarded"
        assert build("Cancel", "Delete").run(self.STEP, mode="replay").passed

    @pytest.mark.parametrize("second", [expect("shown", "Delete"), expect("right_of", {"text": "Cancel"}, "Delete")])
    def test_a_second_try_cannot_drop_a_position_that_failed(self, build, second):
        assert build("Delete", "Cancel").run(self.STEP, model=[self.ANSWER, second]).statuses == ["error"]

    def test_it_needs_no_screenshot(self, build):
        assert build("Cancel", "Delete").run(self.STEP, model=[self.ANSWER], allow_judged=False).passed

    @pytest.mark.parametrize("visual", [True, False])
    def test_only_a_visual_part_is_shown_positions(self, build, visual):
        ran = build("Cancel", "Delete").run(check(self.STEP, visual=visual), model=[self.ANSWER])
        assert ('button "Cancel" at x ' in ran.requests[0].text) == visual

    def test_a_layout_that_no_assertion_tests_is_never_replayed(self, build):
        step = check("Both buttons are of one width", visual=True)
        assert build("Cancel", "Delete").run(step, model=[answer(complete=False)]).passed
        assert build("Cancel", "Delete").run(step, model=[answer(holds=False, complete=False)]).statuses == ["failed"]
