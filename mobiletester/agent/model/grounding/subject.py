"""The evidence must be about the thing that the step is about."""

import re
from collections.abc import Sequence

from devices import Element, Role, Screen
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import figures, id_words, mentions, stems
from mobiletester.agent.language.vocabulary import ENGLISH, NEGATION, SAME_PLACE, TROUBLE, words
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.memory import text_of
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.plans.expectations import COMPARISONS, ROWS, STATES, Expectation, Test
from mobiletester.agent.plans.locator import context
from mobiletester.agent.view import quote

_SCREEN = re.compile(
    r"(?:(?P<at>\b(?:on|in|from|of) )(?:the )?)?"
    r'(?<![\w"])(?P<name>(?:(?!the |on |to |an? |is |this |that |same |next )[\w"&-]+ ){1,3})(?:screen|page)\b',
    re.IGNORECASE,
)
_STANDS = re.compile(r"\b(?:am|is|are|be|lands?|stays?|remains?|arrives?|ends? up|back|still|now) $", re.IGNORECASE)
_ARRIVAL = words(r"opens?|opened|taken to|lands?|redirect\w*|navigat\w+|comes up|loads|arrives?|go(?:es)? to|visit")
# "Edit profile" is not the profile screen.
_ERRAND = words(rf"edit|delete|remove|change|reset|forgot|{TROUBLE.pattern}")
_NAME = r"[A-Z][a-z]+(?: [A-Z][a-z]+)*"
_PAGE_HEAD = 3


def require_screen(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """A step that names a screen takes the test `screen`, and the title must be that screen's."""
    outline, screens = grounds.clause.outline, [item for item in expect if item.test is Test.SCREEN]
    names = []
    for match in _SCREEN.finditer(outline):
        is_place = match["at"] and not _STANDS.search(outline[: match.start()])  # "The total on the cart page is 5"
        is_on_the_way = not grounds.is_check and match.end() < len(outline) - 1
        phrase = grounds.clause.text[match.start("name") : match.end()]
        is_switch = any(e.checked is not None and mentions(e.label, phrase) for e in grounds.screen.shown)
        if not (is_switch or is_place or is_on_the_way or NEGATION.search(outline)):
            names.append(grounds.clause.text[slice(*match.span("name"))].strip())
    if names and not screens:
        raise ObjectionError("the step names a screen, which takes the test screen, with the title that it should have")
    if not names and ENGLISH.search(outline) and (not grounds.acted or _ARRIVAL.match(grounds.outline)):
        names = [grounds.clause.text] if len(screens) == len(expect) else []
    for name in names:
        if not any(_is_called(item.text, name, grounds) for item in screens):
            raise ObjectionError(f"{quote(screens[0].text)} is not the screen that the step names")


def _is_called(title: str, name: str, grounds: Grounds) -> bool:
    """By its title, another word for that, or the words at its head."""
    if stems(" ".join(_ERRAND.findall(title))) - stems(name) or (
        name != grounds.clause.text and stems(" ".join(_ERRAND.findall(name))) - stems(title)
    ):
        return False
    if stems(title) & stems(name) or mentions(name, title):
        return True
    screen = grounds.screen
    texts = [e.label for e in screen.shown if e.role is Role.TEXT and not any(a.tappable for a in screen.ancestors(e))]
    head = [*texts[:_PAGE_HEAD], *(e.label for e in screen.shown if e.selected)]
    is_offered = any(e.role is Role.TAB and not e.selected and mentions(name, e.label) for e in screen.shown)
    is_synonym = any(place.search(title) and place.search(name) for place in SAME_PLACE)
    return not is_offered and (is_synonym or bool(stems(" ".join(head)) & stems(name)))


def refuse_signposts(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """A tab or a button leads to a place and a title names it. Neither shows what is there."""
    evidence = grounds.evidence(*expect)
    if not evidence or any(item.test is not Test.SHOWN for item in expect) or grounds.clause.quotes:
        return
    named = all(mentions(grounds.clause.text, element.label) for element in evidence)
    if named and _ARRIVAL.search(grounds.outline) and all(e.tappable and not e.selected for e in evidence):
        raise ObjectionError(f"{quote(evidence[0].label)} only leads there; use the test screen")
    rest = (
        stems(grounds.outline) - stems(" ".join(element.label for element in evidence)) - stems("title header heading")
    )
    is_framework = all(e.role is Role.TAB or (e.role is Role.TITLE and not grounds.is_new(expect)) for e in evidence)
    is_place = any(
        re.search(rf"\b(?:in|on|to|from) (?:the |my )?{re.escape(e.label)}", grounds.outline, re.I) for e in evidence
    )
    if rest and is_framework and is_place:
        raise ObjectionError(f"{quote(evidence[0].label)} says where to look, not what is there")


def refuse_rivals(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """The right number or state on the wrong element: another of its sort fits more of the step's words."""
    numbered = [item for item in expect if item.test in (Test.SHOWN, *COMPARISONS) and figures(item.text)]
    specific = [item for item in expect if item.test in STATES or (item in numbered and not grounds.clause.quotes)]
    screen, used = grounds.screen, grounds.evidence(*specific)
    for item in specific:
        element = next(iter(grounds.evidence(item)), None)
        if element is None and (item.test is not Test.SHOWN or any(map(str.isalpha, item.text))):
            continue
        fit = aptness(element, grounds.clause, screen) if element else set()
        sort = _sort(text_of(element) if element else item.text)
        for rival in screen.shown:
            is_like = (
                rival.tappable and rival.role is not Role.TAB if item.test in STATES else _sort(text_of(rival)) == sort
            )
            if is_like and rival not in used and aptness(rival, grounds.clause, screen) > fit:
                raise ObjectionError(f"the step is about {quote(rival.label)}; give that as the target")


def aptness(element: Element, clause: Clause, screen: Screen) -> set[str]:
    """The words of the clause that the element, or its row, bears out."""
    return {stem for stem in stems(" ".join(context(element, screen))) & stems(clause.text) if not stem.isdigit()}


def _sort(text: str) -> set[bool]:
    """Prices are one sort of figure, and other numbers another."""
    return {bool(figure.currency) for figure in figures(text)}


def refuse_echo(expect: Sequence[Expectation], grounds: Grounds) -> None:
    for item in expect:
        is_echo = mentions(item.text, grounds.clause.order) and len(grounds.outline.split()) > 3
        if item.test in (Test.SHOWN, Test.ABSENT) and is_echo and not grounds.evidence(item):
            raise ObjectionError("that is the step itself; give the app's text that it speaks of")


def require_relevance(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """The evidence shares a word with the step. What the step only describes may be what the last input brought."""
    screen, clause = grounds.screen, grounds.clause
    texts = [text for item in expect for text in item.texts]
    for item in expect:
        for element in grounds.evidence(item)[:3]:
            texts += [id_words(holder.id) for holder in list(screen.ancestors(element))[:2] if holder.scrollable]
            texts += context(element, screen) if item.test in COMPARISONS else [element.label, id_words(element.id)]
    evidence = stems(" ".join(texts))
    is_structural = any(item.test in (*ROWS, Test.SCREEN) for item in expect)

    # Capitals in mid-sentence are how a tester cites the app without quotes.
    if grounds.is_check and not grounds.outline.istitle() and not clause.quotes:
        names = re.findall(rf"(?<=[^.!?] ){_NAME}", grounds.outline)
        listed = [
            name
            for pair in re.findall(rf"(?=\b({_NAME})(?:,| and)(?: the)? ({_NAME}))", grounds.outline)
            for name in pair
        ]
        if (names and not stems(" ".join(names)) & evidence) or any(not stems(name) & evidence for name in listed):
            raise ObjectionError("it leaves out what the step names")
    if clause.quotes or stems(clause.text) & evidence or is_structural:
        return
    # Whatever goes wrong, a title and some buttons arrive. They stand in for no warning or result.
    shown = grounds.evidence(*(item for item in expect if item.test is Test.SHOWN))
    is_furniture = any(element.tappable or element.role is Role.TITLE for element in shown)
    if not grounds.is_new(expect) or (is_furniture and grounds.is_check and ENGLISH.search(grounds.outline)):
        raise ObjectionError("it shares no word with the step")
