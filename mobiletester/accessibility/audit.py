"""Applies the rules to one screen, and turns their breaches into findings."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from itertools import islice

from devices import Bounds, Platform, Screen
from mobiletester.accessibility.app_screen import AppScreen, Breach
from mobiletester.accessibility.cache import LruCache
from mobiletester.accessibility.contrast import low_contrast
from mobiletester.accessibility.finding import AccessibilityFinding, Box
from mobiletester.accessibility.identity import NUMBER, Identity, identify
from mobiletester.accessibility.names import described_fields, missing_names, same_names
from mobiletester.accessibility.targets import same_bounds, small_targets
from mobiletester.vision.frame import Frame

_TREE_RULES = (small_targets, missing_names, same_bounds, described_fields, same_names)
_MOST_BREACHES = 100
"""Of one rule on one screen. Each is compared with every element."""

_Identified = list[tuple[Breach, Identity]]
# The cases of a suite meet the same screens.
_of_trees: LruCache[tuple[AppScreen, _Identified]] = LruCache(64)
_of_pictures: LruCache[_Identified] = LruCache(128)


@dataclass(frozen=True, slots=True)
class ScreenAudit:
    findings: list[AccessibilityFinding]
    has_content: bool
    """Whether the screen has any control or text of the app's."""
    gaps: list[str]
    """Each rule that could not be applied, with the reason, as a clause."""


@dataclass(frozen=True, slots=True)
class Auditor:
    """Audits the screens of one app. It takes milliseconds, so call it off the event loop."""

    platform: Platform
    app: str
    accepted: Collection[str] = ()
    without_fresh_values: Callable[[str], str] = field(default=str)
    """Replaces the values that differ from run to run."""

    def audit(self, screen: Screen, frame: Frame | None = None, *, may_be_fading: bool = False) -> ScreenAudit:
        """Contrast is measured only with a `frame`. `may_be_fading` says that it was taken soon after an input."""
        own, found = _of_trees.get((screen, self.platform, self.app), lambda: self._read_tree(screen))
        if frame and own.nodes:
            key = own, hash(frame.screenshot.data), may_be_fading
            breaches = low_contrast(own, frame, may_be_fading=may_be_fading)
            found = found + _of_pictures.get(key, lambda: _identified(breaches, own))
        gaps = [] if screen.density else ["touch targets were not measured, as the device gives no density"]
        if any(element.from_pixels and element.shown for element in screen.elements):
            gaps.append("text that is drawn but is not in the tree was not audited")
        return ScreenAudit(self._findings(found, own), bool(own.nodes), gaps)

    def _read_tree(self, screen: Screen) -> tuple[AppScreen, _Identified]:
        own = AppScreen(screen, self.platform, self.app)
        return own, [each for rule in _TREE_RULES for each in _identified(rule(own), own)]

    def _findings(self, found: _Identified, screen: AppScreen) -> list[AccessibilityFinding]:
        groups: dict[str, _Identified] = {}
        for breach, identity in found:
            groups.setdefault(self._id(breach, identity), []).append((breach, identity))
        findings = []
        for id, group in groups.items():
            first, identity = group[0]
            areas = dict.fromkeys(area for breach, _ in group for area in (breach.area, *breach.others))
            findings.append(
                AccessibilityFinding(
                    id=id,
                    rule=first.rule,
                    severity=first.severity,
                    message=first.message,
                    element=identity.description,
                    screen=screen.title,
                    boxes=tuple(box_of(area, screen.screen.bounds) for area in areas),
                    accepted=id in self.accepted,
                )
            )
        return findings

    def _id(self, breach: Breach, identity: Identity) -> str:
        text = NUMBER.sub("#", self.without_fresh_values(identity.text))
        parts = (self.app, self.platform.value, breach.rule, breach.severity.value, str(identity.place), text)
        return f"{breach.rule}-{hashlib.sha256(ascii(parts).encode()).hexdigest()[:10]}"


def _identified(breaches: Iterable[Breach], screen: AppScreen) -> _Identified:
    # Which member of a group is the first in view depends on scrolling. Their name does not.
    return [
        (each, identify(each.node, screen, by_label=bool(each.others))) for each in islice(breaches, _MOST_BREACHES)
    ]


def box_of(area: Bounds, display: Bounds) -> Box:
    left, top, right, bottom = area.clip(display)
    width, height = display.width or 1, display.height or 1
    return Box(
        left=round(left / width, 4),
        top=round(top / height, 4),
        right=round(right / width, 4),
        bottom=round(bottom / height, 4),
    )
