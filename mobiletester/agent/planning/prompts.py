"""Builds the prompts. Each request stands alone, so its size does not grow with the run."""

from collections.abc import Mapping, Sequence
from datetime import date
from importlib.resources import files

from devices import Screen
from executors import Executor
from mobiletester.agent.actions.action import Action
from mobiletester.agent.assertions.assertion import Assertion
from mobiletester.agent.context import StepContext
from mobiletester.agent.planning.answers import ACTIONS, ALL_ACTIONS, ALL_MATCHERS, MATCHERS
from mobiletester.agent.screen.text import quote
from mobiletester.agent.screen.view import render_view
from mobiletester.agent.steps.step import Part

_RECENT_STEPS = 5
_RECENT_VALUES = 15
_LONGEST_VIEW = 16_000
_BYTES_A_TOKEN = 2.8


def _instructions(file: str, classes: Mapping[tuple[str, ...], type[Action] | type[Assertion]]) -> str:
    lines = "\n".join(f"- {', '.join(names)}: {each.prompt}" for names, each in classes.items())
    return files(__package__).joinpath(file).read_text(encoding="utf-8").strip().replace("<classes>", lines)


ACT = _instructions("act.txt", ACTIONS)
CHECK = _instructions("check.txt", MATCHERS)
PHONE_ACT = _instructions("act.txt", ALL_ACTIONS) + (
    "\n\nChange the phone's state only as the step asks, with values copied from the step. If it does not spell out "
    'a value that is needed, such as coordinates or a language tag, say so in "cannot".'
)
ASKING_ACT = ACT + (
    "\n\nA tester is watching, and can be asked. If the step fits several elements, and neither tells them apart nor "
    "leaves the choice to you (any, one of), do not guess. Make that action the first of an answer, with any of them "
    'as its target, and list the #number or the label of each in "candidates", beside "actions".'
)
PHONE_CHECK = _instructions("check.txt", ALL_MATCHERS)


def write_request(context: StepContext, part: Part, screen: Screen, instructions: str, notes: Sequence[str]) -> str:
    """Build the request's text. The most stable lines come first, since providers cache an unchanged prefix."""
    head = [f"Test: {quote(context.goal, 300)}"] if context.goal else []
    head.append(f"Platform: {context.session.device.info.platform}. Today: {date.today():%A %Y-%m-%d}.")
    if earlier := context.earlier[-_RECENT_STEPS:]:
        head += ["Earlier steps:", *(quote(step, 100) for step in earlier)]
    if values := context.variables.values:
        names = sorted(values, key=lambda name: name in part.text)[-_RECENT_VALUES:]
        head += ["Values:", *(f"${{{name}}} = {quote(values[name], 60)}" for name in names)]

    tail = list(notes)
    if (step := context.log.step.body) != part.text:
        tail.append(f"The whole step, of which you do only the part below: {quote(step, 500)}")
    tail.append(f"Step ({part.kind}): {part.text}")

    room = room_for_view(context.model.executor, [instructions, *head, *tail])
    return "\n".join([*head, "Screen:", render_view(screen, limit=room, about=part.text, boxes=part.visual), *tail])


def room_for_view(executor: Executor, other_lines: Sequence[str]) -> int:
    """The bytes that a request has left for the screen."""
    if limit := executor.prompt_limit:
        return min(_LONGEST_VIEW, int(limit * _BYTES_A_TOKEN) - len("\n".join(other_lines).encode()))
    return _LONGEST_VIEW
