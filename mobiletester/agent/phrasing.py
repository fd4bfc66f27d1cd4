"""Writes an action as the step that a tester would write for it, in a literal form wherever one can say it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from devices import Element, Key, Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.planning.literal import best_binding, bind
from mobiletester.agent.planning.planner import Plan
from mobiletester.agent.screen.candidates import for_recording, in_words, tell_apart
from mobiletester.agent.screen.locator import Locator, find, locator_for
from mobiletester.agent.screen.text import label_parts, masked, same, step_quote
from mobiletester.agent.steps.literal import deciding_part, literal_readings
from mobiletester.agent.steps.step import read_step

_LONGEST_NAME = 60
_NOT_IN_WORDS = {"target", "other", "on_screen", "must_move", "unconfirmed"}
# By the action's `do`. The names in braces are its fields, and `quoted` is its text in quotes.
_LINES = {
    "tap": "Tap {target}",
    "double_tap": "Double tap {target}",
    "long_press": "Long press {target}",
    "type": "Type {quoted} into {target}",
    "turn_on": "Turn on {target}",
    "turn_off": "Turn off {target}",
    "set": "Set {target} to {quoted}",
    "key_in": "Key in {quoted} on the pad",
    "remember": "Remember {target} as ${{{name}}}",
    "wait": "Wait {seconds:g} seconds",
    "open_link": "Open the link {quoted}",
    "rotate": "Rotate to {orientation}",
    "hide_keyboard": "Hide the keyboard",
    "restart": "Restart the app",
    "grant_permission": "Set the {quoted} permission to allow",
    "revoke_permission": "Revoke the {quoted} permission",
    "reset_permission": "Reset the {quoted} permission",
    "set_location": "Set the phone's location to {text}",
    "set_locale": "Set the phone's locale to {quoted}",
    "dark_mode": "Switch the phone to dark mode",
    "light_mode": "Switch the phone to light mode",
    "set_font_scale": "Set the phone's font scale to {text}",
    "airplane_mode_on": "Turn on airplane mode",
    "airplane_mode_off": "Turn off airplane mode",
    "remember_clipboard": "Remember the clipboard as ${{{name}}}",
    "open_notifications": "Open the notification shade",
    "close_notifications": "Close the notification shade",
    "biometric_match": "Present a matching fingerprint",
    "biometric_mismatch": "Present a wrong fingerprint",
    "foreground": "Return to the app",
    "open_app": "Open the app {text}",
    "restart_with": "Restart the app with {text}",
}


def phrase(action: AnyAction) -> str:
    """The step for an action whose locators are names, as `names_for` gives them."""
    line = _line(action)
    if not action.only_if:
        return line
    is_own = action.target and same(action.target.label, action.only_if)
    return f"{line} if it appears" if is_own else f"{line} if {step_quote(action.only_if)} appears"


def _line(action: AnyAction) -> str:
    fields = dict(action)
    target, other = (in_words(each) if each else "" for each in (action.target, action.other))
    quoted, on = step_quote(text := fields.get("text", "")), f" on {target}" * bool(target)
    match action.do:
        case "scroll" | "swipe":
            return f"{action.do.title()} {fields['direction']}{on}"
        case "clear":
            return f"Clear {target}" if action.target and action.target.role else f"Clear the {target} field"
        case "scroll_to":
            return f"Scroll {fields['direction']} to {target}".replace("Scroll down", "Scroll", 1)
        case "drag":
            return f"Drag {target} {fields['to']} {other}" if other else f"Drag {target} by {fields['to']}"
        case "zoom_in" | "zoom_out":
            return f"{action.do.replace('_', ' ').capitalize()}{on} by a factor of {fields['factor']:g}"
        case "tap_point":
            return f"Tap the point at {_percent(fields['across'])}, {_percent(fields['down'])}"
        case "press":
            return "Go back" if fields["key"] is Key.BACK else f"Press the {fields['key'].title()} key"
        case "set_clipboard":
            return f"Set the clipboard to {quoted}" if text else "Clear the clipboard"
        case "send_push":
            title = f" titled {step_quote(fields['title'])}" * bool(fields["title"])
            return f"Send a push notification{title} saying {quoted}"
        case "add_photo":
            return f"Add {f'the photo {quoted}' if text else 'a photo'} to the phone's gallery"
        case "background":
            seconds = fields["seconds"]
            return "Send the app to the background" + ("" if seconds is None else f" for {seconds:g} seconds")
    # An action that has no line here is described as a report describes it.
    template = _LINES.get(action.do, "Do as follows: {report}")
    line = template.format_map(fields | {"target": target, "quoted": quoted, "report": action})
    return (
        line
        + f", as {other} shows" * bool(other)
        + f", by the pattern /{fields.get('read')}/" * bool(fields.get("read"))
    )


def _percent(fraction: float) -> str:
    return f"{min(round(fraction * 100, 1), 99.9):g}%"


def names_for(element: Element, screen: Screen, *, by_label: bool = True) -> Iterator[Locator]:
    """The names that find only this element, from the one that a tester would write. Its position comes last."""
    return (name for name in _possible_names(element, screen, by_label) if name and find(name, screen) == [element])


def _possible_names(element: Element, screen: Screen, by_label: bool) -> Iterator[Locator | None]:
    label = " ".join(element.label.split())
    first = " ".join(next(iter(label_parts(element.label)), "").split())
    # The rest of a merged label, such as a price, may change.
    is_steady = len(label) <= _LONGEST_NAME and masked(label) == label and label == element.label
    labels = [text for text in dict.fromkeys((label, first) if is_steady else (first, label)) if text]
    ids = [Locator(label=each) for each in (element.id, element.inner_id) if each]
    yield from () if by_label and label else ids
    if not by_label and (described := locator_for(element, screen, "", by_label=False)).near:
        yield Locator(role=element.role, near=described.near)
    yield from (Locator(label=text, role=role) for role in (None, element.role) for text in labels)
    bare = Locator(label=label) if label else Locator(role=element.role)
    apart = tell_apart(element, find(bare, screen), screen)
    yield apart if apart and not apart.nth else None
    yield from ids
    described = locator_for(element, screen, "")
    yield from (name.model_copy(update={"near": described.near, "key": described.key}) for name in (bare, *ids))
    yield Locator(role=element.role, label=label, near=described.near, key=described.key)
    for name in (*ids[: not label], bare, Locator(role=element.role, label=label)):
        if element in (found := find(name, screen)):
            yield name.model_copy(update={"nth": found.index(element) + 1})


def name_in(locator: Locator) -> Locator:
    """As much of a recorded locator as a step says."""
    label = locator.label or locator.id or locator.like
    return Locator(
        role=None if label else locator.role, label=label, near=locator.near, nth=locator.nth, key=locator.key
    )


@dataclass(frozen=True, slots=True)
class StepWriter:
    screen: Screen
    fill: Callable[[str], str] = str
    """Gives placeholders their values, as the screen shows them."""
    symbolic: Callable[[str], str] = str
    """Turns a text of the screen into a text of a step."""

    def write(self, action: AnyAction, elements: dict[str, Element] | None = None) -> tuple[str, AnyAction]:
        """The step, and the action to record for it. `elements` replace the action's `target` and `other`.

        A step that a literal form would read as another action is never chosen, since healing falls back on that form.
        """
        elements = elements or {}
        (other, other_locator), *_ = self._choices(action, action.other, elements.get("other"))
        written = []
        for name, locator in self._choices(action, action.target, elements.get("target")):
            line = phrase(action.model_copy(update={"target": name, "other": other}))
            planned = action.model_copy(update={"target": locator, "other": other_locator})
            if not (literal := self.read(line)):
                written.append((line, planned))
            elif self.is_same(literal, planned):
                return line, planned
        # No form ends in these words.
        return written[0] if written else (f"{line}, as recorded", planned)

    def read(self, step: str) -> AnyAction | None:
        """The action that the literal forms give for the step on this screen."""
        readings = literal_readings(read_step(1, step))
        _, binding = best_binding([bind(deciding_part(parts), self.screen, self.fill) for parts in readings])
        return binding.actions[0] if isinstance(binding, Plan) and binding.actions else None

    def is_same(self, one: AnyAction, other: AnyAction) -> bool:
        """Whether the two send the same input to the same elements of this screen."""

        def meaning(action: AnyAction) -> object:
            action = action.reworded(self.fill)
            places = [find(each, self.screen) or name_in(each) for each in action.locators]
            return phrase(action) if action.do == "tap_point" else action.model_dump(exclude=_NOT_IN_WORDS), places

        return meaning(one) == meaning(other)

    def _choices(
        self, action: AnyAction, given: Locator | None, element: Element | None
    ) -> Iterator[tuple[Locator | None, Locator | None]]:
        """Each name for the step, with the locator to record."""
        screen = self.screen
        if given and not element:
            found = find(given.reworded(self.fill), screen)
            element = found[0] if len(found) == 1 and "${" not in " ".join(given.texts) else None
            if not element or find(name_in(given), screen) == found:
                yield name_in(given), given
        elif not element:
            yield None, None
        if not element:
            return
        for name in names_for(element, screen, by_label=action.is_input):
            is_plain = not (name.near or name.nth or name.key)
            locator = locator_for(element, screen, name.label, by_label=action.is_input) if is_plain else None
            locator = locator if locator and not locator.spot else for_recording(name, element, screen)
            yield name.reworded(self.symbolic), locator.reworded(self.symbolic)
        described = locator_for(element, screen, "").reworded(self.symbolic)
        yield name_in(described), described
