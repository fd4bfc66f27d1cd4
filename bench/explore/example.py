"""The example app's web build. It has no router, so a screen is each component that `src/screens` defines."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bench.explore.subject import RunningApp, Subject
from bench.explore.web import CRASH, DEAD, WebBug, listening
from mobiletester.cases.case import parse_case
from tests.rig.browser.example import APP, EXAMPLE, TEST_TOKEN, running_example
from tests.rig.browser.phone import browser_phone

_SCREENS = tuple(
    name
    for file in sorted((EXAMPLE / "src/screens").glob("*.tsx"))
    for name in re.findall(r"^(?:export )?function ([A-Z]\w*)\(", file.read_text(encoding="utf-8"), re.MULTILINE)
)
_EMAIL = "grace@example.com"

# The customer is made anew for each start, since the back end remembers that a tour was seen.
_BEFORE = {
    "name": "Sign in as a new customer",
    "goal": "A new customer is signed in",
    "packageName": APP,
    "reset": True,
    "setup": [
        {"call": "backend", "method": "DELETE", "path": f"/users?email={_EMAIL}"},
        {
            "call": "backend",
            "method": "POST",
            "path": "/users",
            "json": {"name": "Grace", "email": _EMAIL, "password": "${PASSWORD}"},
            "keep": {"userId": "id"},
        },
        {"call": "backend", "method": "PUT", "path": "/users/${userId}/flags/tour", "json": {"value": "on"}},
    ],
    "steps": [
        'Tap "Account"',
        f'Type "{_EMAIL}" into "Email"',
        'Type "${PASSWORD}" into "Password"',
        'Tap "Sign in"',
        'Wait for "Welcome to Sprout"',
    ],
}

_PLANT = ('Tap "Shop"', 'Tap "Monstera"')
_BASKET = (*_PLANT, 'Tap "Add to basket"', 'Tap "Basket"')
_DELIVERY = (*_BASKET, 'Tap "Checkout"', 'Type "1 High Street" into "Address"')
_SIGNED_OUT = ('Tap "Next"', 'Tap "Next"', 'Tap "Done"', 'Tap "Sign out"')
_BUGS = (
    WebBug("Account", "Watering reminders", CRASH, ('Tap "Watering reminders"',), "[role=switch]"),
    WebBug("Tour", "Skip", DEAD, ('Tap "Skip"',)),
    WebBug("Basket", "Remove", CRASH, (*_BASKET, 'Tap "Remove"')),
    WebBug("VoucherForm", "Apply", DEAD, (*_BASKET, 'Type "HALF" into "Voucher"', 'Tap "Apply"')),
    WebBug("Delivery", "Place order", CRASH, (*_DELIVERY, 'Tap "Place order"')),
    WebBug("Details", "+", DEAD, (*_PLANT, 'Tap "Increase quantity"')),
    WebBug("SignIn", "Create account", CRASH, (*_SIGNED_OUT, 'Tap "Create account"')),
    WebBug("Stores", "Find the nearest store", DEAD, ('Tap "Stores"', 'Tap "Find the nearest store"')),
)

_REPORT_SCREENS = """const reported = new Set();
function reportScreen(name) {
  if (!reported.has(name)) fetch(`URL?screen=${name}`, { mode: "no-cors", keepalive: true });
  reported.add(name);
}"""


def _reporting(bundle: str) -> str:
    """The bundle, with a report at the start of each screen's component."""
    for name in _SCREENS:
        bundle, count = re.subn(rf"(?m)^  function {name}\([^)]*\) \{{", rf'\g<0> reportScreen("{name}");', bundle)
        assert count == 1, f"The bundle has {count} components named {name}. Run `make example`."
    return bundle


@contextmanager
def _start() -> Iterator[RunningApp]:
    with running_example() as example, listening() as reports, browser_phone({APP: example.url}) as device:
        (bundle,), page = example.folder.glob("dist/_expo/static/js/web/*.js"), example.folder / "dist/index.html"
        bundle.write_text(_reporting(bundle.read_text(encoding="utf-8")), encoding="utf-8")
        html = page.read_text(encoding="utf-8")

        def set_buggy(is_buggy: bool) -> None:
            scripts = [_REPORT_SCREENS.replace("URL", reports.site.url), reports.script(_BUGS if is_buggy else ())]
            added = "".join(f"<script>{script}</script>" for script in scripts)
            page.write_text(html.replace("</head>", f"{added}</head>"), encoding="utf-8")

        set_buggy(False)
        backend = {"url": f"{example.url}/test", "headers": {"Authorization": "Bearer ${TEST_TOKEN}"}}
        yield RunningApp(
            device,
            set_buggy,
            shown=lambda: set(reports.values("screen")),
            hits=partial(reports.values, "hit"),
            config={"services": {"backend": backend}},
            environ={"MOBILETESTER_SECRET_TEST_TOKEN": TEST_TOKEN, "MOBILETESTER_SECRET_PASSWORD": "compost-heap-7"},
        )


SUBJECT = Subject(
    APP,
    actions=120,
    screens=_SCREENS,
    bugs=tuple(bug.seeded for bug in _BUGS),
    start=_start,
    before=parse_case(_BEFORE),
)
