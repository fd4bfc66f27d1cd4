"""When two texts say the same, and when one says the other."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")

_FIGURE = re.compile(
    rf"(?P<minus>(?<![\w-])-)?(?:(?P<ahead>[$€£¥₹]) ?)?(?P<digits>{NUMBER.pattern})(?: ?(?P<behind>[$€£¥₹])(?!\d))?"
)
_PLAIN = str.maketrans("‘’‚“”„‐‑–—−", "'''\"\"\"-----", "\u00ad\ufe0f")
# Scripts that put no space between words have no word boundaries to honour.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = re.compile(rf"[^\W{_UNSPACED}]")
# A dot, a hyphen or an at sign inside a word does not end it: "a@x.com" is not in "other.a@x.com".
_WORD_START = rf"(?<!{_LETTER.pattern})(?<![a-z\d][.@+-])"
_WORD_END = rf"(?!{_LETTER.pattern}|'t\b|[.@-][a-z\d])"
_NEGATED = re.compile(r"(?:(?:\b(?:not|no|never|cannot|unable to|failed to)|n't) (?:\w+ ){0,2}|\b(?:non|not|no)-)$")
_TRAIT = re.compile("tab|button|link|selected|switch|checkbox|heading", re.IGNORECASE)
_FILLER = re.compile(
    "the|and|that|this|with|for|from|has|have|are|was|not|should|can|see|shown|show|visible|displayed|appear|verify|"
    "check|ensure|make|sure|then|when|given|user|screen|page|button|text|field|tab|there|its|into|onto|"
)


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Without what only typography or letter case adds. Buttons are often drawn in capitals."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold()
    return re.sub(r"(?<=\d)[.,]00(?![\d.,]\d|\d)", "", " ".join(text.split()))


def same(one: str, other: str) -> bool:
    """Whether two labels are the same, whatever colon, star or dots follow them."""
    return (plain(one).rstrip(" :*.!") or plain(one)) == (plain(other).rstrip(" :*.!") or plain(other))


def mentions(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text as whole words and whole numbers: "1 item" is not in "11 items"."""
    return bool(_starts(plain(text), plain(phrase)))


def says(text: str, phrase: str) -> bool:
    """Whether the text mentions the phrase and does not deny it: "Not saved" does not say "Saved"."""
    if phrase[:1].isdigit():  # "Invoice No 1042" denies nothing.
        text = re.sub(r"(?i)\bno (?=\d)", "", text)
    lines = [plain(line) for line in text.splitlines()] if "\n" not in phrase else []
    for line in [line for line in lines if mentions(line, phrase)] or [plain(text)]:
        if any(not _NEGATED.search(line[max(0, start - 60) : start]) for start in _starts(line, plain(phrase))):
            return True
    return False


def _starts(text: str, phrase: str) -> list[int]:
    if not phrase or phrase not in text:
        return []
    before = _WORD_START if _LETTER.match(phrase[0]) else ""
    after = _WORD_END if _LETTER.match(phrase[-1]) else ""
    if NUMBER.search(phrase[:2]):
        # Neither the tail of a longer number, nor one of the other sign.
        before += r"(?<!\d[.,:])(?<!^-)(?<![ (:]-)(?<!-[$€£])"
    if phrase[-1].isdigit():
        after += r"(?![.,:]\d)"
    return [match.start() for match in re.finditer(before + re.escape(phrase) + after, text)]


def parts(label: str) -> list[str]:
    """The labels that a toolkit joined into this one."""
    return [part for part in re.split(r", |\n", label) if part]


def later_names(label: str) -> list[str]:
    """The parts after the first that could be the label of a control of their own. "Yes, Delete" has none."""
    first, *others = parts(label) or [""]
    names = [part for part in others if not (NUMBER.search(part) or part[0].islower() or _TRAIT.fullmatch(part))]
    return [] if first.lower() in ("yes", "no", "ok") else names


def masked(text: str) -> str:
    """The text with its numbers taken out, which is what stays the same when a total or a clock changes."""
    return NUMBER.sub("#", text)


def id_words(identifier: str) -> str:
    """`loginButton` and `login_button` as `login button`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", identifier).casefold().strip()


def stems(text: str) -> set[str]:
    """The telling words of a text, cut so that "orders" meets "order" and "confirmed" meets "confirmation"."""
    words = re.findall(rf"(?=([{_UNSPACED}]{{2}}))", plain(text))
    words += re.findall(rf"[^\W_{_UNSPACED}]{{3,}}|\d+", plain(text).replace("log in", "login"))
    return {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:6] for word in words if not _FILLER.fullmatch(word)}


@dataclass(frozen=True, slots=True)
class Figure:
    """A number as a text gives it."""

    digits: str
    currency: str = ""
    is_negative: bool = False

    def agrees_with(self, other: "Figure") -> bool:
        """One of them may leave its currency unsaid."""
        currencies = {self.currency, other.currency} - {""}
        return (self.digits, self.is_negative) == (other.digits, other.is_negative) and len(currencies) < 2

    def __str__(self) -> str:
        return f"{'-' * self.is_negative}{self.currency}{self.digits}"


def figures(text: str) -> list[Figure]:
    matches = _FIGURE.finditer(plain(text))
    return [Figure(match["digits"], match["ahead"] or match["behind"] or "", bool(match["minus"])) for match in matches]


def amount(text: str) -> Decimal | None:
    """The number that a text is about: the first with a currency sign, else the first after any caption."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    found = list(NUMBER.finditer(text))
    priced = [match for match in found if re.search("[$€£¥₹]", text[max(0, match.start() - 2) : match.end() + 2])]
    if not found:
        return None
    match = priced[0] if priced else next((match for match in found if match.start() > text.find(": ")), found[0])
    *whole, last = re.split("[.,]", match[0])
    is_decimal = bool(whole) and (len(last) != 3 or whole == ["0"])
    number = Decimal(f"{''.join(whole)}.{last}" if is_decimal else "".join([*whole, last]))
    return -number if re.search(r"(?<!\w)-[$€£¥₹]?$", text[: match.start()]) else number


def nearest(wanted: str, texts: Iterable[str]) -> str | None:
    by_plain = {plain(text)[:200]: text for text in texts if text}
    close = difflib.get_close_matches(plain(wanted)[:200], by_plain, n=1, cutoff=0.5)
    return by_plain[close[0]] if close else None
