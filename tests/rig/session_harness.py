"""A `DeviceSession` on one virtual phone, on simulated time, with no model.

harness = SessionHarness(tmp_path, App("com.example.pay", home=...))
result = harness.drive(lambda session: session.act({"do": "tap", "target": "Pay"}))
assert harness.replay().passed
"""

from contextlib import AsyncExitStack, suppress
from itertools import count

from executors import ExecutorSpec, create_executor
from mobiletester.agent import AgentOptions, Backends, Recordings, Script
from mobiletester.cases.case import Case
from mobiletester.cases.files import read_cases
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.errors import ConflictError
from mobiletester.runs.session import CaseSettings, DeviceSession
from mobiletester.runs.session_case import CaseWriter
from mobiletester.runs.session_passwords import Passwords
from tests.rig.harness import OPTIONS, AgentHarness
from tests.rig.model_server import CATALOGUE

_TIMEOUT = 3  # Each simulated second of waiting costs twenty reads.


class SessionHarness(AgentHarness):
    def __init__(self, folder, app, *, secrets=None, **options):
        super().__init__(app, recordings=folder / "of the lab", **options)
        self.secrets, self.events, self.exported = secrets, [], None
        self._lab_recordings = self.recordings
        self._folders = (folder / f"checkout {number}" for number in count(1))

    def drive(self, script, variables=None):
        """What `script` returns, awaited with an open session. `exported` is then the case of what passed."""
        executor = create_executor("DeepSeekV4Flash", ExecutorSpec(**CATALOGUE["DeepSeekV4Flash"]), {})
        options = AgentOptions(**OPTIONS | {"screenshots": False, "check_timeout": _TIMEOUT})
        case = Case(goal="Session", package_name=self.app.id, steps=["Open the app"], variables=variables or {})

        async def drive():
            session = DeviceSession(
                self.worker,
                Script(case, seed=1),
                model=lambda: (executor, options),
                passwords=Passwords(Secrets(self.secrets)),
                writer=CaseWriter(None, self._lab_recordings),
                cases=CaseSettings(self._lab_recordings, Backends(), lambda case: case),
                listener=self.events.append,
            )
            await session.start(AsyncExitStack(), reset=True)
            try:
                outcome = await script(session)
                with suppress(ConflictError):
                    self.exported = await session.export_case("Saved")
                return outcome
            finally:
                await session.close()

        return self.clock.run(drive())

    def replay(self, *, with_recording=True, **changes):
        """Run the exported files in mode replay, from a folder that has nothing else."""
        (folder := next(self._folders)).mkdir()
        (folder / "saved.yaml").write_text(self.exported.yaml, encoding="utf-8")
        if with_recording:
            self.exported.write_recordings(folder / "recordings")
        (case,) = read_cases([folder])
        self.recordings = Recordings(folder / "recordings")
        keys = {key: value for key, value in case if key != "steps"} | {"secrets": self.secrets} | changes
        return self.run(*case.steps, mode="replay", check_timeout=_TIMEOUT, **keys)


async def element(session, name, nth=0):
    """The element of the latest screen with this label or id."""
    return [each for each in (await session.screen()).shown if name in (each.label, each.id)][nth]
