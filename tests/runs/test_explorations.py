"""`lab.explorations` with the real explorer, on simulated time, and its store on both databases."""

import asyncio
from datetime import timedelta
from unittest.mock import AsyncMock

import pytest
from pydantic import SecretStr

from mobiletester import ConflictError, Exploration, RunOptions
from mobiletester.cases.case import CaseError
from mobiletester.runs.errors import NotFoundError, OptionsError, QueueFullError, StoreError
from mobiletester.runs.events import now
from mobiletester.runs.explore import service
from mobiletester.runs.explore.explorer import Explorer
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.explorations import ExplorationStore
from mobiletester.runs.store.history import RunFilter
from tests.rig.notes_app import (
    DEVICE,
    NOTES_ID,
    explore,
    in_lab,
    notes_case,
    request,
    restore_explored,
    waiting_request,
)
from tests.rig.server import finished, lab_in
from tests.runs.test_released_data import KEEP, SHOWN

REPLAY = RunOptions(mode="replay")


@pytest.fixture
def explored(tmp_path_factory, tmp_path):
    return restore_explored(tmp_path_factory, tmp_path)


async def with_a_screen(lab):
    started = await lab.explorations.start(request())
    return await anext(state async for state in lab.explorations.follow(started.id) if state.screens)


def test_a_database_of_the_first_release_keeps_its_runs_and_takes_an_exploration(explored, tmp_path):
    async def use(lab):
        assert (await lab.runs.get(SHOWN["run"]["id"])).title == SHOWN["run"]["title"]
        assert await lab.explorations.get(explored.id) == explored
        (summary,) = (await lab.explorations.list()).explorations
        assert (summary.status, summary.screen_count, summary.finding_count) == ("finished", 3, 1)
        written = {explored.findings[0].case.file, *(case.file for case in explored.suite), "screens/3.jpg"}
        assert written < set(await lab.explorations.files(explored.id))

    in_lab(tmp_path, use, config=KEEP)


def test_its_runs_are_not_among_the_figures_of_the_teams_cases(explored, tmp_path):
    async def use(lab):
        await finished(lab, notes_case('Verify "Notes" is visible', name="Ours", tags=["exploration"]))
        figures = await lab.history.figures(RunFilter(package_name=NOTES_ID), 30)
        assert [each.title for each in figures.cases] == ["Ours"]
        assert (await lab.runs.get(explored.findings[0].case.run_id)).status == "failed"

    in_lab(tmp_path, use)


def test_saved_cases_replay_with_no_model_and_are_saved_once(explored, tmp_path):
    async def use(lab):
        saved, again = await asyncio.gather(*(lab.explorations.save_cases(explored.id) for _ in range(2)))
        assert saved == again == await lab.cases.find([case.id for case in saved])
        (finding,) = await lab.explorations.save_cases(explored.id, [explored.findings[0].case.file])
        runs = [await finished(lab, case.case(), REPLAY) for case in (*saved, finding)]
        assert [run.status for run in runs] == ["passed"] * len(explored.suite) + ["failed"]
        assert "replay" in {step.handled_by for run in runs for step in run.steps}

    in_lab(tmp_path, use)


def test_saving_again_leaves_a_case_that_was_edited(explored, tmp_path):
    async def use(lab):
        first, *_ = await lab.explorations.save_cases(explored.id)
        edited = await lab.cases.replace(first.id, first.case().model_copy(update={"steps": ["Tap Open the list"]}))
        again, *_ = await lab.explorations.save_cases(explored.id)
        assert await lab.cases.find([first.id]) == [edited] and again.id != first.id
        with pytest.raises(NotFoundError, match=r"wrote no case screens/1\.jpg"):
            await lab.explorations.save_cases(explored.id, ["screens/1.jpg"])

    in_lab(tmp_path, use)


def test_stop_keeps_the_map_and_releases_the_device(tmp_path):
    async def use(lab):
        seen = await with_a_screen(lab)
        assert (await lab.runs.devices()).devices[0].run_id == "exploration"
        assert (await lab.explorations.file(seen.id, "screens/1.jpg")).startswith(b"\xff\xd8")
        with pytest.raises(ConflictError, match="Stop it first"):
            await lab.explorations.delete(seen.id)
        stopped = await lab.explorations.stop(seen.id)
        assert stopped.status == "stopped" and len(stopped.screens) >= len(seen.screens)
        with pytest.raises(ConflictError, match="already ended"):
            await lab.explorations.stop(seen.id)
        assert (await finished(lab, notes_case('Verify "Notes" is visible', reset=True))).status == "passed"

    in_lab(tmp_path, use)


def test_finishing_the_walk_still_writes_a_suite(tmp_path):
    async def use(lab):
        seen = await with_a_screen(lab)
        await lab.explorations.finish_walk(seen.id)
        ended = await lab.explorations.wait(seen.id)
        assert ended.status == "finished" and ended.suite and len(ended.screens) < 3

    in_lab(tmp_path, use)


def test_a_shutdown_ends_it_as_interrupted_with_what_it_had_found(tmp_path, url):
    seen = in_lab(tmp_path, with_a_screen, config={"database_url": url})
    ended = in_lab(tmp_path, lambda lab: lab.explorations.get(seen.id), config={"database_url": url})
    assert (ended.status, ended.error.code, ended.screens[0].name) == ("error", "interrupted", seen.screens[0].name)


def test_another_process_sees_it_and_leaves_it_alone(tmp_path):
    async def use(lab):
        started = await lab.explorations.start(waiting_request())
        async with lab_in(tmp_path, [], server=False) as other:
            assert (await other.explorations.get(started.id)).status == "running"
            with pytest.raises(ConflictError, match="Stop it there"):
                await other.explorations.stop(started.id)
            there, here = await asyncio.gather(other.explorations.wait(started.id), lab.explorations.stop(started.id))
            assert there == here

    in_lab(tmp_path, use)


def test_a_store_that_fails_for_a_while_loses_nothing(tmp_path, monkeypatch):
    async def refuse(*_):
        raise StoreError("The disk is full.")

    async def use(lab):
        with monkeypatch.context() as patch:
            patch.setattr(ExplorationStore, "save", refuse)
            stopped = await lab.explorations.stop((await with_a_screen(lab)).id)
            return stopped, await lab.explorations.files(stopped.id)

    stopped, files = in_lab(tmp_path, use)
    assert in_lab(tmp_path, lambda lab: lab.explorations.get(stopped.id)) == stopped
    assert in_lab(tmp_path, lambda lab: lab.explorations.files(stopped.id)) == files and "screens/1.jpg" in files


def test_a_fault_in_the_explorer_ends_it_as_an_error_without_the_secret(tmp_path, monkeypatch, caplog):
    async def fail(_):
        raise KeyError("hunter2")

    monkeypatch.setattr(Explorer, "run", fail)
    ended = explore(tmp_path, environ={"MOBILETESTER_SECRET_PASSWORD": "hunter2"})
    assert (ended.status, ended.error.code, ended.error.message) == ("error", "internal", "KeyError: '${PASSWORD}'")
    assert "Please report it" in caplog.text and "hunter2" not in caplog.text


def test_a_request_that_cannot_run_is_refused_and_leaves_nothing(tmp_path):
    refusals = [
        (request(device=None), OptionsError, "named device"),
        (request(executorInfoId="Nobody", useModel=None), OptionsError, "Unknown executorInfoId"),
        (request(before=notes_case({"use": "sign in"})), CaseError, "No shared steps are named 'sign in'"),
        (request(cases=[notes_case({"run": "seed"}, name="Seeded")]), CaseError, "In the case 'Seeded'"),
    ]

    async def use(lab):
        for refused, kind, message in refusals:
            with pytest.raises(kind, match=message):
                await lab.explorations.start(refused)
        assert (await lab.explorations.list()).total == 0

    in_lab(tmp_path, use)


async def test_a_server_with_a_fleet_refuses_since_a_worker_may_have_a_device_of_that_name(tmp_path):
    async with lab_in(tmp_path, [], fleet=AsyncMock()) as lab:
        with pytest.raises(ConflictError, match="on the machine that has the device"):
            await lab.explorations.start(request())


def test_a_device_takes_one_exploration_and_a_lab_a_limited_number(tmp_path, monkeypatch):
    async def use(lab):
        started = await lab.explorations.start(waiting_request())
        with pytest.raises(ConflictError, match=f"{started.id} is using {DEVICE}"):
            await lab.explorations.start(request())
        with pytest.raises(QueueFullError, match="At most 1 "):
            await lab.explorations.start(request(device="another"))

    monkeypatch.setattr(service, "MAX_RUNNING", 1)
    in_lab(tmp_path, use)


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def url(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture
async def store(tmp_path, url):
    database = await Database.open(tmp_path / "data", url and SecretStr(url))
    yield ExplorationStore(database)
    await database.close()


async def add(store, id, status="finished", *, days_ago=0, app=NOTES_ID):
    started = Exploration(id=id, package_name=app, seed=1, minutes=1, started_at=now() - timedelta(days_ago))
    await store.add("command-that-was-killed", started)
    await store.save(started.model_copy(update={"status": type(started.status)(status), "actions": 7}), {"a": b"\0"})


async def test_the_store_pages_newest_first_and_replaces_a_file(store):
    for id, app in (("a", NOTES_ID), ("b", "other"), ("c", NOTES_ID)):
        await add(store, id, app=app)
    pages = await store.page(None, 2, 1), await store.page(NOTES_ID, 1, 0)
    assert [([each.id for each in page.explorations], page.total) for page in pages] == [(["b", "a"], 3), (["c"], 2)]
    await store.save(deleted := await store.get("a"), {"a": b"new", "größe": b""})
    assert (await store.files("a"), await store.files("a", "b")) == ({"a": b"new", "größe": b""}, {})
    await store.delete("a")
    await store.save(deleted, {"a": b"late"})
    with pytest.raises(NotFoundError, match="no exploration a"):
        await store.files("a")


@pytest.mark.parametrize(("keep", "kept"), [({"keep_days": 5}, "dcb"), ({"keep_runs": 1}, "db")])
async def test_a_lab_prunes_old_ones_and_ends_that_of_a_dead_process(store, tmp_path, url, keep, kept):
    for id, status, days_ago in (("a", "finished", 9), ("b", "running", 9), ("c", "stopped", 2), ("d", "finished", 0)):
        await add(store, id, status, days_ago=days_ago)
    async with lab_in(tmp_path, [], config={"runs": keep, "database_url": url}) as lab:
        assert "".join(each.id for each in (await lab.explorations.list()).explorations) == kept
        cut = await lab.explorations.wait("b")
        assert (cut.status, cut.phase, cut.error.code, cut.actions) == ("error", "ended", "interrupted", 7)
        assert await lab.explorations.files("b") == {"a": b"\0"}
