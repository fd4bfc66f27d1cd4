"""How much of each node can be seen and touched."""

from functools import reduce

from devices.geometry import Bounds
from devices.hierarchy.flatten import FlatNode
from devices.hierarchy.node import Tree
from devices.hierarchy.occlusion import Occluder, opaque_covers, touch_covers
from devices.screen import Element, Obstacle, Role
from devices.semantics import SemanticNode


def to_elements(placed: list[FlatNode], merged: list[FlatNode], tree: Tree) -> tuple[list[Element], list[SemanticNode]]:
    """Returns the elements, and the semantics of all nodes that can be seen."""
    opaque, touched = opaque_covers(placed, tree.bounds), touch_covers(placed)
    sights = [(item, *_visibility(item, opaque, touched, tree)) for item in placed + merged]
    return [_element(number, *sight) for number, sight in enumerate(sights[: len(placed)])], [
        SemanticNode(item.path, item.node.bounds, visible, item.node.semantics)
        for item, visible, obstacle in sights
        if item.node.semantics and not obstacle and item.node.role is not Role.TOAST
    ]


def _visibility(
    item: FlatNode, opaque: list[Occluder], touched: list[Occluder], tree: Tree
) -> tuple[Bounds, Obstacle | None]:
    node = item.node
    target = node.knob or (node.named_by.bounds if node.named_by else node.bounds)
    if node.role is Role.TOAST:
        return target, None
    if not target.area:
        return target, Obstacle.HIDDEN

    def is_enough(part: Bounds) -> bool:
        """Whether enough is visible to read, unlike a sliver at the edge of a list."""
        tall = part.height >= min(target.height * 0.4, tree.bounds.height * 0.05)
        return part.area > 0 and tall and part.width >= min(target.width * 0.25, tree.bounds.width * 0.1)

    visible = target.clip(item.frame)
    if not is_enough(visible):
        return visible, Obstacle.OFF_SCREEN
    if tree.keyboard and not is_enough(visible := visible.beside(tree.keyboard)):
        return visible, Obstacle.KEYBOARD
    if tree.navigation_bar and not is_enough(visible := visible.beside(tree.navigation_bar)):
        return visible, Obstacle.COVERED
    for cover in opaque:
        if cover.lies_over(item) and not is_enough(visible := visible.beside(cover.area)):
            return visible, Obstacle.COVERED
    centre = visible.centre
    if node.tappable and (blocker := next((c for c in touched if c.area.holds(centre) and c.lies_over(item)), None)):
        free = reduce(Bounds.beside, (cover.area for cover in touched if cover.lies_over(item)), visible)
        if is_enough(free):
            visible = free
        elif item.scroller and not blocker.item.scroller:
            return free, Obstacle.COVERED  # The element has scrolled beneath a floating control.
    return visible, Obstacle.HIDDEN if node.hidden else None


def _element(number: int, item: FlatNode, visible: Bounds, obstacle: Obstacle | None) -> Element:
    node = item.node
    return Element(
        number=number,
        role=Role.TEXT if node.role is Role.GROUP and node.label else node.role,
        bounds=node.bounds,
        visible=visible,
        obstacle=obstacle,
        label=node.label,
        detail=node.detail,
        value=node.value,
        id=node.id,
        inner_id=node.named_by.id if node.named_by else "",
        parent=item.parent,
        path=item.path,
        tappable=node.tappable and not node.blocked,
        scrollable=node.scrollable,
        enabled=node.enabled,
        checked=node.checked,
        selected=node.selected,
        focused=node.focused,
        password=node.password,
        hinting=node.hinting,
        range=node.range,
        options=node.options,
        input_type=node.input_type,
        read_only=node.read_only,
        heading=node.heading,
    )
