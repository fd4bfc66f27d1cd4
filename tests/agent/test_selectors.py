"""Where a selector looks: in a section, in a row, or beside a caption."""

import re

import pytest

from devices import parse_hierarchy
from devices.virtual.widgets import Button, Column, List, Row, Text
from mobiletester.agent import render_view
from tests.rig.answers import check, expect
from tests.rig.assertions import flat, game, holds, screen_of


def store(platform, *recommended):
    recent = Column([Text("Recent"), game("Chess", 2.0), game("Go", 3.0), game("Ludo", 1.0)])
    return screen_of(Column([Text("Recommended"), *recommended]), recent, platform=platform)


class TestSections:
    ROWS = {"role": "row", "under": "Recommended"}  # noqa: RUF012

    @pytest.mark.parametrize(
        ("count", "until"), [(0, "Recent"), *((n, end) for n in (1, 2, 3) for end in ("", "Recent"))]
    )
    def test_a_count_is_limited_to_its_section(self, platform, until, count):
        screen = store(platform, *(game(f"Game {n}", 4.5) for n in range(count)))
        assert [n for n in range(7) if holds(screen, "count", self.ROWS | {"until": until}, value=n)] == [count]

    @pytest.mark.parametrize("until", ["", "Recent"])
    def test_an_emptied_section_does_not_take_the_next_for_its_row(self, harness, tmp_path, until):
        def build(*games):
            return harness(
                Column([Text("Recommended"), *games]), Column([Text("Recent"), game("Go", 3)]), recordings=tmp_path
            )

        step = check("One game is recommended")
        assert build(game("Chess", 4)).run(step, model=[expect("count", self.ROWS | {"until": until}, "1")]).passed
        assert not build().run(step, mode="replay").passed

    def test_rows_may_be_left_out_by_a_pattern(self, platform):
        screen = store(platform, game("Advert", None), game("Sudoku", 4.5))
        assert holds(screen, "count", self.ROWS | {"without": "^Advert$"}, value="1")

    def test_an_absence_is_limited_to_its_section(self, platform):
        screen = store(platform, game("Sudoku", 4.5))
        assert holds(screen, "absent", {"text": "Chess", "under": "Recommended", "until": "Recent"})
        assert not holds(screen, "absent", {"text": "Chess", "under": "Recent"})

    @pytest.mark.parametrize("place", ["under", "within", "beside", "until"])
    def test_nothing_is_absent_from_a_place_that_is_not_there(self, platform, place):
        assert not holds(store(platform), "absent", {"text": "Poker", place: "Favourites"})

    @pytest.mark.parametrize(("rating", "result"), [(4.0, True), (3.9, False), (None, False)])
    def test_every_row_must_pass_and_one_without_the_value_fails(self, platform, rating, result):
        screen = store(platform, game("Sudoku", 4.5), game("Tetris", rating), game("Snake", 5))
        assert holds(screen, "at_least", self.ROWS, read=r"Rating: ([\d.]+)", value="4.0") is result

    def test_a_matcher_needs_a_match(self, platform):
        assert not holds(store(platform), "at_least", self.ROWS | {"until": "Recent"}, value="0")

    def test_the_screen_text_shows_the_rows(self):
        view = render_view(screen_of(List([game("Chess", 2), game("Go", 3)], id="games")))
        rows = [line.strip() for line in view[view.index("list id=games") :].splitlines()]
        assert rows[1:4] == ["row", '"Chess"', '"Rating: 2"'] and rows[5:7] == ["row", '"Go"']


@pytest.mark.parametrize(
    "layout",
    [
        lambda *lines: flat(*lines),
        lambda *lines: flat(*([text] for line in lines for text in line)),
        lambda *lines: screen_of(*(Row(list(map(Text, line))) for line in lines)),
    ],
    ids=["lines", "stacked", "rows"],
)
@pytest.mark.parametrize("own", [["$9"], []], ids=["wrong", "missing"])
@pytest.mark.parametrize(
    ("matcher", "find", "value"),
    [
        ("equals", {}, {"value": "$12"}),
        ("shown", {"text": "$12"}, {}),
        ("shown", {"role": "text", "contains": "$12"}, {}),
    ],
)
def test_another_captions_value_is_not_beside_this_one(layout, own, matcher, find, value):
    find = find | {"beside": "Tax"}
    assert holds(layout(["Tea", "$3"], ["Tax", "$12"], ["Total", "$15"]), matcher, find, **value)
    assert not holds(layout(["Tea", "$12"], ["Tax", *own], ["Total", "$12"]), matcher, find, **value)


def test_another_captions_switch_is_not_beside_this_one():
    find = {"role": "switch", "beside": "Wi-Fi"}
    assert holds(flat(["Data", "off"], ["Wi-Fi", "on"], ["GPS", "off"]), "on", find)
    assert not holds(flat(["Data", "on"], ["Wi-Fi"], ["GPS", "on"]), "on", find)
    assert not holds(flat(["Wi-Fi"], ["GPS", "on"]), "on", find)


def test_within_a_text_that_is_all_that_is_left_of_its_row_is_not_within_the_others(platform):
    screen = screen_of(
        Column([Text("Drinks"), Row([Text("Tea")]), Row([Text("Milk"), Text("Sold out")])]),
        Text("End"),
        platform=platform,
    )
    assert not holds(screen, "shown", {"within": "Tea", "text": "Sold out"})


def test_a_control_is_beside_the_caption_of_its_own_row_only(platform):
    def line(name, *more):
        return Row([Column([Text(name), Text("$2")]), *more])

    screen = screen_of(line("Tea", Button("Remove")), line("Milk"), line("Jam", Button("Remove")), platform=platform)
    assert [holds(screen, "shown", {"text": "Remove", "beside": name}) for name in ("Tea", "Milk")] == [True, False]


def test_within_a_text_is_within_its_row(platform):
    screen = store(platform, game("Sudoku", 4.5), game("Tetris", 3.5))
    assert holds(screen, "shown", {"within": "Tetris", "contains": "3.5"})
    assert not holds(screen, "shown", {"within": "Tetris", "contains": "4.5"})


class TestFlatSections:
    STEP = check("Screen lock is in the Device section")
    ANSWER = expect("shown", {"text": "Screen lock", "under": "Device"})

    @staticmethod
    def settings(id, *labels):
        return List([Button(label) if " " in label else Text(label, id=id) for label in labels])

    @pytest.mark.parametrize(
        ("id", "labels"),
        [("", ("Device", "Smart lock", "Status", "Screen lock")), ("head", ("Device", "Status", "Screen lock"))],
        ids=["moved", "emptied"],
    )
    def test_a_row_that_has_moved_under_a_later_heading_goes_to_the_model(self, harness, tmp_path, id, labels):
        good = self.settings(id, "Device", "Smart lock", "Screen lock", "Status", "Last scan")
        assert harness(good, recordings=tmp_path).run(self.STEP, model=[self.ANSWER]).steps[0].trust == "complete"
        assert harness(good, recordings=tmp_path).run(self.STEP, mode="replay").passed
        moved = harness(self.settings(id, *labels), recordings=tmp_path)
        assert 'the section under "Status"' in str(moved.run(self.STEP, mode="replay").error)
        assert moved.run(self.STEP, model=[self.ANSWER | {"holds": False}]).statuses == ["failed"]

    @pytest.mark.parametrize("last", [Text, Button])
    def test_a_subtitle_of_the_same_size_starts_no_section(self, harness, last):
        lines = List([Text("Device"), Text("Protect this phone"), last("Screen lock")])
        assert harness(lines).run(self.STEP, model=[self.ANSWER]).steps[0].trust == "complete"

    def test_a_recording_that_never_looked_for_headings_by_size_replays_as_before(self, harness, tmp_path):
        plain = self.settings("", "Device", "Smart lock", "Screen lock")
        assert harness(plain, recordings=tmp_path).run(self.STEP, model=[self.ANSWER]).passed
        (file,) = tmp_path.rglob("*.yaml")
        earlier, count = re.subn(r",? oneSection: true", "", file.read_text())
        file.write_text(earlier)
        with_footnote = self.settings("", "Device", "Smart lock", "Footnote", "Screen lock")
        assert count == 1 and harness(with_footnote, recordings=tmp_path).run(self.STEP, mode="replay").passed

    def test_a_section_may_end_on_the_line_of_its_heading(self, platform):
        screen = screen_of(Row(list(map(Text, ("From", "Porto", "to", "Faro")))), Text("Book"), platform=platform)
        between = {"under": "From", "until": "to"}
        assert [holds(screen, "shown", between | {"text": town}) for town in ("Porto", "Faro")] == [True, False]

    def test_a_filter_on_that_line_does_not_stand_for_a_lost_heading(self, platform):
        screen = screen_of(Row([Text("Open"), Text("2"), Button("Done")]), Text("Tea"), Text("Milk"), platform=platform)
        assert not holds(screen, "absent", {"text": "Milk", "under": "Open", "until": "Done"})

    def test_a_matcher_that_takes_no_selector_ignores_a_missing_section(self, platform):
        assert holds(screen_of(Text("Chess"), platform=platform), "screen_open", {"under": "Recent"}, value="Games")


def test_a_caption_may_have_the_words_that_name_the_navigation_bar():
    def node(kind, y, inside="", x=0, width=390, height=44, **texts):
        fields = " ".join(f'{key}="{value}"' for key, value in texts.items())
        box = f'x="{x}" y="{y}" width="{width}" height="{height}" visible="true" enabled="true"'
        return f'<XCUIElementType{kind} type="XCUIElementType{kind}" {box} {fields}>{inside}</XCUIElementType{kind}>'

    def text(label, y, x):
        return node("StaticText", y, x=x, width=90, label=label)

    bar = node("NavigationBar", 47, node("Button", 47, width=80, label="Back") + text("Games", 47, 150), name="Games")
    rows = [
        node("Cell", y, text(name, y, 0) + text(n, y, 300)) for name, n, y in (("Games", 3, 126), ("Books", 5, 170))
    ]
    screen = parse_hierarchy(node("Application", 0, bar + node("Table", 91, "".join(rows), height=700), height=844))
    assert [n for n in "35" if holds(screen, "equals", {"beside": "Games"}, value=n)] == ["3"]
    assert [n for n in ("3", "5", "Back") if not holds(screen, "absent", {"within": "Games", "text": n})] == [
        "3",
        "Back",
    ]
    assert holds(screen, "count", {"within": "Games", "role": "button"}, value=1)
