"""The answer must assert what the step asserts: the same state, bound and order, and not their opposite."""

import re
from collections.abc import Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import figures, mentions, parts, stems
from mobiletester.agent.language.vocabulary import NEGATION, words
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.model.grounding.survival import asserts_number
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.view import quote

_IS = r"(?:is|are|be|becomes?|stays?|remains?|still|now)"
_NOT = r"(?:not|\w+n['’]t|no longer|cannot)(?: be)?"
_UNDENIED = r"(?<!not )(?<!n['’]t )(?<!longer )(?<!not be )"
_END = r"(?=$| and|,| by| after| again)"
_USABLE = "(?:enabled|tappable|clickable)"

# What a step must be tested by when it says one of these.
_STATES = [
    (
        words(rf"{_NOT} (?:{_USABLE}|tapped|pressed)|{_UNDENIED}gr[ae]yed out|{_UNDENIED}{_IS} disabled"),
        (Test.DISABLED, Test.OFF),
    ),
    (
        words(rf"{_NOT} (?:disabled|gr[ae]yed out)|{_UNDENIED}{_IS} {_USABLE}|can be (?:tapped|pressed|clicked)"),
        (Test.ENABLED, Test.ON),
    ),
    (words(rf"{_NOT} (?:checked|ticked|selected|on{_END})|un(?:checked|ticked|selected)"), (Test.OFF, Test.UNSELECTED)),
    (words(rf"{_UNDENIED}{_IS} (?:checked|ticked|selected)(?! out| in)"), (Test.ON, Test.SELECTED)),
    (words(rf"{_UNDENIED}(?:{_IS}|turned|switched) on{_END}|{_NOT} off{_END}"), (Test.ON,)),
    (words(rf"{_UNDENIED}(?:{_IS}|turned|switched) off{_END}"), (Test.OFF,)),
    (
        words(r"descending|(?:dearest|highest|newest|latest|most expensive|high) (?:first|to)|z.(?:to.)?a"),
        (Test.DESCENDING,),
    ),
    (words(r"ascending|(?:cheapest|lowest|oldest|earliest|low) (?:first|to)|alphabetical\w*"), (Test.ASCENDING,)),
    (words(r"(?:is|are|be) (?:sorted|ordered)"), (Test.ASCENDING, Test.DESCENDING, Test.BEFORE)),
]
_EMPTY = words(rf"{_UNDENIED}{_IS} (?:empty|blank|cleared)")
_PLACED = words(
    r"(?:comes?|listed|appears?|shown|is) (?:before|above|(?P<later>after|below)) (?!\W?\d|tap|click|the app|a )"
)
_FLOOR = words(r"at least|or more|(?:more|greater|higher|larger) than|(?:over|above) (?=\W?\d)\W?\d*|exceeds?|minimum")
_CEILING = words(r"at most|or (?:less|fewer)|(?:less|fewer|lower|smaller) than|(?:under|below|up to) \W?\d+|maximum")


def require_states(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if not grounds.is_check:
        return
    tests = {item.test for item in expect}
    for pattern, needed in _STATES:
        if tests & set(needed) or not (said := pattern.search(grounds.outline)):
            continue
        if re.match(_NOT, said[0]) or not any(_spells_out(item, said[0], grounds) for item in expect):
            raise ObjectionError(f"the step says {quote(said[0])}, which takes the test {' or '.join(needed)}")
    if (said := _EMPTY.search(grounds.outline)) and not any(map(_shows_nothing, expect)):
        raise ObjectionError(f'the step says {quote(said[0])}, which takes equals "", a count of 0, or such a message')


def require_bounds(expect: Sequence[Expectation], grounds: Grounds) -> None:
    has_floor, has_ceiling = bool(_FLOOR.search(grounds.outline)), bool(_CEILING.search(grounds.outline))
    if re.search(r"\bno(?:t|t be)? (?:more|less|fewer|over|under|above|below|exceed)", grounds.outline):
        has_floor, has_ceiling = has_ceiling, has_floor
    is_open = not (has_floor or has_ceiling or asserts_number(grounds.clause)) or re.search(
        "between|[<>]", grounds.outline
    )
    for item in expect:
        is_count = item.test is Test.COUNT
        if is_count and re.fullmatch(r">=\s*0+", item.text):
            raise ObjectionError("a count of at least 0 always holds")
        is_floor = item.test is Test.MORE or (is_count and item.text.startswith(">"))
        is_ceiling = item.test is Test.LESS or (is_count and item.text.startswith("<"))
        if not is_open and ((is_floor and not has_floor) or (is_ceiling and not has_ceiling)):
            raise ObjectionError(f"the step sets no such bound: {item}")


def require_order(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if not grounds.is_check or not (said := _PLACED.search(grounds.clause.outline)):
        return
    head, tail = grounds.clause.text[: said.start()], grounds.clause.text[said.end() :]
    if tail[:1].islower() and not any(mentions(tail, element.label) for element in grounds.screen.shown):
        return  # "It appears after saving" is about time.
    ordered = [item for item in expect if item.test is Test.BEFORE]
    if not ordered:
        raise ObjectionError(f"the step says {quote(said[0].strip())}, which takes the test before")
    earlier, later = (tail, head) if said["later"] else (head, tail)
    for item in ordered:
        first = parts(item.target.label)[0] if item.target and item.target.label else ""
        if (mentions(earlier, item.text) and not mentions(later, item.text)) or (
            mentions(later, first) and not mentions(earlier, first)
        ):
            raise ObjectionError("the step gives them in the other order")


def _spells_out(item: Expectation, state: str, grounds: Grounds) -> bool:
    """A row may give its state in words: "Data Saver", "Off". A bare "Off" may be any row's."""
    is_tied = item.target or stems(item.text) & stems(grounds.clause.text) - stems(state)
    return bool(is_tied) and item.test is not Test.ABSENT and mentions(item.text, state.split()[-1])


def _shows_nothing(item: Expectation) -> bool:
    is_zero = item.test in (Test.COUNT, Test.EQUALS, Test.SHOWN) and [f.digits for f in figures(item.text)] == ["0"]
    is_blank = item.test is Test.EQUALS and not item.text
    return is_zero or is_blank or item.test is Test.ABSENT or bool(NEGATION.search(item.text))
