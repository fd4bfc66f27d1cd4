from contextlib import AsyncExitStack

import pytest
import pytest_asyncio

from mobiletester.api.dashboard import BUNDLE
from tests.rig.dashboard import DESKTOP, Dashboard, chromium
from tests.rig.programs import require_program
from tests.rig.server import HANG_GUARD, serving


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    require_program("npm")
    if not (BUNDLE / "index.html").exists():
        pytest.fail("The dashboard is not built. Run `make install`.")
    async with chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser, tmp_path):
    """Starts a server with the options of `serving`, and gives a new browser profile to look at it.

    The test fails if a script throws, or if the page asks for anything beyond this machine.
    """
    faults = []

    def check(request):
        if not request.url.removeprefix("blob:").startswith(("http://127.0.0.1:", "data:")):
            faults.append(request.url)

    async def visit(path=None, **options):
        served = await stack.enter_async_context(serving(tmp_path, **options))
        context = await stack.enter_async_context(await browser.new_context(viewport=DESKTOP, locale="en-US"))
        context.set_default_timeout(HANG_GUARD * 1000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", check)
        dashboard = Dashboard(served, await context.new_page())
        if path:
            await dashboard.open(path)
        return dashboard

    async with AsyncExitStack() as stack:
        yield visit
    assert faults == []
