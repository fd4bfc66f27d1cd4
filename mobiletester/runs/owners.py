"""Which process has a run. Several may share a data folder, and each holds a lock there for as long as it lives."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

_SERVER = "server-"


class Owner:
    def __init__(self, locks: Path, *, server: bool) -> None:
        self.id = (_SERVER if server else "command-") + secrets.token_hex(8)
        self._locks = locks
        self._lock = self._lock_of(self.id)
        self._lock.acquire()

    @contextmanager
    def heir_of(self, other: str) -> Iterator[bool]:
        """Whether that process is gone. If so, nobody else is told the same until this block ends."""
        lock = self._lock_of(other)
        with suppress(Timeout):
            lock.acquire()
        try:
            yield lock.is_locked
        finally:
            _drop(lock)

    def close(self) -> None:
        _drop(self._lock)

    def _lock_of(self, owner: str) -> FileLock:
        return FileLock(self._locks / f"{owner}.lock", blocking=False)


def is_server(owner: str) -> bool:
    return owner.startswith(_SERVER)


def _drop(lock: FileLock) -> None:
    if lock.is_locked:
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()
