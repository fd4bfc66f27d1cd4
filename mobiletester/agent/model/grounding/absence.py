"""Any made-up text is absent, so an absence proves something only when it is the right thing's."""

from collections.abc import Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import mentions, stems
from mobiletester.agent.language.vocabulary import GOING, NEGATION, words
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.plans.expectations import STATES, Expectation, Test
from mobiletester.agent.view import quote

_ABSENCE = words(
    r"(?:not|never|no longer|\w+n['’]t|cannot)(?: be| being)? "
    r"(?:visible|shown|show|displayed|present|there|offered|listed|appears?|see|in)|"
    r"disappears?|goes away|(?:is|are|be|been) (?:gone|hidden|absent|removed|deleted)|"
    r"^(?:\w+ (?:that )?)?(?:there (?:is|are) )?no"
)
_STAYING = words(
    r"(?:not|never|\w+n['’]t|cannot)(?: be| been| get)? "
    r"(?:gone|go away|hidden|absent|missing|removed|deleted|disappear\w*|vanish\w*|closed?|dismissed)"
)
_PARTS = words(
    r"(?:sheet|dialog|alert|pop-?up|modal|menu|link|button|message|banner|icon|panel|spinner|indicator|"
    r"row|line|item|product|result)s?|entry|entries"
)


def require_absence(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if not grounds.is_check:
        return
    absent, outline = _absences(expect), _STAYING.sub("", grounds.outline)
    # "No results are found" may well be a message.
    is_message = not grounds.clause.quotes and any(NEGATION.search(item.text) or item.test in STATES for item in expect)
    if not (absent or is_message) and (said := _ABSENCE.search(outline)):
        raise ObjectionError(f"the step says {quote(said[0])}, which takes the test absent")
    if len(absent) == len(expect) and not NEGATION.search(outline):
        raise ObjectionError("the step says that something is there, and an absence cannot show that")


def refuse_idle_absence(expect: Sequence[Expectation], grounds: Grounds) -> None:
    clause = grounds.clause
    for item in _absences(expect):
        text = (item.text if item.test is Test.ABSENT else "") or (item.target.label if item.target else "")
        was_there = any(mentions(label, text) for label in grounds.seen)
        if not text or was_there or any(mentions(quoted, text) for quoted in clause.quotes):
            continue
        if not mentions(clause.text, text):
            raise ObjectionError(f"{quote(text)} is neither in the step nor was it on the screen")
        # The step's description of a thing, such as "the filter sheet", is on no screen whether or not the thing is.
        name = stems(_PARTS.sub("", text)) - stems(" ".join(_ABSENCE.findall(grounds.outline)))
        is_described = GOING.search(grounds.outline) and (_PARTS.search(text) or (text.isalpha() and text.islower()))
        if not name or is_described or any(name <= stems(element.label) for element in grounds.screen.shown):
            raise ObjectionError(f"{quote(text)} was never a text on the screen; give one that belongs to the thing")


def _absences(expect: Sequence[Expectation]) -> list[Expectation]:
    return [item for item in expect if item.test is Test.ABSENT or (item.test is Test.COUNT and item.text == "0")]
