"""The rules on touch targets: their size, and two in one place."""

from collections import defaultdict
from collections.abc import Iterator
from math import dist

from devices import Bounds, Platform, Role
from devices.semantics import SemanticNode
from mobiletester.accessibility.app_screen import AppScreen, Breach
from mobiletester.accessibility.finding import Severity

TOUCH_TARGET = "touch-target"
_MINIMUM = {Platform.ANDROID: (48, "dp"), Platform.IOS: (44, "pt"), Platform.WEB: (24, "px")}
_AT_ANDROID_EDGE = 32


def small_targets(screen: AppScreen) -> Iterator[Breach]:
    if not (density := screen.screen.density):
        return
    least, unit = _MINIMUM[screen.platform]
    targets = [node for node in screen.controls if screen.is_enabled(node)]
    for node in targets:
        width, height = round(node.bounds.width / density), round(node.bounds.height / density)
        # A control of one pixel is there for screen readers alone.
        if not 1 < min(width, height) < least or node.semantics.has_fixed_size:
            continue
        least_width, least_height = _least_size(node, screen)
        if width >= least_width and height >= least_height:
            continue
        fix = f"Make it at least {least} × {least} {unit}"
        if screen.platform is Platform.WEB:
            if not _is_crowded(node, targets, least, screen):
                continue
            doubt, fix = "", f"{fix}, or move it away from the control beside it"
        else:
            doubt = _doubt(node, screen, least * density)
        message = f"The touch target is {width} × {height} {unit}{doubt}. {fix}."
        yield Breach(TOUCH_TARGET, Severity.WARNING if doubt else Severity.ERROR, message, node, node.bounds)


def same_bounds(screen: AppScreen) -> Iterator[Breach]:
    groups = defaultdict(list)
    for node in screen.controls:
        # A row and a control in it may have the same bounds once only a strip of them is in view.
        if screen.is_enabled(node) and not screen.is_backdrop(node) and not screen.cut_sides(node)[1]:
            groups[node.bounds].append(node)
    for first, *others in groups.values():
        if others:
            message = (
                f"{len(others) + 1} controls have the same bounds, so a touch reaches only one of them, and a screen "
                "reader stops on each. Make only one of them a control."
            )
            yield Breach("same-bounds", Severity.ERROR, message, first, first.bounds)


def _least_size(node: SemanticNode, screen: AppScreen) -> tuple[int, int]:
    """A finger cannot miss a target beyond the display's edge. A side that may be cut off has no minimum."""
    least, box, display = _MINIMUM[screen.platform][0], node.bounds, screen.screen.bounds
    at_edge = _AT_ANDROID_EDGE if screen.platform is Platform.ANDROID else least
    is_cut_across, is_cut_down = screen.cut_sides(node)
    return (
        0 if is_cut_across else at_edge if box.left <= display.left or box.right >= display.right else least,
        0 if is_cut_down else at_edge if box.top <= display.top or box.bottom >= display.bottom else least,
    )


def _doubt(node: SemanticNode, screen: AppScreen, least: float) -> str:
    """Why the size may be no fault, as a clause."""
    if node.semantics.in_web_view:
        return ", in a web view"
    is_low = screen.platform is Platform.ANDROID and node.bounds.height < least
    if is_low and all(element.bounds.bottom <= node.bounds.bottom for element in screen.elements):
        return ", and may go on below the screen"
    for above in screen.ancestors(node):
        box = above.bounds
        if above.role is Role.LIST:
            is_at_end = node.bounds.top <= box.top or node.bounds.bottom >= box.bottom
            if is_low and is_at_end and least <= box.height:
                return ", and may be clipped by its list"
        elif above.tappable and above.role is not Role.GROUP and min(box.width, box.height) >= least - 1:
            return ", inside a larger control that may do the same"
    return ""


def _is_crowded(node: SemanticNode, targets: list[SemanticNode], least: int, screen: AppScreen) -> bool:
    """WCAG's spacing test: a circle of the minimum size on the target meets another target, or a small one's circle."""
    x, y = _centre(node.bounds)
    for other in targets:
        box = other.bounds
        if other is node or box == node.bounds:
            continue
        nearest = min(max(x, box.left), box.right), min(max(y, box.top), box.bottom)
        is_small = min(box.width, box.height) < least
        # Bounds are rounded to whole pixels.
        if dist((x, y), nearest) < least / 2 - 0.5 or (is_small and dist((x, y), _centre(box)) < least - 0.5):
            around = (each.bounds for each in screen.ancestors(node) if other.path[: len(each.path)] != each.path)
            # A pop-up that holds the target takes the touches on the part of another control that it covers.
            if not any(area.left < nearest[0] < area.right and area.top < nearest[1] < area.bottom for area in around):
                return True
    return False


def _centre(box: Bounds) -> tuple[float, float]:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2
