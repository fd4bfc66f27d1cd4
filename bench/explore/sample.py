"""The sample shop on the virtual Android phone, on simulated time. Its route table names its screens."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from bench.explore.subject import RunningApp, SeededBug, Subject
from bench.verdicts.builds import Edit, Shop, replaced
from devices import Platform
from devices.virtual import SHOP_ID, Handset, ShopApp, VirtualDevice
from devices.virtual.widgets import Carousel, Page, Sheet, Toggle, Widget
from mobiletester.reports.exploration import ProblemKind
from tests.rig.simulated_time import simulated_time

CRASH, DEAD = ProblemKind.CRASH, ProblemKind.DEAD_CONTROL

_BROWSE = 'Tap "Browse as guest"'
_CART = (_BROWSE, 'Tap "Canvas Backpack"', 'Tap "Add to cart"', 'Tap "Cart"')
_ACCOUNT = (*_CART, 'Tap "Checkout"')
_CHECKOUT = (*_ACCOUNT, 'Tap "Continue as guest"')
_ORDER = (
    *_CHECKOUT,
    'Type "Ada" into "Full name"',
    'Type "ada@example.com" into "Email"',
    'Type "1 High Street" into "Address"',
    'Tap "Place order"',
)
_SETTINGS = (_BROWSE, 'Tap "Settings"')
_MORE = (*_SETTINGS, 'Tap "More options"')


@dataclass(frozen=True, slots=True)
class _Bug:
    route: str
    widget: str
    """Its id or name."""
    kind: ProblemKind
    path: tuple[str, ...]

    @property
    def name(self) -> str:
        return f"{self.route}: {self.widget}"


_BUGS = (
    _Bug("welcome", "Login", CRASH, ('Tap "Login"',)),
    _Bug("login", "Submit", DEAD, (*_ACCOUNT, 'Tap "Login"', 'Tap "Submit"')),
    _Bug("profile", "Login", ProblemKind.ANR, (_BROWSE, 'Tap "Profile"', 'Tap "Login"')),
    _Bug("catalogue", "Price: high to low", DEAD, (_BROWSE, 'Tap "Sort"', 'Tap "Price: high to low"')),
    _Bug("cart", "Apply", CRASH, (*_CART, 'Tap "Apply"')),
    _Bug("checkout", "Gift wrap", DEAD, (*_CHECKOUT, 'Tap "Gift wrap"')),
    _Bug("confirmation", "Continue shopping", ProblemKind.ERROR_SCREEN, (*_ORDER, 'Tap "Continue shopping"')),
    _Bug("settings", "Location services", DEAD, (*_SETTINGS, 'Tap "Location services"')),
    _Bug("more_options", "store_map_row", CRASH, (*_MORE, 'Tap "Store map"')),
    _Bug("delivery", "Leave at the door", DEAD, (*_MORE, 'Tap "Delivery"', 'Tap "Leave at the door"')),
    _Bug("rewards", "departments", CRASH, (*_MORE, 'Tap "Rewards"', 'Tap "Bags"')),
)


class _WatchedShop(Shop):
    def __init__(self) -> None:
        super().__init__()
        self.shown: set[str] = set()
        self.hits: list[str] = []

    def page(self) -> Page:
        self.shown.add(self.route)
        page = super().page()
        if isinstance(page.overlay, Sheet):  # An edit does not look into a sheet.
            inside = Page(children=page.overlay.children)
            for edit in self.edits:
                inside = edit(self, inside)
            page = replace(page, overlay=replace(page.overlay, children=inside.children))
        return page


def _edit(bug: _Bug) -> Edit:
    def change(shop: Any, widget: Any) -> Sequence[Widget]:
        def handler(*_: object) -> None:
            shop.hits.append(bug.name)
            if bug.kind is CRASH:
                shop.crash(f"No handler for {bug.name}")
            elif bug.kind is ProblemKind.ANR:
                shop.hang()
            elif bug.kind is ProblemKind.ERROR_SCREEN:
                shop.script_error("undefined is not a function")

        if isinstance(widget, Carousel):
            return [replace(widget, children=[each for card in widget.children for each in change(shop, card)])]
        slot = "on_change" if isinstance(widget, Toggle) else "on_tap"
        return [replace(widget, **{slot: handler})] if hasattr(widget, slot) else [widget]

    return replaced(bug.widget, change, bug.route)


@contextmanager
def _start() -> Iterator[RunningApp]:
    shop = _WatchedShop()

    def set_buggy(is_buggy: bool) -> None:
        shop.edits = [_edit(bug) for bug in _BUGS if is_buggy]

    with simulated_time() as clock:
        device = VirtualDevice(Handset(Platform.ANDROID, [shop], clock=clock))
        yield RunningApp(device, set_buggy, shop.shown.copy, shop.hits.copy, run=clock.run)


SUBJECT = Subject(
    SHOP_ID,
    actions=400,
    screens=tuple(ShopApp().routes),
    bugs=tuple(SeededBug(bug.name, bug.kind, bug.path) for bug in _BUGS),
    start=_start,
    true_findings={
        f'The button "{change} quantity" breaks the rule touch-target': "an icon button is 40 dp, not 48"
        for change in ("Increase", "Decrease")
    },
)
