"""Stores explorations: the latest state of each, its files, and the process that owns it."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Self

from sqlalchemy import ColumnElement, Connection, delete, false, func, insert, or_, select, update

from devices import Platform
from mobiletester.reports.exploration import Exploration, ExplorationPhase, ExplorationStatus
from mobiletester.runs.errors import NotFoundError
from mobiletester.runs.events import now
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.tables import exploration_files, explorations
from mobiletester.value import Value

_RUNNING = explorations.c.status == ExplorationStatus.RUNNING.value
# Each has megabytes of pictures, and other writes wait for the transaction.
_PRUNE_BATCH = 10


class ExplorationSummary(Value):
    id: str
    package_name: str
    device: str | None
    platform: Platform | None
    status: ExplorationStatus
    phase: ExplorationPhase
    started_at: datetime
    ended_at: datetime | None
    actions: int
    screen_count: int
    finding_count: int
    smoke_case_count: int

    @classmethod
    def of(cls, exploration: Exploration) -> Self:
        return cls(
            **{name: value for name, value in exploration if name in cls.model_fields},
            screen_count=len(exploration.screens),
            finding_count=len(exploration.findings),
            smoke_case_count=len(exploration.suite),
        )


class ExplorationPage(Value):
    explorations: tuple[ExplorationSummary, ...]
    total: int


class ExplorationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, owner: str, exploration: Exploration) -> None:
        row = _row(exploration) | {"owner": owner}
        await self._database.write(lambda connection: connection.execute(insert(explorations), row))

    async def save(self, exploration: Exploration, files: Mapping[str, bytes]) -> None:
        """Replace its state, and add or replace these files. One that was deleted stays deleted."""

        def work(connection: Connection) -> None:
            change = update(explorations).filter_by(id=exploration.id).values(_row(exploration))
            if connection.execute(change).rowcount:
                for path, data in files.items():
                    key = {"exploration_id": exploration.id, "path": path}
                    connection.execute(delete(exploration_files).filter_by(**key))
                    connection.execute(insert(exploration_files), key | {"data": data})

        await self._database.write(work)

    async def get(self, id: str) -> Exploration:
        return await self._database.read(lambda connection: Exploration.model_validate_json(_body(connection, id)))

    async def page(self, package_name: str | None, limit: int, offset: int) -> ExplorationPage:
        wanted = [] if package_name is None else [explorations.c.package_name == package_name]
        newest = select(explorations.c.summary).where(*wanted).order_by(explorations.c.position.desc())

        def work(connection: Connection) -> ExplorationPage:
            rows = connection.scalars(newest.limit(limit).offset(offset)).all()
            total = connection.execute(select(func.count()).select_from(explorations).where(*wanted)).scalar_one()
            return ExplorationPage(explorations=tuple(map(ExplorationSummary.model_validate_json, rows)), total=total)

        return await self._database.read(work)

    async def files(self, id: str, path: str | None = None) -> dict[str, bytes]:
        """Its files by path: all of them, or the one at `path` if there is one."""
        query = select(exploration_files.c.path, exploration_files.c.data).filter_by(exploration_id=id)
        query = query if path is None else query.filter_by(path=path)

        def work(connection: Connection) -> dict[str, bytes]:
            if not (files := {row.path: bytes(row.data) for row in connection.execute(query)}):
                _body(connection, id)
            return files

        return await self._database.read(work)

    async def delete(self, id: str) -> None:
        await self._database.write(lambda connection: connection.execute(delete(explorations).filter_by(id=id)))

    async def owners(self) -> set[str]:
        """The processes that have explorations to finish."""
        query = select(explorations.c.owner).where(_RUNNING).distinct()
        return await self._database.read(lambda connection: set(connection.scalars(query)))

    async def unfinished(self, owner: str) -> list[Exploration]:
        query = select(explorations.c.body).where(_RUNNING, explorations.c.owner == owner)
        return await self._database.read(lambda each: list(map(Exploration.model_validate_json, each.scalars(query))))

    async def prune(self, keep_days: int | None, keep_count: int | None) -> None:
        """Delete the ended explorations that are older than `keep_days`, or not among the newest `keep_count`."""
        position = explorations.c.position
        limits: list[ColumnElement[bool]] = [false()]
        if keep_days is not None:
            limits.append(explorations.c.day < now().date() - timedelta(keep_days))
        if keep_count is not None:
            newest = select(position).where(~_RUNNING).order_by(position.desc())
            limits.append(position <= newest.offset(keep_count).limit(1).correlate(None).scalar_subquery())
        due = select(position).where(~_RUNNING, or_(*limits)).limit(_PRUNE_BATCH).correlate(None)
        removal = delete(explorations).where(position.in_(due))
        while await self._database.write(lambda connection: connection.execute(removal).rowcount):
            pass


def _row(exploration: Exploration) -> dict[str, object]:
    return {
        "id": exploration.id,
        "status": exploration.status.value,
        "day": exploration.started_at.date(),
        "package_name": exploration.package_name,
        "summary": ExplorationSummary.of(exploration).model_dump_json(),
        "body": exploration.model_dump_json(),
    }


def _body(connection: Connection, id: str) -> str:
    body: str | None = connection.scalar(select(explorations.c.body).filter_by(id=id))
    if body is None:
        raise NotFoundError(f"There is no exploration {id[:80]}. GET /explorations lists them.")
    return body
