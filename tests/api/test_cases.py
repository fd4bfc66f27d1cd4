from lxml import etree

from devices.virtual import SHOP_ID
from tests.rig.server import FALSE, LONG_WAIT, body


async def save(client, *steps, **keys):
    response = await client.post("/cases", json=body(*steps, **keys))
    assert response.status_code == 201
    return response.json()["id"]


async def names(client, query=""):
    return [case["name"] for case in (await client.get(f"/cases?{query}")).json()["cases"]]


async def test_cases_are_saved_listed_replaced_and_deleted(client):
    first, _ = await save(client, name="First", tags=["smoke"]), await save(client, "Tap Submit", name="Second")
    assert [await names(client, query) for query in ("", "tag=SMOKE", "search=submit")] == [
        ["First", "Second"],
        ["First"],
        ["Second"],
    ]
    assert (await client.put(f"/cases/{first}", json={"goal": "g"})).text == "Missing packageName"
    await client.put(f"/cases/{first}", json=body(name="Renamed"))
    assert (await client.get(f"/cases/{first}")).json()["name"] == "Renamed"
    assert [(await client.delete(f"/cases/{first}")).status_code for _ in range(2)] == [204, 404]
    assert await names(client) == ["Second"]


async def test_export_comes_back_as_the_same_cases(client):
    await save(client, 'Type "no: ✓ #1" into Notes', name="yes", variables={"pin": "007"}, reset=True)
    await save(client, name="Second", tags=["a b"])
    assert (await client.get("/cases/export?tag=none")).status_code == 404
    exported = await client.get("/cases/export")
    assert (await client.post("/cases/import?name=cases.yaml", content=exported.content)).status_code == 201
    cases = [case | {"id": None, "updatedAt": None} for case in (await client.get("/cases")).json()["cases"]]
    assert len(cases) == 4 and cases[:2] == cases[2:]


async def test_spreadsheet_is_imported(client):
    sheet = "Title,Step,Expected Result\nOpen login,Tap Login,The Login screen is visible\n"
    response = await client.post("/cases/import", params={"name": "a.csv", "packageName": SHOP_ID}, content=sheet)
    [case] = response.json()["cases"]
    assert (case["packageName"], len(case["steps"]), response.json()["leftOut"]) == (SHOP_ID, 2, [])


async def test_saved_case_runs_with_values_for_that_run_alone(served):
    client = served.client
    saved = await save(client, 'Verify "${a} ${b}" is visible', variables={"a": "Browse as", "b": "owner"})
    queued = await client.post(f"/cases/{saved}/run", json={"variables": {"b": "guest"}, "platform": "ios"})
    run = await served.lab.runs.wait(queued.json()["id"])
    assert (queued.status_code, run.status, run.device) == (202, "passed", "virtual-ios")
    assert (await client.get(f"/cases/{saved}")).json()["variables"]["b"] == "owner"


async def test_suite_of_saved_cases_spreads_over_the_devices_and_has_one_report(served):
    client = served.client
    for steps, tag in [((), "smoke"), ((FALSE,), "smoke"), ((), "slow")]:
        await save(client, *steps, tags=[tag])
    for nothing in ({"tags": ["none"]}, {"caseIds": []}):
        assert (await client.post("/suites", json=nothing)).status_code == 404
    suite = (await client.post("/suites", json={"tags": ["smoke"]})).json()
    runs = [await served.lab.runs.wait(run["id"]) for run in suite["runs"]]
    assert {run.device for run in runs} == {"virtual-android", "virtual-ios"}
    assert (await client.get(f"/suites/{suite['id']}")).json()["status"] == "failed"
    junit = etree.fromstring((await client.get(f"/suites/{suite['id']}?format=junit")).content)
    assert (junit.get("tests"), junit.get("failures")) == ("2", "1")


async def test_stopping_a_suite_leaves_other_runs_alone(served):
    other = await served.start(LONG_WAIT)
    ids = [await save(served.client, LONG_WAIT) for _ in range(2)]
    await served.client.post("/suites", json={"caseIds": ids, "suite": "nightly"})
    stopped = (await served.client.post("/suites/nightly/stop")).json()
    assert [run["status"] for run in stopped["runs"]] == ["stopped", "stopped"]
    assert (await served.lab.runs.get(other)).status == "running"
