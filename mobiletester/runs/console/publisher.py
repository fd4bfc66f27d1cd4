"""Holds the current transcript, sends each change to its subscribers, and saves the latest."""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Any

from mobiletester.cases.secrets import Secrets
from mobiletester.runs.console.state import ConsoleState, Problem
from mobiletester.runs.console.transcript import Transcript
from mobiletester.runs.errors import StoreError
from mobiletester.runs.store.conversation import ConversationStore

log = logging.getLogger(__name__)


class TranscriptPublisher:
    def __init__(self, store: ConversationStore) -> None:
        self.transcript = Transcript()
        self._store = store
        self._subscribers: set[asyncio.Queue[ConsoleState | None]] = set()
        self._ended = False
        self._redactions = self._erased = 0

    @property
    def state(self) -> ConsoleState:
        return self.transcript.state

    async def load(self) -> None:
        if saved := await self._store.load():
            kept = Transcript.model_validate_json(saved).abandoned("the server was restarted")
            self.transcript = kept.showing(phase="closed" if kept.state.phase == "closed" else "paused", problem=None)

    def post(self, transcript: Transcript) -> None:
        self.transcript = transcript
        for subscriber in self._subscribers:
            subscriber.put_nowait(transcript.state)

    def redact(self, secrets: Secrets) -> None:
        """Redact the transcript, and erase its stored copy: a step is stored before it is known to hold a password."""
        self._redactions += 1
        self.post(self.transcript.redacted(secrets))

    def show(self, **changes: Any) -> None:
        self.post(self.transcript.showing(**changes))

    async def save(self) -> None:
        redactions = self._redactions  # One that comes during this save is left for the next.
        try:
            await self._store.save(self.transcript.model_dump_json(), erase=redactions > self._erased)
            self._erased = redactions
        except StoreError as error:
            log.error("The conversation is not saved. %s", error)
            self.show(problem=Problem(level="warning", message=f"The conversation is not saved. {error}"))

    async def follow(self) -> AsyncIterator[ConsoleState]:
        """Yield every state, so that a client that waits for `running` and then `stable` sees both."""
        subscriber: asyncio.Queue[ConsoleState | None] = asyncio.Queue()
        subscriber.put_nowait(None if self._ended else self.transcript.state)
        self._subscribers.add(subscriber)
        try:
            while state := await subscriber.get():
                yield state
        finally:
            self._subscribers.discard(subscriber)

    def end(self) -> None:
        self._ended = True
        for subscriber in self._subscribers:
            subscriber.put_nowait(None)
