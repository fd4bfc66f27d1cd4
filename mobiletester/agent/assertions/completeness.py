"""Finds reasons to doubt that assertions cover their step. A doubt makes a recording guarded, and fails nothing."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from devices import Bounds, Element, Role, Screen
from mobiletester.agent.assertions.assertion import Assertion, MatchAssertion
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import MissingPlaceError
from mobiletester.agent.assertions.poller import Evaluation
from mobiletester.agent.assertions.presence import Count
from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.screen.numbers import DIGITS, find_numbers, stated_amount
from mobiletester.agent.screen.patterns import extract
from mobiletester.agent.screen.text import mentions, normalize, quote

_BOX = Bounds(0, 0, 100, 100)
_BLANK = Observation(Screen(_BOX, (Element(0, Role.TITLE, _BOX, _BOX, label="\ufffc"),)))


def omissions(assertions: Sequence[Assertion], quotes: Sequence[str], numbers: Sequence[str]) -> list[str]:
    """The step's quoted texts and numbers that appear in no assertion."""
    texts = [text.replace("\\", "") for each in assertions for text in each.texts]
    stated = {number.value for text in texts for number in find_numbers(text)} | set(map(stated_amount, texts))
    stated |= {Decimal(digits) for text in texts for digits in DIGITS.findall(text) if digits.isdecimal()}
    # "Both" may be two assertions, and "three steps" three texts in their order.
    selectors = [each.find for each in assertions if each.find]
    sizes = [*(len(getattr(each, "values", ())) for each in assertions), *(find.nth for find in selectors)]
    kinds = [each.matcher for each in assertions]
    stated |= {Decimal(size) for size in (*sizes, *map(kinds.count, kinds), len(kinds)) if size > 1}
    missing = [text for text in quotes if not any(normalize(text).strip(" .:!…") in normalize(each) for each in texts)]
    return missing + [number for number in numbers if stated_amount(number) not in stated - {None}]


def doubts_of_answer(evaluation: Evaluation, quotes: Sequence[str], numbers: Sequence[str]) -> Iterator[str]:
    """The doubts about a model's answer that apply to every run."""
    if missing := omissions(evaluation.assertions, quotes, numbers):
        yield f"no assertion holds the step's {quote(missing[0])}"
    for each in evaluation.assertions:
        find = each.find
        if (not each.denies or each.matcher == "count") and each.evaluate(_BLANK).holds and not _is_zero(each):
            yield f"that {each} is true of a blank screen too"
        if each.matcher in ("shown", "filled") and find and find.texts == [find.beside] and find.role in (None, "text"):
            yield f"any text may stand beside {quote(find.beside)}"
        if isinstance(each, Count) and each.value == "1" and not each.state and find and (find.text or find.contains):
            if not any(isinstance(other, Count) and other is not each for other in evaluation.assertions):
                yield f"that {each} says nothing of what else is there, as a count of the rows would"
        elif isinstance(each, Count) and find and not _is_zero(each) and _has_unclear_end(find, evaluation.observation):
            yield f"nothing says where the section under {quote(find.under)} ends"
        elif each.denies and find and find.within and _is_one_text(each, evaluation.observation):
            yield f"{quote(find.within)} holds nothing else"


def unseen_absences(evaluation: Evaluation, quotes: Sequence[str], seen: Collection[str]) -> Iterator[str]:
    """Doubt the absence of a text that the step does not quote and this run has not seen: it may have been reworded.

    This applies to an absence that holds, and to a condition that is unmet because nothing was found.
    """
    known = [*quotes, *seen]
    for each, outcome in zip(evaluation.assertions, evaluation.outcomes, strict=True):
        if outcome.elements or (outcome.holds and not each.denies):
            continue
        find = each.find or Selector(role="title")
        texts = [find.text, find.contains, find.within, find.under, find.beside, *([] if each.find else each.texts)]
        is_known = all(any(mentions(one, text) for one in known) for text in texts if text not in ("", *Role))
        is_known &= not find.id or any(one.startswith(find.id.removesuffix("*")) for one in known)
        is_known &= not find.pattern or any(extract(find.pattern, one) is not None for one in known)
        if not is_known or isinstance(each, MatchAssertion):
            yield f"the step does not quote {each.find or each}, and this run has not seen it"


def _is_zero(assertion: Assertion) -> bool:
    return isinstance(assertion, Count) and assertion.value.lstrip("= ") == "0"


def _has_unclear_end(find: Selector, observation: Observation) -> bool:
    """Whether the section's end is unclear. An empty wrapper leaves the tree, so what follows would count as in it."""
    with suppress(MissingPlaceError):
        if find.under and not find.until and (place := find.place(observation)) and (wrapper := place[0].parent):
            return not wrapper.element and wrapper.parent is not None and wrapper.parent.children[-1] is not wrapper
    return False


def _is_one_text(assertion: Assertion, observation: Observation) -> bool:
    if not assertion.find or not assertion.evaluate(replace(observation, settled=True)).holds:
        return False
    place = assertion.find.place(observation) or []
    return (
        len(place) == 1
        and not place[0].children
        and place[0].element is not None
        and mentions(place[0].element.label, assertion.find.within)
    )
