"""A screen's structure, and whether two screens have the same one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from devices import Element, Role, Screen
from mobiletester.runs.explore.controls import Control, present_elements
from mobiletester.runs.explore.texts import id_of, masked, name_of

_ENOUGH_EVIDENCE = 3
"""How many controls and texts two screens must share to outweigh a difference."""


@dataclass(frozen=True, slots=True)
class Structure:
    layer: str
    """`page`, `dialog` or `system`."""
    title: str
    heading: str
    """The first heading. A web page has its site's name where an app has a title."""
    tabs: frozenset[str]
    """The selected ones."""
    controls: frozenset[str]
    """The names of the controls outside the bars."""
    rows: frozenset[str]
    """Those of `controls` that are rows of a list."""
    records: frozenset[str]
    """Those of `rows` that are surely data."""
    lists: frozenset[str]
    """The role and the id of the rows of each list."""
    texts: frozenset[str]
    is_partial: bool = field(compare=False)
    """Whether scrolling or the keyboard may keep a part of the screen out of the tree."""

    @classmethod
    def of(cls, screen: Screen, controls: Sequence[Control]) -> "Structure":
        present = present_elements(screen)
        body = [each for each in controls if not each.in_bar and each.element.tappable]
        fixed = {each.name for each in body if not each.is_row}
        rows = [each for each in body if each.name not in fixed]
        is_dialog = any(each.role is Role.DIALOG for each in screen.shown)
        texts = [each for each in present if each.role is Role.TEXT and not _is_in_control(each, screen)]
        ids = [id_of(each) for each in texts]
        return cls(
            layer="system" if screen.system_dialog else "dialog" if is_dialog else "page",
            title=next((name_of(each.label) for each in present if each.role is Role.TITLE), ""),
            heading=next((name_of(each.label) for each in present if each.heading and each.label), ""),
            tabs=frozenset(name_of(each.label) for each in present if each.role is Role.TAB and each.selected),
            controls=frozenset(each.name for each in body),
            rows=frozenset(each.name for each in rows),
            records=frozenset(each.name for each in rows if each.has_figures),
            lists=frozenset(f"{each.element.role}|{id_of(each.element)}" for each in rows),
            # An id that one text has names a place for data.
            texts=frozenset(
                id if id and ids.count(id) == 1 else masked(e.label) for e, id in zip(texts, ids, strict=True)
            ),
            is_partial=bool(screen.keyboard) or any(each.scrollable for each in screen.shown),
        )


def is_same(one: Structure, other: Structure, common: Collection[str] = (), *, from_like_rows: bool = False) -> bool:
    """Whether the two are one screen of the app.

    `common` are the controls and texts that many of the app's screens have, and that so prove nothing.
    `from_like_rows` says that rows of one list opened both.
    """
    if one.layer != other.layer or (one.tabs and other.tabs and one.tabs != other.tabs):
        return False
    names = [(own, its) for own, its in ((one.title, other.title), (one.heading, other.heading)) if own and its]
    if any(own != its for own, its in names):
        return _differ_only_in_data(one, other, common, from_like_rows)
    return _have_same_content(one, other, common, is_named=bool(names))


def _differ_only_in_data(one: Structure, other: Structure, common: Collection[str], from_like_rows: bool) -> bool:
    """Two products' pages have the same controls under different titles. Two pages of settings do not."""
    controls = (one.controls - one.records).difference(common)
    if not controls or controls != (other.controls - other.records).difference(common):
        return False
    texts = (one.texts & other.texts).difference(common)
    # Any two questions may have the buttons OK and Cancel.
    return from_like_rows or (bool(texts) and len(controls) + len(texts) >= _ENOUGH_EVIDENCE)


def _have_same_content(one: Structure, other: Structure, common: Collection[str], *, is_named: bool) -> bool:
    """One control may have a new label, and a few may have appeared. Under one name, the rows may all differ."""
    data = one.rows | other.rows if is_named else one.records | other.records
    shared = len((one.controls & other.controls).difference(common)) + len(one.lists & other.lists) * bool(data)
    ignored = data.union(common)
    lost, gained = sorted(map(len, (one.controls - other.controls - ignored, other.controls - one.controls - ignored)))
    if not shared:
        own, its = one.texts.difference(common), other.texts.difference(common)
        has_same_texts = 2 * len(own & its) >= min(len(own), len(its)) and (is_named or bool(own) == bool(its))
        return not gained and one.lists == other.lists and has_same_texts
    if lost > 1 or shared < _ENOUGH_EVIDENCE * lost:
        return False
    smaller = min(one, other, key=lambda each: len(each.controls))
    return gained <= max(2, shared // 2) or (smaller.is_partial and not lost)


def _is_in_control(text: Element, screen: Screen) -> bool:
    return text.tappable or any(each.tappable and each.role is not Role.LIST for each in screen.ancestors(text))
