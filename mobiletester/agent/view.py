"""The screen as a model reads it: one line for each thing that a person can read or act on."""

import json
from collections import Counter

from devices import Element, Obstacle, Role, Screen

LONGEST_LABEL = 80
UNREADABLE = "(the screen has no readable text)"

# Most lines are plain text, so that role goes without saying.
_SILENT_ROLES = (Role.TEXT, Role.GROUP)


def render_view(screen: Screen, *, limit: int | None = None, about: str = "") -> str:
    """Over `limit` bytes, the lines that share no word with `about` go first, from the bottom up."""
    listed = listed_elements(screen)
    twins = Counter((element.label, element.tappable) for element in listed)
    lines = []
    for number, element in enumerate(listed, start=1):
        has_twin = twins[element.label, element.tappable] > 1
        # A small model copies a label rightly far more often than it picks a number.
        needs_number = has_twin or not element.label or len(element.label) > LONGEST_LABEL
        lines.append(f"#{number} " * needs_number + _describe(element, screen, has_twin))
    if limit is not None:
        lines = _fit(lines, limit, about)
    if not screen.readable:
        lines.append(UNREADABLE)
    if screen.keyboard:
        lines.append("(the keyboard is up)")
    return "\n".join(lines)


def listed_elements(screen: Screen) -> list[Element]:
    """The elements of the view. The first is `#1`, though a number is shown only where no label would do."""
    holders = {holder.number for element in screen.shown if element.label for holder in screen.ancestors(element)}
    return [element for element in screen.elements if _is_listed(element, element.number in holders)]


def quote(text: str, longest: int = LONGEST_LABEL) -> str:
    """In JSON's quotes, so that no text of the app can pass for a line of ours."""
    return json.dumps(text if len(text) <= longest else text[: longest - 1] + "…", ensure_ascii=False)


def _is_listed(element: Element, holds_labels: bool) -> bool:
    if element.obstacle not in (None, Obstacle.KEYBOARD):
        return False
    if element.label or element.value or element.scrollable or element.role in (Role.SPINNER, Role.DIALOG):
        return True
    return element.role is Role.FIELD or (element.tappable and not (holds_labels and element.role is Role.GROUP))


def _describe(element: Element, screen: Screen, has_twin: bool) -> str:
    words = [] if element.role in _SILENT_ROLES and element.label else [element.role.value]
    if element.label:
        words.append(quote(element.label))
    if element.detail:
        words.append(f"({quote(element.detail, LONGEST_LABEL // 2)})")
    if element.value:
        words.append("filled" if element.password else f"= {quote(element.value)}")
    if element.id and not element.label and element.role is not Role.LIST:
        words.append(f"id={quote(element.id, LONGEST_LABEL // 2)}")

    states = {
        "on": element.checked is True,
        "off": element.checked is False,
        "selected": element.selected,
        "disabled": not element.enabled,
        "focused": element.focused and element.role is Role.FIELD,
        "scrolls": element.scrollable and element.role is not Role.LIST,
        "under keyboard": element.obstacle is Obstacle.KEYBOARD,
    }
    words += [state for state, holds in states.items() if holds]
    if element.tappable and (has_twin or not element.label):
        x, y = element.bounds.centre
        words.append(f"@{100 * x // max(1, screen.bounds.width)},{100 * y // max(1, screen.bounds.height)}")
    return " ".join(words)


def _fit(lines: list[str], limit: int, about: str) -> list[str]:
    if sum(len(line.encode()) + 1 for line in lines) <= limit:
        return lines
    wanted = [word for word in about.casefold().split() if len(word) > 2]
    wanted = [word.strip("\"'.,") for word in wanted[:50]]

    def worth(position: int) -> tuple[int, int]:
        return -sum(word in lines[position].casefold() for word in wanted), position

    kept, room = [], limit - 60
    for position in sorted(range(len(lines)), key=worth):
        room -= len(lines[position].encode()) + 1
        if room < 0:
            break
        kept.append(position)
    return [*(lines[position] for position in sorted(kept)), f"({len(lines) - len(kept)} more lines left out)"]
