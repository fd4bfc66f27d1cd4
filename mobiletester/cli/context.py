"""The settings and the terminal that every command gets, and how its errors become a message and an exit code."""

import asyncio
import gc
import io
import logging
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rich.console import Console

from devices import DeviceError, DeviceSource, HierarchyError
from mobiletester.cases.case import CaseError
from mobiletester.cases.secrets import Secrets
from mobiletester.cli.exit_code import ExitCode as ExitCode
from mobiletester.reports.formats import ReportError
from mobiletester.reports.text import printable
from mobiletester.runs.errors import (
    ConflictError,
    FleetError,
    NoDeviceError,
    NotFoundError,
    OptionsError,
    QueueFullError,
    ServerError,
    StoreError,
)
from mobiletester.runs.pool import DevicePool
from mobiletester.runs.sources import device_sources
from mobiletester.settings import Settings, SettingsError, load_settings, read_environment


class UsageError(Exception):
    """The command cannot be carried out as it was given."""


@dataclass(frozen=True, slots=True)
class CommandContext:
    settings: Settings
    environ: Mapping[str, str]
    secrets: Secrets
    virtual: bool
    console: Console

    def sources(self) -> dict[str, DeviceSource]:
        return device_sources(self.settings, virtual=self.virtual)

    @asynccontextmanager
    async def pool(self, sources: Mapping[str, DeviceSource] | None = None) -> AsyncIterator[DevicePool]:
        """A device pool without a database, for a command that records no runs."""
        pool = DevicePool(self.sources() if sources is None else sources, self.settings)
        try:
            yield pool
        finally:
            await pool.close()

    def print(self, text: str, style: str = "") -> None:
        self.console.print(printable(self.secrets.redact(text)), style=style)


def require_fleet() -> None:
    if find_spec("temporalio") is None:
        raise UsageError("A fleet needs the extra `fleet`. In mobiletester's folder, run: pip install '.[fleet]'")


def tune_gc() -> None:
    """Make full garbage collections short and rare. Each stops every thread, mostly to scan imported modules."""
    gc.freeze()
    gc.set_threshold(20_000)


def run_command(
    command: Callable[[CommandContext], Coroutine[Any, Any, ExitCode]],
    config: Path | None = None,
    data_dir: Path | None = None,
    virtual: bool = False,
    flags: Mapping[str, object] | None = None,
    on_error: Callable[[str], None] = lambda _: None,
) -> int:
    """Run the command and return its exit code. `on_error` gets the cause of an early end, without secrets."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows cannot take every character, and that must not end a suite.
        sys.stdout.reconfigure(errors="backslashreplace")
    tune_gc()
    log = _RedactingLogHandler()
    logging.basicConfig(handlers=[log], format="%(asctime)s %(levelname)s %(message)s", datefmt="%X", force=True)
    logging.getLogger("mobiletester").setLevel(logging.INFO)
    try:
        environ = read_environment()
        log.secrets = Secrets.from_environment(environ)
        settings = load_settings(config, environ, {"data_dir": data_dir, **(flags or {})})
        # Markup is off, since text from steps and apps must be printed literally.
        console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        return asyncio.run(command(CommandContext(settings, environ, log.secrets, virtual, console)))
    except (UsageError, ReportError, SettingsError, CaseError, OptionsError, HierarchyError) as error:
        code, cause = ExitCode.BAD_INPUT, str(error)
        log.write(cause)
    except (
        ServerError,
        NotFoundError,
        ConflictError,
        QueueFullError,
        FleetError,
        DeviceError,
        NoDeviceError,
        StoreError,
        OSError,
    ) as error:
        code, cause = ExitCode.ERROR, str(error)
        log.write(cause)
    except KeyboardInterrupt:
        code, cause = ExitCode.INTERRUPTED, "The command was interrupted before it had a result."
    except Exception:
        # Python's own exit code for this is 1, which a CI job would read as a failed test.
        code, cause = ExitCode.ERROR, "A fault in mobiletester itself. Please report it."
        logging.getLogger(__name__).exception(cause)
    on_error(printable(log.secrets.redact(cause)))
    return code


class _RedactingLogHandler(logging.Handler):
    """Standard error, without secrets or terminal escapes."""

    secrets = Secrets()

    def emit(self, record: logging.LogRecord) -> None:
        self.write(self.format(record))

    def write(self, text: str) -> None:
        with suppress(OSError):  # A full disk or a closed pipe must not break the work that is logged.
            print(printable(self.secrets.redact(text)), file=sys.stderr, flush=True)
