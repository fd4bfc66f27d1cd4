"""The Litestar application and its OpenAPI document."""

from collections.abc import Sequence
from functools import cache, lru_cache

from litestar import Litestar, Router, get
from litestar.config.cors import CORSConfig
from litestar.di import Provide
from litestar.exceptions import NotAuthorizedException
from litestar.types import ASGIApp, ControllerRouterHandler, Receive, Scope, Send
from pydantic import SecretStr

from mobiletester.api import (
    access,
    api_docs,
    attachments,
    blocking_runs,
    case_files,
    cases,
    config,
    console,
    dashboard,
    devices,
    explorations,
    health,
    messages,
    runs,
    sessions,
    shared_steps,
    suites,
    workers,
)
from mobiletester.api.bodies import MAX_BODY, JsonBodyPlugin
from mobiletester.api.errors import CODE_HEADER, error_response
from mobiletester.api.host_origin import HostOriginMiddleware
from mobiletester.api.schema import Json, openapi_config, openapi_document
from mobiletester.runs.lab import Lab

_ROUTES_BY_TAG: dict[str, Sequence[ControllerRouterHandler]] = {
    "Tests": [*blocking_runs.ROUTES, *config.ROUTES],
    "Runs": [*runs.ROUTES, *attachments.ROUTES],
    "Suites": suites.ROUTES,
    "Cases": [*cases.ROUTES, *case_files.ROUTES],
    "Shared steps": shared_steps.ROUTES,
    "Explorations": explorations.ROUTES,
    "Devices": devices.ROUTES,
    "Console": console.ROUTES,
    "Sessions": sessions.ROUTES,
    "Messages": messages.ROUTES,
    "Workers": workers.ROUTES,
    "Service": [*health.ROUTES, *api_docs.ROUTES],
}
_PREFIXES = ("/", "/api")
_PAGES = [*access.ROUTES, *dashboard.ROUTES, *api_docs.ROOT_ROUTES]


def create_app(lab: Lab) -> ASGIApp:
    settings = lab.settings
    app = _litestar(settings.token, tuple(settings.server.allowed_origins))

    async def with_lab(scope: Scope, receive: Receive, send: Send) -> None:
        scope.setdefault("state", {})["lab"] = lab
        await app(scope, receive, send)

    return HostOriginMiddleware(with_lab, settings.server)


@lru_cache(maxsize=4)
def _litestar(token: SecretStr | None, origins: tuple[str, ...]) -> Litestar:
    """It takes 0.2 s to build and holds no lab, so servers with the same settings share it."""
    # The routers are not nested under /api, since Litestar would copy each one again, which is slow.
    routers = [router for path in _PREFIXES for router in _tagged_routers(path)]
    routers += [Router(path, route_handlers=[_get_openapi]) for path in _PREFIXES]
    exposed = [*blocking_runs.RUN_HEADERS, CODE_HEADER, "ETag", "Content-Range"]
    cors = CORSConfig(list(origins), allow_credentials="*" not in origins, expose_headers=exposed)
    return Litestar(
        route_handlers=[*routers, *_PAGES],
        dependencies=_dependencies(),
        guards=[access.token_guard(token)] if token else [],
        exception_handlers={Exception: error_response, NotAuthorizedException: access.ask_for_token},
        cors_config=cors if origins else None,
        request_max_body_size=MAX_BODY,
        plugins=[JsonBodyPlugin(prefer_alias=True)],
        openapi_config=None,  # Litestar's own pages load scripts from other hosts.
        logging_config=None,
    )


@cache
def openapi() -> Json:
    """The OpenAPI document. It needs no server, so a client can be generated from it in a build."""
    app = Litestar(
        _tagged_routers("/"),
        dependencies=_dependencies(),
        plugins=[JsonBodyPlugin(prefer_alias=True)],
        openapi_config=openapi_config(health.VERSION),
        logging_config=None,
    )
    return openapi_document(app)


@get("/openapi.json", sync_to_thread=True)
def _get_openapi() -> Json:
    return openapi()


def _tagged_routers(path: str) -> list[Router]:
    return [Router(path, route_handlers=routes, tags=[tag]) for tag, routes in _ROUTES_BY_TAG.items()]


def _dependencies() -> dict[str, Provide]:
    return {"lab": Provide(_lab_of, sync_to_thread=False)}


def _lab_of(scope: Scope) -> Lab:
    lab: Lab = scope["state"]["lab"]
    return lab
