"""One request to a model. Each stands alone, so its size does not grow with the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.resources import files

from devices import Platform, Screen
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.plans.actions import Action
from mobiletester.agent.view import quote, render_view

INSTRUCTIONS = files(__package__).joinpath("instructions.txt").read_text(encoding="utf-8")

_RECENT_STEPS = 5
_RECENT_ACTIONS = 10
_RECENT_VALUES = 15
_GONE_TEXTS = 5
_LONGEST_VIEW = 12_000
_BYTES_A_TOKEN = 2.6  # on the safe side for lines that are mostly numbers and quotes


@dataclass(frozen=True, slots=True)
class Situation:
    """All that a model is told."""

    clause: Clause
    screen: Screen
    goal: str = ""
    platform: Platform | None = None
    earlier: Sequence[str] = ()
    values: Mapping[str, str] | None = None
    done: Sequence[Action] = ()
    gone: Sequence[str] = ()
    """Text that the last input took off the screen, or that came and went after it."""
    picture_size: tuple[int, int] | None = None
    note: str = ""


def write_request(situation: Situation, token_limit: int | None) -> str:
    """What changes least comes first, since providers reuse an unchanged start."""
    clause = situation.clause
    head = [f"Test: {quote(situation.goal, 300)}"] if situation.goal else []
    if situation.platform:
        head.append(f"Platform: {situation.platform}. Today: {date.today():%A %Y-%m-%d}.")
    if earlier := situation.earlier[-_RECENT_STEPS:]:
        head += ["Earlier steps:", *(quote(step, 100) for step in earlier)]
    if values := _values(situation.values or {}, clause.text):
        head += ["Values:", *values]
    if done := situation.done[-_RECENT_ACTIONS:]:
        head += ["Done in this step, do not repeat:", *(f"- {action}" for action in done)]

    tail = []
    if situation.gone:
        tail.append(f"No longer shown: {', '.join(quote(text, 60) for text in situation.gone[:_GONE_TEXTS])}")
    if situation.picture_size:
        tail.append("The screenshot is {} x {}.".format(*situation.picture_size))
    tail.append(f"Step ({clause.kind}): {clause.text}")
    if situation.note:
        tail.append(situation.note)

    room = _LONGEST_VIEW
    if token_limit:
        taken = len("\n".join([INSTRUCTIONS, *head, *tail]).encode())
        room = min(room, int(token_limit * _BYTES_A_TOKEN) - taken)
    return "\n".join([*head, "Screen:", render_view(situation.screen, limit=room, about=clause.text), *tail])


def _values(values: Mapping[str, str], step: str) -> list[str]:
    names = sorted(values, key=lambda name: name in step)[-_RECENT_VALUES:]
    return [f"${{{name}}} = {quote(values[name], 60)}" for name in names]
