"""Authoring sessions, in which a program such as `mobiletester mcp --server` writes a case on a device here."""

from litestar import delete, get, post
from litestar.di import NamedDependency
from litestar.params import FromPath, JSONBody

from mobiletester.api.formats import JPEG
from mobiletester.api.schema import documented
from mobiletester.runs.authoring.messages import (
    CaseFiles,
    CheckRequest,
    DoRequest,
    DropRequest,
    ExportRequest,
    NewSession,
    OpenRequest,
    SessionAnswer,
    SessionSteps,
    StoreRequest,
)
from mobiletester.runs.lab import Lab

_MAY_CONFLICT = documented(errors=(409,))


@post("/sessions", opt=_MAY_CONFLICT)
async def create_session(lab: NamedDependency[Lab]) -> NewSession:
    """Begin a session. It has no device until it opens an app."""
    return NewSession(id=lab.authoring.create())


@delete("/sessions/{id:str}")
async def delete_session(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """Release the device and forget the steps."""
    await lab.authoring.remove(id)


@post("/sessions/{id:str}/open", status_code=200, opt=_MAY_CONFLICT)
async def open_in_session(data: JSONBody[OpenRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> SessionAnswer:
    """Lease a device and launch the app. Without `replay`, this begins a new case."""
    return await lab.authoring.get(id).open(data)


@post("/sessions/{id:str}/look", status_code=200, opt=_MAY_CONFLICT)
async def look_in_session(lab: NamedDependency[Lab], id: FromPath[str]) -> SessionAnswer:
    """The whole screen as text. The next answer's diff starts from it."""
    return await lab.authoring.get(id).look()


@get("/sessions/{id:str}/screenshot", media_type=JPEG, opt=_MAY_CONFLICT)
async def get_session_screenshot(lab: NamedDependency[Lab], id: FromPath[str]) -> bytes:
    """A screenshot, with secrets masked."""
    return await lab.authoring.get(id).screenshot()


@post("/sessions/{id:str}/do", status_code=200, opt=_MAY_CONFLICT)
async def do_in_session(data: JSONBody[DoRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> SessionAnswer:
    """Run a literal step or one action. It joins the case if it passes."""
    return await lab.authoring.get(id).do(data)


@post("/sessions/{id:str}/check", status_code=200, opt=_MAY_CONFLICT)
async def check_in_session(data: JSONBody[CheckRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> SessionAnswer:
    """Check a claim with the given assertions. It joins the case if it passes."""
    return await lab.authoring.get(id).check(data)


@post("/sessions/{id:str}/drop", status_code=200, opt=_MAY_CONFLICT)
async def drop_in_session(data: JSONBody[DropRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> SessionSteps:
    """Remove these steps from the case, and list the others."""
    return await lab.authoring.get(id).drop(data)


@post("/sessions/{id:str}/export", status_code=200, opt=_MAY_CONFLICT)
async def export_session(data: JSONBody[ExportRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> CaseFiles:
    """The text of the case's file and of its recording. Nothing is stored."""
    return await lab.authoring.get(id).export(data)


@post("/sessions/{id:str}/store", status_code=204, opt=_MAY_CONFLICT)
async def store_session(data: JSONBody[StoreRequest], lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """Keep the recording on this server, so that the exported case replays here without a model."""
    await lab.authoring.get(id).store(data)


@post("/sessions/{id:str}/interrupt", status_code=204)
async def interrupt_session(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """End the call in progress, if there is one."""
    await lab.authoring.get(id).interrupt()


@post("/sessions/{id:str}/release", status_code=204)
async def release_session(lab: NamedDependency[Lab], id: FromPath[str]) -> None:
    """Release the device, and keep the steps."""
    await lab.authoring.get(id).release()


ROUTES = [
    create_session,
    delete_session,
    open_in_session,
    look_in_session,
    get_session_screenshot,
    do_in_session,
    check_in_session,
    drop_in_session,
    export_session,
    store_session,
    interrupt_session,
    release_session,
]
