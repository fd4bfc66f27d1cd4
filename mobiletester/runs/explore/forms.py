"""Which fields belong to a button, and what to type into them with no model."""

import re
from collections.abc import Iterable

from devices import Element, Role
from devices.outline import on_one_line
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.states import State

DIGITS = "12"
"""For a field that refuses other text."""

# No tree says that a field is for an email address. Most other fields accept one too, and nobody gets its mail.
_ANY_TEXT = "explorer@example.com"
_PASSWORD = "Explore-2468!"
_BY_TYPE = {
    "date": "${today+7d}",
    "time": "12:00",
    "datetime-local": "${today+7d}T12:00",
    "month": "${today+7d:%Y-%m}",
    "week": "${today:%Y}-W40",
}
# As in YYYY-MM-DD, TT.MM.JJJJ or DD/MM/AAAA.
_DATE_MASK = re.compile(r"\b(?:([^\W\d_])\1(?:\1\1)?[./-]){2}([^\W\d_])\2(?:\2\2)?\b")
_MASK_PART = re.compile(r"[^\W\d_]+")


def is_editable(control: Control) -> bool:
    return control.is_field and control.element.enabled and not control.element.read_only


def empty_fields(controls: Iterable[Control]) -> list[Control]:
    return [each for each in controls if is_editable(each) and (each.element.hinting or not each.element.value)]


def fields_for(button: Control, controls: Iterable[Control]) -> list[Control]:
    """The fields that the button may submit: all for a button in a bar, and else those that come before it."""
    element = button.element
    if element.role is not Role.BUTTON or button.is_row:
        return []
    fields = [each for each in controls if is_editable(each)]
    if button.in_bar:  # The button on the left goes back.
        return [each for each in fields if element.bounds.left > each.element.bounds.centre.x]
    return [each for each in fields if each.element.number < element.number]


def ends_form(state: State, button: Control) -> bool:
    """Whether the button is where a form has the one that submits it: after its last field, or beside the title."""
    fields = [each.element for each in state.first.controls.values() if is_editable(each)]
    if not fields or button.element.role is not Role.BUTTON or button.is_row:
        return False
    is_beside_title = button.in_bar and button.element.bounds.left > state.first.screen.bounds.centre.x
    return is_beside_title or button.element.number > fields[-1].number or _is_beside(fields, button.element)


def text_for(field: Element) -> str:
    if field.password:
        return _PASSWORD
    if mask := _DATE_MASK.search(f"{field.label} {field.detail}"):
        return f"${{today+7d:{_MASK_PART.sub(_directive, mask[0])}}}"
    return _BY_TYPE.get(field.input_type, _ANY_TEXT)


def _is_beside(fields: list[Element], button: Element) -> bool:
    return len(fields) == 1 and on_one_line(fields[0].bounds, button.bounds)


def _directive(part: re.Match[str]) -> str:
    letters = part[0].upper()
    return "%Y" if len(letters) == 4 else "%m" if letters == "MM" else "%y" if letters == "YY" else "%d"
