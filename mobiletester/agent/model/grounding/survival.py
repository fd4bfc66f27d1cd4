"""What a step quotes, counts and refers back to must be in the answer."""

import re
from collections.abc import Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import NUMBER, figures, mentions, plain
from mobiletester.agent.language.vocabulary import words
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.plans.expectations import Expectation
from mobiletester.agent.view import quote

_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NOT_ASSERTED = re.compile(
    r"\$\{[\w.]+\}|\bsteps? #?\d+|\b\d+(?:st|nd|rd|th)\b|\b\d+ times\b|\bafter \d+ (?:s|sec|seconds?)\b", re.IGNORECASE
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_ONE = words(r"(?:exactly|only|just|most|than) one|a single")
_REMEMBERED = words(r"step \d+|noted|remembered|(?:seen|shown|saw) (?:earlier|before)")


def asserted(clause: Clause) -> str:
    """The clause's own words, less those whose numbers are references or time-outs."""
    return plain(_NOT_ASSERTED.sub(" ", Clause(clause.order, clause.kind).outline))


def spelled_counts(clause: Clause) -> dict[str, str]:
    """`{"three": "3"}`"""
    said = asserted(clause)
    counts = {word: str(_SPELLED.index(word) + 2) for word in re.findall(r"\w+", said) if word in _SPELLED}
    return counts | ({"one": "1"} if _ONE.search(said) else {})


def require_survival(clause: Clause, texts: Sequence[str], *, context: Sequence[str] = ()) -> None:
    """What the clause quotes, its email addresses and the numbers that it asserts, must be among `texts`."""
    for quoted in (*clause.quotes, *_EMAIL.findall(clause.outline)):
        if quoted not in context and not any(mentions(text, quoted) for text in texts):
            raise ObjectionError(f"it leaves out the step's {quote(quoted)}")
    kept = [figure for text in texts for figure in figures(text)]
    for wanted in figures(asserted(clause)):
        if not any(figure.agrees_with(wanted) for figure in kept):
            raise ObjectionError(f"it leaves out the step's number {wanted}")
    for word, digits in spelled_counts(clause).items() if clause.kind is Kind.CHECK else ():
        is_counted = any(figure.digits == digits and not figure.currency for figure in kept)
        if not is_counted and not any(mentions(text, word) for text in texts):
            raise ObjectionError(f"it leaves out the step's number {digits}")


def asserts_number(clause: Clause) -> bool:
    return bool(NUMBER.search(asserted(clause)) or spelled_counts(clause))


def require_memory(clause: Clause, expect: Sequence[Expectation]) -> None:
    """Tested before placeholders are filled: a value from earlier must be compared, not read off the screen again."""
    refers = clause.kind is Kind.CHECK and _REMEMBERED.search(clause.outline)
    if refers and not any("${" in text for item in expect for text in item.texts):
        raise ObjectionError("the step compares with an earlier value, so use its ${name}")
