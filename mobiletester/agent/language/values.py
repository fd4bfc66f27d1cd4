"""Whether a step spells out the text to type, or only describes it."""

import re

from mobiletester.agent.language.matching import plain
from mobiletester.agent.language.wording import QUOTED, Clause

_ENTRY = re.compile(
    r"(?:type|enter|input|put|write|use|fill)s?(?: in)? (?P<value>[^\"]+?) (?:in|into|as|for) (?P<field>.+)",
    re.IGNORECASE,
)
# Words that describe a value or a field's name rather than being the value.
_DESCRIBES = re.compile(
    r"(?:an?|the|any|some|your|my|their|it|this|that|no|nothing|something|anything|valid|invalid|random|today|tomorrow|"
    r"yesterday|again|twice|here|there|now|first|too|below|above|blank|empty|field|box|screen|page|mode|number|address|"
    r"code|name|id|text|value|details?|data|info|information|date|digits|characters|letters|spaces|emojis?|credentials|"
    r"numbers|symbols|whitespace|gibberish|garbage|junk|nonsense|results|wrong|correct|"
    r"before|after|usual|normal|only|alone|same|instead|also|last|next|(?:upper|lower)case|caps|capitals|"
    r"expected|required|given|provided|specified|shown|"
    r"password|email|username|quer(?:y|ies)|terms?|keywords?|confirmation|and|then|or|if|in|into|on|\w{4,}ly)",
    re.IGNORECASE,
)


def is_value(text: str, field: str) -> bool:
    """Whether this is the very text to type, and not a description of it such as "a wrong password"."""
    if QUOTED.fullmatch(text):
        return True
    tokens = text.split(" ")
    is_name = all(token[:1].isdigit() or token.istitle() for token in tokens) and not text[0].isdigit()
    is_spelled_out = (len(tokens) == 1 or is_name) and not QUOTED.search(text) and text[-1] not in ",;:"
    is_slot = re.fullmatch(r"<.*>|\[.*\]|\{.*\}|\(.*\)", text) or plain(text) in plain(field).split()
    return is_spelled_out and not is_slot and not any(map(_DESCRIBES.fullmatch, tokens))


def unquoted_value(clause: Clause) -> str:
    """The `tea` of `Put tea in the search box`. Empty for any other step."""
    match = _ENTRY.fullmatch(clause.order)
    return match["value"] if match and is_value(match["value"], match["field"]) else ""
