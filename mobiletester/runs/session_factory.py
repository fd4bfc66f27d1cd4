"""Opens sessions on the devices of a lab's pool."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack
from functools import partial

from executors import Executor
from mobiletester.agent import AgentOptions, AuditMode, Listener, Recordings, Script, VideoMode
from mobiletester.cases.case import Case, parse_case, parse_package
from mobiletester.cases.fresh import new_seed
from mobiletester.cases.phone import PhoneConditions
from mobiletester.cases.secrets import Secrets
from mobiletester.cases.steps import texts_of
from mobiletester.runs.device_request import DeviceRequest
from mobiletester.runs.errors import ConflictError, OptionsError
from mobiletester.runs.job import RunOptions, with_variables
from mobiletester.runs.pool import DevicePool
from mobiletester.runs.pooled_device import PooledDevice
from mobiletester.runs.preferences import Preferences
from mobiletester.runs.session import CaseSettings, DeviceSession
from mobiletester.runs.session_case import CaseWriter
from mobiletester.runs.session_passwords import Passwords
from mobiletester.runs.session_redaction import redact_error
from mobiletester.runs.store.cases import CaseStore
from mobiletester.settings import Settings

_FOR_RUNS_ONLY = ("retries", "time_limit_seconds", "suite")


class SessionFactory:
    def __init__(
        self,
        settings: Settings,
        executors: Mapping[str, Executor],
        preferences: Preferences,
        secrets: Secrets,
        pool: DevicePool,
        cases: CaseStore,
    ) -> None:
        self.secrets, self.pool, self.cases = secrets, pool, cases
        self.recordings = Recordings(settings.recordings_dir)
        self.writer = CaseWriter(cases, self.recordings)
        self._settings, self._executors, self._preferences = settings, executors, preferences
        self._open: set[DeviceSession] = set()
        self._is_closed = False

    async def open(
        self,
        request: DeviceRequest,
        *,
        reset: bool = False,
        options: RunOptions | None = None,
        timeout: float | None = None,
        listener: Listener | None = None,
        passwords: Passwords | None = None,
        variables: Mapping[str, object] | None = None,
        phone: PhoneConditions | Mapping[str, object] | None = None,
        recording: str | None = None,
    ) -> DeviceSession:
        """Open a session, which the caller must close. Sessions that share `passwords` mask each other's passwords.

        `variables` and `phone` are the keys of a case. With a `recording` name, steps replay what a session of that
        name saved with `save_recording`.
        """
        app, choices = parse_package(request.app), options or RunOptions()
        passwords = passwords or Passwords(self.secrets)
        unusable = [name for name in _FOR_RUNS_ONLY if getattr(choices, name) is not None]
        unusable += ["video"] * (choices.video not in (None, VideoMode.OFF))
        unusable += ["a11y fail"] * (choices.a11y is AuditMode.FAIL)
        if unusable:
            raise OptionsError(f"{unusable[0]} is an option of runs, which a session cannot use. Leave it out.")

        model = partial(self.model, choices)

        def as_run(case: Case) -> Case:
            return with_variables(case, choices, self._settings.environments, only_used=True)

        model()  # Refuses an unknown executor before the wait for a device.
        name = recording and self.secrets.redact(recording)
        keys = {"id": name, "packageName": app, "variables": variables, "phone": phone}
        case = parse_case({"goal": name or "Session", "steps": ["Open the app"], **keys})
        script = Script(
            with_variables(case, choices, self._settings.environments),
            new_seed() if choices.seed is None else choices.seed,
            self.recordings if name else None,
            self.recordings.baselines,
        )
        if self._is_closed:
            raise ConflictError("The lab is closed. Open sessions inside the `async with open_lab(...)` block.")
        nodes = (node for saved in await self.cases.find(search="${") for node in saved.walk())
        passwords.reserve_names_in(text for node in nodes for text in texts_of(node.step))
        try:
            async with AsyncExitStack() as lease:
                pooled = await self._lease(lease, request, timeout)
                session = DeviceSession(
                    pooled.worker,
                    script,
                    model=model,
                    passwords=passwords,
                    writer=self.writer,
                    cases=CaseSettings(self.recordings, self._settings.backends, as_run),
                    listener=listener,
                )
                self._open.add(session)
                lease.callback(self._open.discard, session)
                await session.start(lease, reset=reset)
                return session
        except Exception as error:
            raise redact_error(error, passwords.secrets) from None

    def model(self, options: RunOptions) -> tuple[Executor, AgentOptions]:
        """The executor and the agent's options that are in force now, with these on top."""
        in_force = self._preferences.known(options.over(self._preferences.options))
        return self._executors[in_force.executor], in_force

    async def close(self) -> None:
        self._is_closed = True
        await asyncio.gather(*[session.close() for session in self._open])

    async def _lease(self, stack: AsyncExitStack, request: DeviceRequest, timeout: float | None) -> PooledDevice:
        seconds = self._settings.agent.device_timeout if timeout is None else timeout
        try:
            async with asyncio.timeout(seconds):
                return await stack.enter_async_context(self.pool.lease(request))
        except TimeoutError:
            raise ConflictError(
                f"{request.device or 'Every device for this app'} has been busy for {seconds:g} s. "
                "Stop its run, or choose another device."
            ) from None
