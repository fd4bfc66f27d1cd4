"""Finds the place from which a selector starts: a named element, the section under a heading, or a caption's values."""

from collections.abc import Callable, Sequence

from devices import Element, Role
from devices.outline import Item, on_one_line
from mobiletester.agent.screen.text import id_words, label_parts, masked, mentions, same, texts_of


class MissingPlaceError(Exception):
    """The list, section or caption that a selector starts from is not on the screen."""


def named(name: str, items: Sequence[Item]) -> list[Item]:
    def is_called(element: Element) -> bool:
        return any(is_whole(text, name, element) for text in texts_of(element))

    tests: list[Callable[[Element], bool]] = [
        lambda element: name in (Role.DIALOG, Role.LIST) and element.role == name,
        lambda element: has_id(element, name),
        lambda element: same(element.label, name) and not element.captioned,
        is_called,
    ]
    for test in tests:
        if found := [item for item in items if item.element and test(item.element)]:
            return found
    raise MissingPlaceError(name)


def rows_named_like_bar(name: str, found: Sequence[Item], items: Sequence[Item]) -> list[Item]:
    """If `named` has found iOS's navigation bar, whose id is its title: the other items with that label."""
    inside = [element for item in found for element in item.elements]
    has_title = any(element.role is Role.TITLE and same(element.label, name) for element in inside)
    if not has_title or any(item.element and item.element.label for item in found):
        return []
    return [item for item in items if item.element and item.element not in inside and same(item.element.label, name)]


def section(items: list[Item], heading: str, until: str) -> list[Item]:
    """The outermost items after the heading, up to `until` or else to the end of the heading's group."""
    if not until:
        head = _whole_heading(heading, items)
        siblings = head.parent.children if head.parent and head in head.parent.children else [head]
        is_card = head.children and not _is_one_line(head)
        return head.children if is_card else siblings[siblings.index(head) + 1 :]
    start = 0
    if heading:
        head = _heading(heading, items)
        line = head.parent if head.parent and head.parent in items and _is_one_line(head.parent) else head
        start = items.index(line) + (len(list(line.walk())) if _is_one_line(line) else 1)
        after = items.index(head) + 1
        ends = named(until, items[after:])
        # A sentence on one line may hold both. A button there, such as a filter named like a section, ends nothing.
        if all(after < items.index(end) < start and not any(e.tappable for e in end.elements) for end in ends):
            start = after
    end = named(until, items[start:])[0]
    between = [item for item in items[start : items.index(end)] if item not in holders(end)]
    inside = set(between)
    return [item for item in between if item.parent not in inside]


def heading_before(match: Item, heading: str, items: list[Item], *, by_size: bool) -> Item | None:
    """What looks just like the heading, and lies between it and the match. In a flat list, it starts a new section.

    Without `by_size`, both must have an id or be marked as headings.
    """
    head, own = _whole_heading(heading, items), {match, *holders(match)}
    first = head.elements[0]
    is_marked = bool(first.id or first.inner_id or first.heading)
    nearest, has_rows = None, False
    for item in section(items, heading, ""):
        is_alike = item.parent is head.parent and _look(item) == _look(head)
        if item in own:
            return None if is_alike else nearest
        # By its size alone, a subtitle or the caption of a card's field may look like the heading too.
        if is_alike and (is_marked or (by_size and has_rows and head.parent and head.parent.is_list)):
            nearest = item
        has_rows |= not is_alike
    return None


def _heading(name: str, items: list[Item]) -> Item:
    # A tab or the screen's title may have the heading's words too.
    return min(named(name, items), key=lambda item: bool(item.element and item.element.role in (Role.TAB, Role.TITLE)))


def _whole_heading(name: str, items: list[Item]) -> Item:
    """The heading with what shares its line, such as a "See all" button."""
    head = _heading(name, items)
    while head.parent and head.parent.parent and not head.parent.is_list and _is_one_line(head.parent):
        head = head.parent
    return head


def _look(item: Item) -> object:
    kinds = [(e.role, e.heading, e.id or e.inner_id, len(e.path)) for e in item.elements]
    return kinds, item.bounds.left, item.bounds.height


def values_of(caption: Item) -> list[Item]:
    """A caption's values: its children, else the rest of its line, else the adjacent line in its group."""
    if caption.children:
        return [item for item in list(caption.walk())[1:] if item.element and texts_of(item.element)]
    row = next((holder for holder in holders(caption) if holder.is_list or holder.parent is None), caption)
    scope = next((item for item in (caption, *holders(caption)) if item.parent is row), caption)
    leaves = [item for item in (scope if row.is_list else row).walk() if not item.children and item.element]
    position = leaves.index(caption)
    line = [
        item for item in leaves[position + 1 :] + leaves[:position][::-1] if on_one_line(item.bounds, caption.bounds)
    ]
    siblings = caption.parent.children if caption.parent else [caption]
    adjacent = siblings[siblings.index(caption) + 1 :][:1] or (siblings[:1] if len(siblings) == 2 else [])
    following = [item for item in adjacent if not item.children]
    return sorted(dict.fromkeys(following + line), key=lambda i: not (i.element and texts_of(i.element)))


def is_row_of(holder: Item, text: Item) -> bool:
    """Whether `holder` is this text's row, and not a list or a group of rows where the text's own wrapper is gone."""
    firsts = [next(each for each in other.walk() if not each.children) for other in holder.children if other.children]
    roles = [first.element.role for first in firsts if first.element and first.bounds.left == text.bounds.left]
    return holder.parent is not None and not holder.is_list and not (text.element and text.element.role in roles)


def holders(item: Item) -> list[Item]:
    return [item.parent, *holders(item.parent)] if item.parent else []


def is_whole(text: str, wanted: str, element: Element | None) -> bool:
    """A row on iOS has one label for all that it holds, joined by commas."""
    parts = label_parts(text) if element and element.tappable else []
    return any(same(each, wanted) for each in (text, *text.splitlines(), *parts))


def has_id(element: Element, wanted: str, *, by_stem: bool = False) -> bool:
    ids = [each for each in (element.id, element.inner_id) if each]
    if wanted.endswith("*"):
        return any(each.startswith(wanted[:-1]) for each in ids)
    return wanted in ids or (by_stem and bool(ids) and _id_stem(ids[0], element.label) == wanted)


def _id_stem(identifier: str, label: str) -> str:
    """`item-3` and `item-oat-milk` are both `item`."""
    words = masked(id_words(identifier)).replace("#", " ").split()
    while len(words) > 1 and mentions(label, words[-1]):
        words.pop()
    return " ".join(words)


def _is_one_line(item: Item) -> bool:
    boxes = [each.bounds for each in item.walk() if not each.children]
    return max(box.top for box in boxes) < min(box.bottom for box in boxes)
