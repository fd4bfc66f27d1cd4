"""A real PostgreSQL on loopback."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg

from tests.rig.android.server import free_port
from tests.rig.programs import require_program

HANG_GUARD = 60
PASSWORD = "pg-Zk4marker"


class Postgres:
    def __init__(self):
        # Debian keeps the server's programs off PATH.
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/postgres")), reverse=True)
        self._bin = Path(require_program("postgres", *debian)).resolve().parent
        self._names = itertools.count()
        self._port = free_port()

    def __enter__(self):
        # It refuses to run as root, and pytest's own folders are closed to other users.
        self._folder = Path(tempfile.mkdtemp(prefix="postgres-"))
        self._options = {"cwd": self._folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            shutil.chown(self._folder, "nobody")
            self._options["user"] = "nobody"
        (self._folder / "password").write_text(PASSWORD)
        (self._folder / "password").chmod(0o644)
        flags = ["-D", "data", "-U", "tester", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-locale"]
        subprocess.run([self._bin / "initdb", *flags, "--no-sync"], check=True, **self._options)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        flags = ["-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", "", "-F"]
        log = self._folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen([self._bin / "postgres", *flags], stderr=output, **self._options)
        deadline = time.monotonic() + HANG_GUARD
        while True:
            try:
                return psycopg.connect(self.url("postgres")).close()
            except psycopg.OperationalError:
                assert self._process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait(HANG_GUARD)

    def url(self, name):
        return f"postgresql://tester:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def new_database(self):
        """The address of an empty one."""
        name = f"test{next(self._names)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
