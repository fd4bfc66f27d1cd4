from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.rig.notes_app import DEVICE, NOTES_ID, REQUEST, notes_phone, restore_explored
from tests.rig.server import LONG_WAIT, body, serving, until


@pytest.fixture
def explored(tmp_path_factory, tmp_path):
    return restore_explored(tmp_path_factory, tmp_path)


@pytest.fixture
async def served(explored, tmp_path):
    async with serving(tmp_path, [notes_phone()]) as served:
        yield served


def refusal(response):
    return response.status_code, response.headers["X-Error-Code"]


async def test_an_exploration_is_listed_read_followed_and_deleted(client, explored):
    path, whole = f"/explorations/{explored.id}", explored.model_dump(mode="json")
    page = (await client.get("/explorations", params={"packageName": NOTES_ID})).json()
    assert [(each["id"], each["screenCount"]) for each in page["explorations"]] == [(explored.id, 3)]
    assert (await client.get(path)).json() == whole
    async with client.sse(f"{path}/events") as events:
        assert [(event.event, event.json()) async for event in events] == [("exploration", whole)]
    for action in ("stop", "finish-walk"):
        assert refusal(await client.post(f"{path}/{action}")) == (409, "conflict")
    assert (await client.delete(path)).status_code == 204
    for part in ("", "/events", "/archive", "/files/screens/1.jpg"):
        assert refusal(await client.get(path + part)) == (404, "not_found")


async def test_files_are_served_alone_and_as_an_archive_and_only_pictures_are_shown(client, explored):
    path, case = f"/explorations/{explored.id}", explored.findings[0].case.file
    picture, text = await client.get(f"{path}/files/screens%2F1.jpg"), await client.get(f"{path}/files/{case}")
    assert picture.headers["Content-Type"] == "image/jpeg" and picture.content.startswith(b"\xff\xd8")
    assert text.headers["Content-Disposition"].startswith("attachment") and "Export" in text.text
    archive = ZipFile(BytesIO((await client.get(f"{path}/archive")).content))
    assert (archive.read("screens/1.jpg"), archive.read(case)) == (picture.content, text.content)
    assert {name.partition("/")[0] for name in archive.namelist()} == {"screens", "smoke", "findings", "recordings"}
    for outside in ("..%2F..%2Fhistory.db", "%2Fetc%2Fhostname", "screens", "a%00b"):
        assert refusal(await client.get(f"{path}/files/{outside}")) == (404, "not_found")


async def test_its_smoke_suite_or_a_chosen_case_becomes_saved_cases(client, explored):
    path, finding = f"/explorations/{explored.id}/cases", explored.findings[0].case
    assert (await client.post(path)).status_code == 201
    await client.post(path, json={"files": [finding.file]})
    names = [case["name"] for case in (await client.get("/cases")).json()["cases"] if case["packageName"] == NOTES_ID]
    assert names == [*(case.name for case in explored.suite), finding.name]


async def test_a_saved_case_with_shared_steps_runs_first_and_stop_ends_the_stream(client, served):
    await client.post("/shared-steps", json={"name": "open", "steps": ["Tap Open the list", LONG_WAIT]})
    saved = (await client.post("/cases", json=body({"use": "open"}, packageName=NOTES_ID))).json()["id"]
    started = await client.post("/explorations", json=REQUEST | {"before": saved, "cases": [saved, body()]})
    path = f"/explorations/{started.json()['id']}"
    assert (started.status_code, started.json()["status"]) == (202, "running")
    async with client.sse(f"{path}/events") as events:
        handset = (await served.lab.pool.find(DEVICE)).worker.device.handset
        await until(lambda: "All notes" in handset.uiautomator_xml())
        assert (await client.get("/devices")).json()["devices"][0]["runId"] == "exploration"
        assert (await client.get(f"/devices/{DEVICE}/screenshot")).status_code == 200
        assert refusal(await client.post("/explorations", json=REQUEST)) == (409, "conflict")
        stopped = (await client.post(f"{path}/stop")).json()
        states = [event.json() async for event in events]
    assert (states[0]["status"], states[-1], stopped["status"]) == ("running", stopped, "stopped")
    assert refusal(await client.post(f"{path}/cases")) == (409, "conflict")


async def test_a_bad_request_is_refused_with_its_cause_and_starts_nothing(client):
    for keys, status, cause in [
        ({"device": None}, 400, "needs a named device"),
        ({"packageName": "a b"}, 400, "is not an app id"),
        ({"minutes": 241}, 400, "minutes"),
        ({"avoids": ["Delete"]}, 400, "avoids: there is no such key"),
        ({"avoid": ["Delete"] * 201}, 400, "avoid"),
        ({"cases": ["a"] * 201}, 400, "cases"),
        ({"before": {"goal": "Sign in"}}, 400, "Missing packageName"),
        ({"before": body()}, 400, f"not {NOTES_ID}"),
        ({"before": 7}, 400, "A case must be an object"),
        ({"cases": ["nothing"]}, 404, "no saved case nothing"),
    ]:
        response = await client.post("/explorations", json=REQUEST | keys)
        assert response.status_code == status and cause in response.text, (keys, response.text)
    assert (await client.get("/explorations")).json()["total"] == 1
