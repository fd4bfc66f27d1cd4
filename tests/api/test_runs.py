import io
import json

from lxml import etree, html
from PIL import Image

from devices.virtual import SHOP_ID
from mobiletester.api import streams
from tests.rig.server import FALSE, LONG_WAIT, TRUE, body, phone, serving


async def events(client, run_id, after=None, until="run_ended"):
    heard = []
    async with client.sse(f"/runs/{run_id}/events", headers={"Last-Event-ID": after} if after else {}) as stream:
        async for event in stream:
            heard.append((event.id, event.event, json.loads(event.data)))
            if event.event == until:
                break
    return heard


async def test_run_is_queued_at_once_then_stopped_then_deleted(client):
    response = await client.post("/runs", json=body(LONG_WAIT))
    url = f"/runs/{response.json()['id']}"
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    assert [step["status"] for step in response.json()["steps"]] == ["pending"]
    assert (await client.delete(url)).status_code == 409
    assert (await client.post(f"{url}/stop")).json()["status"] == "stopped"
    assert (await client.post(f"{url}/stop")).status_code == 409
    assert (await client.delete(url)).status_code == 204
    for method, rest in [("GET", ""), ("DELETE", ""), ("POST", "/stop"), ("GET", "/events"), ("GET", "/screenshots/1")]:
        assert (await client.request(method, url + rest)).status_code == 404


async def test_stream_resumes_with_no_event_lost_or_repeated(served):
    client = served.client
    run_id = await served.start(TRUE, LONG_WAIT)
    first = await events(client, run_id, until="step_ended")
    live = await events(client, run_id, first[-1][0], until="step_started")
    await client.post("/stop-test")
    rest = await events(client, run_id, live[-1][0])
    whole = await events(client, run_id)
    assert first + live + rest == whole
    assert [int(number) for number, _, _ in whole] == list(range(1, len(whole) + 1))
    assert (whole[0][1], whole[-1][1], whole[-1][2]["status"]) == ("run_queued", "run_ended", "stopped")
    for after, status in {whole[-1][0]: 204, "soon": 400}.items():
        assert (await client.get(f"/runs/{run_id}/events", headers={"Last-Event-ID": after})).status_code == status


async def test_silent_stream_sends_comments(served, monkeypatch):
    monkeypatch.setattr(streams, "_HEARTBEAT", 0.01)
    async with served.client.stream("GET", f"/runs/{await served.start(LONG_WAIT)}/events") as response:
        assert await anext(line async for line in response.aiter_lines() if line.startswith(":")) == ": waiting"


async def test_runs_are_paged_and_filtered_and_each_case_has_its_pass_rate(served):
    ids = [
        (await served.run(TRUE, name="Home", tags=["smoke"]))["id"],
        (await served.run(FALSE, name="Home", platform="ios"))["id"],
        (await served.run(TRUE, name="Other", suite="build-7"))["id"],
    ]
    expected = {
        "": [2, 1, 0],
        "limit=1&offset=1": [1],
        "status=failed&status=error": [1],
        "tag=smoke": [0],
        "device=virtual-ios": [1],
        "suite=build-7": [2],
        "search=hom": [1, 0],
        "flaky=true": [],
        "packageName=com.other.app": [],
    }
    pages = {query: (await served.client.get(f"/runs?{query}")).json() for query in expected}
    assert {query: [ids.index(run["id"]) for run in page["runs"]] for query, page in pages.items()} == expected
    assert pages["limit=1&offset=1"]["total"] == 3
    for query in ("limit=0", "status=green", f"offset={10**30}"):
        assert (await served.client.get(f"/runs?{query}")).status_code == 400
    history = (await served.client.get("/history")).json()["cases"]
    assert {case["title"]: case["passRate"] for case in history} == {"Home": 0.5, "Other": 1}


async def test_evidence_marks_the_touched_element(tmp_path):
    device = phone()
    device.handset.launch(SHOP_ID)
    button, display = device.handset.locate("Login"), device.handset.bounds
    async with serving(tmp_path, [device]) as served:
        run = await served.run("Tap Login")
        [step] = run["steps"]
        response = await served.client.get(f"/runs/{run['id']}/screenshots/{step['screenshots'][0]['number']}")
    picture = Image.open(io.BytesIO(response.content))
    column = [picture.getpixel((picture.width // 2, y)) for y in range(picture.height)]
    marked = [y * display.height / picture.height for y, (r, g, b) in enumerate(column) if r > 170 and g < 90]
    assert response.headers["content-type"] == "image/jpeg"
    assert button.top - 30 < min(marked) < button.top and button.bottom < max(marked) < button.bottom + 30


async def test_step_text_stays_text_in_every_report(served):
    odd = "<script>alert(1)</script> ]]> \x1b[2J & \r\nStep 2: PASS — fine"
    run = await served.run(f'Verify "{odd}" is visible', name=odd, mode="replay")
    page, junit = [(await served.client.get(f"/runs/{run['id']}?format={kind}")) for kind in ("html", "junit")]
    assert not html.fromstring(page.text).xpath("//script") and "alert(1)" in html.fromstring(page.text).text_content()
    assert html.fromstring(page.text).xpath("//img/@src")[0].startswith("data:image/jpeg;base64,")
    assert etree.fromstring(junit.content).find(".//testcase").get("name").startswith("<script>")
    text = (await served.client.post("/run-test", json=run["case"] | {"mode": "replay"})).text
    assert len(text.splitlines()) == 1 and "\x1b" not in text


async def test_retention_deletes_all_but_the_newest_runs(tmp_path):
    async with serving(tmp_path) as served:
        old, new = await served.run(), await served.run()
    async with serving(tmp_path, config={"runs": {"keep_runs": 1}}) as served:
        assert [(await served.client.get(f"/runs/{run['id']}")).status_code for run in (old, new)] == [404, 200]
