"""Runs in bulk: lists, figures for each case, and retention. Nothing here reads a run's events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, delete, false, func, or_, select

from mobiletester.reports.run import RunStatus, RunSummary
from mobiletester.runs.events import now
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.runs import UNFINISHED, tag_text
from mobiletester.runs.store.tables import runs
from mobiletester.value import Value

# Runs are deleted a few at a time, so that those in flight are not kept from saving.
_PRUNE_BATCH = 50
_RECENT = 10


@dataclass(frozen=True, slots=True)
class RunFilter:
    statuses: Sequence[RunStatus] = ()
    package_name: str | None = None
    title: str | None = None
    device: str | None = None
    suite: str | None = None
    flaky: bool | None = None
    tag: str | None = None
    search: str | None = None


class RunPage(Value):
    runs: tuple[RunSummary, ...]
    """Newest first."""
    total: int


class Figures(Value):
    passed: int
    failed: int
    errors: int
    flaky: int
    """Of those that passed, how many needed a retry."""
    pass_rate: float | None
    """Passed out of passed and failed. An error says nothing about the app, so it does not count."""
    average_seconds: float | None
    cost_usd: float


class DayFigures(Figures):
    day: date


class CaseFigures(Figures):
    package_name: str
    title: str
    days: tuple[DayFigures, ...]
    recent: tuple[RunStatus, ...]
    """How its last ten runs ended, oldest first."""


class CaseHistory(Value):
    cases: tuple[CaseFigures, ...]


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, wanted: RunFilter, limit: int, offset: int = 0) -> RunPage:
        conditions = _conditions(wanted)
        query = select(runs.c.summary).where(*conditions).order_by(runs.c.position.desc()).limit(limit).offset(offset)

        def work(connection: Connection) -> RunPage:
            total = connection.execute(select(func.count()).select_from(runs).where(*conditions)).scalar_one()
            return RunPage(runs=tuple(map(RunSummary.model_validate_json, connection.scalars(query))), total=total)

        return await self._database.read(work)

    async def figures(self, wanted: RunFilter, days: int) -> CaseHistory:
        """For each case, over these last days and for each of them (in UTC). Stopped runs are left out."""
        group = (runs.c.package_name, runs.c.title, runs.c.day)
        since = now().date() - timedelta(days)
        counted = (~UNFINISHED, runs.c.status != RunStatus.STOPPED.value, runs.c.day > since, *_conditions(wanted))
        query = (
            select(
                *group,
                _count(runs.c.status == RunStatus.PASSED.value).label("passed"),
                _count(runs.c.status == RunStatus.FAILED.value).label("failed"),
                _count(runs.c.status == RunStatus.ERROR.value).label("errors"),
                _count(runs.c.flaky).label("flaky"),
                func.count(runs.c.seconds).label("timed"),
                func.coalesce(func.sum(runs.c.seconds), 0).label("seconds"),
                func.sum(runs.c.cost_usd).label("cost"),
            )
            .where(*counted)
            .group_by(*group)
            .order_by(*group)
        )

        def work(connection: Connection) -> CaseHistory:
            recent = _recent(connection, counted)
            by_case = groupby(connection.execute(query), key=lambda row: (row.package_name, row.title))
            return CaseHistory(cases=tuple(_case_figures(list(rows), recent[key]) for key, rows in by_case))

        return await self._database.read(work)

    async def prune(self, keep_days: int | None, keep_runs: int | None) -> None:
        """Delete the ended runs that are older than that, or not among that many newest."""
        limits: list[ColumnElement[bool]] = [false()]
        if keep_days is not None:
            limits.append(runs.c.day < now().date() - timedelta(keep_days))
        if keep_runs is not None:
            newest = select(runs.c.position).where(~UNFINISHED).order_by(runs.c.position.desc())
            limits.append(runs.c.position <= newest.offset(keep_runs).limit(1).correlate(None).scalar_subquery())
        due = select(runs.c.position).where(~UNFINISHED, or_(*limits)).limit(_PRUNE_BATCH).correlate(None)
        removal = delete(runs).where(runs.c.position.in_(due))
        while await self._database.write(lambda connection: connection.execute(removal).rowcount):
            pass


def _conditions(wanted: RunFilter) -> list[ColumnElement[bool]]:
    exact = {name: getattr(wanted, name) for name in ("package_name", "title", "device", "suite", "flaky")}
    conditions = [runs.c[name] == value for name, value in exact.items() if value is not None]
    if wanted.statuses:
        conditions.append(runs.c.status.in_([status.value for status in wanted.statuses]))
    if wanted.tag:
        conditions.append(runs.c.tags.icontains(tag_text(wanted.tag), autoescape=True))
    if wanted.search:
        conditions.append(runs.c.title.icontains(wanted.search, autoescape=True))
    return conditions


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def _recent(connection: Connection, counted: Sequence[ColumnElement[bool]]) -> dict[tuple[str, str], list[RunStatus]]:
    names = (runs.c.package_name, runs.c.title)
    age = func.row_number().over(partition_by=names, order_by=runs.c.position.desc()).label("age")
    ranked = select(*names, runs.c.status, age).where(*counted).subquery()
    recent = defaultdict(list)
    for row in connection.execute(select(ranked).where(ranked.c.age <= _RECENT).order_by(ranked.c.age.desc())):
        recent[row.package_name, row.title].append(RunStatus(row.status))
    return recent


def _case_figures(rows: Sequence[Row[*tuple[Any, ...]]], recent: Sequence[RunStatus]) -> CaseFigures:
    days = tuple(DayFigures(day=row.day, **dict(_total([row]))) for row in rows)
    return CaseFigures(
        package_name=rows[0].package_name, title=rows[0].title, days=days, recent=tuple(recent), **dict(_total(rows))
    )


def _total(rows: Sequence[Row[*tuple[Any, ...]]]) -> Figures:
    def total(column: str) -> Any:
        return sum(getattr(row, column) for row in rows)

    judged = total("passed") + total("failed")
    return Figures(
        passed=total("passed"),
        failed=total("failed"),
        errors=total("errors"),
        flaky=total("flaky"),
        pass_rate=total("passed") / judged if judged else None,
        average_seconds=total("seconds") / total("timed") if total("timed") else None,
        cost_usd=total("cost"),
    )
