"""A model's move as an action."""

import re

from pydantic import TypeAdapter, ValidationError

from devices import Key, Role
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import mentions
from mobiletester.agent.memory import text_of
from mobiletester.agent.model.answers import Move
from mobiletester.agent.model.binding.scene import Scene
from mobiletester.agent.model.vetting import CONTAINERS
from mobiletester.agent.plans.actions import Action
from mobiletester.agent.plans.locator import Locator

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)
_VALUE_IS = {
    "press": "key",
    "wait": "seconds",
    "rotate": "orientation",
    "scroll": "direction",
    "swipe": "direction",
    "scroll_to": "direction",
}
_UNAIMED = ("press", "wait", "rotate", "open_link", "tap_point", "restart", "hide_keyboard")


def bind_move(move: Move, scene: Scene) -> Action:
    if move.do == "press" and move.target and not {move.target.lower(), move.value.lower()} & set(Key):
        move = move.model_copy(update={"do": "tap"})  # People press buttons too.
    fields: dict[str, object] = {"do": move.do, "only_if": scene.symbolic(move.only_if)}
    element = None
    if move.target and move.do not in _UNAIMED:
        element = scene.element(move.target, Role.FIELD if move.do == "type" else None)
        if element and element.role in CONTAINERS and move.do == "tap" and move.value:
            element = scene.element(move.value) or element  # "Pick Tea from the list"
        target = scene.locator(element, by_label=move.do != "remember") if element else Locator(label=move.target)
        fields["target"] = target.reworded(scene.symbolic)

    value = move.value or (move.target if move.do in _UNAIMED else "")
    if move.do == "tap" and element and element.checked is not None and value.lower() in ("on", "off"):
        fields["do"] = f"turn_{value.lower()}"
    elif move.do in ("type", "open_link"):
        fields["text"] = scene.symbolic(value)
    elif move.do == "remember":
        fields["name"] = re.sub(r"\W+", "_", value).strip("_") or "value"
        fields["after"] = _caption(text_of(element), scene) if element and not element.value else ""
    elif move.do == "tap_point":
        fields["across"], fields["down"] = _fractions(value, scene)
    elif move.do in _VALUE_IS and value:
        fields[_VALUE_IS[move.do]] = value.lower().strip()
    try:
        return _ACTION.validate_python(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise ObjectionError(f"{move.do} has no usable {problem['loc'][-1]}: {problem['msg']}") from None


def _caption(text: str, scene: Scene) -> str:
    """The start of a text that only says what follows: up to a colon, or words of the step before a figure."""
    match = re.match(r"[^:\d]+: |(?:[^\W\d]+ )+(?=\S*\d)", text)
    is_caption = match and (":" in match[0] or mentions(scene.clause.text, match[0].split()[0]))
    return match[0].strip() if match and is_caption else ""


def _fractions(point: str, scene: Scene) -> tuple[float, float]:
    match = re.fullmatch(r"\(?\s*(\d+\.?\d*)(%?)\s*,\s*(\d+\.?\d*)%?\s*\)?", point)
    if not match:
        raise ObjectionError('tap_point needs a value such as "120,340"')
    is_from_step = mentions(scene.clause.text.replace(",", ", "), match[1])
    if not (is_from_step or scene.picture_size):
        raise ObjectionError("a point must come from the step or from a screenshot")
    display = (scene.screen.bounds.width or 1, scene.screen.bounds.height or 1)
    width, height = (100, 100) if match[2] else display if is_from_step else scene.picture_size or display
    return float(match[1]) / width, float(match[3]) / height
