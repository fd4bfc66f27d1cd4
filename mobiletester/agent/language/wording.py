"""What code can read from a step's words: its clauses, the kind of each, and what it quotes.

The word lists are English, with the commonest check verbs of a few other languages. A clause that they do not settle
is left `OPEN`, and a model's first answer settles it.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

from mobiletester.agent.language.vocabulary import ENGLISH


class Kind(StrEnum):
    ACTION = "action"
    """Names its inputs. It passes when they land."""
    GOAL = "goal"
    """Names an outcome. It passes when the screen shows that."""
    CHECK = "check"
    """Only looks."""
    OPEN = "open"


def _any(words: str) -> str:
    return "(?:" + "|".join(word.replace("_", "[ -]?") for word in words.split()) + ")"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


# No pattern here may scan ahead from every character of a long run, such as of spaces or of opening quotes.
_GAP = r"(?:,|(?<!\s))\s+"
QUOTED = re.compile(
    r'"([^"]*)"|[“„]([^“”„]*)[”“]|«\s?([^«»]*?)\s?»|「([^「」]*)」|`([^`]*)`|\*\*([^*]+)\*\*'
    r"|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))*)['’](?!\w)"
)
_LIST_NUMBER = _pattern(
    r"\s*(?:step\s*(\d{1,4})\s*[.):-]?\s+|\(?(\d{1,4})(?:\.\d+)*(?:[.):]\s+|[.)](?=[^\W\d])|\s+-\s+)|[-*•]\s+)"
)
_KEYWORD = _pattern(r"(?:(given|when|then|and|but)\b,?\s+)+")
_EXPECT = _pattern(r"expect(?:ed)?(?: results?)?\s*:\s*")
_ACTOR = _pattern(r"(?:I|we|you|s?he|they|(?:the |an? )?(?:user|customer|shopper|tester|visitor|guest|admin))\s+")

_TOUCH = _any("tap click press touch hit type enter input long_press double_tap double_click")
_INPUT = _any(
    "select choose pick fill put write clear erase scroll swipe slide drag tick untick uncheck toggle turn switch hide "
    "rotate wait restart relaunch launch hold leave submit remember note go_back navigate_back "
    "toque toca haz tippe appuyez"
)
_PURSUE = _any(
    "open go navigate add remove delete create log_in log_out sign_in sign_up sign_out register search find book buy "
    "order place pay change set edit update save send apply sort filter empty reach try complete finish cancel "
    "close dismiss enable disable increase decrease rename share return visit proceed continue accept allow deny "
    "confirm check_out check_in"
)
_ENDING = r"(?:e?s)?\b"
_CHECK_VERB = _pattern(
    _any("verif(?:y|ies) assert ensure expect validate observe make_sure (?:check|confirm|see)s?_(?:that|if|whether)")
    + _ENDING
    + r"|wait\b.*\b(?:for|until)\s+(?!\d|a (?:few|sec|mom|min|whi))|"
    + _any("verifique verifica vérifie[rz]? comprueb[ae] (?:über)?prüfen? controlla проверь?(?:те|ить)? 验证 检查 确认")
)
_STATEMENT = _any(
    "am is are was were isn't aren't should shouldn't must can cannot can't will does doesn't has have sees? appears? "
    "disappears? shows? displays? contains? holds remains? stays? matches equals closes opens goes comes lands? reads "
    "says loads updates changes increases decreases becomes lists"
)
_STATES = _pattern(rf"\b{_STATEMENT}\b|\b(?:visible|displayed|shown|present|enabled|disabled|listed)$")
_ALSO_NOUN = _pattern(r"\b(?:updates|changes|lists|matches|shows|loads|displays|holds|stays|reads)\b")
_SUBORDINATE = _pattern(r"\b(?:that|which|who|if|unless|when|until|where|once|while|so|to|as)\b")
_CONDITION = _pattern(r"(?<!check )(?<!verify )(?<!see )\b(?:if|unless|in case|optionally|si|se|falls|wenn)\b")
_JOINT = _pattern(rf"(?:(?<!\s)\s+)?(?:;|->|→|=>|\n|\.\s)\s*(?:(?:and|then)\s+)*|{_GAP}(?:(?:and\s+)?then|and)\s+|,\s+")
_SEVERAL = _pattern(
    r"[,;>→\n]|\. |\b(?:and|then|until|times|twice|all|each|every|both|from|via|menu|picker|dropdown)\b"
)
_TIMEOUT = _pattern(
    rf"(?:{_GAP}|,)?\b(?:within|(?:for )?up to|in under|at most)"
    r"\s+(\d{1,4}(?:\.\d+)?)\s*(s|secs?|seconds?|min|minutes?)\b"
)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    kind: Kind

    @property
    def quotes(self) -> list[str]:
        return [text for match in QUOTED.finditer(self.text) if (text := inner(match)).strip()]

    @property
    def outline(self) -> str:
        """The text with what it quotes blanked out, so that the app's words are never taken for the tester's."""
        return _outline(self.text)

    @property
    def conditional(self) -> bool:
        return self.kind is not Kind.CHECK and bool(_CONDITION.search(self.outline))

    @property
    def is_single(self) -> bool:
        """Whether it plainly asks for one thing."""
        return bool(ENGLISH.search(self.outline)) and not _SEVERAL.search(self.outline)

    @property
    def timeout(self) -> float | None:
        """The seconds that the clause itself allows, as in "within 20 seconds"."""
        match = _TIMEOUT.search(self.outline)
        return float(match[1]) * (60 if match[2].lower().startswith("m") else 1) if match else None

    @property
    def order(self) -> str:
        """The clause without its time-out, its full stop and who does it."""
        text = self.text
        if match := _TIMEOUT.search(self.outline):
            text = text[: match.start()] + text[match.end() :]
        text = text.strip().removesuffix(".")
        return text[match.end() :] if (match := _ACTOR.match(text)) else text


@dataclass(frozen=True, slots=True)
class Step:
    number: int
    """Its place in the case, from 1."""
    text: str
    own_number: int | None
    """The list number that its author gave it."""
    body: str
    """The text without that number."""
    clauses: tuple[Clause, ...]


def read_step(number: int, text: str) -> Step:
    body, own_number = text.strip(), None
    if (listed := _LIST_NUMBER.match(body)) and body[listed.end() :]:
        body, own_number = body[listed.end() :], int(listed[1] or listed[2] or 0) or None
    keyword = _KEYWORD.match(body)
    words = body[keyword.end() :] if keyword else body
    if expect := _EXPECT.match(words):
        clauses = [Clause(words[expect.end() :], Kind.CHECK)]
    else:
        clauses = _split(words, is_outcome=keyword is not None and keyword[1].lower() == "then")
    return Step(number, text, own_number, body, tuple(clauses))


def inner(quoted: re.Match[str]) -> str:
    """The text between the quotes of a match of `QUOTED`."""
    return quoted[quoted.lastindex or 0]


def _outline(text: str) -> str:
    return QUOTED.sub(lambda match: '"' + "_" * (len(match[0]) - 2) + '"', text)


def _split(text: str, *, is_outcome: bool) -> list[Clause]:
    """Cut only where acting turns to checking or back. A run of actions stays whole: its words refer to each other."""
    outline = _outline(text)
    joints = [] if _CONDITION.search(outline) else list(_JOINT.finditer(outline))[:50]
    ends = [joint.start() for joint in joints] + [len(text)]
    clauses, start = [], 0
    kind = _kind(outline[: ends[0]])
    for joint, end in zip(joints, ends[1:], strict=True):
        piece, is_firm = outline[joint.end() : end], joint[0].strip(" ,").lower() not in ("", "and")
        following = _kind(piece)
        if kind is Kind.CHECK:
            # "Verify Save and Close are shown" gives no order.
            turns = following in (Kind.ACTION, Kind.GOAL) and bool(is_firm or re.match(r"(tap|click|press) ", piece))
        else:
            # Nor does "Tap Save and Verify" check anything.
            turns = (
                kind is not Kind.OPEN
                and following is Kind.CHECK
                and " " in piece
                and bool(is_firm or _STATES.search(piece) or _CHECK_VERB.match(piece))
            )
        if turns:
            clauses.append(Clause(text[start : joint.start()], kind))
            start, kind = joint.end(), following
        elif kind is Kind.ACTION and following is Kind.GOAL and " " in piece and piece[0].islower():
            kind = Kind.GOAL
    if not clauses and _kind(outline) is Kind.CHECK and not re.match(_TOUCH, outline, re.IGNORECASE):
        kind = Kind.CHECK
    if kind is Kind.OPEN and is_outcome and not _CONDITION.search(outline):
        kind = Kind.CHECK
    return [*clauses, Clause(text[start:], kind)]


def _kind(outline: str) -> Kind:
    words = outline.strip().removesuffix(".")
    if actor := _ACTOR.match(words):
        words = words[actor.end() :]

    def starts(verbs: str) -> bool:
        return bool(re.match(verbs + _ENDING, words, re.IGNORECASE))

    if _CHECK_VERB.match(words):
        return Kind.CHECK
    if starts(_TOUCH) or re.match(rf"do(?: not|n['’]t) {_TOUCH}", words, re.IGNORECASE):
        return Kind.ACTION
    # Many verbs are nouns too: "Search results are shown" states something, "Search for what is new" does not.
    if _STATES.search(_SUBORDINATE.split(words)[0]) and not (actor and starts(_PURSUE)):
        is_order = re.match(rf"(?:{_INPUT}|{_PURSUE}) (?:the|an?|my|your|all|on|off|to|for) ", words, re.IGNORECASE)
        if not is_order and (starts(_INPUT) or starts(_PURSUE)) and not _STATES.search(_ALSO_NOUN.sub("", words)):
            return Kind.OPEN  # "Save changes", but also "Order changes"
        if not is_order or starts("confirm"):
            return Kind.CHECK
    if starts(_INPUT) or re.match(r"checks? .*\b(?:check)?box\b", words, re.IGNORECASE):
        return Kind.ACTION
    if starts(_PURSUE):
        return Kind.GOAL
    if re.search(r"\b(?:taps|clicks|presses|types|touches)\b", words, re.IGNORECASE):
        return Kind.ACTION
    if re.match(r"(?:the|an?|there|every|each|at least|exactly|check the)\b", words, re.IGNORECASE):
        return Kind.CHECK
    return Kind.OPEN
