"""From a page's boxes to the `Tree` that a phone would give."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from devices.browser.nodes import describe, has_parts
from devices.browser.semantics import element_semantics, text_semantics
from devices.browser.snapshot import Box
from devices.browser.wheels import read_wheel
from devices.geometry import Bounds
from devices.hierarchy.node import TOGGLES, Node, Tree, around, readable
from devices.screen import Role

_EVERYWHERE = Bounds(-(10**9), -(10**9), 10**9, 10**9)
_FLOATING = ("absolute", "fixed", "sticky")
_TRANSLUCENT_COLOUR = re.compile(r"rgba\(|.*/")
_NO_COLOUR = re.compile(r".*[,/] 0\)")
_MAX_SHEETS = 200
_ICON_NAME = re.compile(r"[a-z][a-z\d_]{4,}")
_FILLED = 0.6


@dataclass(frozen=True, slots=True)
class _Inherited:
    """The visibility and clipping that a box inherits from its ancestors."""

    hidden: bool = False
    opacity: float = 1.0
    clip: Bounds = _EVERYWHERE
    """The permanent clip. It excludes clipping by lists, because scrolling can reveal that content."""
    outer_clip: Bounds = _EVERYWHERE
    """The clip for a box that is positioned absolutely, which escapes the ancestors that are not positioned."""
    frame: Bounds = _EVERYWHERE
    """The area that is visible through the enclosing lists."""


def read_tree(root: Box, display: Bounds, *, scrolls: bool) -> Tree:
    """`scrolls` says whether the document is larger than the display."""
    reader = _Reader()
    page = Node(Role.LIST if scrolls else Role.GROUP, display, scrollable=scrolls)
    page.children = reader.parts(root, _Inherited())
    reader.hide_painted_over()
    reader.block_beneath_backdrops()
    windows = (window for _, window in sorted(reader.windows, key=lambda item: item[0]))
    return Tree(display, [page, *windows], status_bar=False, density=1)


class _Reader:
    def __init__(self) -> None:
        self.windows: list[tuple[int, Node]] = []
        """The nodes with a fixed position, which are outside every list, each with its paint order."""
        self._painted: list[tuple[int, Node]] = []
        self._sheets: list[tuple[int, Bounds, Node]] = []
        self._backdrops: list[Box] = []

    def parts(self, parent: Box, inherited: _Inherited) -> list[Node]:
        nodes: list[Node] = []
        for is_text, boxes in groupby(_flow(parent), key=lambda box: bool(box.text) or not box.tag):
            if is_text:
                nodes += self._text(list(boxes), inherited)
            else:
                nodes += filter(None, (self._element(box, parent, inherited) for box in boxes))
        return nodes

    def hide_painted_over(self) -> None:
        """Hide the nodes beneath an opaque box. Unlike a phone's tree, a page gives opacity and paint order exactly."""
        for order, area, sheet in sorted(self._sheets, key=lambda item: item[1].area)[-_MAX_SHEETS:]:
            own = {sheet, *sheet.below()}
            for at, node in self._painted:
                if node in own or not area.clip(node.bounds).area:
                    continue
                if at > order:
                    sheet.raised &= node.hidden  # The sheet is a background. If raised, it would cover everything else.
                elif area.encloses(node.bounds) and sheet not in node.below():
                    node.hidden = True

    def block_beneath_backdrops(self) -> None:
        """A control beneath a translucent backdrop can be read, but the backdrop takes its taps."""
        for backdrop in self._backdrops[-_MAX_SHEETS:]:
            for at, node in self._painted:
                if at < backdrop.paint_order and backdrop.bounds.encloses(node.bounds):
                    node.blocked = True

    def _text(self, pieces: list[Box], inherited: _Inherited) -> list[Node]:
        """Join adjacent pieces into one text node, as `{count} items` is in a phone's tree."""
        seen = [piece for piece in pieces if piece.style.get("visibility") == "visible"]
        label = readable("".join("\n" if piece.tag == "br" else " ".join(piece.text.split("\n")) for piece in seen))
        if not (label and (places := [piece.bounds for piece in seen if piece.bounds.area])):
            return []
        bounds = around(places)
        # An icon font draws a whole name as one glyph.
        is_icon = _ICON_NAME.fullmatch(label) and bounds.width <= bounds.height * 1.25
        node = Node(Role.IMAGE if is_icon else Role.TEXT, bounds, label)
        node.semantics = None if is_icon else text_semantics(seen, inherited.opacity)
        _clip(node, inherited)
        self._painted.append((max(piece.paint_order for piece in seen), node))
        return [node]

    def _element(self, box: Box, parent: Box, inherited: _Inherited) -> Node | None:
        node, position = describe(box, parent), box.style.get("position")
        if position == "fixed":
            inherited = _Inherited(inherited.hidden, inherited.opacity)
        elif position == "absolute":
            inherited = replace(inherited, clip=inherited.outer_clip)
        opacity = float(box.style.get("opacity", 1))
        # A switch or a select is often a transparent control over a drawing of one.
        is_unseen = (not opacity and node.role not in (*TOGGLES, Role.SELECT)) or box.attributes.get(
            "aria-hidden"
        ) == "true"
        inherited = replace(inherited, hidden=inherited.hidden or is_unseen, opacity=inherited.opacity * opacity)
        node.semantics = element_semantics(node, box, parent, inherited.opacity)
        _clip(node, inherited)
        node.hidden |= box.style.get("visibility", "visible") != "visible"

        if read_wheel(node, box):
            self._painted += [(max(each.paint_order for each in box.walk()), row) for row in (node, *node.children)]
        elif has_parts(box):
            node.children = self.parts(box, _inherited_by_children(box, node, inherited))
        if node.role is Role.GROUP and node.tappable and _is_filled_by_controls(node):
            node.tappable = False
        if node.role in TOGGLES:
            for part in node.below():
                part.tappable &= part.role is not Role.GROUP  # A toggle's knob is not a separate control.
        if node.role is Role.SPINNER and node.children:
            node.hidden |= all(part.hidden for part in node.children)  # React Native's spinner, while stopped.
        is_opaque = not (
            node.hidden or inherited.opacity < 1 or _TRANSLUCENT_COLOUR.match(box.style.get("background-color", "/"))
        )
        if is_opaque and position in _FLOATING and not box.style["z-index"].startswith("-"):
            node.raised = True
            self._sheets.append((box.paint_order, node.bounds.clip(inherited.frame), node))
        if not (is_opaque or node.hidden) and inherited.opacity and _is_backdrop(box):
            self._backdrops.append(box)
        node = _unwrap(node)
        if node.label or node.tappable or node.role is Role.SPINNER:
            self._painted.append((box.paint_order, node))
        if position == "fixed":
            self.windows.append((box.paint_order, node))
            return None
        return node


def _flow(parent: Box) -> list[Box]:
    """Returns the rendered children. Inline styling, such as bold, is replaced by the text inside it."""
    flow = []
    for box in parent.children:
        if box.tag == "::marker" or not (box.style or box.children):
            continue
        if box.text or not box.tag or (box.style and not _is_styling(box, parent)):
            flow.append(box)
        else:
            flow += _flow(box)
    return flow


def _is_styling(box: Box, parent: Box) -> bool:
    if box.style["display"] != "inline" or box.style["opacity"] == "0" or "aria-hidden" in box.attributes:
        return False
    node = describe(box, parent)
    return node.role is Role.GROUP and not (node.label or node.id or node.tappable)


def _is_backdrop(box: Box) -> bool:
    style = box.style
    is_tinted = not _NO_COLOUR.fullmatch(style.get("background-color", ""))
    return style.get("position") == "fixed" and style.get("pointer-events") != "none" and is_tinted


def _clip(node: Node, inherited: _Inherited) -> None:
    left = node.bounds.clip(inherited.clip)
    is_cut_away = node.bounds.area > 1 and min(left.width, left.height) <= 1  # Screen-reader text is clipped to 1 px.
    node.hidden = inherited.hidden or is_cut_away
    node.bounds = node.bounds if is_cut_away or not left.area else left


def _inherited_by_children(box: Box, node: Node, inherited: _Inherited) -> _Inherited:
    clip = inherited.clip
    if node.role is Role.LIST:
        frame = inherited.frame.clip(node.bounds)
        return _Inherited(inherited.hidden or node.hidden, inherited.opacity, frame=frame)
    if box.tag != "body" and box.style["display"] != "inline":
        across, down = (box.bounds if box.style[f"overflow-{axis}"] != "visible" else _EVERYWHERE for axis in "xy")
        clip = clip.clip(Bounds(across.left, down.top, across.right, down.bottom))
    return replace(inherited, clip=clip, outer_clip=inherited.outer_clip if box.style["position"] == "static" else clip)


def _is_filled_by_controls(node: Node) -> bool:
    """Whether controls fill most of the node. Its pointer cursor is then for them, and it is not a control itself."""
    controls = [part for part in node.below() if part.tappable and not part.hidden]
    return bool(controls) and sum(part.bounds.area for part in controls) >= node.bounds.area * _FILLED


def _unwrap(node: Node) -> Node:
    """Replace a wrapper around one text or one control with that text or control."""
    parts = [part for part in node.children if part.label or part.tappable or part.children or part.id]
    if node.role is not Role.GROUP or node.raised or len(parts) != 1 or node.label:
        return node
    [part] = parts
    is_text = part.role is Role.TEXT and not node.tappable and len(node.children) == 1
    is_control = part.tappable and part.bounds == node.bounds
    if not (is_text or is_control) or (node.id and part.id):
        return node
    part.id, part.heading = part.id or node.id, part.heading or node.heading
    part.selected, part.enabled = part.selected or node.selected, part.enabled and node.enabled
    return part
