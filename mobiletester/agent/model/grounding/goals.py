"""A goal is proved by what its actions brought about."""

from collections.abc import Sequence

from devices import Role
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.vocabulary import words
from mobiletester.agent.model.grounding.grounds import Grounds
from mobiletester.agent.plans.expectations import Expectation, Test

_MAY_BE_SO_ALREADY = words("open|go(?:es)?|navigate|visit|reach|return|turn|switch|enable|disable|set|select")
_EDITS = words("set|change|edit|update|rename|fill|enter|type|increase|decrease")


def require_effect(expect: Sequence[Expectation], grounds: Grounds) -> None:
    if grounds.is_check:
        return
    if not grounds.acted:
        are_states = all(item.test in (Test.SCREEN, Test.ON, Test.OFF, Test.SELECTED) for item in expect)
        if not (are_states and _MAY_BE_SO_ALREADY.match(grounds.outline)):
            raise ObjectionError("nothing has been done for this step yet")
    elif not grounds.is_new(expect):
        raise ObjectionError("it was so all along, so it does not show that the actions worked")
    evidence = grounds.evidence(*expect)
    is_own_typing = evidence and all(e.role is Role.FIELD and e.value in grounds.acted for e in evidence)
    if is_own_typing and not _EDITS.search(grounds.outline):
        raise ObjectionError("a field that holds what was typed into it does not show what the app made of it")
