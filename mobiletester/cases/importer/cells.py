"""The text inside a cell: pasted HTML, numbered lists, and blocks labelled as step or result."""

import html
import re
from dataclasses import dataclass, replace

_BLOCK_TAGS = "p|br|div|li|ol|ul|tr|h[1-6]|pre|blockquote|hr"
# Only these, so that a tester's own <email> stays.
_TAG = re.compile(
    rf"<(/?)({_BLOCK_TAGS}|span|b|strong|i|em|u|a|font|code|img|table|thead|tbody|td|th)(?:\s+[\w-]+=[^<>]*)?\s*/?>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
PICTURE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img\b", re.IGNORECASE)
_NOTHING = re.compile(r"[-–—]*|n/a", re.IGNORECASE)
_NUMBER = re.compile(r"(\s*)(?:step\s*(\d{1,3})\s*[.):-]?|\(?(\d{1,3})(?:[.)]|:|\s-(?=\s)))(?!\d)\s*", re.IGNORECASE)
_BULLET = re.compile(r"[-*•#]\s+")
_LABEL = re.compile(
    r"^[ \t]*(?:(\d{1,3})[.)]\s?)?(?:(step description)|expected(?: results?)?)[ \t]*:", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True, slots=True)
class Item:
    number: int | None
    text: str
    results: tuple[str, ...] = ()
    """The expected results written under it in the same cell."""


def plain_text(cell: str, *, is_data: bool = False) -> str:
    """Test data keeps its markup, which may be the very thing to type, unless an editor has wrapped it."""
    if not is_data or re.match(r"<(p|div|span|ol|ul)\b", cell) or re.search(r"<br\s?/?>", cell):
        cell = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _without_tags(cell))
    lines = PICTURE.sub("", cell).replace("\xa0", " ").replace("\u200b", "").splitlines()
    return _something("\n".join(line.rstrip() for line in lines if line.strip()))


def _without_tags(cell: str) -> str:
    lists: list[int | None] = []

    def in_its_place(tag: re.Match[str]) -> str:
        closes, name = tag[1], tag[2].lower()
        if name in ("ol", "ul"):
            lists[:] = lists[:-1] if closes else [*lists, 0 if name == "ol" else None]
        elif name == "li" and not closes:
            if len(lists) != 1 or lists[0] is None:
                return "\n- "
            lists[0] += 1
            return f"\n{lists[0]}. "
        return "\n" if re.fullmatch(_BLOCK_TAGS, name) else " " if name in ("td", "th") else ""

    return _TAG.sub(in_its_place, cell)


def has_labels(text: str) -> bool:
    return bool(_LABEL.search(text))


def read_actions(text: str, *, line_is_step: bool) -> list[Item]:
    """The steps of a cell, each with the results that labels put under it."""
    start, *labelled = _LABEL.split(text)
    steps = read_list(start, line_is_item=line_is_step)
    for number, is_step, block in zip(labelled[::3], labelled[1::3], labelled[2::3], strict=True):
        if is_step:
            # The list's number may stand alone on the line above the label.
            above = steps.pop().number if steps and not steps[-1].text and not steps[-1].results else None
            step, *later = _split_block(block)
            steps.append(Item(int(number) if number else above or step.number, step.text))
        else:
            result, *later = _split_block(f"-{block}")
            last = steps.pop() if steps else Item(None, "")
            steps.append(replace(last, results=(*last.results, _something(result.text[1:]))))
            if any(item.number and item.text and item.number <= (last.number or len(steps)) for item in later) or (
                later and not result.text[1:].strip()
            ):
                # A list that starts again, or that the label opens, lists results and not further steps.
                steps[-1] = replace(steps[-1], results=(*steps[-1].results, *(item.text for item in later)))
                later = []
        steps += later
    return steps


def _split_block(block: str) -> list[Item]:
    return read_list(block.strip()) or [Item(None, "")]


def read_list(text: str, *, line_is_item: bool = False, highest: int = 999) -> list[Item]:
    """The items of a numbered list. Text without numbers is one item, or one a line.

    A number past `highest` that does not carry the list on is part of the text, as in `404: Not found`.
    """
    lines, marks = text.splitlines(), list[re.Match[str] | None]()
    for mark in map(_NUMBER.match, lines):
        if mark and _number(mark) <= highest:
            highest = max(highest, _number(mark) + 1)
            marks.append(mark)
        else:
            marks.append(None)
    if line_is_item and not any(marks):
        return [Item(None, _without_bullet(line.strip())) for line in lines if line.strip()]
    items: list[tuple[int | None, list[str]]] = []
    for line, mark in zip(lines, marks, strict=True):
        number = _number(mark) if mark else None
        # An indented number belongs to a list inside the item, unless it carries the outer list on.
        if mark and not (len(mark[1]) > 1 and items and items[-1][0] and _is_inner(number, *items[-1])):
            items.append((number, [line[mark.end() :]]))
        elif items:
            items[-1][1].append(line.strip())
        elif line.strip():
            items.append((None, [line.strip()]))
    if len(items) > 1 and {number for number, _ in items} == {1}:  # Markdown counts such a list by itself.
        items = [(number, own) for number, (_, own) in enumerate(items, 1)]
    return [Item(number, _something("\n".join(own))) for number, own in items]


def _number(mark: re.Match[str]) -> int:
    return int(mark[2] or mark[3])


def _is_inner(number: int | None, outer: int | None, lines: list[str]) -> bool:
    return number != (outer or 0) + 1 or any(map(_NUMBER.match, lines[1:]))


def _without_bullet(line: str) -> str:
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def _something(text: str) -> str:
    return "" if _NOTHING.fullmatch(text.strip()) else text.strip()
