"""Run plain-language test steps on Android, iOS and React Native apps.

with BlockingClient() as client:
    run = client.run(Case(goal="Sign in", package_name="com.example.myapp", steps=("Tap Login",)))

docs/python.md also shows the asynchronous API.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mobiletester.agent import SetupError, StepFailedError
    from mobiletester.cases.case import Case
    from mobiletester.cases.files import read_cases
    from mobiletester.client.accepted_findings import read_accepted
    from mobiletester.client.attachments import save_attachments
    from mobiletester.client.blocking import BlockingClient
    from mobiletester.client.connect import open_client
    from mobiletester.client.each_device import on_each_device
    from mobiletester.client.exploration_files import save_exploration
    from mobiletester.client.protocol import RunClient
    from mobiletester.client.reports import write_report
    from mobiletester.client.suite import SuiteRunner
    from mobiletester.reports.error import ErrorCode
    from mobiletester.reports.exploration import Exploration, ExplorationStatus, ProblemKind
    from mobiletester.reports.run import Run, RunStatus, Suite
    from mobiletester.runs.errors import ConflictError, NoDeviceError
    from mobiletester.runs.explore.request import ExploreRequest
    from mobiletester.runs.job import RunOptions
    from mobiletester.runs.lab import open_lab
    from mobiletester.runs.session import DeviceSession
    from mobiletester.settings import load_settings

__all__ = [
    "BlockingClient",
    "Case",
    "ConflictError",
    "DeviceSession",
    "ErrorCode",
    "Exploration",
    "ExplorationStatus",
    "ExploreRequest",
    "NoDeviceError",
    "ProblemKind",
    "Run",
    "RunClient",
    "RunOptions",
    "RunStatus",
    "SetupError",
    "StepFailedError",
    "Suite",
    "SuiteRunner",
    "load_settings",
    "on_each_device",
    "open_client",
    "open_lab",
    "read_accepted",
    "read_cases",
    "save_attachments",
    "save_exploration",
    "write_report",
]

_MODULES = {
    "BlockingClient": "client.blocking",
    "Case": "cases.case",
    "ConflictError": "runs.errors",
    "DeviceSession": "runs.session",
    "ErrorCode": "reports.error",
    "Exploration": "reports.exploration",
    "ExplorationStatus": "reports.exploration",
    "ExploreRequest": "runs.explore.request",
    "NoDeviceError": "runs.errors",
    "ProblemKind": "reports.exploration",
    "Run": "reports.run",
    "RunClient": "client.protocol",
    "RunOptions": "runs.job",
    "RunStatus": "reports.run",
    "SetupError": "agent",
    "StepFailedError": "agent",
    "Suite": "reports.run",
    "SuiteRunner": "client.suite",
    "load_settings": "settings",
    "on_each_device": "client.each_device",
    "open_client": "client.connect",
    "open_lab": "runs.lab",
    "read_accepted": "client.accepted_findings",
    "read_cases": "cases.files",
    "save_attachments": "client.attachments",
    "save_exploration": "client.exploration_files",
    "write_report": "client.reports",
}


def __getattr__(name: str) -> object:
    """Each name loads on first use, which keeps `mobiletester --help` quick."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
