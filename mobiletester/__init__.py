"""Run plain-language test steps on Android, iOS and React Native apps.

async with open_lab(load_settings()) as lab:
    queued = await lab.runs.submit(Case(goal="Sign in", package_name="com.example.myapp", steps=("Tap Login",)))
    run = await lab.runs.wait(queued.id)
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mobiletester.cases.case import Case
    from mobiletester.reports.run import Run, RunStatus
    from mobiletester.runs.job import RunOptions
    from mobiletester.runs.lab import open_lab
    from mobiletester.settings import load_settings

__all__ = ["Case", "Run", "RunOptions", "RunStatus", "load_settings", "open_lab"]

_HOMES = {
    "Case": "cases.case",
    "Run": "reports.run",
    "RunOptions": "runs.job",
    "RunStatus": "reports.run",
    "load_settings": "settings",
    "open_lab": "runs.lab",
}


def __getattr__(name: str) -> object:
    """Each name loads on first use, which keeps `mobiletester --help` quick."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
