"""The moves that a screen offers."""

from collections.abc import Iterator, Mapping

from devices import Role
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.forms import fields_for, is_editable
from mobiletester.runs.explore.graph import BACK, SCROLL, Move, Verb
from mobiletester.runs.explore.states import View


def moves_on(view: View, allowed: Mapping[str, Control], *, has_avoided: bool) -> Iterator[Move]:
    """`has_avoided` says that the screen has shown an avoided control, which may now be out of the tree."""
    for key, control in allowed.items():
        element = control.element
        is_chosen = (element.role is Role.TAB and element.selected) or (element.role is Role.RADIO and element.checked)
        if element.enabled and not is_editable(control) and not is_chosen:
            yield Move(Verb.TAP, key)
        if fields_for(control, allowed.values()):
            yield Move(Verb.SUBMIT, key)
    # Enter may press any button of the form.
    if (
        not has_avoided
        and len(allowed) == len(view.controls)
        and (fields := list(filter(is_editable, allowed.values())))
    ):
        yield Move(Verb.ENTER, fields[-1].key)
    if any(each.scrollable for each in view.screen.shown):
        yield SCROLL
    yield BACK
