"""Compares texts: equality, and whether one contains another."""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from devices import Element, Role, Screen
from mobiletester.agent.screen.numbers import DIGITS, find_numbers

FROM_PIXELS = "read from pixels"
"""How evidence marks a text that is not from the tree."""

_QUOTES = ('""', "“”", "``", "«»")
_TYPOGRAPHY = str.maketrans("‘’‚“”„‐‑–—", "'''\"\"\"----", "\u00ad\ufe0f")
# Scripts that put no space between words have no word boundaries.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
# A dot, a hyphen or an at sign inside a word does not end it: "a@x.com" is not in "other.a@x.com".
_JOINED_BEFORE = re.compile(r"[a-z\d][.@+-]$|\d:$")
_JOINED_AFTER = re.compile(r"'t\b|[.@-][a-z\d]|(?<=\d):\d")
_NEGATED = re.compile(r"(?:\b(?:not|no|never|cannot|non)|n't)(?: be| been| yet)?[ -]$")


@lru_cache(maxsize=8192)
def normalize(text: str) -> str:
    """Remove differences of typography and letter case. Buttons are often drawn in capitals."""
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return re.sub(r"(?<=\d)[.,]00(?![\d.,]\d|\d)", "", " ".join(text.split()))


def same(one: str, other: str) -> bool:
    """Whether two labels are the same, whatever colon, star or dots follow them."""
    return _bare(one) == _bare(other)


def mentions(text: str, phrase: str) -> bool:
    """Whether the phrase is in the text as whole words and whole numbers: "1 item" is not in "11 items"."""
    return any(True for _ in _prefixes_of_matches(text, phrase))


def has_phrase(text: str, phrase: str) -> bool:
    """Like `mentions`, but "Not saved" does not match "Saved". No model reviews a literal check, so code must."""
    return any(
        phrase[:1].isdigit() or not _NEGATED.search(prefix[-20:]) for prefix in _prefixes_of_matches(text, phrase)
    )


def alphabetical(text: str) -> str:
    """A sort key that ignores accents, so that É sorts with E."""
    return "".join(each for each in unicodedata.normalize("NFD", normalize(text)) if not unicodedata.combining(each))


def label_parts(label: str) -> list[str]:
    """The labels that a toolkit joined into this one."""
    return [part for part in re.split(r", |\n", label) if part]


def without_symbols(label: str) -> str:
    """The label without flags and other emoji before or after its words."""
    marks = "".join(each for each in set(label) if unicodedata.category(each) in ("So", "Sk", "Cf") or each == "\ufe0f")
    return label.strip(marks.replace("°", "") + " \n") or label


def masked(text: str) -> str:
    """The text with `#` for each number, so that it stays the same when a total or a clock changes."""
    return DIGITS.sub("#", text)


def id_words(identifier: str) -> str:
    """`loginButton` and `login_button` as `login button`."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", identifier).casefold().strip()


def text_of(element: Element) -> str:
    """An element's text: a field's content, or any other element's value or label."""
    return element.value if element.role is Role.FIELD else element.value or element.label


def texts_of(element: Element) -> list[str]:
    return [text for text in (element.label, element.detail, "" if element.password else element.value) if text]


def title_of(screen: Screen) -> str:
    return next((element.label for element in screen.shown if element.role is Role.TITLE), "")


def quote(text: str, longest: int = 200) -> str:
    """Quote as JSON, so that the app's text cannot be mistaken for a line of a prompt or a message."""
    return json.dumps(text if len(text) <= longest else text[: longest - 1] + "…", ensure_ascii=False)


def step_quote(text: str) -> str:
    """Quote as a step does, which has no escapes: with the first kind of quotes that the text does not contain."""
    quotes = next((pair for pair in _QUOTES if not set(pair) & set(text)), "「」")
    return quotes[0] + text + quotes[1]


def nearest(wanted: str, texts: Iterable[str]) -> str | None:
    by_plain = {normalize(text)[:200]: text for text in texts if text}
    close = difflib.get_close_matches(normalize(wanted)[:200], by_plain, n=1, cutoff=0.5)
    return by_plain[close[0]] if close else None


def _bare(label: str) -> str:
    return (normalize(label).rstrip(" :*.!") or normalize(label)).replace("−", "-")


def _prefixes_of_matches(text: str, phrase: str) -> Iterator[str]:
    """What comes before each whole occurrence of the phrase on its line."""
    wanted = normalize(phrase).replace("−", "-")
    if not wanted or wanted not in normalize(text).replace("−", "-"):
        return
    lines = [line for line in map(normalize, text.splitlines()) if wanted in line.replace("−", "-")] or [
        normalize(text)
    ]
    for line in lines:
        numbers = find_numbers(line)
        for match in re.finditer(f"(?={re.escape(wanted)})", line.replace("−", "-")):
            start, end = match.start(), match.start() + len(wanted)
            cuts_word = _continues(line[start - 1 : start], wanted[0]) or _continues(wanted[-1], line[end : end + 1])
            is_joined = (_is_word(wanted[0]) and _JOINED_BEFORE.search(line[max(0, start - 2) : start])) or (
                _is_word(wanted[-1]) and _JOINED_AFTER.match(line, end)
            )
            if not (cuts_word or is_joined or any(number.is_cut_by(start, end) for number in numbers)):
                yield line[:start]


def _continues(left: str, right: str) -> bool:
    """Whether two neighbouring characters belong to one word or one number."""
    if not (left and right):
        return False
    is_mark = unicodedata.category(right).startswith("M")
    return is_mark or (left.isnumeric() and right.isnumeric()) or (_is_word(left) and _is_word(right))


def _is_word(character: str) -> bool:
    return (unicodedata.category(character)[0] in "LMN" or character == "_") and not _UNSPACED.match(character)
