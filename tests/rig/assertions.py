"""Small screens, and a way to test one assertion on one of them with no agent."""

from pydantic import TypeAdapter

from devices import parse_hierarchy
from devices.virtual import App, Handset, VirtualDevice
from devices.virtual.widgets import Button, Page, Row, Text
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.observation import Observation

ASSERTION = TypeAdapter(AnyAssertion)


def screen_of(*widgets, platform="android", **page):
    handset = Handset(platform, [App("com.example.app", home=lambda _: Page("Games", widgets, **page))])
    handset.launch("com.example.app")
    return VirtualDevice(handset).screen()


def holds(screen, matcher, find=None, **fields):
    return ASSERTION.validate_python({"is": matcher, "find": find, **fields}).evaluate(Observation(screen)).holds


def game(name, rating):
    return Row([Text(name), *[Text(f"Rating: {rating}")] * bool(rating), Button("Get")])


def flat(*lines):
    """A tree without rows, as Compose gives it."""
    nodes = [
        f'<node class="android.widget.{"Switch" if text in ("on", "off") else "TextView"}" text="{text}" '
        f'checked="{str(text == "on").lower()}" bounds="[{200 * x},{200 + 50 * y}][{200 * x + 150},{240 + 50 * y}]"/>'
        for y, line in enumerate(lines)
        for x, text in enumerate(line)
    ]
    return parse_hierarchy(f'<hierarchy><node class="View" bounds="[0,0][400,800]">{"".join(nodes)}</node></hierarchy>')
