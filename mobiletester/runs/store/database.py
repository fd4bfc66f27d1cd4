"""The connection: transactions on threads of their own, so that the event loop never waits for a disk."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from mobiletester.runs.errors import StoreError

T = TypeVar("T")

_READERS = 3


class Database:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        # SQLite takes one writer at a time, and a thread's queue is fairer than its lock.
        self._writer = ThreadPoolExecutor(1, thread_name_prefix="store-write")
        self._readers = ThreadPoolExecutor(_READERS, thread_name_prefix="store-read")

    @classmethod
    async def open(cls, folder: Path) -> Self:
        """Make the folder and the schema, or bring them up to date."""
        database = cls(_sqlite(folder / "history.db"))
        try:
            await asyncio.to_thread(database._migrate, folder)
        except BaseException:
            await database.close()
            raise
        return database

    async def read(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.wrap_future(self._readers.submit(self._transact, work))

    async def write(self, work: Callable[[Connection], T]) -> T:
        """`work` must start with a write: SQLite waits for another process only at the start of a transaction."""
        return await asyncio.wrap_future(self._writer.submit(self._transact, work))

    async def close(self) -> None:
        for threads in (self._readers, self._writer):
            await asyncio.to_thread(threads.shutdown)
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        try:
            with self._engine.begin() as connection:
                return work(connection)
        except DBAPIError as error:
            raise StoreError(
                f"Cannot use the history in {self._engine.url.database} ({error.orig}). "
                "Check its free space and permissions, or choose another --data-dir."
            ) from None

    def _migrate(self, folder: Path) -> None:
        def upgrade(connection: Connection) -> None:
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
            raise StoreError(
                f"A newer mobiletester wrote the history in {folder}. Upgrade this one, or choose another --data-dir."
            ) from None


def _sqlite(file: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(file)), connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        # Left to itself, sqlite3 keeps reads and schema changes out of transactions, and a kill could halve one.
        connection.isolation_level = None
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))
    return engine
