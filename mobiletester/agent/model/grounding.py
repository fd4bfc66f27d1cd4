"""Testing a model's expectations against the step, so that a true statement about something else proves nothing.

Each rule raises `ObjectionError`. docs/verdicts.md lists them, and what they cannot catch.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from devices import Role, Screen
from mobiletester.agent.checking.checks import Sight, check
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import NUMBER, id_words, mentions, plain, stems
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.plans.expectations import COMPARISONS, STATES, Expectation, Test
from mobiletester.agent.plans.locator import Locator, neighbours
from mobiletester.agent.view import quote


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{text})\b", re.IGNORECASE)


_NUMBER_WORDS = dict(
    zip(
        ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"],
        range(2, 13),
        strict=True,
    )
)
_NOT_ASSERTED = re.compile(
    r"\$\{[\w.]+\}|\bsteps? #?\d+|\b\d+(?:st|nd|rd|th)\b|\b\d+ times\b|\bafter \d+ (?:s|sec|seconds?)\b", re.IGNORECASE
)
_NEGATION = re.compile(
    r"n['’]t\b|[不没沒無]|ない|ません|\b(?:not|no|none|never|nothing|neither|without|cannot|gone|away|disappear\w*|vanish\w*|"
    r"hidden|hides?|absent|missing|removed?|deleted?|clos(?:e|es|ed)|dismiss\w*|empt(?:y|ied)|clear\w*|only|out|"
    r"pas|plus|aucune?|dispar\w+|nicht|kein\w*|verschw\w+|não|desapar\w+|non|niet|geen|не|нет)\b",
    re.IGNORECASE,
)
_ABSENCE = _pattern(
    r"(?:not|never|no longer|\w+n['’]t|cannot)(?: be| being)? "
    r"(?:visible|shown|show|displayed|present|there|offered|listed|appears?|see)|"
    r"disappears?|goes away|is gone|are gone|^(?:\w+ (?:that )?)?(?:there (?:is|are) )?no"
)
_SCREEN = re.compile(
    r"(?:(?P<at>\b(?:on|in|from|of) )(?:the )?)?"
    r'(?<![\w"])(?P<name>(?:(?!the |on |to |an? |is |this |that )[\w"&-]+ ){1,3})(?:screen|page)\b',
    re.IGNORECASE,
)
_ARRIVES = re.compile(r"\b(?:am|is|are|be|lands?|stays?|remains?|arrives?|ends? up|back|still|now) $", re.IGNORECASE)
_PURELY_VISUAL = _pattern(
    r"colou?r(?:s|ed)?|red|green|blue|yellow|orange|purple|pink|gr[ae]y|black|white|overlap\w*|align\w*|cent(?:e?red)|"
    r"blurr\w+|bold|italic|font|cut off|truncated|underlined|struck|strikethrough|layout"
)
_PICTORIAL = _pattern(
    r"images?|photos?|pictures?|icons?|logo|thumbnails?|avatar|map|chart|graph|video|looks?|dark|theme"
)
_REMEMBERED = _pattern(r"step \d+|noted|remembered|(?:seen|shown|saw) (?:earlier|before)")

# What a step must be tested by when it says one of these. The first that fits counts.
_STATE_WORDS = [
    (
        _pattern(r"(?:not|n't|no longer)(?: be)? (?:enabled|tappable|clickable)|gr[ae]yed out"),
        (Test.DISABLED, Test.OFF),
    ),
    (_pattern(r"(?:not|n't|no longer)(?: be)? (?:disabled)"), (Test.ENABLED, Test.ON)),
    (
        _pattern(r"(?:not|n't|no longer)(?: be)? (?:checked|ticked|selected|on$)|un(?:checked|ticked|selected)"),
        (Test.OFF, Test.UNSELECTED),
    ),
    (_pattern(r"(?:is|are|be|becomes|stays|remains|still|now) disabled"), (Test.DISABLED, Test.OFF)),
    (
        _pattern(r"(?:is|are|be|becomes|stays|remains|still|now) (?:enabled|tappable|clickable)"),
        (Test.ENABLED, Test.ON),
    ),
    (
        _pattern(r"(?:is|are|be|stays|remains|still|now) (?:checked|ticked|selected)(?! out| in)"),
        (Test.ON, Test.SELECTED),
    ),
    (_pattern(r"(?:is|are|be|stays|remains|still|now|turned|switched) on(?=$| and|,| by| after)"), (Test.ON,)),
    (_pattern(r"(?:is|are|be|stays|remains|still|now|turned|switched) off(?=$| and|,| by| after)"), (Test.OFF,)),
    (_pattern(r"descending|(?:dearest|highest|most expensive|high) (?:first|to)|z.(?:to.)?a"), (Test.DESCENDING,)),
    (_pattern(r"ascending|(?:cheapest|lowest|low) (?:first|to)|alphabetical\w*"), (Test.ASCENDING,)),
    (_pattern(r"(?:is|are|be) (?:sorted|ordered)"), (Test.ASCENDING, Test.DESCENDING, Test.BEFORE)),
    (
        _pattern(r"(?:comes?|listed|appears?|shown|is) (?:before|above|after|below) (?!\W?\d|tap|click|the app|a )"),
        (Test.BEFORE,),
    ),
]


@dataclass(frozen=True, slots=True)
class Grounds:
    """What an answer is held against. Texts are as the screen would show them, with placeholders filled."""

    clause: Clause
    sight: Sight
    earlier: Sequence[Screen]
    """For a goal, the screens on the way. For a check, the one before the last input."""
    acted: Sequence[str] = ()
    """What the clause's actions touched and typed."""


def is_purely_visual(clause: Clause, screen: Screen) -> bool:
    """Whether the clause asserts a look, such as a colour. "Green tea" on the screen makes "green" a mere word."""
    words = _PURELY_VISUAL.findall(clause.outline)
    return any(not any(mentions(element.label, word) for element in screen.elements) for word in words)


def is_pictorial(clause: Clause, screen: Screen) -> bool:
    return is_purely_visual(clause, screen) or bool(_PICTORIAL.search(clause.outline))


def ground(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if not expect:
        raise ObjectionError("it expects nothing, so nothing could be tested")
    _ground_judgement(expect, grounds)
    if all(item.test is Test.JUDGED for item in expect) and not grounds.sight.screen.readable:
        return
    tested = [item for item in expect if item.test is not Test.JUDGED]
    if grounds.clause.conditional and not grounds.acted:
        _ground_absence(tested, grounds)
        _ground_relevance(tested, grounds)
        return
    require_survival(grounds.clause, [*grounds.acted, *(text for item in tested for text in _texts(item))])
    if len(tested) == len(expect):
        _ground_sense(tested, grounds)
        _ground_absence(tested, grounds)
        _ground_screen(tested, grounds)
        _ground_relevance(tested, grounds)
        _ground_goal(tested, grounds)


def require_survival(clause: Clause, texts: Sequence[str], *, context: Sequence[str] = ()) -> None:
    """What the clause quotes, and the numbers that it asserts, must be among `texts`."""
    for quoted in clause.quotes:
        if quoted not in context and not any(mentions(text, quoted) for text in texts):
            raise ObjectionError(f"it leaves out the step's {quote(quoted)}")
    words = _NOT_ASSERTED.sub(" ", Clause(clause.order, clause.kind).outline)
    numbers = NUMBER.findall(plain(words))
    if clause.kind is Kind.CHECK:
        numbers += [word for word in re.findall(r"\w+", plain(words)) if word in _NUMBER_WORDS]
        numbers += ["1"] * bool(re.search(r"(?:exactly|only|just) one\b|a single\b", words, re.IGNORECASE))
    kept = {number for text in texts for number in (*NUMBER.findall(plain(text)), *plain(text).split())}
    for number in numbers:
        if not {number, str(_NUMBER_WORDS.get(number, number))} & kept:
            raise ObjectionError(f"it leaves out the step's number {number}")


def require_memory(clause: Clause, expect: Sequence[Expectation]) -> None:
    """Tested before placeholders are filled: a value from earlier must be compared, not read off the screen again."""
    refers = clause.kind is Kind.CHECK and _REMEMBERED.search(clause.outline)
    if refers and not any("${" in text for item in expect for text in _texts(item)):
        raise ObjectionError("the step compares with an earlier value, so use its ${name}")


def _ground_judgement(expect: Sequence[Expectation], grounds: Grounds) -> None:
    clause, screen = grounds.clause, grounds.sight.screen
    is_judged = any(item.test is Test.JUDGED for item in expect)
    if is_judged and screen.readable and not is_pictorial(clause, screen):
        raise ObjectionError("the screen's text can answer this, so it may not be judged")
    if not is_judged and clause.kind is Kind.CHECK and is_purely_visual(clause, screen):
        raise ObjectionError("text cannot show how something looks, so it must be judged from the screenshot")


def _ground_sense(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """A state or an order needs its own test, and a bound must not be looser than the step's."""
    outline = Clause(grounds.clause.order, Kind.CHECK).outline
    tests = {item.test for item in expect}
    said, needed = next(
        ((match[0], needed) for words, needed in _STATE_WORDS if (match := words.search(outline))), ("", ())
    )
    # A row may give its state in words: "Data Saver", "Off".
    is_in_words = said and any(mentions(item.text, said.split()[-1]) for item in expect) and "not" not in said
    if said and not tests & set(needed) and not is_in_words and grounds.clause.kind is Kind.CHECK:
        raise ObjectionError(f"the step says {quote(said.strip())}, which takes the test {' or '.join(needed)}")
    is_bound = re.search(
        r"least|most|than|or (more|less|fewer)|over|under|above|below|up to|[<>]", outline, re.IGNORECASE
    )
    is_exact = not is_bound and (NUMBER.search(outline) or set(plain(outline).split()) & {*_NUMBER_WORDS, "exactly"})
    if is_exact and any(item.test in (Test.MORE, Test.LESS) or re.match("[<>]", item.text) for item in expect):
        raise ObjectionError("the step gives an exact number, not a bound")
    if any(item.test is Test.COUNT and re.fullmatch(r">=\s*0+", item.text) for item in expect):
        raise ObjectionError("a count of at least 0 always holds")


def _ground_absence(expect: Sequence[Expectation], grounds: Grounds) -> None:
    clause = grounds.clause
    absent = [item for item in expect if item.test is Test.ABSENT or (item.test is Test.COUNT and item.text == "0")]
    # "No results are found" may well be a message.
    is_message = not clause.quotes and any(_NEGATION.search(item.text) or item.test in STATES for item in expect)
    if clause.kind is Kind.CHECK and not (absent or is_message) and (said := _ABSENCE.search(clause.outline)):
        raise ObjectionError(f"the step says {quote(said[0])}, which takes the test absent")
    if absent and clause.kind is Kind.CHECK and not _NEGATION.search(clause.outline):
        is_quoted = any(mentions(item.text, quoted) for item in absent for quoted in clause.quotes)
        if len(absent) == len(expect) or is_quoted:
            raise ObjectionError("the step says that something is there, and an absence cannot show that")
    for item in absent:
        # Any made-up text is absent.
        text = item.text if item.test is Test.ABSENT else ""
        text = text or (item.target.label if item.target else "")
        was_there = any(
            mentions(e.label, text) for screen in (*grounds.earlier, grounds.sight.screen) for e in screen.elements
        )
        if text and not mentions(clause.text, text) and not was_there:
            raise ObjectionError(
                f"{quote(text)} is neither in the step nor was it on the screen, so its absence says nothing"
            )


def _ground_screen(expect: Sequence[Expectation], grounds: Grounds) -> None:
    outline = grounds.clause.outline
    for match in _SCREEN.finditer(outline):
        is_place = match["at"] and not _ARRIVES.search(outline[: match.start()])  # "The total on the cart page is 5"
        if (
            is_place
            or _NEGATION.search(outline)
            or (grounds.clause.kind is Kind.GOAL and match.end() < len(outline) - 1)
        ):
            continue
        screens = [item for item in expect if item.test is Test.SCREEN]
        if not screens:
            raise ObjectionError(
                "the step names a screen, which takes the test screen, with the title that it should have"
            )
        name = grounds.clause.text[slice(*match.span("name"))]
        offered = any(
            e.role is Role.TAB and not e.selected and stems(e.label) & stems(name) for e in grounds.sight.screen.shown
        )
        is_named = any(stems(item.text) & stems(name) for item in screens)
        if not is_named and stems(name) and (offered or not _is_new(screens, grounds) or _proper_names(grounds.clause)):
            raise ObjectionError(f"{quote(screens[0].text)} is not the {name.strip()} screen")


def _ground_relevance(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """The evidence shares a word with the step. What the step only describes may be what the last input brought."""
    screen = grounds.sight.screen
    words = [text for item in expect for text in _texts(item)]
    for item in expect:
        for element in check(item, grounds.sight, "").elements[:3]:
            holders = [id_words(holder.id) for holder in list(screen.ancestors(element))[:2] if holder.scrollable]
            words += [element.label, element.detail, id_words(element.id), id_words(element.inner_id), *holders]
            if item.test in COMPARISONS:
                words += [other.label for other in neighbours(element, screen)[:3]]
    evidence = stems(" ".join(words))
    names = _proper_names(grounds.clause) if grounds.clause.kind is Kind.CHECK else set()
    if names and not names & evidence and not grounds.clause.quotes:
        raise ObjectionError("it is about something other than what the step names")
    is_structural = any(item.test in (Test.COUNT, Test.ASCENDING, Test.DESCENDING) for item in expect)
    is_tied = grounds.clause.quotes or stems(grounds.clause.text) & evidence or is_structural
    if not is_tied and not _is_new(expect, grounds):
        raise ObjectionError("it shares no word with the step, and was so before the last action too")


def _ground_goal(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if grounds.clause.kind is Kind.CHECK:
        return
    if grounds.acted and not _is_new(expect, grounds):
        raise ObjectionError("it was so all along, so it does not show that the actions worked")
    if not grounds.acted and not all(item.test in (Test.SCREEN, Test.ON, Test.OFF, Test.SELECTED) for item in expect):
        raise ObjectionError("nothing has been done for this step yet")
    if not grounds.acted and not re.search(
        r"\b(open|go|navigate|visit|reach|return|turn|switch|enable|disable|set|select)",
        grounds.clause.outline,
        re.IGNORECASE,
    ):
        raise ObjectionError("nothing has been done for this step yet")


def _is_new(expect: Sequence[Expectation], grounds: Grounds) -> bool:
    return any(not check(item, Sight(screen), "").holds for item in expect for screen in grounds.earlier)


def _proper_names(clause: Clause) -> set[str]:
    """Capitals in mid-sentence are how a tester cites the app without quotes."""
    outline = Clause(clause.order, clause.kind).outline
    words = re.findall(r"(?<=[^.!?] )[A-Z][a-z]+", outline)
    return set() if outline.istitle() else stems(" ".join(words))


def _texts(item: Expectation) -> list[str]:
    return [item.text, *locator_texts(item.target)]


def locator_texts(target: Locator | None) -> list[str]:
    return [target.label, target.like, id_words(target.id), target.id, *target.near] if target else []
