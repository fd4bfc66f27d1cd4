"""Saves the state and the files of an exploration in this process, and sends each saved state to its subscribers."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

from mobiletester.reports.exploration import Exploration, ExplorationStatus
from mobiletester.runs.store.explorations import ExplorationStore

log = logging.getLogger(__name__)

# The state changes with every action, and is saved and sent whole.
_SAVE_INTERVAL = 0.5
_RETRY_SAVING = 2.0


class ExplorationPublisher:
    """Subscribers get a state only after it is saved with its files, so that a kill loses nothing that was shown.

    If the store fails, they still get the state, and saving is retried until it works.
    """

    def __init__(self, saved: Exploration, store: ExplorationStore) -> None:
        self.published = self.latest = saved
        self.unsaved_files: dict[str, bytes] = {}
        self._store = store
        self._changed, self._must_save_now, self._on_published = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._is_ended = self._is_closed = False

    def update(self, exploration: Exploration) -> None:
        """Only `end` gives the final state, since a shutdown changes it."""
        if exploration.status is ExplorationStatus.RUNNING and not self._is_ended:
            self.latest = exploration
            self._changed.set()

    def add_file(self, path: str, data: bytes) -> None:
        self.unsaved_files[path] = data
        self._changed.set()

    def end(self, exploration: Exploration) -> None:
        self.latest, self._is_ended = exploration, True
        self._changed.set()
        self._must_save_now.set()

    def close(self) -> None:
        """At shutdown: try once more to save, and then give up."""
        self._is_closed = True
        self._must_save_now.set()

    async def save_until_ended(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            self._must_save_now.clear()
            state, is_last, is_last_try = self.latest, self._is_ended, self._is_closed
            is_saved = await self._save(state)
            self.published = state
            self._on_published.set()
            self._on_published = asyncio.Event()
            if is_last and (is_saved or is_last_try):
                return
            if not is_saved:
                self._changed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(_SAVE_INTERVAL if is_saved else _RETRY_SAVING):
                    await self._must_save_now.wait()

    async def follow(self) -> AsyncIterator[Exploration]:
        """A subscriber that is slow skips to the latest state."""
        seen = None
        while seen is None or seen.status is ExplorationStatus.RUNNING:
            if self.published is seen:
                await self._on_published.wait()
            else:
                seen = self.published
                yield seen

    async def _save(self, state: Exploration) -> bool:
        files = dict(self.unsaved_files)
        try:
            await self._store.save(state, files)
        except Exception as error:  # The caller must get a result whatever the error.
            log.error("Exploration %s is not saved yet. %s", state.id, error)
            return False
        self.unsaved_files = {path: data for path, data in self.unsaved_files.items() if files.get(path) is not data}
        return True
