"""Asks a model what only language can tell about a screen."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from json import dumps

from pydantic import ConfigDict

from executors import Executor, Prompt, Reply
from mobiletester.agent import AgentOptions, Usage, render_view
from mobiletester.cases.secrets import Secrets
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.states import View
from mobiletester.value import Value

CALLS_A_SCREEN = 1.5

_INSTRUCTIONS = files(__package__).joinpath("describe.txt").read_text(encoding="utf-8").strip()
_LONGEST_VIEW = 12_000
_LONGEST_LABEL = 80
_BYTES_A_TOKEN = 2.8


class FieldText(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    control: int
    text: str


class Description(Value):
    name: str
    dangerous: tuple[int, ...]
    signs_out: tuple[int, ...] = ()
    may_change_nothing: tuple[int, ...] = ()
    fields: tuple[FieldText, ...] = ()
    error_text: str = ""


class Describer:
    def __init__(
        self, executor: Executor, options: AgentOptions, secrets: Secrets, on_usage: Callable[[Usage], None]
    ) -> None:
        self.executor, self.usage = executor, Usage()
        self._options, self._secrets, self._on_usage = options, secrets, on_usage

    @property
    def is_at_cost_limit(self) -> bool:
        return self._options.cost_limit_usd is not None and self.usage.cost_usd >= self._options.cost_limit_usd

    def calls_left(self, screens: int) -> int:
        return 0 if self.is_at_cost_limit else int(CALLS_A_SCREEN * screens) - self.usage.model_calls

    async def describe(
        self, view: View, controls: Sequence[Control], jpeg: bytes | None, *, may_retry: bool
    ) -> Description:
        """The answer's numbers count `controls` from 1. Raises `ExecutorError`."""
        lines = [f"{number}. {_line(control, view)}" for number, control in enumerate(controls, start=1)]
        room = _LONGEST_VIEW
        if limit := self.executor.prompt_limit:
            room = min(room, int(limit * _BYTES_A_TOKEN) - len("\n".join([_INSTRUCTIONS, *lines]).encode()))
        text = "\n".join(["Screen:", render_view(view.screen, limit=room, refs={}), "Controls:", *lines])
        prompt = Prompt(_INSTRUCTIONS, self._secrets.redact(text), jpeg, self._options.temperature)
        return await self.executor.ask(prompt, Description, on_reply=self._count, ask_again=may_retry)

    def _count(self, reply: Reply) -> None:
        tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        usage = Usage(model_calls=1, cost_usd=reply.cost_usd, **tokens)
        self.usage += usage
        self._on_usage(usage)


def _line(control: Control, view: View) -> str:
    element, display = control.element, view.screen.bounds
    words = [element.role.value, dumps(element.label[:_LONGEST_LABEL], ensure_ascii=False)]
    if not element.label:
        x, y = element.bounds.centre
        words += [f"id={dumps(element.id[:_LONGEST_LABEL])}"] * bool(element.id)
        words.append(f"at {100 * x // max(1, display.width)}% across, {100 * y // max(1, display.height)}% down")
    return " ".join(words + ["password"] * element.password)
