"""The two kinds of database, each set up so that the same queries and migrations are safe on it."""

import sqlite3
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from mobiletester.runs.errors import StoreError


def sqlite(file: Path) -> Engine:
    engine = create_engine(URL.create("sqlite", database=str(file)), connect_args={"timeout": 30})

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        # By default, sqlite3 runs reads and schema changes outside transactions, so a kill could leave one half done.
        connection.isolation_level = None
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")
        # Each connection's cache would grow to 2 MB, mostly with screenshots that the system has cached too.
        connection.execute("PRAGMA cache_size = -256")

    event.listen(engine, "begin", lambda connection: connection.connection.dbapi_connection.execute("BEGIN"))
    return engine


def postgresql(address: SecretStr) -> Engine:
    try:
        url = make_url(address.get_secret_value()).set(drivername="postgresql+psycopg")
        url = url.set(query={"connect_timeout": "10", "client_encoding": "utf8", **url.query})
        # A connection is tried before it is used, so that a restart of the database fails no request after it.
        return create_engine(url, pool_pre_ping=True)
    except (ArgumentError, ValueError):
        raise StoreError("database_url cannot be read. Write it as postgresql://user:password@host/name") from None
    except ImportError:
        raise StoreError("PostgreSQL needs its driver. Install mobiletester with the extra `fleet`.") from None
