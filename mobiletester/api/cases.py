"""Saved cases."""

import asyncio
from typing import Annotated

from litestar import Response, delete, get, post, put
from litestar.di import NamedDependency
from litestar.exceptions import ClientException
from litestar.params import FromPath, FromQuery, QueryParameter

from mobiletester.api.bodies import AnyRequest, CaseRequest, parse, read_json
from mobiletester.api.runs import PackageQuery
from mobiletester.api.schema import documented
from mobiletester.cases.case import Case, parse_case, parse_package
from mobiletester.cases.files import cases_to_yaml, parse_cases
from mobiletester.cases.importer import Imported, import_cases
from mobiletester.reports.run import Run
from mobiletester.runs.job import RunOptions
from mobiletester.runs.lab import Lab
from mobiletester.runs.store.cases import SavedCase
from mobiletester.value import Value

YAML = "application/yaml"

_EXPORTS = (".csv", ".tsv", ".txt", ".xlsx", ".xls")

IdQuery = Annotated[list[str] | None, QueryParameter(name="id")]
TagQuery = Annotated[list[str] | None, QueryParameter(name="tag")]


class CaseList(Value):
    cases: tuple[SavedCase, ...]


class ImportedCases(CaseList):
    left_out: tuple[str, ...]
    """The lines of the file that are in no case, each with the reason."""


@get("/cases")
async def list_cases(lab: NamedDependency[Lab], tags: TagQuery = None, search: FromQuery[str] = "") -> CaseList:
    """Saved cases, oldest first. `search` looks in name, goal and steps."""
    return CaseList(cases=tuple(await lab.cases.find(tags=tags or (), search=search)))


@post("/cases", opt=documented(CaseRequest))
async def create_case(request: AnyRequest, lab: NamedDependency[Lab]) -> SavedCase:
    """Save a new case."""
    return (await lab.cases.add([parse_case(await read_json(request))]))[0]


@post("/cases/import", opt=documented(bytes))
async def import_file(
    request: AnyRequest, lab: NamedDependency[Lab], name: FromQuery[str], package_name: PackageQuery = None
) -> ImportedCases:
    """Save the cases of the file that is the body. Its `name` only tells its kind: nothing is read from the disk."""
    imported = await asyncio.to_thread(_read_upload, name, await request.body(), package_name)
    saved = await lab.cases.add(imported.cases)
    return ImportedCases(cases=tuple(saved), left_out=tuple(map(str, imported.left_out)))


@get("/cases/export", media_type=YAML, opt=documented(errors=(404,), also={YAML: list[Case]}))
async def export_cases(lab: NamedDependency[Lab], ids: IdQuery = None, tags: TagQuery = None) -> Response[str]:
    """Saved cases as one YAML file that `mobiletester run` takes."""
    text = await asyncio.to_thread(cases_to_yaml, await lab.cases.choose(ids, tags or ()))
    return Response(text, headers={"Content-Disposition": 'attachment; filename="cases.yaml"'})


@get("/cases/{id:str}")
async def get_case(lab: NamedDependency[Lab], id: FromPath[str]) -> SavedCase:
    """One saved case."""
    return (await lab.cases.find([id]))[0]


@put("/cases/{id:str}", opt=documented(CaseRequest))
async def replace_case(request: AnyRequest, lab: NamedDependency[Lab], id: FromPath[str]) -> SavedCase:
    """Replace a saved case."""
    return await lab.cases.replace(id, parse_case(await read_json(request)))


@delete("/cases/{id:str}")
async def delete_case(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """Delete a saved case. Its runs stay in the history."""
    await lab.cases.delete(id)


@post("/cases/{id:str}/run", status_code=202, opt=documented(RunOptions, errors=(429,)))
async def run_case(request: AnyRequest, lab: NamedDependency[Lab], id: FromPath[str]) -> Run:
    """Queue a run of a saved case. The body may set options, and keys of the case for this run alone."""
    saved = (await lab.cases.find([id]))[0].case()
    data = {key: value for key, value in (await read_json(request)).items() if value is not None}
    case = parse_case(saved.model_dump() | data)
    case = case.model_copy(update={"variables": saved.variables | case.variables})
    return await lab.runs.submit(case, parse(RunOptions, data))


def _read_upload(name: str, content: bytes, package: str | None) -> Imported:
    if not name.lower().endswith(_EXPORTS):
        return Imported(parse_cases(name, content, package=parse_package(package) if package else None), [])
    if not package:
        raise ClientException("Missing packageName. An export names no app, so give it in the query")
    return import_cases(name, content, package)


ROUTES = [list_cases, create_case, import_file, export_cases, get_case, replace_case, delete_case, run_case]
