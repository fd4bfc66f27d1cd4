"""The actions and assertions, described for a caller that takes the model's place. The classes give each line."""

from typing import Any

from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.errors import BadPlanError
from mobiletester.agent.planning.answers import ALL_ACTIONS, ALL_MATCHERS, PhoneCheckAnswer
from mobiletester.agent.planning.prompts import PHONE_CHECK

# A point would not survive another layout, so such a caller taps only elements.
_ACTIONS = {names: each for names, each in ALL_ACTIONS.items() if "tap_point" not in names}
_BY_NAME = {name: each for names, each in _ACTIONS.items() for name in names}
_SELECTOR_KEYS = [key for key in Selector.model_fields if key != "element"]
_MATCHERS = [name for names in ALL_MATCHERS for name in names]


def describe_actions() -> str:
    return "\n".join(f"- {', '.join(names)}: {each.prompt}" for names, each in _ACTIONS.items())


def describe_action(name: str) -> str:
    return f"{name} takes {_BY_NAME[name].prompt}."


def describe_assertions() -> str:
    """The part of a model's instructions that is about selectors and matchers, without the form of its answer."""
    return PHONE_CHECK[PHONE_CHECK.index("An assertion has") : PHONE_CHECK.index("\nA whole answer")]


def describe_assertion_keys() -> str:
    return (
        f"An assertion has the keys {', '.join(assertion_schema()['properties'])}. "
        f"find has {', '.join(_SELECTOR_KEYS)}. is takes {', '.join(_MATCHERS)}. "
        'Example: {"find": {"beside": "Total"}, "is": "equals", "value": "18.50"}'
    )


def assertion_schema() -> dict[str, Any]:
    """The JSON Schema of one assertion, without references."""
    shapes = PhoneCheckAnswer.model_json_schema()["$defs"]
    schema: dict[str, Any] = shapes["PhoneAssertion"]
    return schema | {"properties": schema["properties"] | {"find": shapes["Selector"]}}


def action_fields(name: str, value: str | None, **others: object) -> dict[str, object]:
    """The action in a recording's form, from the keys that `describe_actions` names."""
    if not (action := _BY_NAME.get(name)):
        raise BadPlanError(f"There is no such action. Choose among {', '.join(_BY_NAME)}.")
    fields = {"do": name} | {key: each for key, each in others.items() if each}
    if "title" in action.model_fields and "other" in fields:
        fields["title"] = fields.pop("other")
    if value is None or not (value or name == "type"):
        return fields
    if not action.value_field:
        raise BadPlanError(f"Leave the value out: {describe_action(name)}")
    return fields | {action.value_field: value if action.value_field in ("text", "name") else value.lower().strip()}
