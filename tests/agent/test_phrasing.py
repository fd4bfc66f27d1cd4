"""The steps that are written for actions."""

import pytest

from devices import HierarchyError, parse_hierarchy
from devices.virtual import App, Handset, VirtualDevice
from devices.virtual.widgets import Button, Field, Page, Switch
from mobiletester.agent import preview_step
from mobiletester.agent.given import read_action
from mobiletester.agent.phrasing import StepWriter
from mobiletester.agent.planning.answers import ALL_ACTIONS
from mobiletester.agent.screen.locator import find

TEXT, SAVE, OFFERS, LEFT = {"text": "camera"}, {"target": "Save"}, {"target": "Offers"}, {"direction": "left"}
FIELDS = {
    **dict.fromkeys(("tap", "double_tap", "long_press", "scroll_to"), SAVE),
    **dict.fromkeys(("turn_on", "turn_off"), OFFERS),
    **dict.fromkeys(("scroll", "swipe"), LEFT),
    **dict.fromkeys(("grant_permission", "revoke_permission", "reset_permission", "set_clipboard", "key_in"), TEXT),
    "type": {"target": "Note", "text": "a into b"},
    "clear": {"target": "Note"},
    "set": {"target": "Note", "text": "3"},
    "remember": {"target": "Save", "name": "label"},
    "drag": {"target": "Save", "other": "Offers"},
    "tap_point": {"across": 0.12345, "down": 0.9999},
    "press": {"key": "enter"},
    "wait": {"seconds": 1.5},
    "open_link": {"text": "shop://cart"},
    "rotate": {"orientation": "landscape"},
    "set_location": {"text": "52.5, 13.4"},
    "set_locale": {"text": "de"},
    "set_font_scale": {"text": "1.5"},
    "remember_clipboard": {"name": "code"},
    "send_push": {"text": "Sale", "title": "Shop"},
    "background": {"seconds": 2},
    "open_app": {"text": "com.example.mail"},
    "restart_with": {"text": "demo=1"},
}
# The last is literal only on a slider, a picker or a select.
HAS_NO_FORM = {"key_in", "remember", "drag", "zoom_in", "zoom_out", "set"}


@pytest.fixture(scope="module")
def screen():
    app = App("com.example.app", home=lambda _: Page("Start", [Button("Save"), Switch("Offers"), Field("Note")]))
    device = VirtualDevice(Handset("android", [app], clock=iter(range(10**6)).__next__))
    device.launch(app.id)
    return device.screen()


def written(data, screen):
    action, elements, _ = read_action(data, [screen])
    return StepWriter(screen).write(action, elements)


@pytest.mark.parametrize("do", [name for names in ALL_ACTIONS for name in names])
def test_every_action_has_a_step_that_a_literal_form_reads_back_if_there_is_one(screen, do):
    line, action = written({"do": do, **FIELDS.get(do, {})}, screen)
    literal = StepWriter(screen).read(line)
    assert not line.startswith("Do as follows") and not line.endswith("as recorded")
    assert literal is None if do in HAS_NO_FORM else StepWriter(screen).is_same(literal, action)


@pytest.mark.parametrize(
    "step", ['Turn on "Save"', 'Turn on "Wi-Fi"', 'Tap the button next to "Save"', 'Tap "Save" (number 2)']
)
def test_a_target_that_does_not_fit_exactly_is_left_to_a_model(screen, step):
    assert preview_step(step, screen).outcome == "needs-model"


def test_the_step_and_the_locator_for_every_control_of_real_screens_find_it_again(corpus):
    count = 0
    for file in sorted([*corpus.glob("*/*.xml"), *corpus.glob("*/*.json")]):
        try:
            screen = parse_hierarchy(file.read_bytes())
        except HierarchyError:
            continue
        for element in screen.shown:
            actions = [{"do": "tap"}] * element.tappable
            actions += [{"do": "turn_on"}] * (element.tappable and element.checked is not None)
            actions += [{"do": "type", "text": "x"}, {"do": "clear"}] * (element.role == "field")
            for data in actions:
                line, action = written({**data, "target": element}, screen)
                literal = StepWriter(screen).read(line)
                assert literal and not action.target.spot, line
                assert find(action.target, screen) == find(literal.target, screen) == [element], line
                count += 1
    assert count > 600
