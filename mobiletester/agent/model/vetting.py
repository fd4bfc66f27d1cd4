"""Testing a model's actions against the step, before any of them reaches the phone."""

import re
from collections.abc import Sequence

from devices import Element, Role, Screen
from mobiletester.agent.checking.checks import merged_hint, trouble
from mobiletester.agent.errors import ObjectionError, StepFailedError
from mobiletester.agent.language.matching import later_names, mentions, parts, same, stems
from mobiletester.agent.language.values import unquoted_value
from mobiletester.agent.language.vocabulary import TROUBLE, words
from mobiletester.agent.language.wording import QUOTED, Clause, Kind, inner
from mobiletester.agent.model.grounding.survival import require_survival
from mobiletester.agent.plans.actions import Action, OpenLink, Press, Remember, Tap, Toggle, Type, Wait
from mobiletester.agent.plans.locator import Locator, find, neighbours
from mobiletester.agent.view import quote

CONTAINERS = (Role.LIST, Role.DIALOG)
"""A tap on one of these hits whatever lies in its middle."""

_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]
_ORDINAL = re.compile(rf"\b(?:({'|'.join(_ORDINALS)})|(\d{{1,3}})(?:st|nd|rd|th)) ", re.IGNORECASE)
_VARYING = re.compile(
    rf"\b(?:{'|'.join(_ORDINALS)}|\d+(?:st|nd|rd|th)|last|top|any|random\w*|available|free|cheapest|dearest|priciest|"
    r"most|least|(?:low|high|new|old|lat|earli|near|clos|bigg|small|larg)est|today|tomorrow|yesterday|tonight|"
    r"next (?:week|month|year|\w+day)|unique)\b",
    re.IGNORECASE,
)
_DATED = re.compile(r"\b(?:today|tomorrow|yesterday|tonight|current (?:date|time|month|year))\b", re.IGNORECASE)
_PLACE = re.compile(
    r"\b(?:in|under|beside|near|next to|of|for|from|below|above|on the|within)(?: the)? $", re.IGNORECASE
)
_BESIDE = re.compile(r"\b(?:next to|beside) (?P<row>(?:(?! and | then )[^,;])+)", re.IGNORECASE)
_FURNITURE = words(r"title|bar|icon|logo|avatar|picture|name|box|top|row|item|first|second|third|last")
_ABOUT_PROMPTS = re.compile(
    r"allow|den(?:y|ies)|grant|permi|prompt|dialog|alert|pop.?up|access|refuse|decline", re.IGNORECASE
)
_DISMISSAL = re.compile(
    r"(?:maybe |remind me )?later|not now|no,? thanks?(?: you)?|skip|close|dismiss|got it|ok(?:ay)?|[x×✕]",
    re.IGNORECASE,
)
_BLANK_AREA = words(
    r"anywhere|outside|background|elsewhere|(?:empty|blank) (?:area|space|spot|part|place)|(?:tap|click)s? away"
)
_TOUCHES = words(r"(?:tap|click|press|hit|push|touch|submit|save)(?:e?s)?")
_KEYBOARD = words(r"key(?:board|pad)?|return|backspace")
_DISMISSES = re.compile(r"\b(?:clos|dismiss|skip|confirm|accept|acknowledg|declin|cancel)", re.IGNORECASE)


def vet(action: Action, clause: Clause, screen: Screen) -> None:
    """Rules for each action, on the screen that it is about to meet. All placeholders have been filled."""
    if isinstance(action, OpenLink) and action.text not in clause.text:
        raise ObjectionError("a link may be opened only when the step gives it")
    if not isinstance(action, Tap | Toggle) or len(found := find(action.target, screen)) != 1:
        return
    element = found[0]
    is_backdrop = element.role is Role.LIST and _BLANK_AREA.search(clause.outline)
    if element.role in CONTAINERS and not is_backdrop and _holds_controls(element, screen):
        raise ObjectionError(
            f"a tap on a {element.role} hits whichever entry lies in its middle; give the entry as the target"
        )
    _vet_merged(element, clause)
    _vet_ordinal(element, clause, screen)
    _vet_twin(element, clause, screen)
    _vet_row(element, clause, screen)
    if mentions(clause.text, element.label) or _ABOUT_PROMPTS.search(clause.text):
        return
    if screen.system_dialog and element.shown:
        raise StepFailedError(f"a system dialog is in the way, and the step does not ask for {quote(element.label)}")
    if is_aside(action, clause) and (complaint := trouble(screen)) and not TROUBLE.search(clause.text):
        raise StepFailedError(f"the app says {quote(complaint)}, and the step does not ask to dismiss that")


def is_aside(action: Action, clause: Clause) -> bool:
    """Whether it only waves away something that the step knows nothing of, such as a plea for a rating."""
    if not isinstance(action, Tap) or not _DISMISSAL.fullmatch(action.target.label):
        return False
    return not (mentions(clause.text, action.target.label) or _DISMISSES.search(clause.outline))


def vet_whole(actions: Sequence[Action], clause: Clause, screen: Screen, literal: Action | None) -> None:
    """Rules for all the actions of a clause that has no expectations to prove it by."""
    if not clause.conditional:
        certain = [action for action in actions if not action.only_if]
        is_idle = all(isinstance(action, Wait | Remember) for action in certain)
        asks_for_input = re.match(
            r"tap|click|press|type|enter|select|choose|fill|scroll|swipe", clause.order, re.IGNORECASE
        )
        if not certain or (is_idle and asks_for_input):
            raise ObjectionError("it does nothing that the step asks for")
    if literal and not any(_is_same(action, literal, screen) for action in actions):
        raise ObjectionError(f"the step's own words ask for something else: {literal}")
    _vet_value(actions, clause)
    if _TOUCHES.match(clause.order):
        _vet_touch(actions, clause, screen)
    # Quotes that say where to look need only be on the screen. A condition's other branches are not taken.
    places = [inner(match) for match in QUOTED.finditer(clause.text) if _PLACE.search(clause.text[: match.start()])]
    context = [text for text in places if any(mentions(element.label, text) for element in screen.shown)]
    if not clause.conditional:
        require_survival(clause, texts_of(actions), context=context)
    elif clause.quotes and not any(mentions(text, quoted) for quoted in clause.quotes for text in texts_of(actions)):
        raise ObjectionError(f"it leaves out the step's {quote(clause.quotes[0])}")


def vet_resumption(replayed: Sequence[Action], actions: Sequence[Action], screen: Screen) -> None:
    """A model that takes over from a recording goes on from there, and does not begin the step again."""
    for done in replayed:
        if (
            isinstance(done, Tap)
            and not done.only_if
            and find(done.target, screen)
            and _is_same(actions[0], done, screen)
        ):
            raise ObjectionError(f"that has been done already: {done}")


def texts_of(actions: Sequence[Action]) -> list[str]:
    """What the actions name, type and count."""
    texts = [text for action in actions for text in (action.only_if, str(action))]
    texts += [text for action in actions if action.target for text in action.target.texts]
    return texts + [action.text for action in actions if isinstance(action, Type | OpenLink)]


def depends_on_data(clause: Clause, actions: Sequence[Action]) -> bool:
    """Whether the step leaves a choice to the day's data. In `Tap Second class` the word is just a label."""
    if clause.kind is Kind.CHECK:
        return bool(_DATED.search(clause.outline))
    labels = [action.target.label for action in actions if action.target]
    found = [match[0] for match in _VARYING.finditer(clause.outline)]
    return any(not any(mentions(label, word) for label in labels) or _DATED.match(word) for word in found)


def _holds_controls(element: Element, screen: Screen) -> bool:
    return any(inside.tappable and inside.shown for inside in screen.descendants(element))


def _vet_value(actions: Sequence[Action], clause: Clause) -> None:
    """A model may complete the step's text from what it sees, as a keyboard would."""
    value = unquoted_value(clause)
    typed = [action.text for action in actions if isinstance(action, Type) and mentions(action.text, value)]
    if typed and not any(same(text, value) for text in typed):
        raise ObjectionError(f"the text to type is {quote(value)}, and no more")


def _vet_touch(actions: Sequence[Action], clause: Clause, screen: Screen) -> None:
    """Text and keys always go through, so they must not stand in for a control that the step means."""
    if all(isinstance(action, Type) and not mentions(clause.text, action.text) for action in actions):
        raise ObjectionError("the step asks for no typing; tap the control that does this")
    is_unasked = all(isinstance(action, Press) and not mentions(clause.text, action.key) for action in actions)
    if is_unasked and not _KEYBOARD.search(clause.outline):
        for element in screen.shown:
            if element.tappable and mentions(clause.text, element.label):
                raise ObjectionError(f"the step asks for no key; tap {quote(element.label)}")


def _vet_merged(element: Element, clause: Clause) -> None:
    text = clause.text.lower()
    for name in [] if mentions(text, element.label) else later_names(element.label):
        # In `Tap Milk` the row is meant. In `Tap Remove next to Milk` it is not.
        if mentions(text, name) and not 0 <= text.find(parts(element.label)[0].lower()) < text.find(name.lower()):
            raise StepFailedError(merged_hint(name, element))


def _vet_ordinal(element: Element, clause: Clause, screen: Screen) -> None:
    for match in _ORDINAL.finditer(clause.outline):
        named = clause.text[match.end() :].lstrip("\"“'‘")
        if element.label and same(named[: len(element.label)], element.label):
            wanted = int(match[2]) if match[2] else _ORDINALS.index(match[1].lower()) + 1
            twins = find(Locator(role=element.role, label=element.label), screen)
            twins.sort(key=lambda twin: (twin.bounds.top, twin.bounds.left))
            if not 0 < wanted <= len(twins):
                raise StepFailedError(f"there is no {match[0]}{quote(element.label)}: the screen has {len(twins)}")
            if twins[wanted - 1] is not element:
                raise ObjectionError(f"that is not the {match[0]}{quote(element.label)}")


def _vet_twin(element: Element, clause: Clause, screen: Screen) -> None:
    twins = [twin for twin in find(Locator(role=element.role, label=element.label), screen) if twin is not element]

    def named(twin: Element) -> set[str]:
        labels = [other.label for other in neighbours(twin, screen) if other.label != element.label]
        beside = [label for label in labels if mentions(clause.text, label)]
        return {row for row in beside if find(Locator(label=element.label, near=(row,)), screen) == [twin]}

    if element.label and not named(element) and (rows := [row for twin in twins for row in named(twin)]):
        raise ObjectionError(f"that is not the {quote(element.label)} beside {quote(rows[0])}")


def _vet_row(element: Element, clause: Clause, screen: Screen) -> None:
    """When the named row is missing, the only such button left is another row's."""
    for match in _BESIDE.finditer(clause.outline):
        what, row = clause.text[: match.start()], clause.text[slice(*match.span("row"))]
        around = stems(" ".join([element.label, *(other.label for other in neighbours(element, screen))]))
        is_meant = mentions(what, element.label) or clause.is_single
        if is_meant and stems(_FURNITURE.sub("", row)) and not stems(row) & around:
            raise ObjectionError(f"{quote(element.label or element.id)} is not beside {quote(row)}")


def _is_same(action: Action, literal: Action, screen: Screen) -> bool:
    if isinstance(literal, Tap) and isinstance(action, Tap | Toggle):
        return find(action.target, screen) == find(literal.target, screen)
    if isinstance(literal, Type) and isinstance(action, Type):
        return action.text == literal.text and find(action.target, screen) == find(literal.target, screen)
    return not isinstance(literal, Tap | Type)
