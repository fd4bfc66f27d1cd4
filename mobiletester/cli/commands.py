"""The commands and their flags. Each imports its implementation only when it runs, which keeps `--help` quick."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Context, Exit, Option, Typer

from mobiletester.cli.report_files import ReportFiles
from mobiletester.cli.report_flags import with_report_flags
from mobiletester.reports.formats import FORMATS

app = Typer(
    help="Run plain-language test steps on Android, iOS and React Native apps. Start with `mobiletester demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Config = Annotated[Path | None, Option(metavar="FILE", help="Settings to merge over the defaults.")]
DataDir = Annotated[Path | None, Option(metavar="DIR", help="Where history and recordings are kept.")]
RecordingsDir = Annotated[
    Path | None, Option(metavar="DIR", file_okay=False, help="Keep recordings here, not in the data folder.")
]
Virtual = Annotated[bool, Option("--virtual", help="Use the two simulated phones and no others.")]
Var = Annotated[list[str] | None, Option(metavar="NAME=VALUE", help="Set a variable. Repeat it for more.")]
Env = Annotated[str | None, Option(metavar="NAME", help="Use the variables of this environment.")]
ServerUrl = Annotated[str | None, Option(metavar="URL", help="Use this server instead of this process.")]
DeviceId = Annotated[str | None, Option(metavar="ID", help="Use this device only.")]
Package = Annotated[str | None, Option(metavar="ID", help="The app's package or bundle id, where a file names none.")]


@app.command()
def demo(config: Config = None, data_dir: DataDir = None) -> None:
    """Run the sample suite on simulated phones, with no key."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.demo import demo

    raise Exit(run_command(demo, config, data_dir, virtual=True))


@app.command()
def serve(
    host: Annotated[str | None, Option(help="127.0.0.1 unless set. Beyond loopback, set MOBILETESTER_TOKEN.")] = None,
    port: Annotated[int | None, Option(help="8080 unless set. 0 takes a free one.")] = None,
    allowed_hosts: Annotated[str | None, Option(metavar="LIST", help="Host names, comma-separated, or *.")] = None,
    allowed_origins: Annotated[str | None, Option(metavar="LIST", help="Origins, comma-separated, or *.")] = None,
    recordings: RecordingsDir = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
) -> None:
    """Serve the dashboard and the HTTP API."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.serve import serve

    server = {"host": host, "port": port, "allowed_hosts": allowed_hosts, "allowed_origins": allowed_origins}
    flags = {f"server.{key}": value for key, value in server.items()} | {"recordings": recordings}
    raise Exit(run_command(serve, config, data_dir, virtual, flags))


@app.command()
def worker(
    server: Annotated[str | None, Option(metavar="URL", help="http://127.0.0.1:8080 unless set.")] = None,
    name: Annotated[str | None, Option(help="Unique in the fleet. The machine's name unless set.")] = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
) -> None:
    """Offer this machine's devices to a server's fleet."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.worker import join_fleet

    raise Exit(run_command(join_fleet, config, data_dir, virtual, {"fleet.server": server, "fleet.name": name}))


@app.command()
@with_report_flags
def run(
    typer_context: Context,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Case files, or folders of them.")],
    device: DeviceId = None,
    each_device: Annotated[bool, Option("--each-device", help="Run each case on every matching device.")] = False,
    tag: Annotated[
        list[str] | None, Option(help="Only cases with this tag, or such as 'smoke and not slow'. Repeat it for any.")
    ] = None,
    shard: Annotated[str | None, Option(metavar="I/N", help="Only this machine's part of the runs, as in 2/5.")] = None,
    last_failed: Annotated[bool, Option("--last-failed", help="Only what did not pass when it last ran.")] = False,
    from_report: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Earlier JSON reports, for --shard and --last-failed.")
    ] = None,
    repeat: Annotated[int, Option(metavar="N", min=1, max=1000, help="Run each case this many times.")] = 1,
    fail_fast: Annotated[bool, Option("--fail-fast", help="Stop at the first case that fails the build.")] = False,
    var: Var = None,
    env: Env = None,
    seed: Annotated[int | None, Option(metavar="N", help="Use the fake values of an earlier run.")] = None,
    package: Package = None,
    mode: Annotated[Literal["auto", "model", "replay"] | None, Option(help="How steps are decided.")] = None,
    executor: Annotated[str | None, Option(metavar="ID", help="The model to ask.")] = None,
    retries: Annotated[int | None, Option(metavar="N", help="Further attempts for a case that does not pass.")] = None,
    install: Annotated[Path | None, Option(metavar="FILE", exists=True, help="Install this build first.")] = None,
    video: Annotated[Literal["on", "on-failure", "off"] | None, Option(help="Which runs keep a video.")] = None,
    update_baselines: Annotated[
        bool, Option("--update-baselines", help="Replace each visual baseline that differs.")
    ] = False,
    a11y: Annotated[
        Literal["off", "report", "fail"] | None, Option(help="What the accessibility audit does with its findings.")
    ] = None,
    a11y_accepted: Annotated[
        Path | None, Option(metavar="FILE", dir_okay=False, help="The accessibility findings that fail nothing.")
    ] = None,
    update_a11y_accepted: Annotated[
        bool, Option("--update-a11y-accepted", help="Add the findings of these runs to that file.")
    ] = False,
    attachments: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Save videos and visual differences here.")
    ] = None,
    *,
    dry_run: Annotated[bool, Option("--dry-run", help="Only validate the cases. It needs no device.")] = False,
    recordings: RecordingsDir = None,
    server: ServerUrl = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
    **report_files: Path | None,
) -> None:
    """Run case files, spread over the matching devices.

    Exits 0 passed, 1 failed, 2 bad input, 3 error, 130 interrupted.
    """
    reports, earlier = typer_context.ensure_object(ReportFiles), from_report or []
    inputs = [*paths, *earlier, config, install, a11y_accepted]
    reports.choose({format: report_files[format.name] for format in FORMATS}, inputs)
    reports.remove_old()

    from mobiletester.cli.context import run_command
    from mobiletester.cli.evidence_flags import EvidenceFlags
    from mobiletester.cli.run import RunCommand
    from mobiletester.cli.selection import Selection

    selection = Selection(
        paths=paths,
        package=package,
        tags=tag or [],
        device=device,
        shard=shard,
        last_failed=last_failed,
        earlier_reports=earlier,
        repeat=repeat,
    )
    evidence = EvidenceFlags(
        video=video,
        a11y=a11y,
        accepted=a11y_accepted,
        update_accepted=update_a11y_accepted,
        update_baselines=update_baselines,
        attachments=attachments,
    )
    command = RunCommand(
        selection=selection,
        each_device=each_device,
        fail_fast=fail_fast,
        variables=var or [],
        env=env,
        seed=seed,
        mode=mode,
        executor=executor,
        retries=retries,
        install=install,
        evidence=evidence,
        reports=reports,
        dry_run=dry_run,
        recordings=recordings,
        server=server,
    )
    raise Exit(
        run_command(command, config, data_dir, virtual, {"recordings": recordings}, on_error=reports.write_error)
    )


@app.command()
def explore(
    package: Annotated[str, Option(metavar="ID", help="The app's package or bundle id.")],
    minutes: Annotated[float, Option(metavar="N", help="How long to walk. Replaying what it found comes after.")] = 5,
    device: Annotated[str | None, Option(metavar="ID", help="The device on which it may tap things.")] = None,
    any_device: Annotated[bool, Option("--any-device", help="Take any device that has the app.")] = False,
    before: Annotated[Path | None, Option(metavar="FILE", help="A case to run first, such as signing in.")] = None,
    avoid: Annotated[
        list[str] | None, Option(metavar="LABEL", help="The label or id of a control never to touch. Repeat it.")
    ] = None,
    cases: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Your own cases, to see which screens they never reach.")
    ] = None,
    var: Var = None,
    env: Env = None,
    seed: Annotated[int | None, Option(metavar="N", help="Repeat the walk of an earlier exploration.")] = None,
    max_actions: Annotated[int | None, Option(metavar="N", help="End the walk after this many actions.")] = None,
    executor: Annotated[str | None, Option(metavar="ID", help="The model that names screens and fills fields.")] = None,
    no_model: Annotated[bool, Option("--no-model", help="Ask no model, even if one has a key.")] = False,
    out: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Where the files go. exploration-ID unless set.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print the result as JSON, and all else to standard error.")] = False,
    recordings: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="The recordings of --before and --cases.")
    ] = None,
    server: ServerUrl = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
) -> None:
    """Walk an app, and write its map, its findings and a smoke suite.

    It clears the app's data and taps whatever it finds. Exits 0 no finding, 1 findings, 2 bad input, 3 error,
    130 interrupted.
    """
    from mobiletester.cli.context import run_command
    from mobiletester.cli.explore import ExploreCommand

    command = ExploreCommand(
        package=package,
        minutes=minutes,
        device=device,
        any_device=any_device,
        before=before,
        avoid=avoid or [],
        cases=cases or [],
        variables=var or [],
        env=env,
        seed=seed,
        max_actions=max_actions,
        executor=executor,
        no_model=no_model,
        out=out,
        as_json=json,
        recordings=recordings,
        server=server,
        config=config,
    )
    raise Exit(run_command(command, config, data_dir, virtual, {"recordings": recordings}))


@app.command()
def mcp(
    project: Annotated[
        Path | None, Option(metavar="DIR", exists=True, file_okay=False, help="Work here, not in the current folder.")
    ] = None,
    recordings: Annotated[
        Path | None, Option(metavar="DIR", file_okay=False, help="Keep recordings here, not in recordings/.")
    ] = None,
    server: ServerUrl = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
) -> None:
    """Let a coding agent write and run cases, over the Model Context Protocol on stdio."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.mcp import serve_mcp

    if project:
        os.chdir(project)
    command = partial(serve_mcp, config=config, server=server)
    raise Exit(run_command(command, config, data_dir, virtual, {"recordings": recordings}))


@app.command()
def history(
    days: Annotated[int, Option(metavar="N", min=1, max=3650, help="How far to look back.")] = 30,
    server: ServerUrl = None,
    config: Config = None,
    data_dir: DataDir = None,
) -> None:
    """Show each case's pass rate, flakiness, duration and cost."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.history import show_history

    raise Exit(run_command(lambda context: show_history(context, days, server), config, data_dir))


@app.command("import")
def import_(
    file: Annotated[Path, Argument(metavar="FILE", exists=True, dir_okay=False, help="A CSV, XLSX or JSON export.")],
    package: Annotated[str, Option(metavar="ID", help="The app's package or bundle id.")],
    out: Annotated[Path, Option(metavar="DIR", file_okay=False, help="Where the case files go.")],
) -> None:
    """Turn a test-management export into YAML case files."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.importing import import_file

    raise Exit(run_command(lambda context: import_file(context, file, package, out)))


@app.command()
def schema() -> None:
    """Print the JSON Schema of case files, with which editors complete and check them."""
    from mobiletester.cases.schema import schema_text

    print(schema_text(), end="")


@app.command()
def screen(
    file: Annotated[Path | None, Argument(metavar="[FILE]", help="A saved hierarchy. Without it, a device.")] = None,
    step: Annotated[str | None, Option(metavar="TEXT", help="Also say what this step would do there.")] = None,
    executor: Annotated[str | None, Option(metavar="ID", help="The model to ask about the step.")] = None,
    json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    device: DeviceId = None,
    config: Config = None,
    data_dir: DataDir = None,
    virtual: Virtual = False,
) -> None:
    """Print a screen exactly as a model gets it."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.screen import show_screen

    command = partial(show_screen, file=file, device=device, step=step, executor=executor, as_json=json)
    raise Exit(run_command(command, config, data_dir, virtual))


@app.command()
def devices(
    server: ServerUrl = None, config: Config = None, data_dir: DataDir = None, virtual: Virtual = False
) -> None:
    """List devices with their state."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.devices import list_devices

    raise Exit(run_command(lambda context: list_devices(context, server), config, data_dir, virtual))


@app.command()
def doctor(config: Config = None, data_dir: DataDir = None, virtual: Virtual = False) -> None:
    """Check devices, drivers and models, and give the fix for each problem."""
    from mobiletester.cli.context import run_command
    from mobiletester.cli.doctor import doctor

    raise Exit(run_command(doctor, config, data_dir, virtual))
