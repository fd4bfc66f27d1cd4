"""A page as Chromium reports it: the accessibility tree says what each thing is, and the layout where it is."""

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
)

_ELEMENT, _TEXT = 1, 3
_NOWHERE = Bounds(0, 0, 0, 0)

Json = dict[str, Any]


@dataclass(slots=True, eq=False)
class Box:
    """An element or a piece of text. One that is not laid out has no style."""

    tag: str
    """Empty for text."""
    attributes: dict[str, str]
    role: str = ""
    name: str = ""
    """Its accessible name, unless that only repeats its content."""
    value: str = ""
    states: Json = field(default_factory=dict)
    text: str = ""
    bounds: Bounds = _NOWHERE
    style: dict[str, str] = field(default_factory=dict)
    paint_order: int = 0
    listens: bool = False
    """Whether it has a handler for clicks."""
    spills: tuple[bool, bool] = (False, False)
    """Whether its content is wider, and taller, than it is."""
    children: list["Box"] = field(default_factory=list)


def read_boxes(layout: Json, accessibility: Json, viewport: Json) -> Box:
    """The root element, from `DOMSnapshot.captureSnapshot`, `Accessibility.getFullAXTree` and the visual viewport."""
    strings, document = [*layout["strings"], ""], layout["documents"][0]  # The index of no string is -1.
    nodes = document["nodes"]
    meanings = {node.get("backendDOMNodeId"): node for node in accessibility["nodes"] if not node["ignored"]}
    boxes = []
    for number, kind in enumerate(nodes["nodeType"]):
        words = [strings[index] for index in nodes["attributes"][number]]
        tag = "" if kind == _TEXT else strings[nodes["nodeName"][number]].lower()
        boxes.append(box := Box(tag, dict(zip(words[::2], words[1::2], strict=True))))
        if meaning := meanings.get(nodes["backendNodeId"][number]):
            _explain(box, meaning)
        if kind in (_ELEMENT, _TEXT):
            boxes[nodes["parentIndex"][number]].children.append(box)
    for number in nodes["isClickable"]["index"]:
        boxes[number].listens = True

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
            box.spills = content[2] > room[2] + 1, content[3] > room[3] + 1
    return boxes[0].children[0] if boxes[0].children else boxes[0]


def _explain(box: Box, meaning: Json) -> None:
    name = meaning.get("name", {})
    source = next((source["type"] for source in name.get("sources", ()) if "value" in source), "contents")
    box.role = meaning["role"]["value"]
    box.name = "" if source == "contents" else name.get("value", "")
    box.value = str(meaning.get("value", {}).get("value", ""))
    box.states = {state["name"]: state["value"].get("value") for state in meaning.get("properties", ())}
