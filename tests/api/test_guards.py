"""Host, Origin, the token and the limits."""

import json
import re

import pytest

from mobiletester.api.app import openapi
from mobiletester.api.server import listen
from mobiletester.settings import SettingsError
from tests.rig.server import LONG_WAIT, TRUE, answer, body, case, serving, settings_in

TOKEN = "made-up-token"
PAGE = "http://page.test:5173"
PREFLIGHT = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization,content-type"}


def operations():
    paths = openapi()["paths"]
    return [(method.upper(), re.sub(r"\{\w+\}", "1", path)) for path in paths for method in paths[path]]


async def status_for_host(client, host, path="/health"):
    return (await client.get(path, headers={"Host": host})).status_code


async def test_only_loopback_names_are_hosts_by_default(client):
    for host in ("localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080"):
        assert await status_for_host(client, host) == 200, host
    for host in ("other.test", "localhost.other.test", "other.test@localhost", "localhost/x", "[::1", ""):
        assert await status_for_host(client, host) == 400, host
    assert await status_for_host(client, "other.test", "/no-such-route") == 400


@pytest.mark.parametrize(("allowed", "statuses"), [("qa.test, lab.test", [200, 400]), ("*", [200, 200])])
async def test_allowed_hosts_replace_the_default(tmp_path, allowed, statuses):
    async with serving(tmp_path, config={"server": {"allowed_hosts": allowed}}) as served:
        assert [await status_for_host(served.client, host) for host in ("lab.test:80", "localhost")] == statuses


async def test_foreign_page_can_change_and_read_nothing(served):
    client = served.client
    for method, path in operations():
        for origin in (PAGE, "null", "http://127.0.0.1:1") if method != "GET" else ():
            response = await client.request(method, path, json=body(), headers={"Origin": origin})
            assert response.status_code == 403 and "--allowed-origins" in response.text, (method, path)
    reading = await client.get("/runs", headers={"Origin": PAGE})
    preflight = await client.options("/run-test", headers={"Origin": PAGE, **PREFLIGHT})
    assert reading.json()["total"] == 0
    assert not any("access-control-allow-origin" in each.headers for each in (reading, preflight))
    assert (await client.post("/config", headers={"Origin": served.url})).status_code == 200


@pytest.mark.parametrize("allowed", [f"http://other.test,{PAGE}", "*"])
async def test_allowed_origin_gets_cors_headers_and_preflights_without_a_token(tmp_path, allowed):
    async with serving(tmp_path, config={"server": {"allowed_origins": allowed}, "token": TOKEN}) as served:
        client, page = served.client, {"Origin": PAGE}
        preflight = await client.options("/api/run-test", headers=page | PREFLIGHT)
        unsigned = await client.post("/run-test", headers=page)
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        refused, passed = [await client.post("/run-test", json=each, headers=page) for each in ({}, body())]
        stranger = await client.post("/config", headers={"Origin": "http://page.test:5174"})
    responses = (preflight, unsigned, refused, passed)
    assert [each.status_code for each in responses] == [204, 401, 400, 200]
    assert all(each.headers["access-control-allow-origin"] in (PAGE, allowed) for each in responses)
    assert "authorization" in preflight.headers["access-control-allow-headers"].lower()
    assert "X-Run-Id" in passed.headers["access-control-expose-headers"]
    assert stranger.status_code == (200 if allowed == "*" else 403)
    assert ("access-control-allow-credentials" in passed.headers) == (allowed != "*")


async def test_every_route_but_health_and_sign_in_needs_the_token(tmp_path):
    pages = [("GET", path) for path in ("/docs", "/openapi.json")]
    routes = [(method, prefix + path) for method, path in operations() + pages for prefix in ("", "/api")]
    routes += [("GET", path) for path in ("/", "/docs/swagger-ui.css", "/sign-in")]
    async with serving(tmp_path, environ={"MOBILETESTER_TOKEN": TOKEN}) as served:
        client = served.client
        unguarded = {path for method, path in routes if (await client.request(method, path)).status_code != 401}
        assert unguarded == {"/health", "/api/health", "/sign-in"}
        for header, status in {f"bearer {TOKEN}": 200, f"Bearer {TOKEN}x": 401, "Bearer": 401, TOKEN: 401}.items():
            assert (await client.get("/runs", headers={"Authorization": header})).status_code == status


async def test_browser_signs_in_and_its_cookie_does_not_hold_the_token(tmp_path):
    async with serving(tmp_path, config={"token": TOKEN}) as served:
        client = served.client
        assert 'action="/sign-in"' in (await client.get("/", headers={"Accept": "text/html"})).text
        assert (await client.post("/sign-in", data={"token": "wrong"})).status_code == 401
        assert (await client.get("/runs")).status_code == 401
        cookie = (await client.post("/sign-in", data={"token": TOKEN})).headers["set-cookie"]
        assert TOKEN not in cookie and "HttpOnly" in cookie and "SameSite=lax" in cookie
        assert (await client.get("/runs")).status_code == 200
        assert (await client.post("/config", headers={"Origin": PAGE})).status_code == 403


def test_server_refuses_to_listen_beyond_loopback_without_a_token(tmp_path):
    with pytest.raises(SettingsError, match="Set MOBILETESTER_TOKEN"):
        listen(settings_in(tmp_path, {"server": {"host": "0.0.0.0"}}))


async def test_request_past_a_limit_is_refused_with_the_limit(client):
    def padded(size):
        return json.dumps(body()).encode().ljust(size)

    async def chunks():
        yield padded(2**20 + 1)

    too_large = (413, "A request may hold 1 MB. Split it.")
    assert answer(await client.post("/run-test", content=padded(2**20 + 1))) == too_large
    assert answer(await client.post("/config", content=chunks())) == too_large
    status, text = answer(await client.post("/runs", json=body(*[TRUE] * 501)))
    assert status == 400 and "500 steps" in text
    status, text = answer(await client.post("/runs", json=body("x" * 10_001)))
    assert status == 400 and "10,000" in text
    assert (await client.post("/cases", content=padded(2**20))).status_code == 201
    assert (await client.post("/cases", json=body("x" * 10_000, *[TRUE] * 499))).status_code == 201


async def test_full_queue_is_a_429(served):
    await served.start(LONG_WAIT)
    await served.lab.runs.submit_all([case()] * 1000)
    response = await served.client.post("/run-test", json=body())
    assert (response.status_code, response.headers["retry-after"]) == (429, "30")
    assert "1,000" in response.text


async def test_no_request_makes_the_server_read_a_file(client, tmp_path):
    shared = tmp_path / "shared.yaml"
    shared.write_text("shared: {start: [Tap Login]}")
    upload = f"include: {shared}\ngoal: g\npackageName: a.b\nsteps: [{{use: start}}]"
    status, text = answer(await client.post("/cases/import?name=case.yaml", content=upload))
    assert status == 400 and "An upload cannot include" in text
    (tmp_path / "case.json").write_text(json.dumps(body()))
    assert (await client.post("/cases/import", params={"name": str(tmp_path / "case.json")})).status_code == 400
    assert (await client.get("/cases")).json() == {"cases": []}
