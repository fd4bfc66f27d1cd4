"""Describes the node of a finding, and identifies it in a way that holds from run to run.

Positions and sizes change with the device and with scrolling, so they are no part of an identity.
"""

import re
from typing import NamedTuple

from devices import Element, Role
from devices.semantics import SemanticNode
from mobiletester.accessibility.app_screen import AppScreen

NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_LONGEST_LABEL = 60
_WORD_END = re.compile(r"[\W_]")
# Frameworks number the ids that they make up, and an app may put a record's key in one.
_GENERATED_ID = re.compile(r"[:«]|[\da-f]{8}", re.IGNORECASE)


class Identity(NamedTuple):
    description: str
    place: str
    """The role, and where the node is in the tree's structure."""
    text: str = ""
    """The app's words that tell it from others in such a place. They may hold numbers and fake values."""


def identify(node: SemanticNode, screen: AppScreen, *, by_label: bool = False) -> Identity:
    """Like nodes in the rows of one list have one identity, unless `by_label` is set."""
    element = screen.element(node)
    role = element.role if element else Role.TEXT if node.semantics.texts else Role.IMAGE
    label, id = (element.label, element.id) if element else ("", "")
    path = element.path if element else node.path
    near = "" if label else _nearest_label(path, screen)
    description = f"{role}{_quoted(' ', label)}{f' #{id}' * bool(id)}{'' if id else _quoted(' near ', near)}"
    if by_label:
        return Identity(description, role, label)
    if element and (row := _place_in_row(element, screen)) is not None:
        lists = (each.id for each in screen.ancestors(node) if each.role is Role.LIST)
        return Identity(
            description, f"{role} at {row} in a row, depth {len(path)}", next(filter(is_stable_id, lists), "")
        )
    if is_stable_id(id):
        return Identity(description, f"{role} with id", id)
    if label:
        return Identity(description, role, label)
    beside = [each for each in screen.nodes if each.semantics.is_unnamed and _share_a_line(each, node)]
    before = sum(each.path < node.path for each in beside)
    return Identity(description, f"{role} {before} of its line, depth {len(path)}", near)


def _place_in_row(element: Element, screen: AppScreen) -> tuple[int, ...] | None:
    """The element's path from its row, if another row has one like it there, and no id names them both."""
    path, box = element.path, element.bounds
    within = next((each.bounds for each in screen.screen.ancestors(element) if each.role is Role.LIST), box)
    is_carousel = within is not box and within.width > 2 * within.height
    deepest = -1
    for other in screen.elements:
        if len(other.path) != len(path) or other.role is not element.role or abs(other.bounds.height - box.height) > 1:
            continue
        is_in_column = other.bounds.left == box.left or other.bounds.right == box.right
        if is_carousel if other.bounds.top == box.top else is_in_column:
            differing = [depth for depth, index in enumerate(path) if other.path[depth] != index]
            if len(differing) == 1 and (not is_stable_id(element.id) or _differ_by_a_key(element.id, other.id)):
                deepest = max(deepest, differing[0])
    return path[deepest + 1 :] if deepest >= 0 else None


def _differ_by_a_key(id: str, other: str) -> bool:
    """As `remove-fern` and `remove-palm` do. Ids that differ only by a number count as one."""
    return NUMBER.sub("#", id) != NUMBER.sub("#", other) and _WORD_END.split(id)[0] == _WORD_END.split(other)[0]


def _nearest_label(path: tuple[int, ...], screen: AppScreen) -> str:
    """The label of the closest relative in the tree."""

    def closeness(other: Element) -> tuple[int, int]:
        pairs = enumerate(zip(path, other.path, strict=False))
        return next(((depth, -abs(own - its)) for depth, (own, its) in pairs if own != its), (len(other.path), 0))

    labelled = (each for each in screen.elements if each.label and each.role is not Role.TOAST)
    nearest = max(labelled, key=closeness, default=None)
    return nearest.label if nearest else ""


def _share_a_line(one: SemanticNode, other: SemanticNode) -> bool:
    return one.bounds.top < other.bounds.bottom and other.bounds.top < one.bounds.bottom


def is_stable_id(id: str) -> bool:
    return bool(id) and not _GENERATED_ID.search(id)


def _quoted(prefix: str, label: str) -> str:
    label = " ".join(label.split())
    return f'{prefix}"{label[:_LONGEST_LABEL]}{"…" * (len(label) > _LONGEST_LABEL)}"' if label else ""
