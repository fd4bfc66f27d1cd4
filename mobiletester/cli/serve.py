"""`mobiletester serve`."""

from mobiletester.api.server import Server, listen, url_of
from mobiletester.cli.session import ExitCode, Session
from mobiletester.runs.lab import open_lab


async def serve(session: Session) -> ExitCode:
    with listen(session.settings) as listener:
        async with open_lab(session.settings, session.sources(), environ=session.environ, server=True) as lab:
            server = Server(lab)
            phones = " with simulated phones" if session.virtual else ""
            session.say(f"Serving on {url_of(listener)}{phones}. The API is described at /docs.")
            session.say(f"History and recordings are in {session.settings.data_dir}", "dim")
            await server.serve([listener])
    return ExitCode.OK
