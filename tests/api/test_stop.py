"""A stop frees the caller whatever the run is waiting for, and the phone gets no further input."""

import asyncio
import threading

import httpx2
import pytest

from devices.virtual import VirtualDevice
from tests.rig.model_server import Entry, ModelServer
from tests.rig.server import LONG_WAIT, TRUE, answer, body, phone, reach_step, serving, until

STOPPED = (200, "Test stopped by user")


async def stop(served, caller):
    assert answer(await served.client.post("/stop-test")) == (200, "Test stopped")
    assert answer(await caller) == STOPPED


def call(served, *steps, **keys):
    return asyncio.create_task(served.client.post("/run-test", json=body(*steps, **keys)))


async def test_stop_during_a_long_wait(tmp_path):
    device = phone()
    async with serving(tmp_path, [device]) as served:
        caller = call(served, TRUE, "Wait 600 seconds", "Tap Login")
        await reach_step(served.lab, await served.running(), 2)
        await stop(served, caller)
        run = await served.lab.runs.get(caller.result().headers["x-run-id"])
        assert (await served.run())["status"] == "passed"
    assert [step.status for step in run.steps] == ["passed", "skipped", "skipped"]
    assert device.handset.journal == []


async def test_stop_during_a_hanging_model_call(tmp_path):
    device = phone()
    with ModelServer([Entry(think_duration_ms=600_000)]) as model:
        async with serving(tmp_path, [device], config=model.settings(), environ=model.environ) as served:
            caller = call(served, "Tap Login", executorInfoId="QWEN36B", mode="model")
            await asyncio.to_thread(model.wait_for_requests, 1)
            await stop(served, caller)
            assert (await served.run())["status"] == "passed"
    assert device.handset.journal == []


async def test_stop_during_a_hanging_screen_read_keeps_the_next_run_off_the_phone_until_it_ends(tmp_path):
    entered, gate = threading.Event(), threading.Event()

    class Stuck(VirtualDevice):
        def screen(self):
            entered.set()
            gate.wait()
            return super().screen()

    device = phone(kind=Stuck)
    async with serving(tmp_path, [device], config={"agent": {"device_timeout": 600}}) as served:
        try:
            caller = call(served, "Tap Login")
            await until(entered.is_set)
            await stop(served, caller)
            following = (await served.client.post("/runs", json=body())).json()["id"]
            [held] = (await served.client.get("/devices")).json()["devices"]
            assert held["runId"] == caller.result().headers["x-run-id"]
            assert (await served.client.get(f"/runs/{following}")).json()["status"] == "queued"
        finally:
            gate.set()
        assert (await served.lab.runs.wait(following)).status == "passed"
    assert device.handset.journal == []


async def test_bare_stop_ends_everything_and_one_with_a_run_id_only_that_run(served):
    client = served.client
    android, ios = await served.start(LONG_WAIT), await served.start(LONG_WAIT, platform="ios")
    queued = (await client.post("/runs", json=body(LONG_WAIT))).json()["id"]

    async def statuses():
        return [(await client.get(f"/runs/{each}")).json()["status"] for each in (android, ios, queued)]

    for no_run in ("unknown", ""):
        assert answer(await client.post("/stop-test", json={"runId": no_run})) == (409, "No test is running")
    assert (await client.post("/stop-test", json={"runId": 7})).status_code == 400
    assert answer(await client.post("/stop-test", json={"runId": ios})) == (200, "Test stopped")
    await served.lab.runs.wait(ios)
    assert await statuses() == ["running", "stopped", "queued"]
    await client.post("/stop-test")
    await asyncio.gather(*map(served.lab.runs.wait, (android, queued)))
    assert await statuses() == ["stopped"] * 3


async def test_caller_that_disconnects_does_not_stop_its_run(served):
    blocker = await served.start(LONG_WAIT)
    with pytest.raises(httpx2.ReadTimeout):
        await served.client.post("/run-test", json=body(name="Abandoned"), timeout=httpx2.Timeout(60, read=0.2))

    async def abandoned():
        return (await served.client.get("/runs?title=Abandoned")).json()["runs"]

    [run] = await until(abandoned)
    await served.client.post(f"/runs/{blocker}/stop")
    assert (await served.lab.runs.wait(run["id"])).status == "passed"
