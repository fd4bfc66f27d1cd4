"""`mobiletester run`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from mobiletester.cases.case import Case
from mobiletester.cli.context import CommandContext, ExitCode, UsageError
from mobiletester.cli.dry_run import show_plan
from mobiletester.cli.evidence_flags import EvidenceFlags
from mobiletester.cli.install import install_build
from mobiletester.cli.progress import Progress
from mobiletester.cli.remote import open_run_client
from mobiletester.cli.report_files import ReportFiles
from mobiletester.cli.selection import Selection
from mobiletester.cli.signals import stop_on_signals
from mobiletester.cli.summary import show_summary
from mobiletester.client.assignments import parse_assignments
from mobiletester.client.attachments import save_attachments
from mobiletester.client.each_device import on_each_device
from mobiletester.client.local import LocalRunClient
from mobiletester.client.protocol import RunClient
from mobiletester.client.reports import render_report
from mobiletester.client.suite import SuiteRunner
from mobiletester.reports.run import RunStatus, Suite
from mobiletester.runs.job import RunOptions, with_variables
from mobiletester.settings import explain

_EXIT_CODES = {
    RunStatus.PASSED: ExitCode.OK,
    RunStatus.FAILED: ExitCode.FAILED,
    RunStatus.STOPPED: ExitCode.INTERRUPTED,
}


@dataclass(frozen=True, slots=True, kw_only=True)
class RunCommand:
    selection: Selection
    each_device: bool
    fail_fast: bool
    variables: Sequence[str]
    env: str | None
    seed: int | None
    mode: str | None
    executor: str | None
    retries: int | None
    install: Path | None
    evidence: EvidenceFlags
    reports: ReportFiles
    dry_run: bool
    recordings: Path | None
    server: str | None

    async def __call__(self, context: CommandContext) -> ExitCode:
        self.reports.check()
        self._require_separate_reports()
        options = self._options(context)
        cases = self.selection.read(context, checks_backends=not self.server)
        if not self.server:
            with_variables(cases[0], options, context.settings.environments)  # It refuses an unknown --env.
        if self.dry_run:
            return await self._validate(context, cases, options)
        # After the cases are read, so that a JSON report in a folder of cases is not read as a case.
        self.reports.reserve()
        self.evidence.reserve()
        async with open_run_client(context, self.server) as client:
            if self.selection.needs_history:
                cases = await self.selection.failed_in_history(client, cases)
            if self.install and isinstance(client, LocalRunClient):
                await install_build(context, client.lab.pool, self.install, cases)
            if self.each_device:
                cases = await on_each_device(client, cases)
            cases = self.selection.repeated(cases)
            progress = Progress(context, len(cases))
            runner = SuiteRunner(client, cases, options, on_event=progress.show, fail_fast=self.fail_fast)
            with stop_on_signals(runner.stop) as signals:
                try:
                    with progress:
                        suite = await runner.run()
                finally:
                    await self._report(context, client, runner)
        return ExitCode.INTERRUPTED if signals else _exit_code(context, suite)

    def _require_separate_reports(self) -> None:
        """A report in such a folder would change the split of every shard that starts later."""
        for format, file in self.reports.pending.items():
            for folder in self.selection.earlier_reports:
                if file.suffix == ".json" and file.resolve().is_relative_to(folder.resolve()):
                    raise UsageError(f"{format.flag} writes into {folder}, which --from-report reads. Use two folders.")

    def _options(self, context: CommandContext) -> RunOptions:
        if self.server and self.install:
            raise UsageError("--install works only without --server: a server reads no file that a request names.")
        if self.server and self.recordings:
            raise UsageError(
                "--recordings works only without --server: a server keeps its own. Give it to `mobiletester serve`."
            )
        known = context.settings.executors
        if self.executor and not self.server and self.executor not in known:
            raise UsageError(f"There is no executor {self.executor}. Choose one of {', '.join(known)}.")
        try:
            data: dict[str, object] = {"vars": parse_assignments(self.variables), "env": self.env, "seed": self.seed}
            data |= self.evidence.options()
            return RunOptions.model_validate(
                {"executorInfoId": self.executor, "mode": self.mode, "retries": self.retries, **data}
            )
        except ValidationError as error:
            raise UsageError(f"--{explain(error)}") from None

    async def _validate(self, context: CommandContext, cases: Sequence[Case], options: RunOptions) -> ExitCode:
        if self.selection.needs_history:
            async with open_run_client(context, self.server) as client:
                cases = await self.selection.failed_in_history(client, cases)
        if not show_plan(context, self.selection.repeated(cases), options, on_server=bool(self.server)):
            return ExitCode.BAD_INPUT
        self.reports.choose({})  # There is neither a result nor an error to report.
        return ExitCode.OK

    async def _report(self, context: CommandContext, client: RunClient, runner: SuiteRunner) -> None:
        suite = runner.suite
        try:
            if self.evidence.attachments:
                suite = await save_attachments(client, suite, self.evidence.attachments)
        finally:  # The results are still shown and written if a file cannot be saved.
            if runner.submitted:
                context.print("")
                show_summary(context, suite, repeated=self.selection.repeat > 1)
            for format, file in list(self.reports.pending.items()):
                self.reports.write(format, await render_report(client, suite, format.name))
                context.print(f"Wrote {file}", "dim")
        if runner.submitted:
            self.evidence.accept_findings(context, suite)


def _exit_code(context: CommandContext, suite: Suite) -> ExitCode:
    if suite.status is not RunStatus.SKIPPED:
        return _EXIT_CODES.get(suite.status, ExitCode.ERROR)
    statuses = {run.status for run in suite.runs} - {RunStatus.SKIPPED}
    if not statuses:
        context.print("Every case is skipped, so nothing was run. Select a case that has no `skip`.", "bold red")
        return ExitCode.BAD_INPUT
    if not statuses & {RunStatus.PASSED, RunStatus.FAILED}:
        context.print("No case ran to its end, so this is not a pass.", "bold red")
        return ExitCode.ERROR if RunStatus.ERROR in statuses else ExitCode.INTERRUPTED
    context.print("Only quarantined cases ran. They cannot fail the build, so it proves nothing.", "bold yellow")
    return ExitCode.OK
