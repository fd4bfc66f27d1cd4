"""Which fields belong to a button, and what to type into them with no model."""

import re
from collections.abc import Collection, Iterable

from devices import Element, Role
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


def fields_for(button: Control, controls: Collection[Control]) -> list[Control]:
    """The fields that the button may submit: those before it, or for a button in a bar, a form that has no other."""
    element = button.element
    if element.role is not Role.BUTTON or button.is_row:
        return []
    fields = [each for each in controls if is_editable(each)]
    if button.in_bar:  # The button on the left goes back.
        buttons = (
            each.element for each in controls if each.element.role is Role.BUTTON and not (each.in_bar or each.is_row)
        )
        has_own = any(fields and each.number > fields[-1].element.number for each in buttons)
        return [each for each in fields if element.bounds.left > each.element.bounds.centre.x and not has_own]
    return [each for each in fields if each.element.number < element.number]


def ends_form(state: State, button: Control) -> bool:
    """Whether the button is where a form has the one that submits it: next after its fields, last, or in the bar."""
    controls = (state.first.controls if button.key in state.first.controls else state.controls).values()
    if not (fields := fields_for(button, controls)) or button.in_bar:
        return bool(fields)
    end = max(each.element.number for each in controls if is_editable(each))
    after = [each for each in controls if each.element.number > end and not each.in_bar and fields_for(each, fields)]
    ends = [*after[:1], *after[-1:] * (len(fields) > 1)]
    return any(each.key == button.key or (button.group and each.group == button.group) for each in ends)


def text_for(field: Element) -> str:
    if field.password:
        return _PASSWORD
    if mask := _DATE_MASK.search(f"{field.label} {field.detail}"):
        return f"${{today+7d:{_MASK_PART.sub(_directive, mask[0])}}}"
    return _BY_TYPE.get(field.input_type, _ANY_TEXT)


def _directive(part: re.Match[str]) -> str:
    letters = part[0].upper()
    return "%Y" if len(letters) == 4 else "%m" if letters == "MM" else "%y" if letters == "YY" else "%d"
