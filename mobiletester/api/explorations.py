"""Explorations: start, follow and stop them, and get what they wrote."""

import asyncio
from collections.abc import AsyncIterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from litestar import Response, delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody
from litestar.response import ServerSentEvent, ServerSentEventMessage
from pydantic import Discriminator, Field, Tag

from mobiletester.api.case_requests import CaseRequest
from mobiletester.api.cases import CaseList
from mobiletester.api.formats import JPEG
from mobiletester.api.runs import Limit, Offset, PackageQuery
from mobiletester.api.schema import documented
from mobiletester.api.streams import EVENTS, event_stream
from mobiletester.cases.case import Case
from mobiletester.reports.exploration import Exploration
from mobiletester.runs.explore.request import MAX_CASES, ExploreRequest
from mobiletester.runs.lab import Lab
from mobiletester.runs.store.explorations import ExplorationPage
from mobiletester.value import Value

_ANY_FILE = "application/octet-stream"
_ZIP = "application/zip"
_MAX_CHOSEN_FILES = 1000

CaseOrId = Annotated[
    Annotated[str, Field(min_length=1, max_length=100), Tag("id")] | Annotated[CaseRequest, Tag("case")],
    Discriminator(lambda value: "id" if isinstance(value, str) else "case"),
]


class ExplorationRequest(ExploreRequest):
    """An exploration to run. It taps whatever it finds, so it needs `device` or `anyDevice`.

    An unknown key is refused, since a misspelt `avoid` must not go unnoticed.
    """

    before: CaseOrId | None = None  # type: ignore[assignment] # `with_saved_cases` replaces each id.
    """A case to run at each clean start, such as signing in, or the id of a saved one."""
    cases: tuple[CaseOrId, ...] = Field(default=(), max_length=MAX_CASES)  # type: ignore[assignment]
    """The team's own cases, or ids of saved ones. They are run, to show which screens none of them reaches."""

    async def with_saved_cases(self, lab: Lab) -> ExploreRequest:
        ids = [each for each in (self.before, *self.cases) if isinstance(each, str)]
        saved = {case.id: case for case in await lab.cases.find(ids)} if ids else {}

        def whole(given: CaseRequest | str) -> Case:
            return (saved[given] if isinstance(given, str) else given).case()

        cases = {"before": whole(self.before) if self.before else None, "cases": tuple(map(whole, self.cases))}
        return ExploreRequest(**dict(self) | cases)


class CaseChoice(Value):
    files: tuple[str, ...] | None = Field(default=None, min_length=1, max_length=_MAX_CHOSEN_FILES)
    """The `file` of each written case to save. Without it, the smoke suite."""


@post("/explorations", status_code=202, opt=documented(errors=(404, 409, 429)))
async def create_exploration(data: JSONBody[ExplorationRequest], lab: NamedDependency[Lab]) -> Exploration:
    """Start an exploration, and respond at once. It clears the app's data, and taps whatever it finds."""
    return await lab.explorations.start(await data.with_saved_cases(lab))


@get("/explorations")
async def list_explorations(
    lab: NamedDependency[Lab], package_name: PackageQuery = None, limit: Limit = 50, offset: Offset = 0
) -> ExplorationPage:
    """Explorations without their maps, newest first."""
    return await lab.explorations.list(package_name, limit, offset)


@get("/explorations/{id:str}")
async def get_exploration(lab: NamedDependency[Lab], id: FromPath[str]) -> Exploration:
    """An exploration with its map, its findings and its smoke suite so far."""
    return await lab.explorations.get(id)


@get("/explorations/{id:str}/events", media_type=EVENTS, opt=documented(also={EVENTS: Exploration}))
async def follow_exploration(lab: NamedDependency[Lab], id: FromPath[str]) -> ServerSentEvent:
    """Server-sent `exploration` events: the whole exploration now, and at most twice a second until it has ended.

    Close the stream at the first `status` other than `running`, or a browser connects again.
    """
    await lab.explorations.get(id)

    async def states() -> AsyncIterator[ServerSentEventMessage]:
        async for state in lab.explorations.follow(id):
            yield ServerSentEventMessage(state.model_dump_json(), event="exploration")

    return event_stream(states())


@post("/explorations/{id:str}/stop", status_code=200, opt=documented(errors=(409,)))
async def stop_exploration(lab: NamedDependency[Lab], id: FromPath[str]) -> Exploration:
    """End it now. It keeps its map, and the findings and cases that are already confirmed."""
    return await lab.explorations.stop(id)


@post("/explorations/{id:str}/finish-walk", status_code=204, opt=documented(errors=(409,)))
async def finish_exploration_walk(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """End only the walk. It goes on to reproduce its findings and write the smoke suite."""
    await lab.explorations.finish_walk(id)


@delete("/explorations/{id:str}", opt=documented(errors=(409,)))
async def delete_exploration(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """Delete an exploration that has ended, with its files. Its runs, and cases that were saved from it, stay."""
    await lab.explorations.delete(id)


@get("/explorations/{id:str}/files/{path:path}", media_type=_ANY_FILE, opt=documented(also={JPEG: bytes}))
async def get_exploration_file(lab: NamedDependency[Lab], id: FromPath[str], path: FromPath[str]) -> Response[bytes]:
    """A screen's picture, which is `screens/ID.jpg`, or the `file` of a written case, or a recording."""
    file = PurePosixPath(path.removeprefix("/"))
    data = await lab.explorations.file(id, str(file))
    is_picture = file.suffix == ".jpg"
    headers = _headers("inline" if is_picture else "attachment", file.name)
    return Response(data, media_type=JPEG if is_picture else _ANY_FILE, headers=headers)


@get("/explorations/{id:str}/archive", media_type=_ZIP, opt=documented(also={_ZIP: bytes}))
async def get_exploration_archive(lab: NamedDependency[Lab], id: FromPath[str]) -> Response[bytes]:
    """All of its files as a zip, with the folders `screens`, `smoke`, `findings` and `recordings`."""
    started_at, files = (await lab.explorations.get(id)).started_at, await lab.explorations.files(id)

    def write() -> bytes:
        with ZipFile(content := BytesIO(), "w") as archive:
            for path, data in files.items():
                archive.writestr(ZipInfo(path, started_at.timetuple()[:6]), data, ZIP_DEFLATED)
        return content.getvalue()

    return Response(await asyncio.to_thread(write), headers=_headers("attachment", f"exploration-{id}.zip"))


@post("/explorations/{id:str}/cases", opt=documented(errors=(409,)))
async def save_exploration_cases(data: JSONBody[CaseChoice], lab: NamedDependency[Lab], id: FromPath[str]) -> CaseList:
    """Save its smoke suite, or chosen written cases, with their recordings. A case is not saved twice."""
    return CaseList(cases=tuple(await lab.explorations.save_cases(id, data.files)))


def _headers(disposition: str, name: str) -> dict[str, str]:
    return {
        "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name)}",
        "X-Content-Type-Options": "nosniff",
    }


ROUTES = [
    create_exploration,
    list_explorations,
    get_exploration,
    follow_exploration,
    stop_exploration,
    finish_exploration_walk,
    delete_exploration,
    get_exploration_file,
    get_exploration_archive,
    save_exploration_cases,
]
