"""Django's admin site as PyPI installs it, with its pages for users and groups.

with running_admin() as admin:
    browser_phone({APP: admin.url})  # `POST /test/reset` restores the data.
"""

import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings
from django.contrib import admin
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection
from django.urls import URLResolver, path

APP = "org.djangoproject.admin"
USERNAME, PASSWORD = "root", "correct-horse-battery"

urlpatterns = []

_CONTRIB = ("admin", "auth", "contenttypes", "messages", "sessions", "staticfiles")
_CACHED = ("Cache-Control", "max-age=3600")
_PROCESSORS = (
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
)


@dataclass
class RunningAdmin:
    origin: str = ""
    routes: list[str] = field(default_factory=list)
    """The resolver's name for each page that was served."""
    script_for: Callable[[str], str] = lambda route: ""
    """A script to add to the pages of a route."""

    @property
    def url(self) -> str:
        return f"{self.origin}/admin/"


def route_names() -> list[str]:
    """Every named route of the resolver, in its order."""

    def names(patterns):
        for each in patterns:
            yield from names(each.url_patterns) if isinstance(each, URLResolver) else [each.name]

    _set_up()
    return [name for name in names(urlpatterns) if name]


@contextmanager
def running_admin() -> Iterator[RunningAdmin]:
    """Django's settings belong to the process, so only one can run at a time."""
    _, first_data = _set_up()
    site, lock = RunningAdmin(), threading.Lock()
    pages = StaticFilesHandler(WSGIHandler())

    def reset():
        with closing(sqlite3.connect(settings.DATABASES["default"]["NAME"])) as database:
            first_data.backup(database)

    def application(environ, start_response):
        if environ["PATH_INFO"].startswith(settings.STATIC_URL):
            # Without this the browser would fetch each style sheet and script again for each page.
            return pages(environ, lambda status, headers: start_response(status, [*headers, _CACHED]))
        with lock:
            if (environ["REQUEST_METHOD"], environ["PATH_INFO"]) != ("POST", "/test/reset"):
                return pages(environ | {"rig.site": site}, start_response)
            reset()
        start_response("204 No Content", [])
        return []

    reset()
    with make_server("127.0.0.1", 0, application, _Server, _Handler) as server:
        site.origin = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


def watch(get_response):
    """The middleware that keeps `RunningAdmin.routes` and adds its scripts."""

    def middleware(request):
        response = get_response(request)
        if response.status_code == 200 and response["Content-Type"].startswith("text/html"):
            site, route = request.META["rig.site"], request.resolver_match.url_name
            site.routes.append(route)
            if script := site.script_for(route):
                response.content = response.content.replace(b"</head>", f"<script>{script}</script></head>".encode())
        return response

    return middleware


@cache
def _set_up():
    """Returns the database's folder, which lasts as long as this value, and a copy of its first data."""
    folder = tempfile.TemporaryDirectory()
    settings.configure(
        SECRET_KEY="only for this rig",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        LOGGING={"version": 1, "disable_existing_loggers": False, "loggers": {"django.request": {"level": "ERROR"}}},
        TIME_ZONE="UTC",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path(folder.name, "admin.db")}},
        INSTALLED_APPS=[f"django.contrib.{name}" for name in _CONTRIB],
        MIDDLEWARE=[
            f"{__name__}.watch",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": _PROCESSORS},
            }
        ],
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],  # The default takes 0.3 s for a sign-in.
    )
    django.setup()
    admin.site.site_url = None  # There is no public site for "View site" to open.
    urlpatterns.append(path("admin/", admin.site.urls))
    call_command("migrate", verbosity=0)
    _add_data()
    first_data = sqlite3.connect(":memory:", check_same_thread=False)
    connection.connection.backup(first_data)
    connection.close()
    return folder, first_data


def _add_data():
    from django.contrib.auth.models import Group, User  # Models cannot be imported before the set-up.

    joined = datetime(2024, 3, 1, 9, tzinfo=UTC)
    User.objects.create_superuser(USERNAME, "root@example.com", PASSWORD, date_joined=joined)
    for name in ("ada", "grace"):
        User.objects.create_user(name, f"{name}@example.com", PASSWORD, date_joined=joined)
    Group.objects.bulk_create(Group(name=name) for name in ("Editors", "Support"))


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A browser that closes a page drops its requests."""


class _Handler(WSGIRequestHandler):
    def log_message(self, *_):
        pass
