"""A step that says "not" takes an answer that says so too, and one that does not takes none."""

import re
from collections.abc import Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import figures, mentions
from mobiletester.agent.language.vocabulary import GOING, NEGATION, TROUBLE, words
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.view import quote

_DENIED = re.compile(
    r"(?:\bnot|n['’]t|\b(?:cannot|no longer|never|no|none|nothing|neither))\b(?P<what>(?:(?! and | but )[^,;])*)",
    re.IGNORECASE,
)
_AFFIRMING = (Test.SHOWN, Test.ON, Test.ENABLED, Test.SELECTED)
_LACK = words(rf"{TROUBLE.pattern}|off|disabled|inactive|unavailable|unchecked|unticked|unselected|0")
# "Not removed" and "no fewer than" affirm.
_UNDONE = words(rf"{GOING.pattern}|chang\w+|lost|gr[ae]yed|blank|more|less|fewer")
# In "a warning says that it is not valid" and "when it is not valid", the denial is not the step's own claim.
_ASIDE = re.compile(r"\b(?:when|if|because|since|says?|saying|tells?|telling|warns?|explains?)\b[^,;]*$", re.IGNORECASE)


def require_denial(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """That a thing is there, or on, does not show what it is not."""
    texts = " ".join(text for item in expect for text in item.texts)
    if not grounds.is_check or _is_negative(texts) or any(item.test not in _AFFIRMING for item in expect):
        return
    for denial in _DENIED.finditer(grounds.outline):
        what = " ".join(denial["what"].split()[:3])
        if not (_is_negative(what) or _UNDONE.search(what) or _ASIDE.search(grounds.outline[: denial.start()])):
            raise ObjectionError(f"the step denies {quote(what)}, which takes the test off, disabled or absent")


def _is_negative(text: str) -> bool:
    return bool(NEGATION.search(text) or _LACK.search(text))


def refuse_what_is_denied(expect: Sequence[Expectation], grounds: Grounds) -> None:
    """In "the total is not 5", 5 being there proves the opposite. So does a number that is only said to be absent."""
    text = grounds.clause.text
    denied = [text[slice(*match.span("what"))] for match in _DENIED.finditer(grounds.clause.outline)]
    positive = [item for item in expect if item.test in (Test.SHOWN, Test.EQUALS) and not NEGATION.search(item.text)]
    for what in denied:
        is_about_figure = re.match(r" (?:be |equal (?:to )?|show |say |read )?\W{0,2}\d", what)
        for item in positive:
            if is_about_figure and any(kept.agrees_with(figures(what)[0]) for kept in figures(item.text)):
                raise ObjectionError(f"the step denies {quote(what.strip())}, which takes the test absent")
    if grounds.is_check and not NEGATION.search(grounds.outline):
        for item in expect:
            if item.test is Test.ABSENT and mentions(text, item.text):
                raise ObjectionError(f"the step does not say that {quote(item.text)} is absent")
