"""What a screen reader gets of an element of a page, and how the page draws its texts."""

import re
from collections.abc import Sequence
from functools import lru_cache

from devices.browser.nodes import CONTROL_ROLES
from devices.browser.snapshot import Box
from devices.geometry import Bounds
from devices.hierarchy.node import Node, around, readable
from devices.screen import Role
from devices.semantics import DrawnText, Semantics, checksum

_RGB = re.compile(r"rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)")
_LARGE_PIXELS, _LARGE_BOLD_PIXELS, _BOLD = 24, 18.66, 700


def element_semantics(node: Node, box: Box, parent: Box, opacity: float) -> Semantics | None:
    """`node` is the box as `describe` gives it. Chromium gives no role to what it hides from a screen reader."""
    is_control = box.role in CONTROL_ROLES or (node.role is Role.FIELD and bool(box.role))
    # Chromium also calls an unnamed <svg> an image, which screen readers pass over.
    is_image = box.role == "image" and (box.tag == "img" or "role" in box.attributes)
    if not (is_control or is_image or box.role in ("progressbar", "meter")):
        return None
    speech = readable(box.spoken)
    shows_value = node.value and box.tag in ("input", "textarea", "select") and node.role in (Role.FIELD, Role.SELECT)
    return Semantics(
        is_control=is_control,
        # By the standard, a descendant's title names a control, although Chromium leaves that of a <span> out.
        is_unnamed=not (speech or any(each.attributes.get("title", "").strip() for each in box.walk() if each.role)),
        speech=checksum(speech),
        has_fixed_size=is_control and _is_in_sentence(box, parent),
        texts=(_drawn(box, box.bounds, opacity),) if shows_value else (),
    )


def text_semantics(pieces: Sequence[Box], opacity: float) -> Semantics | None:
    """One drawn text for each style among the pieces. Text in a disabled control needs no contrast."""
    places: dict[DrawnText, list[Bounds]] = {}
    for piece in pieces:
        if piece.bounds.area and not piece.in_disabled and any(map(str.isalnum, piece.text)):
            places.setdefault(_drawn(piece, Bounds(0, 0, 0, 0), opacity), []).append(piece.bounds)
    texts = tuple(style._replace(bounds=around(parts)) for style, parts in places.items())
    return Semantics(texts=texts) if texts else None


def _drawn(box: Box, bounds: Bounds, opacity: float) -> DrawnText:
    style = box.style
    return DrawnText(bounds, *_look(style["color"], style["font-size"], style["font-weight"], opacity))


@lru_cache(maxsize=512)
def _look(colour: str, size: str, weight: str, opacity: float) -> tuple[tuple[int, int, int, float] | None, bool]:
    """A colour outside sRGB, such as `oklch(...)`, is left to be read from pixels."""
    is_large = float(size.removesuffix("px")) >= (_LARGE_BOLD_PIXELS if float(weight) >= _BOLD else _LARGE_PIXELS)
    if not (rgb := _RGB.fullmatch(colour)):
        return None, is_large
    return (int(rgb[1]), int(rgb[2]), int(rgb[3]), float(rgb[4] or 1) * opacity), is_large


def _is_in_sentence(box: Box, parent: Box) -> bool:
    if box.style["display"] != "inline":
        return False
    beside = (
        each for each in parent.children if each.role not in CONTROL_ROLES and each.style.get("display") != "none"
    )
    return any(each.texts() for each in beside if not each.tag or each.style.get("display") == "inline")
