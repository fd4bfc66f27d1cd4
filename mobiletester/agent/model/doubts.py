"""Actions that are probably not what the step means, as a weak model gives them."""

from collections.abc import Sequence

from devices import Element, Key, Role, Screen
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import mentions, stems
from mobiletester.agent.language.values import unquoted_value
from mobiletester.agent.language.vocabulary import ENGLISH, words
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.model.vetting import is_aside, texts_of
from mobiletester.agent.plans.actions import Action, Press, ScrollTo, Tap, Toggle, Type
from mobiletester.agent.plans.locator import context, find
from mobiletester.agent.view import quote

_ASKS_FOR = {
    "long_press": words(r"long\w*|hold\w*"),
    "double_tap": words(r"double\w*|twice"),
    "scroll_to": words(r"scroll\w*|slide|swipe|find|bring|look|reach|down|up"),
    Key.ENTER: words(r"enter|return|key\w*|submit|search|send|confirm|go|done"),
}
_GOES = words(r"opens?|go(?:es)?|navigates?|visits?|returns?")


def doubt(actions: Sequence[Action], clause: Clause, screen: Screen, done: Sequence[str]) -> None:
    """The model is told once, and may insist. `done` is what earlier actions named.

    Only the first action is known to be meant for this screen.
    """
    _doubt_value(actions, clause, done)
    first = actions[0]
    how = first.key if isinstance(first, Press) else first.do
    is_unasked = how in _ASKS_FOR and ENGLISH.search(clause.outline) and not _ASKS_FOR[how].search(clause.outline)
    found = find(first.target, screen) if first.target else []
    if is_unasked and not (isinstance(first, ScrollTo) and (actions[1:] or not found)):
        raise ObjectionError(f"the step asks for no {how}; to use an element, tap it")
    if not isinstance(first, Tap | Toggle | Type) or first.only_if or is_aside(first, clause):
        return
    if not found and not mentions(clause.text, first.target.label):
        raise ObjectionError(f"there is no {first.target} on the screen")
    for element in found[:1]:
        _doubt_element(first, element, clause, screen, stems(clause.text) - stems(" ".join(done)))


def _doubt_value(actions: Sequence[Action], clause: Clause, done: Sequence[str]) -> None:
    """No more than a doubt, since `Put zero in the box` may well mean "0"."""
    value = unquoted_value(clause)
    is_typing = any(isinstance(action, Type) for action in actions)
    if value and is_typing and not any(mentions(text, value) for text in (*done, *texts_of(actions))):
        raise ObjectionError(f"the step's text to type is {quote(value)}")


def _doubt_element(action: Action, element: Element, clause: Clause, screen: Screen, wanted: set[str]) -> None:
    is_typing = isinstance(action, Type)
    if isinstance(action, Type) and element.role is not Role.FIELD and not action.text:
        raise ObjectionError(f"{action.target} is no field; to use it, tap it")
    is_control = element.tappable or any(holder.tappable for holder in screen.ancestors(element))
    if not is_control and (is_typing or mentions(clause.text, element.label)):
        return
    fit = stems(" ".join(context(element, screen))) & wanted if is_control else set()
    controls = [other for other in screen.shown if other.tappable and other.enabled]
    rivals = [other for other in controls if (other.role is Role.FIELD) is is_typing and other.label != element.label]
    if is_typing and element.role is Role.FIELD:  # "First name" is no better for "the last name".
        rivals = [rival for rival in rivals if stems(rival.label) <= stems(clause.text)]
    # Of two that fit as well, the one that says less besides.
    rivals.sort(key=lambda rival: (-len(stems(rival.label) & wanted), len(rival.label)))
    if rivals and stems(rivals[0].label) & wanted > fit:
        raise ObjectionError(f"{quote(rivals[0].label)} fits the step's words better")
    if rivals and not is_control:
        raise ObjectionError(f"{action.target} is no control")


def is_complete(actions: Sequence[Action], clause: Clause) -> bool:
    """Whether a single order has been carried out, though the model says that there is more."""
    last = actions[-1]
    is_entry = isinstance(last, Toggle) or (isinstance(last, Type) and mentions(clause.text, last.text))
    return (
        clause.is_single and not last.only_if and (is_entry or (isinstance(last, Tap) and not _left(actions, clause)))
    )


def overreaches(done: Sequence[Action], action: Action, clause: Clause) -> bool:
    """Whether, after using what a single order names, the model goes on to something that it does not."""
    left = _left(done, clause)
    has_begun = left != _left((), clause) and isinstance(done[-1], Tap) and not done[-1].only_if
    return (
        clause.is_single
        and has_begun
        and isinstance(action, Tap | Toggle | Type)
        and _left([*done, action], clause) == left
    )


def destination(done: Sequence[Action], action: Action, clause: Clause) -> str:
    """The name of the screen that a goal asks for, if the model would tap its way there a second time."""
    last = done[-1]
    is_again = isinstance(last, Tap) and isinstance(action, Tap) and mentions(action.target.label, last.target.label)
    is_all = _GOES.match(clause.order) and not _left([last], clause)
    return last.target.label if isinstance(last, Tap) and is_again and is_all else ""


def _left(actions: Sequence[Action], clause: Clause) -> set[str]:
    """The clause's words, past its verb, that no action has met."""
    return stems(clause.order.partition(" ")[2]) - stems(" ".join(texts_of(actions)))
