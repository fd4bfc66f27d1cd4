import gc

from devices.outline import Outline, outline
from tests.rig.trees import android, view


def page(text):
    return android(view("TextView", (0, 300, 200, 340), text=text))


def test_each_screen_gets_its_own_outline_although_python_reuses_their_ids():
    for number in range(50):
        assert outline(page(f"Row {number}")).root.elements[-1].label == f"Row {number}"


def test_an_outline_is_built_once_and_goes_with_its_screen():
    def kept():
        outlines = (each for each in gc.get_objects() if type(each) is Outline)
        return sum(element.label == "Kept once" for each in outlines for element in each.root.elements)

    screen = page("Kept once")
    assert outline(screen) is outline(screen)
    assert kept() == 1
    del screen
    gc.collect()
    assert kept() == 0
