"""`next to` finds the control of the row that it names, and never that of another row."""

import pytest

from mobiletester.agent.screen.locator import Locator, find, locator_for
from tests.rig.trees import android, control, view


def text(label, top, height=40, left=32, **more):
    return view("TextView", (left, top, left + 200, top + height), text=label, **more)


def remove(top, left=600):
    return control("Button", (left, top, left + 140, top + 80), text="Remove")


def tops_next_to(name, *views):
    return [found.bounds.top for found in find(Locator(label="Remove", near=(name,)), android(*views))]


def one_line(name, top, has_button):
    return [text(name, top + 20), *[remove(top)] * has_button]


def two_lines(name, top, has_button):
    return [text(name, top, height=38), text(f"{name} from Kenya", top + 50, height=30), *[remove(top)] * has_button]


def one_font(name, top, has_button):
    return [text(name, top, height=30), text(f"{name} from Kenya", top + 36, height=30), *[remove(top)] * has_button]


def with_ids(name, top, has_button):
    return [text(name, top + 20, id="name"), *[remove(top)] * has_button]


def sold_out(name, top, has_button):
    return [text(name, top + 20), remove(top) if has_button else text("Sold out", top + 20, left=590)]


@pytest.mark.parametrize("row", [one_line, two_lines, one_font, with_ids, sold_out])
@pytest.mark.parametrize("names", [("Tea", "Rice"), ("Rice", "Tea"), ("Rice", "Tea", "Oats")])
def test_rows_without_wrappers_are_told_apart_by_their_layout(row, names):
    def rows(lost):
        return [part for n, name in enumerate(names) for part in row(name, 300 + 112 * n, name != lost)]

    assert tops_next_to("Tea", *rows(lost=None)) == [300 + 112 * names.index("Tea")]
    assert tops_next_to("Tea", *rows(lost="Rice")) == [300 + 112 * names.index("Tea")]
    assert tops_next_to("Tea", *rows(lost="Tea")) == []


@pytest.mark.parametrize("ids", [("row", "row"), ("row_1", "row_2")])
def test_the_button_of_a_row_whose_name_has_scrolled_away_is_not_that_of_the_next(ids):
    cut = view("LinearLayout", (0, 300, 800, 384), remove(300), id=ids[0])
    tea = view("LinearLayout", (0, 384, 800, 500), text("Tea", 400), id=ids[1])
    assert tops_next_to("Tea", cut, tea) == []


def test_a_tile_that_has_lost_its_button_does_not_take_that_of_the_tile_beside_it():
    def tile(name, left, *button):
        return view("LinearLayout", (left, 300, left + 400, 400), text(name, 320, left=left, id="name"), *button)

    assert tops_next_to("Tea", tile("Tea", 0, remove(300, 240)), tile("Rice", 400, remove(301, 640))) == [300]
    assert tops_next_to("Tea", tile("Tea", 0), tile("Rice", 400, remove(301, 640))) == []


@pytest.mark.parametrize(
    "card",
    [
        [text("Tea", 300), text("Loose leaf", 348), remove(348)],
        [text("Tea", 300, height=48), text("Loose leaf", 420), remove(400)],
        [text("Tea", 300), text("Rice", 390), remove(440)],
        [text("Tea", 300), text("One box", 348), text("Loose leaf", 396), remove(396)],
        [
            view("LinearLayout", (0, 300, 290, 380), text("Tea", 320, id="column_0")),
            view("LinearLayout", (290, 300, 800, 380), text("Green", 320, left=300, id="column_1"), remove(300)),
        ],
    ],
    ids=["lines that are close", "a name that is larger", "a button under its lines", "three lines", "table cells"],
)
def test_the_button_of_the_only_card_is_next_to_its_first_line(card):
    assert len(tops_next_to("Tea", *card)) == 1


def test_a_card_whose_header_and_buttons_have_one_id_is_one_row():
    def card(name, top):
        header = view("LinearLayout", (0, top, 800, top + 60), text(name, top + 10), id="strip")
        buttons = view("LinearLayout", (0, top + 60, 800, top + 140), remove(top + 60), id="strip")
        return view("LinearLayout", (0, top, 800, top + 140), header, buttons)

    assert tops_next_to("Tea", card("Rice", 300), card("Tea", 460)) == [520]


def test_a_recording_keeps_a_text_of_the_row_when_the_one_that_the_step_names_looks_like_another_row():
    def cart(name):
        return android(text(name, 300), text(f"{name} from Kenya", 420), remove(400))

    (button,) = find(Locator(label="Remove"), screen := cart("Tea"))
    recorded = locator_for(button, screen, "Remove Tea from the cart")
    assert (find(recorded, screen), find(recorded, cart("Rice"))) == ([button], [])


def test_the_cells_of_a_table_may_share_an_id():
    def row(name, top):
        last = view(
            "LinearLayout", (290, top, 800, top + 80), text("Loose", top + 20, left=300, id="cell"), remove(top)
        )
        first = view("LinearLayout", (0, top, 290, top + 80), text(name, top + 20, id="cell"))
        return view("LinearLayout", (0, top, 800, top + 80), first, last)

    assert tops_next_to("Tea", row("Rice", 300), row("Tea", 400)) == [400]
