"""Runs in bulk: lists, figures for each case, and retention. Nothing here reads a run's events."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, delete, false, func, or_, select

from mobiletester.reports.run import RunStatus, RunSummary, suite_status
from mobiletester.runs.events import now
from mobiletester.runs.store.database import Database
from mobiletester.runs.store.runs import CASE_KEY, UNFINISHED, tag_text
from mobiletester.runs.store.tables import runs
from mobiletester.value import Value

# Runs are deleted in small batches, so that active runs are not blocked from saving.
_PRUNE_BATCH = 50
_RECENT = 10
# In JSON, the quotes of any text in the summary are escaped, so only the key itself matches.
_QUARANTINED = runs.c.summary.contains('"quarantined":true')
_EXPLORATION = "exploration"
# Such a run may fail on purpose. A team may use the tag or the name too, so both must match.
_BY_EXPLORATION = runs.c.tags.contains(tag_text(_EXPLORATION)) & func.coalesce(runs.c.suite, "").startswith(
    f"{_EXPLORATION}-"
)
_Titled = list[tuple[str, RunStatus]]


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
    case_id: str | None = None
    quarantined: bool | None = None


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
    case_id: str
    title: str
    """The title of the case's latest run."""
    days: tuple[DayFigures, ...]
    recent: tuple[RunStatus, ...]
    """How its last ten runs ended, oldest first."""


class CaseHistory(Value):
    cases: tuple[CaseFigures, ...]


class SuiteSummary(Value):
    id: str
    status: RunStatus
    created_at: datetime
    counts: dict[RunStatus, int]
    """How many of its runs have each status."""
    cost_usd: float
    quarantined: int
    """How many of its runs are quarantined."""


class SuitePage(Value):
    suites: tuple[SuiteSummary, ...]
    """Newest first."""
    total: int


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def page(self, wanted: RunFilter, limit: int, offset: int = 0) -> RunPage:
        conditions = _conditions(wanted)
        query = select(runs.c.summary, CASE_KEY).where(*conditions).order_by(runs.c.position.desc())

        def work(connection: Connection) -> RunPage:
            total = connection.execute(select(func.count()).select_from(runs).where(*conditions)).scalar_one()
            rows = connection.execute(query.limit(limit).offset(offset))
            found = (RunSummary.model_validate_json(body).model_copy(update={"case_id": key}) for body, key in rows)
            return RunPage(runs=tuple(found), total=total)

        return await self._database.read(work)

    async def suites(self, wanted: RunFilter, limit: int, offset: int = 0) -> SuitePage:
        """The suites that have a matching run. The counts cover all of a suite's runs."""
        having = select(runs.c.suite).where(runs.c.suite.is_not(None), *_conditions(wanted)).distinct().correlate(None)
        query = (
            select(
                runs.c.suite,
                func.min(runs.c.position).label("first"),
                func.sum(runs.c.cost_usd).label("cost"),
                *(_count(runs.c.status == status.value).label(status.value) for status in RunStatus),
                *(
                    _count((runs.c.status == each.value) & _QUARANTINED).label(f"{each}_quarantined")
                    for each in RunStatus
                ),
            )
            .where(runs.c.suite.in_(having))
            .group_by(runs.c.suite)
            .order_by(func.min(runs.c.position).desc())
        )

        def summary(connection: Connection, row: Row[*tuple[Any, ...]]) -> SuiteSummary:
            counts = {status: count for status in RunStatus if (count := getattr(row, status.value))}
            first = connection.execute(select(runs.c.summary).where(runs.c.position == row.first)).scalar_one()
            began = RunSummary.model_validate_json(first).created_at
            quarantined = {status: count for status in counts if (count := getattr(row, f"{status}_quarantined"))}
            status = suite_status({each for each in counts if counts[each] > quarantined.get(each, 0)}, quarantined)
            totals = {"counts": counts, "cost_usd": row.cost, "quarantined": sum(quarantined.values())}
            return SuiteSummary(id=row.suite, status=status, created_at=began, **totals)

        def work(connection: Connection) -> SuitePage:
            total = connection.execute(select(func.count()).select_from(having.subquery())).scalar_one()
            rows = connection.execute(query.limit(limit).offset(offset)).all()
            return SuitePage(suites=tuple(summary(connection, row) for row in rows), total=total)

        return await self._database.read(work)

    async def figures(self, wanted: RunFilter, days: int) -> CaseHistory:
        """Each case's figures over the last `days` days, in total and per day (UTC).

        Stopped and skipped runs are left out. So are those of explorations, unless their tag or a suite is wanted.
        """
        group = (runs.c.package_name, CASE_KEY.label("case_key"), runs.c.day)
        since = now().date() - timedelta(days)
        has_result = runs.c.status.not_in([RunStatus.STOPPED.value, RunStatus.SKIPPED.value])
        counted = (~UNFINISHED, has_result, runs.c.day > since, *_conditions(wanted))
        if not wanted.suite and wanted.tag != _EXPLORATION:
            counted = (*counted, ~_BY_EXPLORATION)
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
            by_case = groupby(connection.execute(query), key=lambda row: (row.package_name, row.case_key))
            cases = [_case_figures(list(rows), recent[key]) for key, rows in by_case]
            return CaseHistory(cases=tuple(sorted(cases, key=lambda each: (each.package_name, each.title))))

        return await self._database.read(work)

    async def prune(self, keep_days: int | None, keep_runs: int | None) -> None:
        """Delete the ended runs that are older than `keep_days`, or not among the newest `keep_runs`."""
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
        text = wanted.search.strip()
        in_words = runs.c.words.contains(text.casefold(), autoescape=True)
        conditions.append(or_(in_words, runs.c.suite.icontains(text, autoescape=True)))
    if wanted.quarantined is not None:
        conditions.append(_QUARANTINED if wanted.quarantined else ~_QUARANTINED)
    if wanted.case_id:
        conditions.append(wanted.case_id == CASE_KEY)
    return conditions


def _count(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.count(case((condition, 1)))


def _recent(connection: Connection, counted: Sequence[ColumnElement[bool]]) -> dict[tuple[str, str], _Titled]:
    names = (runs.c.package_name, CASE_KEY.label("case_key"))
    age = func.row_number().over(partition_by=names, order_by=runs.c.position.desc()).label("age")
    ranked = select(*names, runs.c.title, runs.c.status, age).where(*counted).subquery()
    recent = defaultdict(list)
    for row in connection.execute(select(ranked).where(ranked.c.age <= _RECENT).order_by(ranked.c.age.desc())):
        recent[row.package_name, row.case_key].append((row.title, RunStatus(row.status)))
    return recent


def _case_figures(rows: Sequence[Row[*tuple[Any, ...]]], recent: _Titled) -> CaseFigures:
    days = tuple(DayFigures(day=row.day, **dict(_total([row]))) for row in rows)
    return CaseFigures(
        package_name=rows[0].package_name,
        case_id=rows[0].case_key,
        title=recent[-1][0],
        days=days,
        recent=tuple(status for _, status in recent),
        **dict(_total(rows)),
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
