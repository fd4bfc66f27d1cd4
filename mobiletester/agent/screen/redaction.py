"""Removes secrets from a screen. Every screen passes through here, so later code cannot leak what an app shows."""

from collections.abc import Collection
from dataclasses import replace

from devices import Element, Screen
from mobiletester.cases.secrets import Secrets, names_in


def redact_screen(screen: Screen, secrets: Secrets, secret_fields: Collection[tuple[str, str]] = ()) -> Screen:
    """Redact the screen. `secret_fields` (id, label) were given a secret, and may hold an unrecognizable part of it."""
    if not secrets:
        return screen

    def is_redacted(text: str) -> bool:
        return any(name in secrets for name in names_in(text))

    def concealed(element: Element) -> Element:
        if element.options:
            element = replace(element, options=tuple(map(secrets.redact, element.options)))
        texts = (element.label, element.detail, element.value, element.id, element.inner_id)
        label, detail, value, identifier, inner_id = clean = tuple(map(secrets.redact, texts))
        # A screen may be redacted twice, and then the value is a placeholder already.
        if value and value == element.value and (identifier, label) in secret_fields and not is_redacted(value):
            hidden = replace(element, value="•" * len(value), password=True, redacted=not element.is_masked)
            return replace(hidden, label=label, detail=detail)
        if clean == texts:
            return element
        return replace(element, label=label, detail=detail, value=value, id=identifier, inner_id=inner_id)

    error = screen.script_error and secrets.redact(screen.script_error)
    return replace(screen, elements=tuple(map(concealed, screen.elements)), script_error=error)
