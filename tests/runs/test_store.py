import asyncio
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import SecretStr
from sqlalchemy import func, select

from devices import Platform
from mobiletester.agent import Exchange, ModelAnswered, Usage
from mobiletester.reports.run import RunStatus
from mobiletester.runs.errors import StoreError
from mobiletester.runs.events import AttemptStarted, Retrying, RunEnded, RunQueued, apply_events, now
from mobiletester.runs.job import Job
from mobiletester.runs.store import tables
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.history import History, RunFilter
from mobiletester.runs.store.runs import RunStore
from mobiletester.settings import load_settings
from tests.rig.server import case

AGENT = load_settings(environ={}).agent


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def url(request):
    return SecretStr(request.getfixturevalue("postgres").new_database()) if request.param == "postgresql" else None


@pytest.fixture
async def database(tmp_path, url):
    database = await Database.open(tmp_path, url)
    yield database
    await database.close()


async def save(database, run_id, status="passed", *, days_ago=0, seconds=1, flaky=False, suite=None, **keys):
    store, at = RunStore(database), now() - timedelta(days_ago)
    job = Job(id=run_id, case=case(**keys), agent=AGENT, retries=0, time_limit=None, suite=suite)
    first = RunQueued(at=at, id=run_id, case=job.case, executor="Opus47", mode="auto", suite=suite)
    await store.add("server-test", [(job, first)])
    if status != "queued":
        events = [
            AttemptStarted(at=at, device="pixel", platform=Platform.ANDROID, simulated=False),
            ModelAnswered(step=1, exchange=Exchange(request="", answer="", usage=Usage(cost_usd=0.25))),
            *([Retrying(status="failed", reason="")] if flaky else []),
            RunEnded(at=at + timedelta(seconds=seconds), status=status),
        ]
        await store.append(apply_events([first, *events]), 2, events, {2: b"jpeg"})


async def listed(database, **wanted):
    return [run.id for run in (await History(database).page(RunFilter(**wanted), 100)).runs]


async def test_migrations_give_the_schema_that_the_code_uses(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)

    assert await database.read(differences) == []


async def test_queries_run_off_the_event_loop(database):
    for call in (database.read, database.write):
        assert await call(lambda _: threading.current_thread()) is not threading.current_thread()


async def test_history_of_a_newer_version_is_refused_with_its_cure(tmp_path):
    await (await Database.open(tmp_path)).close()
    with closing(sqlite3.connect(tmp_path / "history.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="A newer mobiletester"):
        await Database.open(tmp_path)


async def test_damaged_history_is_reported_and_left_as_it_is(tmp_path):
    (tmp_path / "history.db").write_text("not a database " * 100)
    with pytest.raises(StoreError, match=r"history\.db .*--data-dir"):
        await Database.open(tmp_path)
    assert (tmp_path / "history.db").read_text() == "not a database " * 100


async def test_runs_are_paged_newest_first(database):
    for name in "abcde":
        await save(database, name)
    page = await History(database).page(RunFilter(), 2, 1)
    assert ([run.id for run in page.runs], page.total) == (["d", "c"], 5)


async def test_filters_take_text_as_text(database):
    await save(database, "a", name="100% off", tags=["smoke"], suite="nightly")
    await save(database, "b", "failed", name="1000 off", tags=["smoke-2"], packageName="com.other")
    await save(database, "c", flaky=True, name="it's")
    assert await listed(database, search="0% OFF") == ["a"]
    assert await listed(database, search="'") == ["c"]
    assert await listed(database, tag="smoke") == await listed(database, suite="nightly") == ["a"]
    assert await listed(database, statuses=[RunStatus.FAILED]) == ["b"]
    assert await listed(database, package_name="com.other") == ["b"]
    assert await listed(database, flaky=True) == ["c"]


async def test_each_case_has_its_pass_rate_over_time(database):
    await save(database, "old", "failed", days_ago=40)
    await save(database, "a", "failed", days_ago=3, seconds=2)
    await save(database, "b", flaky=True, seconds=4)
    await save(database, "c", "error", seconds=6)
    await save(database, "d", "stopped")
    await save(database, "e", name="Another")
    other, figures = (await History(database).figures(RunFilter(), 30)).cases
    assert (other.title, other.pass_rate) == ("Another", 1)
    assert (figures.passed, figures.failed, figures.errors, figures.flaky) == (1, 1, 1, 1)
    assert (figures.pass_rate, figures.average_seconds, figures.cost_usd) == (0.5, 4, 0.75)
    assert [day.pass_rate for day in figures.days] == [0, 1]


@pytest.mark.parametrize(
    ("days", "count", "kept"),
    [(None, None, "edcba"), (7, None, "edca"), (None, 2, "eda"), (7, 100, "edca")],
)
async def test_retention_deletes_old_runs_with_their_evidence_but_none_that_is_unfinished(database, days, count, kept):
    await save(database, "a", "queued", days_ago=10)
    await save(database, "b", days_ago=10)
    for name in "cde":
        await save(database, name)
    await History(database).prune(days, count)
    assert await listed(database) == list(kept)
    pictures = select(func.count()).select_from(tables.files)
    assert await database.read(lambda connection: connection.scalar(pictures)) == len(kept) - 1


async def test_sqlite_opens_no_more_files_when_all_of_its_threads_work_at_once(tmp_path):
    def open_files():
        return sorted(file.path for file in psutil.Process().open_files() if file.path.startswith(str(tmp_path)))

    def work(connection):
        connection.scalar(select(func.count()).select_from(tables.runs))
        together.wait()

    database, together = await Database.open(tmp_path), threading.Barrier(4, timeout=30)
    at_first = open_files()
    await asyncio.gather(database.write(work), *[database.read(work) for _ in range(3)])
    assert open_files() == at_first != []
    await database.close()
