"""Situations in which a control that did nothing may work after all.

A minus button at its limit works after the plus beside it, and a link to the open page works from another page.
"""

from collections.abc import Callable, Iterator
from typing import Protocol

from devices import Role, Screen
from devices.outline import on_one_line
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.forms import DIGITS, fields_for, is_editable
from mobiletester.runs.explore.graph import Graph, Move, Outcome, Verb
from mobiletester.runs.explore.move_runner import Action, action_on
from mobiletester.runs.explore.possible_problems import DeadControl
from mobiletester.runs.explore.replays import steps_of
from mobiletester.runs.explore.routes import Routes

_NEIGHBOURS = 2


class StepWriter(Protocol):
    def write_step(self, action: Action, screen: Screen, *, expect_effect: bool = False) -> PassedStep: ...


def tap_expecting_effect(control: Control, screen: Screen, writer: StepWriter) -> PassedStep:
    return writer.write_step({"do": "tap", "target": control.element}, screen, expect_effect=True)


def counterexamples(
    problem: DeadControl, steps: list[PassedStep], graph: Graph, routes: Routes, writer: StepWriter
) -> Iterator[list[PassedStep]]:
    """Cases that pass if the control works. `steps` are those of the case in which it does not."""
    if problem.control.element.role in (Role.SWITCH, Role.CHECKBOX):
        return
    state, control, screen = problem.transition.source, problem.control, problem.view.screen
    distance = _distance_from(control)
    others = sorted((each for each in problem.allowed.values() if each.key != control.key), key=distance)
    others = [each for each in others if each.name not in graph.dangerous]

    def after(*actions: Action) -> list[PassedStep]:
        return [*steps[:-1], *(writer.write_step(each, screen) for each in actions), steps[-1]]

    def may_help(other: Control) -> bool:
        tries = graph.tries(state, Move(Verb.TAP, other.key))
        if not other.element.enabled or is_editable(other) or (other.in_bar and not control.in_bar):
            return False
        if not tries:
            return _are_neighbours(control, other)
        keeping = [each for each in tries if each.target and control.key in each.target.controls]
        has_changed = any(each.stays and each.outcome is Outcome.CHANGED for each in keeping)
        # A neighbour that left the tree as it was may have changed the picture, as a key of a PIN pad does.
        return has_changed or (bool(keeping) and _are_neighbours(control, other))

    for other in list(filter(may_help, others))[:_NEIGHBOURS]:
        yield after(action_on(other, screen))
    # It may ignore text that is not a number, or have just the value that it would set.
    field = next(filter(is_editable, others), None)
    if field and (fields_for(control, others) or _are_neighbours(control, field)) and not field.element.password:
        yield after({"do": "type", "target": field.element, "text": DIGITS})
    if control.element.role is not Role.BUTTON or control.in_bar or graph.is_common(Move(Verb.TAP, control.key)):
        for elsewhere in graph.states.all:
            same = elsewhere.first.controls.get(control.key)
            is_same = same and same.element.bounds == control.element.bounds and not same.element.selected
            is_offered = Move(Verb.TAP, control.key) in graph.offers[elsewhere]
            if (
                same
                and is_same
                and is_offered
                and elsewhere is not state
                and (route := routes.to(elsewhere)) is not None
            ):
                yield [*steps_of(route), tap_expecting_effect(same, elsewhere.first.screen, writer)]
                break


def _are_neighbours(one: Control, other: Control) -> bool:
    return bool(one.group and one.group == other.group) or on_one_line(one.element.bounds, other.element.bounds)


def _distance_from(control: Control) -> Callable[[Control], tuple[bool, int]]:
    return lambda other: (not _are_neighbours(control, other), abs(other.element.number - control.element.number))
