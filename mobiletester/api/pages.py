"""The service about itself: its health, and the page that shows its OpenAPI document."""

from importlib.metadata import distribution, version
from pathlib import Path
from typing import Literal

from litestar import MediaType, get
from litestar.static_files import create_static_files_router
from litestar.types import ControllerRouterHandler

from mobiletester.api.access import PUBLIC
from mobiletester.value import Value

VERSION = version("mobiletester")

_SWAGGER_UI = Path(str(distribution("swagger-ui-py").locate_file("swagger_ui/static")))
_DOCS = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self' 'unsafe-inline' data: blob:">
<title>mobiletester API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="/docs/swagger-ui.css">
<div id="docs"></div>
<script src="/docs/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({url: "/openapi.json", dom_id: "#docs", validatorUrl: null})</script>
</html>
"""


class Health(Value):
    status: Literal["ok"] = "ok"
    version: str


@get("/health", opt=PUBLIC, security=[])
async def get_health() -> Health:
    """Whether the server is up. It needs no token."""
    return Health(version=VERSION)


@get("/docs", media_type=MediaType.HTML, include_in_schema=False)
async def get_docs() -> str:
    return _DOCS


ROUTES = [get_health, get_docs]
ROOT_ROUTES: list[ControllerRouterHandler] = [create_static_files_router("/docs", [_SWAGGER_UI], name="swagger-ui")]
