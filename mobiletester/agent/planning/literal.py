"""Plans a part from its literal form. If the form is ambiguous there is no plan, and a model reads the step."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from devices import Element, Key, Obstacle, Role, Screen
from mobiletester.agent import waits
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.planning.literal_fields import ROLE_WORD, fields_called, names_and_values, shorter_names
from mobiletester.agent.planning.literal_targets import qualified_target
from mobiletester.agent.planning.planner import Ambiguity, Plan, PlannedActions, PlannedCheck
from mobiletester.agent.results import Handler, Proof, Trust
from mobiletester.agent.screen.candidates import for_recording
from mobiletester.agent.screen.locator import (
    VALUE_ROLES,
    Locator,
    find,
    locator_for,
    merged_into,
    not_found,
    not_found_hint,
)
from mobiletester.agent.screen.numbers import amount
from mobiletester.agent.screen.rows import neighbours
from mobiletester.agent.screen.text import same, step_quote
from mobiletester.agent.steps.literal import Form, is_always_literal, match_form
from mobiletester.agent.steps.picture_forms import read_masks
from mobiletester.agent.steps.step import Kind, Part, unquoted
from mobiletester.cases.secrets import names_in

_ACTION: TypeAdapter[AnyAction] = TypeAdapter(AnyAction)
_ASSERTION: TypeAdapter[AnyAssertion] = TypeAdapter(AnyAssertion)


@dataclass(frozen=True, slots=True)
class TargetNotFound:
    """The part has a literal form, and the screen does not have what it names."""

    why: str
    is_failure: bool = False
    """Whether the wording is so clear that, with no model available, the step fails instead of ending in an error."""
    is_final: bool = False
    """Whether a model could not help either, as when the step matches several identical elements."""
    may_be_loose: bool = False
    """Whether testers also write this form loosely, so that a model is asked before an optional step is left out."""


Binding = Plan | PlannedActions | TargetNotFound | None
"""`PlannedActions` have an ambiguity for the user to settle."""


@dataclass(frozen=True, slots=True)
class LiteralPlanner:
    context: StepContext
    part: Part
    handler: Handler = "literal"

    async def moves(self, done: Sequence[AnyAction]) -> PlannedActions | None:
        binding = None if done else await self._bind()
        if isinstance(binding, Plan):
            return PlannedActions(binding.actions)
        return binding if isinstance(binding, PlannedActions) else None

    async def check(self) -> PlannedCheck | None:
        binding = await self._bind()
        return PlannedCheck(binding) if isinstance(binding, Plan) else None

    async def _bind(self) -> Binding:
        _, binding = await bind_first(self.context, [self.part])
        return binding


async def bind_first(context: StepContext, parts: Sequence[Part]) -> tuple[int, Binding]:
    """Bind the first part that matches the screen. Waits for a late element, and longer if no model is available."""
    session, no_model, started = context.session, context.model.unavailable(), waits.now()
    await (session.recent() if parts[0].within else session.settled())
    may_hide_keyboard, may_read_pixels = parts[0].acts and not context.approve, True
    fill, can_ask = context.variables.as_shown, context.ask is not None
    while True:
        position, best = best_binding([bind(part, session.screen, fill, can_ask=can_ask) for part in parts])
        if not isinstance(best, TargetNotFound):
            return position, best
        if may_hide_keyboard and session.may_omit_elements and session.is_quiet and not best.is_final:
            may_hide_keyboard = False
            with session.preserving_history():
                await session.hide_keyboard()
            continue
        is_over = session.is_past(started + (parts[position].within or session.timeout))
        is_late = session.since_input > waits.LATE_ELEMENT and not (may_hide_keyboard and session.may_omit_elements)
        if session.screen.script_error or is_over or (is_late and (context.is_optional or not no_model)):
            if not (may_read_pixels and await session.read_pixels()):
                break
            may_read_pixels = False
        elif not await session.seek_pixels():
            await session.look()
            await session.settled()
    if no_model or context.is_optional:
        session.pixels.require_ocr()
    is_final = best.is_final or (best.is_failure and context.is_optional and not best.may_be_loose)
    if is_final or (best.is_failure and no_model):
        context.log.handlers.append("literal")
        raise StepFailedError(best.why + ("" if is_final else f". No model could be asked: {no_model}"))
    return position, best


def bind(part: Part, screen: Screen, fill: Callable[[str], str] = str, *, can_ask: bool = False) -> Binding:
    """`fill` turns placeholders into the text that the screen would show."""
    form = None if (part.open_text or part.visual) and not is_always_literal(part) else match_form(part)
    if form is None:
        return None
    try:
        return _Binder(form, part, screen, fill, can_ask).bind()
    except ValidationError:  # Such as a blank text, or a wait past the longest.
        return None


def best_binding(bindings: Sequence[Binding]) -> tuple[int, Binding]:
    def rank(position: int) -> tuple[bool, ...]:
        binding = bindings[position]
        return (
            isinstance(binding, Plan),
            isinstance(binding, PlannedActions),
            isinstance(binding, TargetNotFound) and binding.is_failure,
            binding is not None,
        )

    position = max(range(len(bindings)), key=rank, default=0)
    return position, bindings[position] if bindings else None


@dataclass(frozen=True, slots=True)
class _Binder:
    form: Form
    part: Part
    screen: Screen
    fill: Callable[[str], str]
    can_ask: bool

    def bind(self) -> Binding:
        form, way = self.form, self.form["way"].lower()
        if form.is_about_phone:
            return self._phone()
        if form.name in ("tap", "toggle", "type", "clear", "set") and (qualified := self._with_qualified_target()):
            return qualified
        match form.name:
            case "visible":
                is_going = form["gone"] or (form["no"] and form["wait"])
                return _expect(
                    "gone" if is_going else "absent" if form["no"] else "shown", find={"contains": form["text"]}
                )
            case "unchanged" | "accessible":
                return _expect(form.name)
            case "looks_like":
                return self._looks_like()
            case "screen":
                return self._screen_open()
            case "tap" | "do_not_tap":
                return self._tap()
            case "tap_if_shown":
                return _do(self._gesture, target=Locator(label=form["name"]), only_if=form["name"])
            case "tap_point":
                return _do(form.name, across=float(form["across"]) / 100, down=float(form["down"]) / 100)
            case "toggle":
                return self._toggle()
            case "type":
                return self._type()
            case "clear":
                if len(found := self._fields(form.groups["name"])) != 1:
                    return self._ambiguous(found)
                return _do("clear", target=locator_for(found[0], self.screen, ""))
            case "set":
                return self._set()
            case "back":
                return _do("press", key=Key.BACK)
            case "scroll_to":
                return _do("scroll_to", target=Locator(label=form["name"]), direction=way or "down")
            case "scroll" | "swipe":
                return _do(form.name, direction=way or "down")
            case "wait":
                return _do("wait", seconds=form.seconds)
            case "rotate":
                return _do("rotate", orientation=way)
            case "open_link":
                return _do("open_link", text=form["url"]) if ":" in self.fill(form["url"]) else None
        return _do(form.name)

    @property
    def _gesture(self) -> str:
        return {"d": "double_tap", "l": "long_press"}.get(self.form["verb"][:1].lower(), "tap")

    def _with_qualified_target(self) -> Binding:
        """Bind a target that says which element it means. A role alone is only a preference, as in `_tap`."""
        form = self.form
        cuts = names_and_values(form.groups["rest"]) if form.name == "type" else [(form.groups["name"], form["value"])]
        for phrase, value in cuts:
            name = qualified_target(phrase)
            if not (name := name or (qualified_target(phrase[: -len(" field")]) if form.name == "clear" else None)):
                continue
            is_plain = bool(name.label) and not (name.near or name.nth or name.key)
            found = find(name.reworded(self.fill), self.screen)
            if len(found) != 1 or (is_plain and found[0].role is not name.role):
                if is_plain:
                    return None
                why = not_found(name.reworded(self.fill), found, self.screen)
                is_there = bool(find(Locator(role=name.role, label=self.fill(name.label)), self.screen))
                missing = TargetNotFound(why, is_failure=True, may_be_loose=is_there)
                return self._ambiguous(found, unquoted(value) if form.name == "type" else value) or missing
            target = self._target(name, found[0], is_plain=is_plain)
            return self._on_element(found[0], target, unquoted(value) if form.name == "type" else value)
        return None

    def _target(self, name: Locator, element: Element, *, is_plain: bool) -> Locator:
        if "${" in " ".join(name.texts):
            return name.model_copy(update={"in_list": locator_for(element, self.screen, "").in_list})
        if is_plain and not (described := locator_for(element, self.screen, self.part.text)).spot:
            return described
        return for_recording(name, element, self.screen)

    def _on_element(self, element: Element, target: Locator, value: str) -> Plan | None:
        match self.form.name:
            case "tap" if element.tappable or element.role is not Role.TITLE:
                return _do(self._gesture, target=target)
            case "toggle" if element.checked is not None:
                return _do(f"turn_{self.form['way'].lower()}", target=target)
            case "type" if element.role is Role.FIELD:
                return _do("type", target=target, text=value)
            case "clear" if element.role is Role.FIELD:
                return _do("clear", target=target)
            case "set" if element.role in VALUE_ROLES and self._is_in_its_unit(element):
                return _do("set", target=target, text=value)
        return None

    def _ambiguous(self, found: Sequence[Element], value: str = "") -> PlannedActions | None:
        """The action with a choice of targets, if there is a user to ask and several of these can take it."""
        form, text = self.form, self.part.text
        if not self.can_ask:
            return None
        words = form.groups["rest" if form.name == "type" else "name"]
        reachable = (each for each in found if each.obstacle is not Obstacle.COVERED)
        plans = {each: plan for each in reachable if (plan := self._on_element(each, Locator(label=each.label), value))}
        if len(plans) < 2:
            return None
        around = None
        if place := re.search(rf"(?<=\s){re.escape(words)}(?!\w)", text):
            before = text[: place.start()] + f"{step_quote(value)} into " * (form.name == "type")
            around = before, " field" * (form.name == "clear") + text[place.end() :]
        return PlannedActions(next(iter(plans.values())).actions, ambiguity=Ambiguity(list(plans), self.screen, around))

    def _toggle(self) -> Binding:
        *_, phrase = shorter_names(self.form.groups["name"])
        if (name := unquoted(phrase)) == phrase:
            return None
        found = [
            element for element in find(Locator(label=self.fill(name)), self.screen) if element.checked is not None
        ]
        if len(found) != 1:
            why = not_found(Locator(label=self.fill(name)), found, self.screen)
            return self._ambiguous(found) or TargetNotFound(why, is_failure=True, may_be_loose=True)
        return self._on_element(found[0], self._target(Locator(label=name), found[0], is_plain=True), "")

    def _phone(self) -> Plan:
        form = self.form
        fields = {group: form[group] for group in form.groups}
        if not self.part.acts:
            return _expect(form.name, **fields)
        return _do(form.name, seconds=form.seconds) if form["amount"] else _do(form.name, **fields)

    def _looks_like(self) -> Plan:
        form = self.form
        masks, captions = read_masks(form.groups.get("masks", "")) or ((), ())
        fields = {"value": form["baseline"], "of": form["element"], "masks": masks, "captions": captions}
        return _expect(form.name, in_condition=self.part.kind is Kind.CONDITION, **fields)

    def _screen_open(self) -> Binding:
        plan = _expect("screen_open", value=self.form["name"], by_title=True)
        filled = plan.expect[0].reworded(self.fill)
        outcome = filled.evaluate(Observation(self.screen))
        return (
            plan
            if outcome.holds
            else TargetNotFound(f"expected that {filled}, but {outcome.seen}", self.form.is_one_name)
        )

    def _tap(self) -> Binding:
        names = list(shorter_names(self.form.groups["name"]))
        roles = {match[1].lower() for phrase in names if (match := ROLE_WORD.search(phrase))}
        is_quoted = unquoted(names[-1]) != names[-1]
        for name in map(unquoted, names):
            found = find(Locator(label=self.fill(name)), self.screen)
            found = [element for element in found if element.role in roles] or found
            if self.form.name == "do_not_tap" and (found or is_quoted):
                return _do("wait", seconds=0)
            # The tree does not always mark tappable elements. A tap on plain text passes only if the app reacts.
            if len(found) == 1 and (found[0].tappable or found[0].role is not Role.TITLE):
                target = locator_for(found[0], self.screen, self.part.text)
                is_variable = "${" in name and find(Locator(label=self.fill(name)), self.screen) == found
                return _do(self._gesture, target=Locator(label=name, in_list=target.in_list) if is_variable else target)
            if found:
                return self._ambiguous(found) or self._unmet(name, found, is_quoted)
        if self.form.name == "tap" and self._gesture == "tap" and (key := _key(names[-1], self.form["verb"])):
            return _do("press", key=key)
        return self._unmet(unquoted(names[-1]), [], is_quoted)

    def _set(self) -> Binding:
        for name in map(unquoted, shorter_names(self.form.groups["name"])):
            found = find(Locator(label=self.fill(name)), self.screen)
            if len(found) == 1 and found[0].role in VALUE_ROLES and self._is_in_its_unit(found[0]):
                target = Locator(label=name) if names_in(name) else locator_for(found[0], self.screen, "")
                return _do("set", target=target, text=self.form["value"])
            if ambiguous := self._ambiguous(found, self.form["value"]):
                return ambiguous
        return None

    def _is_in_its_unit(self, control: Element) -> bool:
        """Whether the slider counts in the step's unit. It may count in percent or steps, with a price beside it."""
        figures = {amount(other.label) for other in neighbours(control, self.screen) if not other.tappable} - {None}
        is_plain = figures <= {amount(control.value)} and ("%" in self.form["value"] or "%" not in control.value)
        return control.role is not Role.SLIDER or is_plain

    def _unmet(self, name: str, found: list[Element], is_quoted: bool) -> TargetNotFound:
        if len(found) == 1:
            return TargetNotFound(f"{locator_for(found[0], self.screen, '')} takes no tap", is_failure=True)
        are_identical = bool(found) and all(element.tappable and element.role is found[0].role for element in found)
        is_merged = not found and merged_into(self.fill(name), self.screen) is not None
        why = not_found(Locator(label=self.fill(name)), found, self.screen)
        return TargetNotFound(why, is_quoted or bool(found) or is_merged, are_identical)

    def _fields(self, phrase: str) -> list[Element]:
        names = (self.fill(unquoted(name)) for name in shorter_names(phrase))
        return next((found for name in names if (found := fields_called(name, self.screen))), [])

    def _type(self) -> Binding:
        """Bind only if exactly one split of the words names exactly one field."""
        cuts = names_and_values(self.form.groups["rest"])
        readings = [(found, value) for name, value in cuts if (found := self._fields(name))]
        if not readings:
            return TargetNotFound(f"its words name no field and value; {not_found_hint('', self.screen)}")
        if len(readings) > 1:
            return None
        fields, value = readings[0]
        if len(fields) > 1:
            return self._ambiguous(fields, unquoted(value))
        return _do("type", target=locator_for(fields[0], self.screen, ""), text=unquoted(value))


def _do(do: str, **fields: object) -> Plan:
    return Plan(actions=(_ACTION.validate_python({"do": do, **fields}),))


def _expect(matcher: str, **fields: object) -> Plan:
    return Plan(
        expect=(_ASSERTION.validate_python({"is": matcher, **fields}),), proof=Proof.EXACT, trust=Trust.COMPLETE
    )


def _key(name: str, verb: str) -> Key | None:
    """The key that the name means, if any. `Tap Return` means a button, and must fail when that button is missing."""
    if re.fullmatch(r"(?:enter|return) key", name, re.IGNORECASE) or (same(name, "enter") and same(verb[:5], "press")):
        return Key.ENTER
    return Key.BACK if re.fullmatch(r"back(?: key)?", name, re.IGNORECASE) else None
