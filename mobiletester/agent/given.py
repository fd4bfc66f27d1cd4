"""Validates the actions and the assertions that a session's caller gives."""

import difflib
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from devices import Element, Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.action import ScreenAction
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.inspection import InspectingAssertion
from mobiletester.agent.errors import BadPlanError
from mobiletester.agent.planning.answers import MAX_ITEMS
from mobiletester.agent.planning.given import texts_in
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.screen.text import quote
from mobiletester.agent.screen.view import numbered_elements
from mobiletester.agent.variables import Variables
from mobiletester.cases.fields import MAX_TEXT, UNSTORABLE
from mobiletester.cases.secrets import names_in

T = TypeVar("T", bound=BaseModel)

_ACTION: TypeAdapter[AnyAction] = TypeAdapter(AnyAction)
_ASSERTION: TypeAdapter[AnyAssertion] = TypeAdapter(AnyAssertion)
_TAKES_NO_TARGET = ("tap_point", "key_in")


def read_action(data: object, screens: Sequence[Screen]) -> tuple[AnyAction, dict[str, Element], Screen]:
    """The action, the elements that were given for its locators, and the first of `screens` that has them."""
    if not isinstance(data, Mapping):
        raise BadPlanError('An action is a mapping, such as {"do": "tap", "target": "Save"}.')
    given = {key: _target(data[key], screens[-1]) for key in ("target", "other") if data.get(key) is not None}
    elements = {key: each for key, each in given.items() if isinstance(each, Element)}
    screen = next((each for each in screens if all(one in each.elements for one in elements.values())), None)
    if screen is None:
        raise BadPlanError("The element is not on the screen any more. Take it from the latest screen().")
    fields = {**data, **given, **{key: {"role": each.role} for key, each in elements.items()}}
    if fields.get("do") == "type" and fields.get("text") == "":
        fields = {key: value for key, value in fields.items() if key != "text"} | {"do": "clear"}
    action = _validated(_ACTION, fields, "The action")
    takes_target = not isinstance(action, ScreenAction) and action.do not in _TAKES_NO_TARGET
    for key, is_taken in (("target", takes_target), ("other", action.do in ("drag", "set"))):
        if not (locator := getattr(action, key)):
            continue
        if not is_taken:
            raise BadPlanError(f"The action {action.do} takes no {key}. Leave it out.")
        if locator.spot or not (locator.role or locator.label.strip() or locator.id):
            raise BadPlanError(f"The action's {key} must have a label, an id or a role, and no position.")
        action = action.model_copy(update={key: _with_role(locator, screen)})
    return action, elements, screen


def read_assertions(data: object) -> tuple[AnyAssertion, ...]:
    example = '[{"find": {"text": "Saved"}, "is": "shown"}]'
    if not isinstance(data, list | tuple) or not 0 < len(data) <= MAX_ITEMS:
        raise BadPlanError(f"expect takes a list of 1 to {MAX_ITEMS} assertions, such as {example}.")
    assertions = tuple(_validated(_ASSERTION, each, f"Assertion {n}") for n, each in enumerate(data, start=1))
    if inspecting := next((each for each in assertions if isinstance(each, InspectingAssertion)), None):
        raise BadPlanError(f"{inspecting.matcher} is only for its literal form. Run that form as a step.")
    return assertions


def _target(given: object, shown: Screen) -> object:
    if not isinstance(given, str):
        return given
    if not (match := re.fullmatch(r"#(\d{1,5})", given)) or find(Locator(label=given), shown):
        return {"label": given}
    if not 0 < int(match[1]) <= len(numbered := numbered_elements(shown)):
        raise BadPlanError(f"The view has no element {given}. Take the number from the latest view().")
    return numbered[int(match[1]) - 1]


def _with_role(locator: Locator, screen: Screen) -> Locator:
    """A locator without a role goes by its label alone, so one with an id gets the role of that id's element."""
    if locator.role or not locator.id:
        return locator
    roles = {element.role for element in screen.elements if locator.id in (element.id, element.inner_id)}
    if len(roles) == 1:
        return locator.model_copy(update={"role": roles.pop()})
    if locator.label:
        raise BadPlanError(f"No one kind of element has the id {quote(locator.id)}. Give its role too.")
    return locator.model_copy(update={"label": locator.id, "id": ""})


def _validated(adapter: TypeAdapter[T], data: object, what: str) -> T:
    try:
        value = adapter.validate_python(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"][1:]))[:80]
        raise BadPlanError(f"{what} cannot be used{f' at {where}' * bool(where)}: {problem['msg'][:900]}.") from None
    _require_all_used(data, value, what)
    return value


def _require_all_used(data: object, value: object, what: str) -> None:
    """A recording may have keys of a later release. Here a misspelt key would silently test or do less."""
    if isinstance(data, str) and (len(data) > MAX_TEXT or UNSTORABLE.search(data)):
        raise BadPlanError(f"{what} has a text that a case cannot hold. Keep to {MAX_TEXT:,} printable characters.")
    for each in data if isinstance(data, list | tuple) else ():
        _require_all_used(each, None, what)
    if isinstance(data, Mapping) and isinstance(value, BaseModel):
        names = {key: name for name, field in type(value).model_fields.items() for key in (name, field.alias or name)}
        for key, content in data.items():
            if key not in names:
                keys = [field.alias or name for name, field in type(value).model_fields.items() if not field.exclude]
                close = difflib.get_close_matches(str(key)[:80], keys, n=1)
                fix = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(keys)}."
                raise BadPlanError(f"{what} has the unknown key {str(key)[:80]!r}. {fix}")
            _require_all_used(content, getattr(value, names[key]), what)


def require_named(step: str, variables: Variables, action: AnyAction | None, expect: Iterable[AnyAssertion]) -> None:
    """A run gives a value only to the placeholders that its steps name. A secret that is looked for needs none."""
    entered = names_in(" ".join(texts_in(action))) if action else []
    sought = [name for each in expect for name in names_in(" ".join(each.texts)) if name not in variables.secrets]
    for name in (*entered, *sought):
        if name not in names_in(step) and name not in variables.remembered:
            raise BadPlanError(f"The step does not name ${{{name}}}, so a run would give it no value. Name it there.")
