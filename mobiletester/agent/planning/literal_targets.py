"""Reads a target that says which of several elements it means, such as `"Remove" next to "Oat milk"`."""

import re

from devices import Role
from mobiletester.agent.screen.locator import Locator
from mobiletester.agent.steps.step import QUOTED, blank_quotes, inner, unquoted

_Q = r'"_+"'
_ROLE = "|".join(Role)
# Only "unlabelled" names an element by its role. `The button next to "Tea"` may mean one that has a label.
_TARGET = re.compile(
    rf"(?:the )?(?:(?P<label>{_Q})(?: (?P<role>{_ROLE}))?|unlabell?ed (?P<bare>{_ROLE}))(?P<near>(?: next to {_Q})*)"
    r"(?: \(number (?P<nth>-?[1-9]\d{0,3})\))?(?: \(key (?P<key>[1-9]\d?) of (?P<keys>[1-9]\d?)\))?",
    re.IGNORECASE,
)


def qualified_target(phrase: str) -> Locator | None:
    """The locator that the phrase spells out. None if it is only a name, or not in this form."""
    match = _TARGET.fullmatch(blank_quotes(phrase))
    if not match or not any(found for group, found in match.groupdict().items() if group != "label"):
        return None
    role = match["role"] or match["bare"]
    return Locator(
        role=Role(role.lower()) if role else None,
        label=unquoted(phrase[slice(*match.span("label"))]) if match["label"] else "",
        near=tuple(map(inner, QUOTED.finditer(phrase[slice(*match.span("near"))]))),
        nth=int(match["nth"] or 0),
        key=(int(match["key"]), int(match["keys"])) if match["key"] else None,
    )
