"""The shapes in which a model answers, made from the action and matcher classes.

They are flat and have no recursion, since providers refuse more.
"""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import SkipJsonSchema

from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.action import Action
from mobiletester.agent.actions.phone.action import PhoneAction
from mobiletester.agent.assertions import AnyAssertion
from mobiletester.agent.assertions.assertion import Assertion
from mobiletester.agent.assertions.clipboard import Clipboard
from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.errors import InvalidAnswerError
from mobiletester.agent.screen.locator import Locator
from mobiletester.value import Value

T = TypeVar("T")

MAX_ITEMS = 40

ALL_ACTIONS: dict[tuple[str, ...], type[Action]] = {
    get_args(each.model_fields["do"].annotation): each for each in get_args(get_args(AnyAction)[0])
}
ALL_MATCHERS: dict[tuple[str, ...], type[Assertion]] = {
    get_args(each.model_fields["matcher"].annotation): each
    for each in get_args(get_args(AnyAssertion)[0])
    if each.prompt
}
# What a model is offered for a part that is not about the phone's own state.
ACTIONS = {names: each for names, each in ALL_ACTIONS.items() if not issubclass(each, PhoneAction)}
MATCHERS = {names: each for names, each in ALL_MATCHERS.items() if each is not Clipboard}
_ACTION: TypeAdapter[AnyAction] = TypeAdapter(AnyAction)
_ASSERTION: TypeAdapter[AnyAssertion] = TypeAdapter(AnyAssertion)


class _Shape(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)


def _one_of(names: Iterable[tuple[str, ...]]) -> Any:
    return Literal[tuple(name for group in names for name in group)]


def _flat(name: str, classes: Iterable[type[BaseModel]], config: ConfigDict, **own: Any) -> Any:
    """Build a model with every field of these classes, all optional. Required ones are checked when it is read."""
    fields: dict[str, Any] = {
        key: (field.annotation | None, None)
        for each in classes
        for key, field in each.model_fields.items()
        if field.annotation and not any(isinstance(mark, SkipJsonSchema) for mark in field.metadata)  # type: ignore[misc]
    }
    return create_model(name, __config__=_Shape.model_config | config, **(fields | own))


_Selector = _flat("Selector", [Selector], ConfigDict(extra="forbid"))
_Assertion = _flat(
    "Assertion",
    MATCHERS.values(),
    ConfigDict(),
    find=(_Selector | None, None),
    matcher=(_one_of(MATCHERS), Field(alias="is")),
)
_PhoneAssertion = create_model(
    "PhoneAssertion", __base__=_Assertion, matcher=(_one_of(ALL_MATCHERS), Field(alias="is"))
)
_Verb = _one_of(ACTIONS)
_PhoneVerb = _one_of(ALL_ACTIONS)


class Move(_Shape):
    do: _Verb  # type: ignore[valid-type]
    target: str = ""
    near: str = ""
    nth: int = 0
    value: str = ""
    other: str = ""
    read: str = ""
    popup: bool = False


class ActionAnswer(_Shape):
    actions: list[Move] = Field(max_length=MAX_ITEMS)
    more: bool = False
    varies: bool = False
    cannot: str = ""
    need_screenshot: bool = False


class AskingActionAnswer(ActionAnswer):
    candidates: list[str] = Field(default=[], max_length=MAX_ITEMS)


class CheckAnswer(_Shape):
    seen: str
    expect: list[_Assertion] = Field(max_length=MAX_ITEMS)  # type: ignore[valid-type]
    holds: bool
    complete: bool
    visual: bool = False
    varies: bool = False


class PhoneMove(Move):
    do: _PhoneVerb  # type: ignore[valid-type]


class PhoneActionAnswer(ActionAnswer):
    actions: list[PhoneMove] = Field(max_length=MAX_ITEMS)  # type: ignore[assignment]


class PhoneCheckAnswer(CheckAnswer):
    expect: list[_PhoneAssertion] = Field(max_length=MAX_ITEMS)


def action_of(move: Move, target: Locator | None, other: Locator | None) -> AnyAction:
    action = next(each for names, each in ALL_ACTIONS.items() if move.do in names)
    fields: dict[str, object] = {"do": move.do, "target": target, "other": other, "read": move.read}
    if "title" in action.model_fields:
        fields["title"] = move.other
    if move.value:
        fields[action.value_field] = (
            move.value if action.value_field in ("text", "name") else move.value.lower().strip()
        )
    return _validated(_ACTION, fields, move.do)


def assertion_of(given: BaseModel) -> AnyAssertion:
    fields = _without_blanks(given.model_dump())
    return _validated(_ASSERTION, fields, fields["is"])


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    """Some models fill in every field."""
    cleaned = {key: _without_blanks(value) if isinstance(value, dict) else value for key, value in fields.items()}
    return {key: value for key, value in cleaned.items() if value}


def _validated(adapter: TypeAdapter[T], fields: dict[str, Any], name: str) -> T:
    try:
        return adapter.validate_python(fields)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidAnswerError(f"{name} has no usable {problem['loc'][-1]}: {problem['msg']}") from None
