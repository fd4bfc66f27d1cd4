"""How soon to try a move. Its price is in actions, and is added to those of the way to it."""

from collections.abc import Sequence

from devices import Role
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.forms import empty_fields, ends_form
from mobiletester.runs.explore.graph import Graph, Move, Outcome, Transition, Verb
from mobiletester.runs.explore.states import State
from mobiletester.runs.explore.texts import name_of

SOON, LATER, LATE, LAST = 1.0, 4.0, 12.0, 40.0

_IN_BAR = 0.6
"""A bar's controls mostly leave the screen, so they come after the screen's own."""
_SAMPLE = 3
"""After this many rows of a group have had one result, the others are taken to have it too."""
_SMALL_GROUP = 8
_MAX_REPEATS = 8
_MAX_SCROLLS = 10
_NEXT_TO = 4
"""How many elements after a field may belong to it."""


def price(graph: Graph, state: State, move: Move, labels: frozenset[str]) -> float | None:
    """None if the move is not worth making. `labels` are the state's texts as they last were."""
    tries = graph.tries(state, move)
    if move.verb is Verb.SCROLL:
        return _of_scrolling(graph, state, tries)
    if tries:
        return _of_repeating(tries, labels)
    if move.verb is Verb.BACK:
        arrival = next(iter(graph.offers[state].values()))
        return LAST if arrival and not graph.is_shared(arrival.source, arrival.move) else None
    control = state.controls[move.key]
    own = _of_tapping(graph, state, control) if move.verb is Verb.TAP else _of_form(graph, state, move, control)
    if own is None or (sampled := _of_sampling(graph, state, move, control)) is None:
        return None
    return own + sampled + 2 * LATER * ((state, move.key) in graph.risky)


def is_promising(graph: Graph, state: State, move: Move) -> bool:
    """Whether the move is likely to open a screen, however little the state's other controls have done."""
    if not (control := state.controls.get(move.key)) or move.verb is Verb.ENTER:
        return False
    if control.element.role is not Role.LINK:
        return ends_form(state, control)
    members = (each for each in state.controls.values() if control.group and each.group == control.group)
    results = [tries[0].target for each in members if (tries := graph.tries_on_page(state, Move(Verb.TAP, each.key)))]
    has_stayed = any(each and each.page == state.page for each in results)
    return not (has_stayed or graph.tries_anywhere(move) or _is_helper(state, control))


def _of_tapping(graph: Graph, state: State, control: Control) -> float | None:
    move = Move(Verb.TAP, control.key)
    if graph.tries(state, Move(Verb.SUBMIT, control.key)):
        return None
    own = _IN_BAR if control.in_bar else 0.0 if control.element.role is Role.LINK or ends_form(state, control) else 0.3
    own += SOON * (not control.element.tappable) + 0.2 * control.is_toggle + LATER * _is_helper(state, control)
    own += 2 * SOON * ((control.number > 1 and not control.group) or _has_tried_namesake(graph, state, control))
    if not (elsewhere := graph.tries_anywhere(move)):
        return own
    if on_page := graph.tries_on_page(state, move):
        return None if any(each.outcome is Outcome.FAILED for each in on_page) else own + LATE
    if ends_form(state, control) and not control.in_bar:  # Each form has code of its own.
        return own
    if graph.is_shared(state, move) or graph.is_common(move):
        return LAST
    is_known_to_stay = all(each.stays and each.outcome is not Outcome.UNCHANGED for each in elsewhere)
    return own + (LATE if is_known_to_stay else SOON)


def _of_form(graph: Graph, state: State, move: Move, control: Control) -> float | None:
    """A button is first tapped as the form is. The form is filled for it only if that led nowhere."""
    fields = len(empty_fields(state.first.controls.values()))
    if move.verb is Verb.ENTER:
        has_button = any(
            each.verb is Verb.SUBMIT and ends_form(state, state.controls[each.key]) for each in graph.offers[state]
        )
        return LATE + fields if has_button else SOON + fields / 2
    plain = Move(Verb.TAP, move.key)
    tries = graph.tries(state, plain)
    if plain in graph.offers[state] and not (tries and tries[-1].stays):
        return None
    if tries and tries[-1].outcome is Outcome.UNCHANGED and ends_form(state, control):
        return LATE if graph.tries_on_page(state, move) else -SOON  # Only a filled form can show that it is dead.
    others = (
        each for each in state.controls.values() if each.key == move.key or (each.group and each.group == control.group)
    )
    is_repeat = any(graph.tries_on_page(state, Move(Verb.SUBMIT, each.key)) for each in others)
    # It comes before the form's other buttons, one of which leaves the form.
    return fields / 4 + (-2 * SOON if ends_form(state, control) and not is_repeat else LATE)


def _of_sampling(graph: Graph, state: State, move: Move, control: Control) -> float | None:
    """Rows of data all open one screen, and a few tries show that. The rows of a menu each open another."""
    if not control.group:
        return 0.0
    members = [each for each in state.controls.values() if each.group == control.group]
    tried = [tries[0] for each in members if (tries := graph.tries_on_page(state, Move(move.verb, each.key)))]
    results = {_result(each) for each in tried}
    if len(tried) - len(results) < (1 if control.has_figures else _SAMPLE - 1) or len(results) > len(tried) / 2:
        has_only_stayed = all(each.stays for each in tried) and not ends_form(state, control)
        return SOON * (len(tried) if has_only_stayed else len(tried) > len(results)) + 0.1 * (not control.element.shown)
    return LATE if len(members) <= _SMALL_GROUP else None if control.is_row and len(tried) >= _SAMPLE else LAST


def _result(transition: Transition) -> object:
    """Pages of data that did not merge, such as articles, count as one result."""
    target, control = transition.target, transition.control
    if target and control and control.has_figures and not transition.stays:
        return target.first.structure.layer, target.first.structure.lists
    return target or transition.outcome


def _of_repeating(tries: Sequence[Transition], labels: frozenset[str]) -> float | None:
    last = tries[-1]
    if last.move.verb is not Verb.TAP or not last.stays or not last.control or last.control.is_toggle:
        return None
    # Such as Next in a tour, which is tapped on each page that it has turned to.
    pages = {each.result for each in tries if each.news and _names(each.labels) - _names(each.result)}
    is_turning = last.outcome is Outcome.CHANGED and not last.control.in_bar and len(tries) < _MAX_REPEATS
    if is_turning and pages - {each.labels for each in tries}:
        return 0.0
    has_new_data = last.outcome is Outcome.UNCHANGED and labels != last.labels
    return LATE if has_new_data and len(tries) < 2 else None


def _names(labels: frozenset[str]) -> set[str]:
    return set(map(name_of, labels))


def _of_scrolling(graph: Graph, state: State, tries: Sequence[Transition]) -> float | None:
    if not tries:  # A tree that has what is out of sight may still load more at its end.
        return LAST if any(not each.element.shown for each in state.first.controls.values()) else SOON
    last = tries[-1]
    if last.outcome is not Outcome.CHANGED or len(tries) >= _MAX_SCROLLS:
        return None
    revealed = [each for key, each in state.controls.items() if key not in state.first.controls and each.element.shown]
    return LATER * len(tries) if revealed and all(each.has_figures for each in revealed) else SOON * len(tries)


def _has_tried_namesake(graph: Graph, state: State, control: Control) -> bool:
    """Whether a control of the same name has been tapped and has kept the page open, as a filter's "All" does."""
    namesakes = (each for each in state.controls.values() if each.name == control.name and each is not control)
    tries = (each for other in namesakes for each in graph.tries_on_page(state, Move(Verb.TAP, other.key)))
    return any(each.target and each.target.page == state.page for each in tries)


def _is_helper(state: State, control: Control) -> bool:
    """Whether it belongs to a field of a long form, as a date picker does. Such a control opens no other screen."""
    entry = state.entry
    if entry and entry.control and entry.source.page == state.page and control.key not in entry.source.first.controls:
        return _is_helper(entry.source, entry.control)
    fields = [each.element for each in state.first.controls.values() if each.is_field]
    if len(fields) < 2 or control.in_bar or ends_form(state, control):
        return False
    is_between = fields[0].number < control.element.number < fields[-1].number
    is_beside = any(0 < control.element.number - field.number <= _NEXT_TO for field in fields)
    is_repeated = not control.element.label or any(
        each.name == control.name and each.number > 1 for each in state.controls.values()
    )
    return (is_between and control.element.role is Role.BUTTON) or (is_beside and is_repeated)
