from dataclasses import replace

import pytest

from devices import Bounds, Element, HierarchyError, Obstacle, Role, Screen
from devices.hierarchy import parse_hierarchy
from mobiletester.runs.authoring.changes import changes
from mobiletester.runs.authoring.refs import Refs


def screen_of(*rows, title="Basket", wrapped=True):
    """Each row is a text and the labels of its buttons. Without `wrapped`, the tree does not show the rows."""
    box = Bounds(0, 0, 400, 50)
    elements = [Element(0, Role.TITLE, box, box, label=title, path=(0,))]
    for place, labels in enumerate(rows):
        for column, label in enumerate(labels):
            box = Bounds(100 * column, 60 + 60 * place, 100 * column + 90, 110 + 60 * place)
            path = (1, place, column) if wrapped else (1, len(elements))
            role = Role.BUTTON if column else Role.TEXT
            elements.append(Element(len(elements), role, box, box, label=label, path=path, tappable=bool(column)))
    return Screen(Bounds(0, 0, 400, 800), tuple(elements))


def before_and_after(before, after):
    refs = Refs()
    return list(refs.update(before).values()), list(refs.update(after).values())


TEA, COFFEE, MILK = ("Tea", "Remove"), ("Coffee", "Remove"), ("Milk", "Remove")


def in_fields(screen):
    """The rows' texts are the values of fields that have no label."""
    as_field = {"role": Role.FIELD, "label": ""}
    elements = (replace(e, **as_field, value=e.label) if e.role is Role.TEXT else e for e in screen.elements)
    return replace(screen, elements=tuple(elements))


@pytest.mark.parametrize("wrapped", [True, False])
def test_a_ref_follows_its_row_and_the_next_row_does_not_inherit_it(wrapped):
    screens = screen_of(TEA, COFFEE, MILK, wrapped=wrapped), screen_of(COFFEE, MILK, wrapped=wrapped)
    before, after = before_and_after(*screens)
    assert after == before[1:]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (screen_of(TEA), screen_of(COFFEE)),
        (screen_of(TEA), screen_of(TEA, title="Wish list")),
        (screen_of(TEA, TEA), screen_of(TEA)),
        (screen_of(TEA), screen_of(TEA, TEA)),
        (in_fields(screen_of(TEA)), in_fields(screen_of(COFFEE))),
        (screen_of(("Order 1001", "Cancel")), screen_of(("Order 1002", "Cancel"))),
    ],
    ids=["another row", "another screen", "one of two alike", "two fit", "another value", "another number"],
)
def test_a_control_that_may_be_another_gets_a_new_ref(before, after):
    old, new = before_and_after(before, after)
    assert new and not set(old) & set(new)


def test_a_message_that_goes_from_further_down_the_page_changes_no_ref():
    def page(*labels):
        boxes = [Bounds(0, 60 * place, 400, 60 * place + 50) for place in range(len(labels))]
        lines = enumerate(zip(labels, boxes, strict=True))
        elements = (Element(n, Role.TEXT, box, box, label=text, tappable=text == "Add") for n, (text, box) in lines)
        return Screen(Bounds(0, 0, 400, 800), tuple(elements))

    assert before_and_after(page("Tea", "Add", "Added"), page("Tea", "Add")) == (["e1"], ["e1"])
    assert before_and_after(page("Tea", "Add"), page("Coffee", "Add")) == (["e1"], ["e2"])


def test_the_number_of_a_stepper_changes_no_ref():
    def stepper(name, count):
        screen = screen_of((name, "Less", f"Quantity: {count}", "More"))
        *others, number, more = screen.elements
        return replace(screen, elements=(*others, replace(number, role=Role.TEXT, tappable=False), more))

    assert before_and_after(stepper("Tea", 1), stepper("Tea", 2)) == (["e1", "e2"], ["e1", "e2"])
    assert before_and_after(stepper("Tea", 1), stepper("Milk", 1)) == (["e1", "e2"], ["e3", "e4"])


def test_controls_that_look_alike_keep_their_refs_while_nothing_moves():
    before, after = before_and_after(screen_of(TEA, TEA), screen_of(TEA, TEA))
    assert before == after and len(set(before)) == 2


def test_a_ref_does_not_come_back_with_its_screen():
    refs = Refs()
    (ref,) = refs.update(screen_of(TEA)).values()
    refs.update(screen_of(COFFEE))
    refs.update(screen_of(TEA))
    assert refs.element(ref) is None


def test_no_ref_of_a_real_screen_passes_to_a_neighbour_when_its_control_disappears(corpus):
    tried = 0
    for file in sorted(corpus.rglob("*.xml"))[::4]:
        try:
            screen = parse_hierarchy(file.read_text(encoding="utf-8"))
        except HierarchyError:
            continue
        for number in list(Refs().update(screen))[:3]:
            refs, gone = Refs(), replace(screen.elements[number], obstacle=Obstacle.HIDDEN)
            before = refs.update(screen)
            after = refs.update(
                replace(screen, elements=(*screen.elements[:number], gone, *screen.elements[number + 1 :]))
            )
            assert all(before.get(each) == ref or ref not in before.values() for each, ref in after.items()), file
            tried += 1
    assert tried > 20


def test_a_diff_has_what_went_what_came_and_the_new_refs():
    same = [f'"Line {number} of a long list"' for number in range(12)]
    before = "\n".join([*same, '"1 item"', '[e1] button "Pay"'])
    after = "\n".join([*same, '"2 items"', '[e2] button "Pay"'])
    assert changes(before, after).splitlines()[2:] == ['- "1 item"', '+ "2 items"', '~ [e2] button "Pay"']
    assert changes(before, before) == changes(f"list\n{before}", before) == ""
    assert changes(before, 'title "Another screen"') is None
