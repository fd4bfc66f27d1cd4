"""Execution in this process, on the devices that this machine reaches."""

import asyncio
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from devices import Screen, SupportsScreenshot, require
from devices.worker import DeviceWorker
from executors import Executor
from mobiletester.agent import (
    Agent,
    AgentOptions,
    Backends,
    Listener,
    Recordings,
    ScreenshotTaken,
    SetupError,
    annotate_screenshot,
    redact_screen,
)
from mobiletester.cases.fresh import FreshValues
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.attempts import Attempts
from mobiletester.runs.device_request import CONSOLE, EXPLORATION, SESSION, DeviceRequest
from mobiletester.runs.errors import NotFoundError
from mobiletester.runs.event_log import RunEventLog
from mobiletester.runs.events import Progress, RunEnded
from mobiletester.runs.execution import DeviceList, Report
from mobiletester.runs.job import Job
from mobiletester.runs.pool import DevicePool


class LocalExecution:
    durable = False

    def __init__(
        self,
        pool: DevicePool,
        executors: Mapping[str, Executor],
        secrets: Secrets,
        recordings: Path,
        backends: Backends | None = None,
    ) -> None:
        self._backends = backends
        self._pool, self._executors, self._secrets = pool, executors, secrets
        self._recordings = Recordings(recordings)
        self._latest_screenshots: dict[str, bytes] = {}

    async def execute(self, job: Job, event_log: RunEventLog) -> RunEnded:
        return await self.carry_out(job, event_log.record, self._recordings)

    async def carry_out(self, job: Job, report: Report, recordings: Recordings) -> RunEnded:
        def on_event(event: Progress) -> None:
            if isinstance(event, ScreenshotTaken):
                self._latest_screenshots[job.id] = event.jpeg
            report(event)

        secrets = self._secrets.for_case(job.case)
        async with self._pool.lease(DeviceRequest.for_job(job)) as pooled:
            try:
                return await Attempts(job, pooled.worker, partial(self._agent, recordings, secrets), on_event).run()
            finally:
                self._latest_screenshots.pop(job.id, None)

    def waiting(self) -> list[str]:
        return self._pool.waiting()

    async def devices(self, app: str | None = None) -> DeviceList:
        return await self._pool.survey(app)

    async def screenshot(self, device: str) -> bytes:
        pooled = await self._pool.find(device)
        if pooled is None:
            raise NotFoundError(f"There is no device {device}. GET /devices lists them.")
        if pooled.holder in (None, CONSOLE, SESSION, EXPLORATION):
            return await self._masked_screenshot(pooled.worker)
        if pooled.holder not in self._latest_screenshots:
            raise NotFoundError(f"The run on {device} has taken no screenshot yet. Ask again in a moment.")
        return self._latest_screenshots[pooled.holder]

    async def close(self) -> None:
        await self._pool.close()
        for executor in self._executors.values():
            await executor.close()

    def _agent(
        self,
        recordings: Recordings,
        secrets: Secrets,
        worker: DeviceWorker,
        options: AgentOptions,
        listener: Listener,
        fresh: FreshValues,
    ) -> Agent:
        if options.executor not in self._executors:
            raise SetupError(
                f"The executor {options.executor} is not in the settings where the device is. Add it there."
            )
        executor = self._executors[options.executor]
        return Agent(
            worker,
            executor,
            options,
            secrets=secrets,
            recordings=recordings,
            listener=listener,
            backends=self._backends,
            fresh=fresh,
        )

    async def _masked_screenshot(self, worker: DeviceWorker) -> bytes:
        """Take a masked screenshot. A stopped run leaves its app open, perhaps with a secret on the display."""
        secrets = self._secrets.including(self._secrets.on_request)
        screen = await worker.call(worker.device.screen) if secrets else Screen.blank()
        screenshot = await worker.call(require(worker.device, SupportsScreenshot).screenshot)
        return (await asyncio.to_thread(annotate_screenshot, screenshot, redact_screen(screen, secrets), secrets)).jpeg
