"""The event log of a run in this process: it saves events in order and publishes them to subscribers."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence

from mobiletester.agent import AccessibilityFound, ActionDone, AttachmentMade, ModelAnswered, Notice, ScreenshotTaken
from mobiletester.cases.secrets import Secrets
from mobiletester.reports.run import Attachment, Picture
from mobiletester.runs.errors import InterruptedRunError, StoreError
from mobiletester.runs.events import (
    AttachmentSaved,
    Progress,
    Retrying,
    RunEnded,
    RunEvent,
    ScreenshotSaved,
    apply_events,
)
from mobiletester.runs.store.runs import RunStore

log = logging.getLogger(__name__)

_RETRY_SAVING = 2.0
# A step's events come in quick succession, and one transaction for all of them is much cheaper than one for each.
_BATCH_FOR = 0.3


class RunEventLog:
    """Subscribers get an event only after it is saved, so that a crash cannot lose an event that someone has seen.

    If the store fails, they still get the event, and saving is retried until it works.
    """

    def __init__(self, saved: Sequence[RunEvent], store: RunStore, secrets: Secrets, *, logs_notices: bool) -> None:
        self.run = apply_events(saved)
        """The run as of the last published event."""
        self.is_stopping = False
        """Whether a user has stopped the run. A shutdown cancels its execution too, but a fleet's run then goes on."""
        self._store, self._secrets, self._logs_notices = store, secrets, logs_notices
        self._events = list(saved)
        self._files: dict[int, bytes] = {}
        self._published = self._saved = len(saved)
        self._recorded, self._on_published = asyncio.Event(), asyncio.Event()
        self._batch: asyncio.TimerHandle | None = None
        self._closed = False

    @property
    def events(self) -> Sequence[RunEvent]:
        return self._events

    def record(self, event: Progress | RunEnded) -> None:
        if isinstance(event, Retrying | RunEnded):
            event = event.redacted(self._secrets)
        elif isinstance(event, Notice) and self._logs_notices:
            log.warning("Run %s: %s", self.run.id, event.text)
        if isinstance(event, ScreenshotTaken):
            picture = Picture(number=len(self._events) + 1, caption=event.caption)
            self._files[picture.number] = event.jpeg
            self._events.append(ScreenshotSaved(step=event.step, picture=picture))
        elif isinstance(event, AttachmentMade):
            described = {name: value for name, value in event if name in Attachment.model_fields}
            attachment = Attachment(number=len(self._events) + 1, size=len(event.data), **described)
            self._files[attachment.number] = event.data
            self._events.append(AttachmentSaved(step=event.step, attachment=attachment))
        else:
            self._events.append(event)
        if isinstance(event, ModelAnswered | ScreenshotTaken | AttachmentMade | AccessibilityFound | ActionDone):
            self._batch = self._batch or asyncio.get_running_loop().call_later(_BATCH_FOR, self._recorded.set)
        else:
            self._recorded.set()

    @property
    def started(self) -> bool:
        return len(self._events) > 1

    def close(self) -> None:
        """Stop retrying at shutdown, and disconnect the subscribers of a run that the next server will continue."""
        self._closed = True
        self._recorded.set()

    async def saved(self) -> None:
        """Wait until the events so far are in the store."""
        count = len(self._events)
        self._recorded.set()
        while self._published < count and not self._closed:
            await self._on_published.wait()
        if self._saved < count:
            raise StoreError(f"Run {self.run.id} is not saved yet.")

    async def ended(self) -> None:
        async for _ in self.follow(self._published):
            pass

    async def save_until_ended(self) -> None:
        """Save and publish events as they are recorded, until the last."""
        while not (self.run.status.final and self._saved == len(self._events)):
            await self._recorded.wait()
            self._recorded.clear()
            if self._batch:
                self._batch.cancel()
                self._batch = None
            saved = await self._save()
            self._on_published.set()
            self._on_published = asyncio.Event()
            if self._closed and self._published == len(self._events):
                return
            if not saved:
                asyncio.get_running_loop().call_later(_RETRY_SAVING, self._recorded.set)

    async def _save(self) -> bool:
        count, files, self._files = len(self._events), self._files, {}
        run = apply_events(self._events[self._published : count], self.run)
        try:
            if count > self._saved:
                unsaved = self._events[self._saved : count]
                await self._store.append(run, self._saved + 1, unsaved, files, again=self._saved < self._published)
            self._saved = count
        except Exception as error:
            # The caller must get a result whatever the error. Files are dropped, or a full disk would fill memory.
            log.error("Run %s is not saved yet. %s", run.id, error)
        self.run, self._published = run, count
        return self._saved == count

    async def follow(self, after: int = 0) -> AsyncIterator[tuple[int, RunEvent]]:
        while True:
            if after < self._published:
                after += 1
                yield after, self._events[after - 1]
            elif self.run.status.final:
                return
            elif self._closed and self._published == len(self._events):
                raise InterruptedRunError(f"The server is shutting down. Run {self.run.id} goes on when it is back.")
            else:
                await self._on_published.wait()
