"""Suites: runs that share a name."""

from secrets import token_hex

from litestar import Response, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, FromQuery

from mobiletester.api.bodies import AnyRequest, parse, read_json
from mobiletester.api.formats import REPORTS, ReportFormat, report
from mobiletester.api.schema import documented
from mobiletester.reports.run import Suite
from mobiletester.runs.job import RunOptions
from mobiletester.runs.lab import Lab


class SuiteRequest(RunOptions):
    """Saved cases to run, with the options of their runs. With neither ids nor tags, all of them."""

    case_ids: tuple[str, ...] | None = None
    tags: tuple[str, ...] = ()
    device: str | None = None


@post("/suites", status_code=202, opt=documented(SuiteRequest, errors=(404, 429)))
async def create_suite(request: AnyRequest, lab: NamedDependency[Lab]) -> Suite:
    """Queue a run for each chosen saved case, spread over the devices, and answer at once."""
    asked = parse(SuiteRequest, await read_json(request))
    chosen = await lab.cases.choose(asked.case_ids, asked.tags)
    name = asked.suite or token_hex(6)
    cases = [case.model_copy(update={"device": asked.device or case.device}) for case in chosen]
    return Suite(id=name, runs=tuple(await lab.runs.submit_all(cases, asked.model_copy(update={"suite": name}))))


@get("/suites/{id:str}", opt=documented(also=REPORTS))
async def get_suite(
    lab: NamedDependency[Lab], id: FromPath[str], format: FromQuery[ReportFormat] = "json"
) -> Response[Suite]:
    """A suite's runs, its verdict and its totals."""
    return await report(await lab.runs.suite(id), format, lab.runs)


@post("/suites/{id:str}/stop", status_code=200)
async def stop_suite(lab: NamedDependency[Lab], id: FromPath[str]) -> Suite:
    """Stop what is left of a suite."""
    for run_id in lab.runs.stop(suite=id):
        await lab.runs.wait(run_id)
    return await lab.runs.suite(id)


ROUTES = [create_suite, get_suite, stop_suite]
