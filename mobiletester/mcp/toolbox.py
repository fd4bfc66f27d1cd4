"""What each tool does. The same code serves this machine's devices and a server's."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mobiletester.agent import Mode, StepEnded
from mobiletester.cases.case import parse_package
from mobiletester.client.protocol import RunClient
from mobiletester.client.suite import SuiteRunner
from mobiletester.mcp import answers, reference
from mobiletester.mcp.project import CASES, Project
from mobiletester.mcp.tools import DevicesArguments, FailureArguments, LookArguments, RunArguments, SaveArguments
from mobiletester.reports.run import Run
from mobiletester.reports.text import run_label
from mobiletester.runs.authoring.messages import (
    Authoring,
    CheckRequest,
    DoRequest,
    DropRequest,
    ExportRequest,
    OpenRequest,
    StoreRequest,
)
from mobiletester.runs.errors import NotFoundError
from mobiletester.runs.events import RunEnded, RunEvent, RunQueued
from mobiletester.runs.job import RunOptions
from mobiletester.value import Value

Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    jpeg: bytes | None = None


class Toolbox:
    def __init__(self, client: RunClient, session: Authoring, project: Project, apps: Sequence[str] = ()) -> None:
        """`apps` are those that the settings name, which a caller could not otherwise learn."""
        self.secrets = client.secrets
        self._client, self._session, self._project, self._apps = client, session, project, apps
        self._first_failure: str | None = None
        self._turn = asyncio.Lock()

    async def call(self, arguments: Value, progress: Progress) -> Reply:
        """Calls that use the device take turns in the order of their arrival, since clients send several at once."""
        match arguments:
            case DevicesArguments():
                return await self._devices(arguments)
            case FailureArguments():
                return await self._failure(arguments)
        async with self._turn:
            match arguments:
                case OpenRequest():
                    return Reply(answers.session(await self._session.open(arguments)))
                case LookArguments():
                    text = answers.session(await self._session.look())
                    return Reply(text, await self._session.screenshot() if arguments.screenshot else None)
                case DoRequest() if arguments == DoRequest():
                    return Reply(reference.actions())
                case DoRequest():
                    return Reply(answers.session(await self._session.do(arguments)))
                case CheckRequest() if arguments == CheckRequest():
                    return Reply(reference.assertions())
                case CheckRequest():
                    return Reply(answers.session(await self._session.check(arguments)))
                case SaveArguments():
                    return await self._save(arguments)
                case RunArguments():
                    return await self._run(arguments, progress)
        raise AssertionError(f"No tool takes {type(arguments).__name__}")

    async def wait_until_idle(self) -> None:
        """Returns when the calls that use the device have ended, or have stopped after a cancellation."""
        async with self._turn:
            pass

    async def _devices(self, arguments: DevicesArguments) -> Reply:
        listing = await self._client.devices(parse_package(arguments.app) if arguments.app else None)
        return Reply(answers.devices(listing, self._apps))

    async def _save(self, arguments: SaveArguments) -> Reply:
        project = self._project
        file = project.case_file(arguments.name, arguments.path)
        steps = await self._session.drop(DropRequest(drop=arguments.drop))
        if not arguments.name:
            return Reply(answers.steps(steps))
        request = ExportRequest(name=arguments.name, goal=arguments.goal, tags=arguments.tags)
        try:
            case = await self._session.export(request)
            replace = arguments.overwrite or project.is_own(file, case)
            project.require_free(file, case, replace=replace)
            await self._session.store(StoreRequest(**dict(request), replace=replace))
            files = project.write(file, case)
        except Exception as error:
            if arguments.drop:  # The same call again would drop other steps.
                error.add_note("The steps were dropped and the others renumbered, so leave drop out of the next call.")
            raise
        return Reply(answers.saved(case, files, project.command(file)))

    async def _run(self, arguments: RunArguments, progress: Progress) -> Reply:
        cases = await asyncio.to_thread(self._project.read, arguments.paths or [CASES])
        if arguments.device:
            cases = [case.model_copy(update={"device": arguments.device}) for case in cases]

        def on_event(run: Run, event: RunEvent) -> None:
            if isinstance(event, StepEnded):
                progress(f"{run_label(run)}: step {event.result.number} of {len(run.steps)} {event.result.status}")
            elif isinstance(event, RunQueued | RunEnded):
                progress(f"{run_label(run)}: {run.status}")

        options = RunOptions(mode=Mode(arguments.mode), env=arguments.env or None)
        runner = SuiteRunner(self._client, cases, options, on_event=on_event)
        await self._session.release()  # Otherwise a run could wait for the device that this caller holds.
        suite = await runner.run()
        self._first_failure = next((run.id for run in suite.runs if answers.has_failed(run)), None)
        return Reply(answers.suite(suite))

    async def _failure(self, arguments: FailureArguments) -> Reply:
        if not (run_id := arguments.run or self._first_failure):
            raise NotFoundError("The last call to run had no failure. Give the id of a run.")
        run = await self._client.get(run_id)
        step, text = answers.failed_step(run), answers.failure(run)
        if not arguments.screenshot:
            return Reply(text)
        pictures = await self._client.pictures([run])
        jpeg = pictures.get((run.id, step.screenshots[-1].number)) if step and step.screenshots else None
        return Reply(text, jpeg) if jpeg else Reply(f"{text}\nThe run kept no screenshot of a failed step.")
