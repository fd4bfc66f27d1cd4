"""Reads Chromium's page snapshot. Roles and names come from the accessibility tree, and positions from the layout."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from devices.geometry import Bounds

STYLES = (
    "display",
    "visibility",
    "opacity",
    "position",
    "z-index",
    "overflow-x",
    "overflow-y",
    "cursor",
    "background-color",
    "transform",
    "scroll-snap-align",
    "color",
    "font-size",
    "font-weight",
    "pointer-events",
)

_ELEMENT, _TEXT = 1, 3
_DRAWN_TAGS = {"CANVAS", "EMBED", "IFRAME", "OBJECT", "VIDEO"}
_NOWHERE = Bounds(0, 0, 0, 0)

Json = dict[str, Any]


@dataclass(slots=True, eq=False)
class Box:
    """An element or a piece of text. One that is not laid out has no style."""

    tag: str
    """The tag name, or empty for a text node."""
    attributes: dict[str, str]
    role: str = ""
    name: str = ""
    """The accessible name, unless that only repeats the content."""
    spoken: str = ""
    """The accessible name, from any source."""
    value: str = ""
    states: Json = field(default_factory=dict)
    text: str = ""
    """The rendered text."""
    entered: str = ""
    """An input's value or a text node's source text, whether or not it is displayed."""
    is_on: bool = False
    """Whether an input is checked, or an option is selected."""
    in_disabled: bool = False
    """Whether the document marks this element, or an ancestor, as disabled."""
    bounds: Bounds = _NOWHERE
    style: dict[str, str] = field(default_factory=dict)
    paint_order: int = 0
    has_click_listener: bool = False
    """Whether it has a handler for clicks."""
    overflows: tuple[bool, bool] = (False, False)
    """Whether the content overflows horizontally, and vertically."""
    children: list["Box"] = field(default_factory=list)

    @property
    def input_type(self) -> str:
        return self.attributes.get("type", "text").lower() if self.tag == "input" else ""

    def walk(self) -> Iterator["Box"]:
        """Yields this box and every descendant, in document order."""
        pending = [self]
        while pending:
            box = pending.pop()
            yield box
            pending += box.children[::-1]

    def texts(self) -> list[str]:
        """Returns the pieces of rendered text inside this box."""
        return [text for box in self.walk() if not box.tag and (text := " ".join(box.text.split()))]


def read_boxes(layout: Json, accessibility: Json, viewport: Json) -> Box:
    """The root element, from `DOMSnapshot.captureSnapshot`, `Accessibility.getFullAXTree` and the visual viewport."""
    strings, document = [*layout["strings"], ""], layout["documents"][0]  # Index -1 means no string.
    nodes = document["nodes"]
    ax_nodes = {node.get("backendDOMNodeId"): node for node in accessibility["nodes"] if not node["ignored"]}
    boxes = []
    for number, kind in enumerate(nodes["nodeType"]):
        words = [strings[index] for index in nodes["attributes"][number]]
        tag = "" if kind == _TEXT else strings[nodes["nodeName"][number]].lower()
        boxes.append(box := Box(tag, dict(zip(words[::2], words[1::2], strict=True))))
        if ax_node := ax_nodes.get(nodes["backendNodeId"][number]):
            _apply_accessibility(box, ax_node)
        box.entered = strings[nodes["nodeValue"][number]]
        if kind in (_ELEMENT, _TEXT):
            parent = boxes[nodes["parentIndex"][number]]
            parent.children.append(box)
            # A custom element need not keep this attribute up to date.
            is_marked = box.attributes.get("aria-disabled") == "true" or (
                "disabled" in box.attributes and "-" not in tag
            )
            box.in_disabled = parent.in_disabled or is_marked
    for number in nodes["isClickable"]["index"]:
        boxes[number].has_click_listener = True
    for number in (*nodes["inputChecked"]["index"], *nodes["optionSelected"]["index"]):
        boxes[number].is_on = True
    for number, value in zip(nodes["inputValue"]["index"], nodes["inputValue"]["value"], strict=True):
        boxes[number].entered = strings[value]

    places = document["layout"]
    for place, number in enumerate(places["nodeIndex"]):
        box = boxes[number]
        box.text += strings[places["text"][place]]
        if box.style:  # Generated content is laid out twice: as a box, then as its text.
            continue
        x, y, width, height = places["bounds"][place]
        left, top = x - viewport["pageX"], y - viewport["pageY"]
        box.bounds = Bounds(round(left), round(top), round(left + width), round(top + height))
        box.style = dict(zip(STYLES, (strings[index] for index in places["styles"][place]), strict=False))
        box.paint_order = places["paintOrders"][place]
        if (content := places["scrollRects"][place]) and (room := places["clientRects"][place]):
            box.overflows = content[2] > room[2] + 1, content[3] > room[3] + 1
    return boxes[0].children[0] if boxes[0].children else boxes[0]


def digest_of(layout: Json) -> str | None:
    """Of a `DOMSnapshot.captureSnapshot`. None if the page shows an element whose content is not in the snapshot."""
    document = layout["documents"][0]
    shown = (layout["strings"][document["nodes"]["nodeName"][number]] for number in document["layout"]["nodeIndex"])
    return None if _DRAWN_TAGS & set(shown) else hashlib.sha256(json.dumps(layout).encode()).hexdigest()


def _apply_accessibility(box: Box, ax_node: Json) -> None:
    name = ax_node.get("name", {})
    source = next((source["type"] for source in name.get("sources", ()) if "value" in source), "contents")
    box.role = ax_node["role"]["value"]
    box.name = "" if source == "contents" else name.get("value", "")
    box.spoken = name.get("value", "")
    box.value = str(ax_node.get("value", {}).get("value", ""))
    box.states = {state["name"]: state["value"].get("value") for state in ax_node.get("properties", ())}
