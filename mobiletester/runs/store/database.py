"""The database connection. Transactions run on their own threads, so that the event loop never waits for a disk."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Self, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from pydantic import SecretStr
from sqlalchemy import Connection, Engine, func, select
from sqlalchemy.exc import DataError, DBAPIError

from mobiletester.runs.errors import OptionsError, StoreError
from mobiletester.runs.store import engines
from mobiletester.runs.store.locks import AdvisoryLock, FolderLock, Lock

T = TypeVar("T")

_READERS = 3
_ELSEWHERE = {False: "choose another --data-dir", True: "choose another database_url"}


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._is_remote = engine.name == "postgresql"
        url = engine.url
        self.name = f"PostgreSQL at {url.host or 'localhost'}/{url.database}" if self._is_remote else str(url.database)
        """The name to show in messages. It contains no password."""
        # SQLite takes one writer at a time, and a thread's queue is fairer than its lock.
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="store-write")
        self._readers = ThreadPoolExecutor(_READERS, thread_name_prefix="store-read")

    @classmethod
    async def open(cls, folder: Path, url: SecretStr | None = None) -> Self:
        """Make the folder and the schema, or bring them up to date. Without `url`, it is SQLite in the folder."""
        database = cls(engines.postgresql(url) if url else engines.sqlite(folder / "history.db"))
        try:
            await asyncio.to_thread(database._migrate, folder)
            if url is None:
                await asyncio.to_thread(database._open_connections)
        except BaseException:
            await database.close()
            raise
        return database

    async def read(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.wrap_future(self._readers.submit(self._transact, work))

    async def write(self, work: Callable[[Connection], T]) -> T:
        """`work` must start with a write: SQLite waits for another process only at the start of a transaction."""
        return await asyncio.wrap_future(self._writer.submit(self._transact, work))

    async def empty_log(self) -> None:
        """Truncate SQLite's write-ahead log, which holds old versions of rows. PostgreSQL's files cannot be reached."""

        def work() -> None:
            with closing(self._engine.raw_connection()) as connection, suppress(sqlite3.Error):
                connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

        if not self._is_remote:
            await asyncio.wrap_future(self._writer.submit(work))

    def lock(self, folder: Path, name: str) -> Lock:
        return AdvisoryLock(self._engine, name) if self._is_remote else FolderLock(folder / f"{name}.lock")

    async def close(self) -> None:
        for threads in (self._readers, self._writer):
            await asyncio.to_thread(threads.shutdown)
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        try:
            with self._engine.begin() as connection:
                return work(connection)
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            if self._is_remote and isinstance(error, DataError):
                raise OptionsError(f"{cause}. Change that value.") from None
            raise StoreError(
                f"Cannot use the history in {self.name} ({cause}). "
                f"Check {'that it runs, ' * self._is_remote}its free space and permissions, "
                f"or {_ELSEWHERE[self._is_remote]}."
            ) from None

    def _open_connections(self) -> None:
        """Open one for each thread now, so that a process that later runs short of files can still save its runs."""
        with ExitStack() as connections:
            for _ in range(_READERS + 1):
                connections.enter_context(self._engine.connect())

    def _migrate(self, folder: Path) -> None:
        def upgrade(connection: Connection) -> None:
            if self._is_remote:
                connection.execute(select(func.pg_advisory_xact_lock(func.hashtext("mobiletester migrations"))))
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", f"{__package__}:migrations")
            command.upgrade(config, "head")

        try:
            # Screenshots and step text are for the account that runs the tests.
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / "history.lock"):
                self._transact(upgrade)
        except OSError as error:
            raise StoreError(f"Cannot write to {folder} ({error.strerror}). Choose another --data-dir.") from None
        except CommandError:
            fix = _ELSEWHERE[self._is_remote]
            raise StoreError(
                f"A newer mobiletester wrote the history in {self.name}. Upgrade this one, or {fix}."
            ) from None
