"""Reduces the app's texts and ids to the part that stays the same when its data changes."""

import re
import unicodedata

from devices import Element, Obstacle, Role, Screen
from mobiletester.accessibility.identity import NUMBER, is_stable_id

_DETAILS = re.compile(r"(?<=\w)\s*(?:[(\n]|:\s|,\s(?=.*\d)).*", re.DOTALL)
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def plain(text: str) -> str:
    """The text without differences of letter case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def masked(text: str) -> str:
    """The plain text with `#` for each number, so that a clock or a total changes nothing."""
    return NUMBER.sub("#", plain(text))


def name_of(label: str) -> str:
    """A control's label without the value that follows it, as in "Cart (3)" or "Theme: dark". Keys keep their digit."""
    return label if label.isdecimal() and len(label) <= 2 else masked(without_details(label))


def without_details(label: str) -> str:
    return _DETAILS.sub("", label)


def id_of(element: Element) -> str:
    """The id without numbers and the words of the label, so that `row-3` and `row-oat-milk` are both `row`."""
    if not is_stable_id(element.id):
        return ""
    own = set(_WORD_BREAK.split(plain(element.label)))
    words = [NUMBER.sub("", word.casefold()) for word in _WORD_BREAK.split(element.id)]
    return " ".join([word for word in words if word and word not in own] or filter(None, words))


def labels_of(screen: Screen) -> frozenset[str]:
    """The masked texts of the page, also those that are scrolled out of view."""
    present = (each for each in screen.elements if each.obstacle not in (Obstacle.HIDDEN, Obstacle.COVERED))
    return frozenset(masked(each.label) for each in present if each.label and each.role is not Role.TOAST)


def one_line(text: str, longest: int = 40) -> str:
    """The text as a name in a report. A case's name must not hold a placeholder."""
    text = " ".join("".join(each if each.isprintable() else " " for each in text).replace("${", "{").split())
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def file_name(title: str) -> str:
    return re.sub(r"[\W_]+", "-", title.lower())[:50].strip("-") or "case"
