"""The outside app: Django's admin site at the size of a phone. Its URL resolver names its screens."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from bench.explore.subject import RunningApp, Subject
from bench.explore.web import CRASH, DEAD, WebBug, listening
from mobiletester.cases.case import parse_case
from mobiletester.reports.exploration import ProblemKind
from tests.rig.browser.django_admin import APP, PASSWORD, USERNAME, route_names, running_admin
from tests.rig.browser.phone import browser_phone

_LEFT_OUT = {
    "autocomplete": "it answers with JSON",
    "jsi18n": "it answers with a script",
    "view_on_site": "it only redirects, and no page links to it",
}

_BEFORE = {
    "name": "Log in",
    "goal": "The administrator is logged in, on the first data",
    "packageName": APP,
    "reset": True,
    "setup": [{"call": "backend", "method": "POST", "path": "/reset"}],
    "steps": [f'Type "{USERNAME}" into "Username"', 'Type "${PASSWORD}" into "Password"', 'Tap "Log in"'],
}

_GROUPS, _USERS = 'Tap "Groups"', 'Tap "Users"'
_GROUP, _USER = (_GROUPS, 'Tap "Editors"'), (_USERS, 'Tap "ada"')
_CONTINUE, _CANCEL = "Save and continue editing", "No, take me back"


def _down_to(label: str) -> tuple[str, str]:
    return f'Scroll to "{label}"', f'Tap "{label}"'


def _continue(route: str, kind: ProblemKind, *path: str) -> WebBug:
    return WebBug(route, _CONTINUE, kind, (*path, *_down_to(_CONTINUE)), "[name=_continue]")


_BUGS = (
    WebBug("index", "Change", CRASH, ('Tap "Change" next to "Users"',), ".model-user .changelink"),
    WebBug("logout", "Log in again", DEAD, ('Tap "Log out"', 'Tap "Log in again"')),
    WebBug(
        "password_change",
        "Change my password",
        CRASH,
        ('Tap "Change password"', *_down_to("Change my password")),
        "#content [type=submit]",
    ),
    WebBug(
        "auth_group_changelist",
        "a row's checkbox",
        DEAD,
        (_GROUPS, 'Tap "Select this object for an action - Editors"'),
        ".action-select",
    ),
    _continue("auth_group_add", CRASH, _GROUPS, 'Tap "Add group"'),
    WebBug("auth_group_delete", _CANCEL, DEAD, (*_GROUP, *_down_to("Delete"), f'Tap "{_CANCEL}"')),
    _continue("auth_group_change", CRASH, *_GROUP),
    WebBug(
        "auth_user_password_change",
        "Change password",
        DEAD,
        (*_USER, 'Tap "Reset password"', 'Tap the "Change password" button'),
        ".set-password",
    ),
    WebBug("auth_user_changelist", "-", CRASH, (_USERS, *_down_to("-"))),
    _continue("auth_user_add", DEAD, _USERS, 'Tap "Add user"'),
    WebBug("auth_user_delete", _CANCEL, CRASH, (*_USER, *_down_to("Delete"), f'Tap "{_CANCEL}"')),
    _continue("auth_user_change", DEAD, *_USER),
)


@contextmanager
def _start() -> Iterator[RunningApp]:
    with running_admin() as site, listening() as reports, browser_phone({APP: site.url}) as device:

        def set_buggy(is_buggy: bool) -> None:
            site.script_for = lambda route: reports.script([bug for bug in _BUGS if is_buggy and bug.screen == route])

        set_buggy(False)
        yield RunningApp(
            device,
            set_buggy,
            shown=lambda: set(site.routes),
            hits=partial(reports.values, "hit"),
            config={"services": {"backend": {"url": f"{site.origin}/test"}}},
            environ={"MOBILETESTER_SECRET_PASSWORD": PASSWORD},
        )


SUBJECT = Subject(
    APP,
    actions=200,
    screens=tuple(name for name in route_names() if name not in _LEFT_OUT),
    bugs=tuple(bug.seeded for bug in _BUGS),
    start=_start,
    before=parse_case(_BEFORE),
    left_out=_LEFT_OUT,
    # axe-core reports these too, but not while the calendar is open over them.
    true_findings={
        f'The field "{caption}" #id_{name}_{number} breaks the rule no-name': "split_datetime.html gives it no label"
        for name in ("last_login", "date_joined")
        for number, caption in enumerate(("Date:", "Time:"))
    },
)
