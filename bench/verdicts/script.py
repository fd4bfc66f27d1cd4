"""What the benchmark knows about a step: its words, what a competent reader makes of them, and whether it is true."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bench.verdicts.builds import Shop
from devices.virtual.widgets import Dialog, Group, Page, Widget
from mobiletester.agent.model.answers import Claim, Move, Verb
from mobiletester.agent.plans.expectations import Test

Truth = Callable[[Shop], object]
"""Read from the app itself when the step ends. The agent has no part in it."""


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    moves: Sequence[Move] = ()
    claims: Sequence[Claim] = ()
    truth: Truth = lambda _: True
    afresh: bool = False
    """Whether it is judged or depends on data, and so calls a model on every run."""


def tap(target: str) -> Move:
    """`A > B` is the first B after A, and `~A` the first line that holds the pattern A."""
    return Move(do="tap", target=target)


def move(do: Verb, target: str = "", value: str = "") -> Move:
    return Move(do=do, target=target, value=value)


def claim(test: str, target: str, value: str = "") -> Claim:
    return Claim(test=Test(test), target=target, value=value)


def do(text: str, *moves: Move) -> Line:
    return Line(text, moves)


def reach(text: str, moves: Sequence[Move], proof: Claim, truth: Truth) -> Line:
    return Line(text, moves, [proof], truth)


def see(text: str, proof: Claim, truth: Truth) -> Line:
    return Line(text, (), [proof], truth)


def widgets(holder: Page | Widget) -> Iterator[Widget]:
    yield holder
    for child in holder.children if isinstance(holder, Page | Group) else ():
        yield from widgets(child)


def texts(app: Shop, id: str = "") -> list[str]:
    """What the app has put on its page, or in the widgets with this id. A dialog hides the page."""
    page = app.page()
    found = [] if isinstance(page.overlay, Dialog) else list(widgets(page))
    return [widget.name for widget in found if not isinstance(widget, Group) and id in ("", widget.id)]


def on(route: str) -> Truth:
    return lambda app: app.route == route and texts(app)


def reads(id: str, *expected: str) -> Truth:
    return lambda app: texts(app, id) == list(expected)
