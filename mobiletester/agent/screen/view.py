"""Renders the screen as text for a model: one line for each readable or actionable element, indented by nesting."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from devices import Bounds, Element, Obstacle, Role, Screen
from devices.outline import Item, outline
from mobiletester.agent.screen.locator import VALUE_ROLES
from mobiletester.agent.screen.text import FROM_PIXELS, masked, quote

UNREADABLE = "(the screen has no readable text)"

_LONGEST_TEXT = 1000
_LONGEST_NAME = 80
_MAX_OPTIONS = 12


def render_view(
    screen: Screen,
    *,
    limit: int | None = None,
    about: str = "",
    refs: Mapping[int, str] | None = None,
    boxes: bool = False,
) -> str:
    """Render the screen. Over `limit` bytes, lines that share no word with `about` are dropped first, bottom up.

    `refs` name elements by their `number`, in place of the #numbers. `boxes` adds each element's position.
    """
    numbered = numbered_elements(screen) if refs is None else []
    numbers = {element.number: number for number, element in enumerate(numbered, start=1)}

    def describe(item: Item) -> str:
        ref = refs.get(item.element.number) if refs and item.element else None
        box = f" {box_in_percent(item.bounds, screen)}" if boxes and item.element else ""
        return (f"[{ref}] " if ref else "") + _describe(item, screen, numbers) + box

    lines = list(_lines(outline(screen).root.children, describe, ""))
    if limit is not None:
        lines = _fit(lines, limit, about)
    if not screen.readable:
        lines.append(UNREADABLE)
    if screen.system_dialog:
        lines.append("(the dialog is the system's)")
    if screen.keyboard:
        lines.append("(the keyboard is up)")
    return "\n".join(lines)


def box_in_percent(box: Bounds, screen: Screen) -> str:
    left, top, right, bottom = box.clip(screen.bounds)
    across, down = 100 / max(1, screen.bounds.width), 100 / max(1, screen.bounds.height)
    return f"at x {left * across:.0f}-{right * across:.0f}%, y {top * down:.0f}-{bottom * down:.0f}%"


def numbered_elements(screen: Screen) -> list[Element]:
    """The controls without a unique label, and the captions whose label a control uses. The first is `#1`."""
    in_view = [element for element in screen.elements if _is_in_view(element)]
    controls = {e.number: e.label for e in in_view if e.tappable or e.role in (Role.FIELD, *VALUE_ROLES)}
    counts, borrowed = (
        Counter(controls.values()),
        {e.label for e in in_view if e.captioned and e.role is not Role.FIELD},
    )

    def needs_number(element: Element) -> bool:
        if element.number not in controls:
            return element.role is Role.TEXT and element.label in borrowed
        return counts[element.label] > 1 or not 0 < len(element.label) <= _LONGEST_NAME

    return list(filter(needs_number, in_view))


def _is_in_view(element: Element) -> bool:
    return element.obstacle in (None, Obstacle.KEYBOARD)


def _lines(items: list[Item], describe: Callable[[Item], str], indent: str) -> Iterator[str]:
    unseen = 0
    for item in items:
        if not any(each.element and _is_in_view(each.element) for each in item.walk()):
            unseen += 1
            continue
        if unseen:
            yield f"{indent}({unseen} out of sight)"
        unseen = 0
        yield indent + describe(item)
        yield from _lines(item.children, describe, indent + " ")
    if unseen:
        yield f"{indent}({unseen} out of sight)"


def _describe(item: Item, screen: Screen, numbers: dict[int, int]) -> str:
    element = item.element
    wrapper = "list" if item.is_list else "row" if item.parent and item.parent.is_list else "group"
    if element is None:
        return wrapper
    number = numbers.get(element.number)
    words = [f"#{number}"] if number else []
    if element.role is not Role.TEXT or not element.label:  # Most lines are plain text.
        words.append(wrapper if element.role is Role.GROUP else element.role.value)
    if element.label:
        words.append(quote(element.label, _LONGEST_TEXT))
    if element.detail:
        words.append(f"({quote(element.detail, _LONGEST_NAME)})")
    if element.value:
        words.append("filled" if element.password else f"= {quote(element.value, _LONGEST_TEXT)}")
    if element.range and "%" not in element.value:
        words.append(f"of {element.range[0]:g} to {element.range[1]:g}")
    if element.options and element.role is Role.SELECT:
        options = [quote(each, _LONGEST_NAME) for each in element.options[:_MAX_OPTIONS]]
        words.append(f"of {', '.join(options)}" + ", …" * (len(element.options) > _MAX_OPTIONS))
    words += [f"type={element.input_type}"] * bool(element.input_type)
    # A control is identified by its label. A text may be what is checked, so it needs an id as well.
    has_steady_name = element.tappable and element.label and masked(element.label) == element.label
    if element.id and len(element.id) <= _LONGEST_NAME and not has_steady_name:
        words.append(f"id={element.id if element.id.replace('-', '_').isidentifier() else quote(element.id)}")

    states = {
        "on": element.checked is True,
        "off": element.checked is False,
        "selected": element.selected,
        "disabled": not element.enabled,
        "masked": element.is_masked,
        "read-only": element.read_only,
        "focused": element.focused and element.role is Role.FIELD,
        "scrolls": element.scrollable,
        FROM_PIXELS: element.from_pixels,
        "under keyboard": element.obstacle is Obstacle.KEYBOARD,
    }
    words += [state for state, holds in states.items() if holds]
    if number:
        x, y = element.bounds.centre
        words.append(f"@{100 * x // max(1, screen.bounds.width)},{100 * y // max(1, screen.bounds.height)}")
    return " ".join(words)


def _fit(lines: list[str], limit: int, about: str) -> list[str]:
    if sum(len(line.encode()) + 1 for line in lines) <= limit:
        return lines
    wanted = [word.strip("\"'.,") for word in about.casefold().split() if len(word) > 2][:50]

    def worth(position: int) -> tuple[int, int]:
        return -sum(word in lines[position].casefold() for word in wanted), position

    kept, room = [], limit - 60
    for position in sorted(range(len(lines)), key=worth):
        room -= len(lines[position].encode()) + 1
        if room < 0:
            break
        kept.append(position)
    return [*(lines[position] for position in sorted(kept)), f"({len(lines) - len(kept)} more lines left out)"]
