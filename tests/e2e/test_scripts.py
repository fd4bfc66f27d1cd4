"""Each file in testdata/ is a test: its steps go to the real server, and its script answers for the model."""

import json
import re
from pathlib import Path

import pytest

from devices.virtual import Handset, shop_apps
from tests.rig.model_server import CATALOGUE, ModelServer
from tests.rig.server import body, serving
from tests.rig.stacks import adb

TESTDATA = Path(__file__).with_name("testdata")


async def play(file, executor, folder, phones=None):
    test = json.loads(file.read_bytes())
    with ModelServer(test["script"]) as model:
        async with serving(folder, phones, config=model.settings(executor), environ=model.environ) as served:
            await served.client.post("/config", json={"executorInfoId": executor, "mode": "model"})
            response = await served.client.post("/run-test", json=body(*test["steps"]))
    assert response.status_code == 200, response.text
    assert re.findall(r"Step \d+: (PASS|FAIL) — ", response.text) == test["verdicts"], response.text
    assert test["lastLineHolds"] in response.text.splitlines()[-1]


@pytest.mark.parametrize("executor", CATALOGUE)
@pytest.mark.parametrize("file", sorted(TESTDATA.glob("*.json")), ids=lambda file: file.stem)
async def test_a_script_plays_out_through_each_executor(file, executor, tmp_path):
    await play(file, executor, tmp_path)


@pytest.mark.slow
async def test_the_login_passes_with_a_model_through_a_real_adb_server(tmp_path):
    handset = Handset("android", shop_apps())
    with adb.connect(handset) as device:
        await play(TESTDATA / "login.json", "Gemini3Pro", tmp_path, [device])
    assert handset.tapped == ["Login", "Username", "Password", "Submit"]
