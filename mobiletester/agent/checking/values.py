"""Reading the value in an element's text: whether it is the one wanted, and how it ranks among others."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

from mobiletester.agent.language.matching import NUMBER, amount, figures, parts, plain, same, says, stems

_MOMENTS = ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%I:%M %p", "%H:%M")
_CODE = re.compile(r"(?<![^\W\d])[^\W\d]+\d\w*")  # The 10 of SAVE10 is no figure.


def reads(text: str, wanted: str, step: str) -> bool:
    """Whether the text is that value, but for a caption: "Partially paid" is not "Paid", nor "Step 1 of 3" "3"."""
    if same(text, wanted) or not says(text, wanted):
        return same(text, wanted)
    if NUMBER.search(wanted) and not any(map(str.isalpha, wanted)):
        found, first = figures(_CODE.sub("", text)), figures(wanted)[0]
        leaders = [next((each for each in found if bool(each.currency) is priced), None) for priced in (True, False)]
        return any(leader and leader.agrees_with(first) for leader in leaders)
    if re.search(r"[\d@/]", wanted):  # An address or a code is the same wherever in a sentence it stands.
        return True
    values = [part.rpartition(": ")[2] for part in parts(text)]
    return any(same(value, wanted) for value in values) or stems(text) - stems(wanted) <= stems(step)


def ranks(texts: Sequence[str], *, by_name: bool) -> list[Any] | None:
    """What to order these by, or None where that is not plain, as with metres beside kilometres."""
    if by_name or not any(NUMBER.search(text) for text in texts):
        return [plain(text) for text in texts]
    for form in _MOMENTS:
        with suppress(ValueError):
            return [datetime.strptime(text, form) for text in texts]
    texts = ["$0" if same(text, "free") else text for text in texts]
    are_prices = all(any(figure.currency for figure in figures(text)) for text in texts)
    units = {re.sub(r"s\b", "", NUMBER.split(plain(text))[-1]) for text in texts}
    if are_prices or (len(units) == 1 and all(len(figures(text)) == 1 for text in texts)):
        return [amount(text) or Decimal(0) for text in texts]
    return None
