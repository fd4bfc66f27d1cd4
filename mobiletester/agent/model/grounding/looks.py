"""Which checks a model may judge from a screenshot: those that no tree can answer, and no others."""

from collections.abc import Collection, Sequence

from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import mentions
from mobiletester.agent.language.vocabulary import words
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.plans.expectations import Expectation, Test

_PURELY_VISUAL = words(
    r"colou?r(?:s|ed)?|red|green|blue|yellow|orange|purple|pink|gr[ae]y|black|white|overlap\w*|align\w*|cent(?:e?red)|"
    r"blurr\w+|bold|italic|font|cut off|truncated|underlined|struck|strikethrough|layout"
)
_PICTORIAL = words(r"images?|photos?|pictures?|icons?|logo|thumbnails?|avatar|map|chart|graph|video|looks?|dark|theme")


def is_purely_visual(clause: Clause, seen: Collection[str]) -> bool:
    """Whether the clause asserts a look, such as a colour. Having seen "Green tea" makes "green" a mere word."""
    looks = _PURELY_VISUAL.findall(clause.outline)
    return any(not any(mentions(label, look) for label in seen) for look in looks)


def is_pictorial(clause: Clause, seen: Collection[str]) -> bool:
    return is_purely_visual(clause, seen) or bool(_PICTORIAL.search(clause.outline))


def confine_judgement(expect: Sequence[Expectation], grounds: Grounds) -> None:
    clause, screen, seen = grounds.clause, grounds.screen, grounds.seen
    is_judged = any(item.test is Test.JUDGED for item in expect)
    if is_judged and screen.readable and not is_pictorial(clause, seen):
        raise ObjectionError("the screen's text can answer this, so it may not be judged")
    if not is_judged and grounds.is_check and is_purely_visual(clause, seen):
        raise ObjectionError("text cannot show how something looks, so it must be judged from the screenshot")
