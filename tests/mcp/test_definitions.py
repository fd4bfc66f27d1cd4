import json
from types import SimpleNamespace

import pytest
from mcp import Client

from mobiletester.agent.planning.answers import ALL_ACTIONS, ALL_MATCHERS
from mobiletester.agent.steps.literal import literal_readings
from mobiletester.agent.steps.step import read_step
from mobiletester.cases.secrets import Secrets
from mobiletester.mcp.reference import LITERAL_ACTIONS, LITERAL_CHECKS
from mobiletester.mcp.server import create_server
from mobiletester.mcp.toolbox import Toolbox
from tests.mcp.caller import Caller


def connected():
    return Client(create_server(Toolbox(SimpleNamespace(secrets=Secrets()), session=None, project=None)))


async def test_there_are_at_most_8_tools_in_under_6000_characters():
    async with connected() as client:
        listed = await client.list_tools()
    assert len(listed.tools) <= 8
    assert len(json.dumps(listed.model_dump(mode="json", by_alias=True, exclude_none=True))) < 6000


async def test_without_arguments_do_and_check_describe_every_action_and_matcher():
    async with connected() as client:
        actions, assertions = await Caller(client).call("do"), await Caller(client).call("check")
    missing = [names for names, each in ALL_ACTIONS.items() if f"{', '.join(names)}: {each.prompt}" not in actions]
    assert missing == [("tap_point",)]
    assert all(f"{', '.join(names)}: {each.prompt}" in assertions for names, each in ALL_MATCHERS.items())
    assert "- beside: " in assertions and '"holds"' not in assertions


@pytest.mark.parametrize("step", [*LITERAL_ACTIONS, *LITERAL_CHECKS])
def test_each_step_that_is_offered_as_literal_is_so(step):
    assert any(parts[0].acts is (step in LITERAL_ACTIONS) for parts in literal_readings(read_step(1, step)))
