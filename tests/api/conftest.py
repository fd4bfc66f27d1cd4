import pytest

from tests.rig.server import serving


@pytest.fixture
async def served(tmp_path):
    async with serving(tmp_path) as served:
        yield served


@pytest.fixture
def client(served):
    return served.client
