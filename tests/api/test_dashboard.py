from mobiletester.api import dashboard
from tests.rig.dashboard import invent_history
from tests.rig.server import body


async def test_home_says_what_is_missing_without_a_built_dashboard(client, monkeypatch, tmp_path):
    monkeypatch.setattr(dashboard, "BUNDLE", tmp_path / "not-built")
    home = await client.get("/")
    assert home.status_code == 200
    assert "needs npm" in home.text
    assert (await client.post("/run-test?strict=true", json=body())).status_code == 200


async def test_home_may_run_only_the_servers_own_scripts(client):
    policy = (await client.get("/")).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "script-src" not in policy


async def test_history_gives_the_last_ten_outcomes_of_a_case_oldest_first(served):
    await invent_history(served.lab.settings, 90, ["Steady", "Shaky", "Shakier"], days=20)
    for figures in (await served.client.get("/history")).json()["cases"]:
        newest = (await served.client.get("/runs", params={"title": figures["title"], "limit": 10})).json()["runs"]
        assert figures["recent"] == [run["status"] for run in reversed(newest)]
    assert "failed" in (await served.client.get("/history?title=Shakier")).json()["cases"][0]["recent"]
