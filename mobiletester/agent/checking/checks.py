"""Testing an expectation against what was seen. Every PASS of a check is written here."""

import operator
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

from devices import Element, Obstacle, Role, Screen
from mobiletester.agent.checking.rows import may_go_on, rows_like
from mobiletester.agent.checking.values import ranks, reads
from mobiletester.agent.language.matching import amount, id_words, later_names, mentions, nearest, plain, same, says
from mobiletester.agent.language.vocabulary import FLEETING, GOING, TOAST, TROUBLE
from mobiletester.agent.memory import text_of
from mobiletester.agent.plans.expectations import COMPARISONS, ROWS, STATES, Expectation, Test
from mobiletester.agent.plans.locator import Locator, find
from mobiletester.agent.view import quote

COUNT = re.compile(r"(>=|<=|>|<|=?)\s*(\d{1,9})")

_RELATIONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_IDENTIFIER = re.compile(r"[A-Za-z0-9]+([_.-][A-Za-z0-9]+)+|[a-z]+([A-Z][a-z0-9]+)+")
_ANY_ERROR = re.compile(r"(an |any )?error(s| messages?)?", re.IGNORECASE)
_LONGEST_COMPLAINT = 120  # A longer text is an article that happens to hold such a word.
_PAGE_HEAD = 2  # how many texts after the title may still say which page this is


@dataclass(frozen=True, slots=True)
class Sight:
    """A screen, with what is known of the moments before it."""

    screen: Screen
    settled: bool = True
    passed: tuple[Element, ...] = ()
    """What came and went since the last input."""
    lingering: frozenset[str] = frozenset()
    """The labels that have been there since before the last input. A toast among them says nothing of it."""


@dataclass(frozen=True, slots=True)
class Outcome:
    holds: bool
    seen: str
    elements: tuple[Element, ...] = ()
    lost: bool = False
    """Whether it fails only because its element cannot be found."""


def check(expectation: Expectation, sight: Sight, step: str, *, exact: bool = False) -> Outcome:
    """`step` is the tester's words, quotes left out. `exact` takes the expectation to the letter."""
    screen, test, text, target = sight.screen, expectation.test, expectation.text, expectation.target
    if test is Test.JUDGED:
        return Outcome(text.startswith("yes: "), f"the model's opinion: {text}")
    if not screen.readable:
        return Outcome(False, "the screen has no readable text")
    if test is Test.SCREEN:
        return _screen_is_open(text, screen, by_title=exact)
    if test is Test.ABSENT:
        return _absent(expectation, sight, step, exact)
    if target is None:
        return _shown(text, sight, step)
    if test in ROWS:
        return _rows(expectation, target, sight)

    found = find(target, screen)
    if len(found) != 1:
        return Outcome(False, not_found(target, found, screen), lost=True)
    element = found[0]
    if not element.shown:
        return Outcome(False, f"{target} is {element.obstacle}")
    if test in STATES:
        return _state(test, element)
    if test in COMPARISONS:
        return _compare(test, element, text, step)
    if test is Test.BEFORE:
        return _before(element, text, screen)
    return Outcome(True, str(target), (element,))


def not_found(target: Locator, found: Sequence[Element], screen: Screen) -> str:
    if found:
        return f"{len(found)} elements fit {target}; say which one, such as by what it is next to"
    name = target.label or target.like
    if element := merged_into(name, screen):
        return merged_hint(name, element)
    return f"nothing fits {target}; {instead(name, screen)}"


def merged_into(name: str, screen: Screen) -> Element | None:
    return next(
        (e for e in screen.shown if e.tappable and any(same(part, name) for part in later_names(e.label))), None
    )


def merged_hint(name: str, element: Element) -> str:
    return (
        f"{quote(name)} is only a part of the label {quote(element.label)}, so it cannot be touched by itself. "
        "In React Native, set accessible={false} on the touchable around it"
    )


def instead(wanted: str, screen: Screen) -> str:
    """What a person would want to know when `wanted` is not there."""
    texts = list(dict.fromkeys(text for element in screen.shown for text in _texts(element)))
    if not texts:
        return "the screen has no readable text"
    near = nearest(wanted, texts)
    listing = ", ".join(quote(text, 50) for text in texts[:10]) + (", …" if len(texts) > 10 else "")
    return (f"the nearest is {quote(near)}; " if near else "") + f"the screen shows {listing}"


def trouble(screen: Screen, known: Collection[str] = ()) -> str:
    """The app's message that something did not work, if it shows one that is not among the `known` labels."""
    messages = [element for element in screen.shown if _complains(element) and element.label not in known]
    return next((e.label for e in messages if not any(holder.tappable for holder in screen.ancestors(e))), "")


def _complains(element: Element) -> bool:
    return not element.tappable and len(element.label) <= _LONGEST_COMPLAINT and bool(TROUBLE.search(element.label))


def _shown(text: str, sight: Sight, step: str) -> Outcome:
    def fits(element: Element) -> bool:
        return any(says(said, text) for said in _texts(element)) or _has_id(element, text)

    fitting = [element for element in sight.screen.elements if fits(element)]
    stale = [e for e in fitting if e.label in sight.lingering and (e.role is Role.TOAST or TOAST.search(step))]
    shown = [element for element in fitting if element.shown and element not in stale]
    if shown:
        best = min(shown, key=lambda element: len(element.label))
        return Outcome(True, quote(next((said for said in _texts(best) if says(said, text)), best.id)), (best,))
    for element in _fleeting(sight, step):
        if fits(element):
            return Outcome(True, f"{quote(element.label)}, shown briefly")
    if fitting:
        why = fitting[0].obstacle or "a toast left from an earlier action"
        return Outcome(False, f"{quote(text)} is {why}; {instead('', sight.screen)}")
    return Outcome(False, instead(text, sight.screen))


def _absent(expectation: Expectation, sight: Sight, step: str, exact: bool) -> Outcome:
    text, target = expectation.text, expectation.target
    if not exact and _ANY_ERROR.fullmatch(text) and (complaint := trouble(sight.screen)):
        return Outcome(False, f"{quote(complaint)} is shown")
    # A message that came and went was shown, unless its going is the point.
    passed = [] if GOING.search(step) else [*_fleeting(sight, step), *filter(_complains, sight.passed)]
    for element in find(target, sight.screen) if target else [*sight.screen.shown, *passed]:
        if element.shown and (
            target or _has_id(element, text) or any(mentions(said, text) for said in _texts(element))
        ):
            name = text_of(element) or element.label or element.id
            seen = f"{quote(name)} " if name else f"the {element.role} "
            return Outcome(False, seen + ("was shown briefly" if element in passed else "is shown"), (element,))
    for element in filter(_complains, sight.screen.elements):
        if element.obstacle in (Obstacle.COVERED, Obstacle.KEYBOARD) and mentions(element.label, text):
            return Outcome(False, f"{quote(element.label)} is there, only {element.obstacle}")
    labels = {element.label for element in sight.screen.shown if element.label and element.role is not Role.TOAST}
    if len(labels) < 2 and labels <= sight.lingering and not any(e.role is Role.TITLE for e in sight.screen.shown):
        return Outcome(False, f"the screen has gone blank; {instead('', sight.screen)}")  # but for a toast
    if sight.screen.system_dialog:
        return Outcome(False, f"a system dialog hides the app; {instead('', sight.screen)}")
    if not sight.settled:
        return Outcome(False, "the screen was still moving or loading, so nothing can be called absent")
    return Outcome(True, "it is not on the settled screen")


def _screen_is_open(name: str, screen: Screen, *, by_title: bool) -> Outcome:
    def is_named(label: str) -> bool:
        return _bare(label) == _bare(name)

    titles = [element for element in screen.shown if element.role is Role.TITLE]
    signs = list(titles)
    if not by_title:
        signs += [element for element in screen.shown if element.selected and element.role is not Role.TEXT]
        texts = [element for element in screen.shown if element.role is Role.TEXT]
        loose = [text for text in texts if not any(ancestor.tappable for ancestor in screen.ancestors(text))]
        signs += sorted(loose, key=lambda text: text.bounds.top)[:_PAGE_HEAD]
    for sign in signs:
        if is_named(sign.label):
            return Outcome(True, f"{'selected ' * sign.selected}{sign.role} {quote(sign.label)}", (sign,))
    for element in [] if by_title else screen.shown:
        is_page = not element.tappable and element.bounds.area > screen.bounds.area // 2
        if is_page and re.search("(screen|page)$", id_words(element.id)) and is_named(id_words(element.id)):
            return Outcome(True, f"a page with id {quote(element.id)}")
    title = f"the title is {quote(titles[0].label)}" if titles else "the screen has no title"
    return Outcome(False, f"{title}; {instead('', screen)}")


def _bare(title: str) -> str:
    """A title without spaces, a count behind it or the word "screen", so that "Log in" is the Login screen."""
    return re.sub(r"\s*\(\d+\)$|\s(screen|page)$|[\s!.:-]", "", plain(title))


def _state(test: Test, element: Element) -> Outcome:
    if test in (Test.ENABLED, Test.DISABLED):
        state = Test.ENABLED if element.enabled else Test.DISABLED
    elif test in (Test.SELECTED, Test.UNSELECTED):
        state = Test.SELECTED if element.selected or element.checked else Test.UNSELECTED
    elif element.checked is None:
        return Outcome(False, f"it is a {element.role}, which is neither on nor off", (element,))
    else:
        state = Test.ON if element.checked else Test.OFF
    return Outcome(state is test, f"it is {state}", (element,))


def _compare(test: Test, element: Element, wanted: str, step: str) -> Outcome:
    text = text_of(element)
    if element.password and text:
        return Outcome(False, "its content is masked", (element,))
    if test is Test.EQUALS:
        holds = plain(text) == plain(wanted) or (element.role is not Role.FIELD and reads(text, wanted, step))
    else:
        have, bound = amount(text), amount(wanted)
        holds = have is not None and bound is not None and (have > bound if test is Test.MORE else have < bound)
    return Outcome(holds, quote(text) if text else "it is empty", (element,))


def _before(element: Element, text: str, screen: Screen) -> Outcome:
    others = [other for other in screen.shown if other is not element and says(other.label, text)]
    if not others:
        return Outcome(False, instead(text, screen))
    holds = all(_reading_order(element) < _reading_order(other) for other in others)
    return Outcome(holds, f"it comes {'before' if holds else 'after'} {quote(others[0].label)}", (element, others[0]))


def _rows(expectation: Expectation, target: Locator, sight: Sight) -> Outcome:
    screen = sight.screen
    rows = sorted(rows_like(target, screen), key=_reading_order)
    marks = tuple(row for row in rows if row.shown)
    listing = ", ".join(quote(text_of(row), 30) for row in rows[:10])
    if expectation.test is not Test.COUNT:
        if len(marks) < 2:
            return Outcome(False, f"{len(marks)} such rows are shown, which have no order", marks, lost=not rows)
        keys = ranks([text_of(row) for row in rows], by_name=expectation.text == "text")
        if keys is None:
            return Outcome(False, f"these cannot be put in one order: {listing}", marks)
        in_order = operator.le if expectation.test is Test.ASCENDING else operator.ge
        return Outcome(all(in_order(one, other) for one, other in pairwise(keys)), listing, marks)

    if not (wanted := COUNT.fullmatch(expectation.text)):
        return Outcome(False, f"{quote(expectation.text)} is no count")
    relation, count = _RELATIONS.get(wanted[1], operator.eq), int(wanted[2])
    if not relation(len(rows), count) or (rows and not marks):
        seen = f"{len(rows)}: {listing}" if rows else f"none; {instead(target.label, screen)}"
        return Outcome(False, seen, marks, lost=not rows)
    # An upper bound says that further rows are absent.
    if wanted[1] not in (">", ">=") and not sight.settled:
        return Outcome(False, "the screen was still moving or loading, so the rows cannot be counted", marks)
    if wanted[1] not in (">", ">=") and may_go_on(rows, screen):
        return Outcome(False, f"{len(rows)} fill the list, which may go on out of sight", marks)
    return Outcome(True, f"{len(rows)}: {listing}" if rows else "none", marks)


def _fleeting(sight: Sight, step: str) -> list[Element]:
    """Other text that has gone is no evidence: a page may say "Order placed" just before it fails."""
    return [element for element in sight.passed if element.role is Role.TOAST or FLEETING.search(step)]


def _texts(element: Element) -> list[str]:
    return [text for text in (element.label, element.detail, "" if element.password else element.value) if text]


def _has_id(element: Element, text: str) -> bool:
    """A plain word such as "error" is never taken for an id, which an empty box may have."""
    return text in (element.id, element.inner_id) and bool(_IDENTIFIER.fullmatch(text))


def _reading_order(element: Element) -> tuple[int, int]:
    return element.bounds.top, element.bounds.left
