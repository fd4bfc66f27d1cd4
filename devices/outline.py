"""A screen as nested lists, rows and groups, which is how a person reads it.

`Screen.elements` leaves out plain wrappers, but each element's `path` still tells which ones it shared. The outline
keeps every wrapper that holds two things or more.
"""

import weakref
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from devices.geometry import Bounds
from devices.hierarchy.node import around
from devices.screen import Element, Obstacle, Role, Screen

_PLAIN_ROLES = (Role.TEXT, Role.GROUP, Role.IMAGE)


@dataclass(eq=False, slots=True)
class Item:
    """An element and its children, or a wrapper, which has no element."""

    element: Element | None
    bounds: Bounds
    children: list["Item"] = field(default_factory=list)
    parent: "Item | None" = field(default=None, repr=False)
    is_list: bool = False

    def walk(self) -> Iterator["Item"]:
        """Yields this item and every descendant, parents first."""
        pending = [self]
        while pending:
            item = pending.pop()
            yield item
            pending += item.children[::-1]

    @property
    def elements(self) -> list[Element]:
        return [item.element for item in self.walk() if item.element]

    @property
    def shown(self) -> bool:
        return any(item.element and item.element.shown for item in self.walk())


@dataclass(frozen=True, slots=True)
class Outline:
    root: Item
    """Hidden and covered elements are left out. Those that are only scrolled away or under the keyboard are here."""
    unlisted: list[Item]
    """Wrappers that have an id and at most one child. They are not reachable from `root`."""


@dataclass(slots=True)
class _Branch:
    elements: list[Element] = field(default_factory=list)
    branches: dict[int, "_Branch"] = field(default_factory=dict)


# By identity, since hashing a screen visits all of it.
_outlines: dict[int, Outline] = {}


def outline(screen: Screen) -> Outline:
    """It is kept for as long as the screen is, and shared by all callers. So do not change it."""
    if (key := id(screen)) not in _outlines:
        _outlines[key] = _build(screen)
        weakref.finalize(screen, _outlines.pop, key, None)
    return _outlines[key]


def _build(screen: Screen) -> Outline:
    trunk = _Branch()
    branch_of: dict[int | None, _Branch] = {}
    for element in screen.elements:
        # A custom driver may set `parent` and no `path`.
        branch = trunk if element.path else branch_of.get(element.parent, trunk)
        for turn in element.path or (-1 - element.number,):
            branch = branch.branches.get(turn) or branch.branches.setdefault(turn, _Branch())
        branch_of[element.number] = branch
        if element.obstacle not in (Obstacle.HIDDEN, Obstacle.COVERED):
            branch.elements.append(element)
    unlisted: list[Item] = []
    items = _items(trunk, unlisted)
    root = items[0] if len(items) == 1 and items[0].element is None else _container(None, items, screen.bounds)
    for item in list(root.walk())[1:]:
        item.is_list = _is_list(item)
    return Outline(root, unlisted)


def on_one_line(one: Bounds, other: Bounds) -> bool:
    overlap = min(one.bottom, other.bottom) - max(one.top, other.top)
    is_beside = one.right <= other.centre.x or other.right <= one.centre.x
    return is_beside and 2 * overlap > min(one.height, other.height)


def _items(branch: _Branch, unlisted: list[Item]) -> list[Item]:
    children = [item for child in branch.branches.values() for item in _items(child, unlisted)]
    element = next(iter(branch.elements), None)
    beside = [Item(other, other.bounds) for other in branch.elements[1:]]
    if element and (_has_content(element) or (element.id and len(children) > 1)):
        return [_container(element, children, element.bounds), *beside]
    if element and element.id:
        unlisted.append(Item(element, element.bounds, children))
    return [_container(None, children), *beside] if len(children) > 1 else children + beside


def _has_content(element: Element) -> bool:
    return bool(element.label or element.value or element.tappable or element.role not in _PLAIN_ROLES)


def _container(element: Element | None, children: list[Item], bounds: Bounds | None = None) -> Item:
    if element and element.role is not Role.LIST and len(children) == 1 and children[0].element is None:
        children = children[0].children
    item = Item(element, bounds or around([child.bounds for child in children]), _with_lines(children))
    for child in item.children:
        child.parent = item
    return item


def _with_lines(siblings: list[Item]) -> list[Item]:
    """Group siblings that share a line.

    Compose and Flutter omit wrappers, so only that links a value to its caption.
    """
    lines: list[list[Item]] = []
    for item in siblings:
        last = lines[-1][-1] if lines else None
        if last and not (last.children or item.children) and on_one_line(last.bounds, item.bounds):
            lines[-1].append(item)
        else:
            lines.append([item])
    items: list[Item] = []
    for line in lines:
        has_text = any(item.element and not item.element.tappable for item in line)
        items += [_container(None, line)] if len(line) > 1 and len(lines) > 1 and has_text else line
    return items


def _is_list(item: Item) -> bool:
    """Whether the item has the list role, or is a wrapper of mostly similar children that is not itself a row."""
    if item.element and (item.element.role is not Role.GROUP or item.element.tappable):
        return item.element.role is Role.LIST
    if len(item.children) < 2:
        return False
    kind, count = Counter(map(_kind, item.children)).most_common(1)[0]
    alike = [child for child in item.children if _kind(child) == kind]
    is_stacked = not on_one_line(alike[0].bounds, alike[-1].bounds)
    if kind in _PLAIN_ROLES:  # A name above its subtitle is not a list.
        return count > 2 and count == len(item.children) and is_stacked and not _is_row(item)
    is_even = count == len(item.children) or (is_stacked and 2 * count > len(item.children))
    return count > 1 and is_even and (kind is not None or _are_rows(alike)) and not _is_row(item)


def _kind(item: Item) -> Role | None:
    return None if item.element is None or item.element.role is Role.GROUP else item.element.role


def _are_rows(wrappers: list[Item]) -> bool:
    """Whether most wrappers start with the same role, as rows do and a header, a body and a footer do not."""
    contents = Counter(wrapper.elements[0].role for wrapper in wrappers)
    is_row_of_parts = len(wrappers) == 2 and on_one_line(wrappers[0].bounds, wrappers[1].bounds)
    return 2 * max(contents.values()) > len(wrappers) and not is_row_of_parts


def _is_row(item: Item) -> bool:
    siblings = item.parent.children if item.parent and item.parent.is_list else []
    position = siblings.index(item) if siblings else 0
    around_it = siblings[max(0, position - 1) : position + 2]
    return any(other is not item and other.children and _kind(other) is None for other in around_it)
