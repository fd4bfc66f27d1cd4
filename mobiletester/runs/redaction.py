"""Cases and screens as they may be stored or shown. A secret's value may be written out in either."""

from dataclasses import replace
from typing import Any

from devices import Element, Screen
from mobiletester.cases.case import Case
from mobiletester.cases.secrets import Secrets

_TEXTS = ("label", "detail", "value", "id", "inner_id")


def redact_case(case: Case, secrets: Secrets) -> Case:
    """It still runs as it did: in what gets typed, only the exact value gives way to its placeholder."""
    return case.model_copy(
        update={
            "goal": secrets.redact(case.goal),
            "name": case.name and secrets.redact(case.name),
            "steps": tuple(map(secrets.redact_exact, case.steps)),
            "tags": tuple(map(secrets.redact, case.tags)),
            "variables": {name: secrets.redact_exact(value) for name, value in case.variables.items()},
        }
    )


def redact_screen(screen: Screen, secrets: Secrets) -> Screen:
    """For a screen that is read outside a run."""

    def redacted(element: Element) -> Element:
        texts: dict[str, Any] = {name: secrets.redact(getattr(element, name)) for name in _TEXTS}
        return replace(element, **texts)

    error = screen.script_error and secrets.redact(screen.script_error)
    return replace(screen, elements=tuple(map(redacted, screen.elements)), script_error=error)
