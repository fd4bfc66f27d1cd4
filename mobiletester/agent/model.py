"""Calls the model, within the run's limits on calls and cost."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel

from executors import Executor, MissingKeyError, Prompt, Reply, UnusableAnswerError
from mobiletester.agent.errors import FatalStepError, InvalidAnswerError, SetupError
from mobiletester.agent.events import Notice
from mobiletester.agent.options import AgentOptions, Mode
from mobiletester.agent.recorder import StepRecorder
from mobiletester.agent.results import Exchange, Usage
from mobiletester.agent.turns import take_turn

logger = logging.getLogger(__name__)

REPLAY_ONLY = "Mode replay calls no model. Run the case in mode auto."

Shape = TypeVar("Shape", bound=BaseModel)
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    text: str
    jpeg: bytes | None = None
    watch_until: float = 0.0
    """Keep reading the screen during the model call, at least until this time."""


@dataclass(slots=True)
class ModelClient:
    executor: Executor
    options: AgentOptions
    usage: Usage = field(default_factory=Usage)

    def unavailable(self) -> Exception | None:
        """The error to raise for a step that needs a model, or None if a model can be called."""
        if self.options.mode is Mode.REPLAY:
            return SetupError(REPLAY_ONLY)
        problem = self.executor.unready()
        return MissingKeyError(problem) if problem else None

    def require(self, log: StepRecorder, why: str = "") -> None:
        if error := self.unavailable():
            raise type(error)(f"Step {log.step.number} needs a model{f' ({why})' * bool(why)}. {error}")

    async def ask(
        self, request: Request, shape: type[Shape], log: StepRecorder, read: Callable[[Shape, bool], Awaitable[T]]
    ) -> T:
        """Call the model and return `read(answer, is_second_try)`. An invalid answer is retried once."""
        self.require(log)
        calls, text = self.usage.model_calls, request.text
        try:
            answer = await self._call(request, text, shape, log, ask_again=True)
            return await read(answer, self.usage.model_calls > calls + 1)
        except InvalidAnswerError as error:
            problem = error
        if self.usage.model_calls <= calls + 1:
            # A small model copies an answer that it is shown, even one that is called wrong, so it is not repeated.
            text += f"\nYour first answer could not be used: {problem}. Give another."
            try:
                return await read(await self._call(request, text, shape, log, ask_again=False), True)
            except InvalidAnswerError as error:
                problem = error
        raise UnusableAnswerError(
            f"{self.executor.id} gave no usable answer: {problem}. Reword the step, or choose another executor."
        )

    def log_total(self) -> None:
        self._log(f"run of {self.usage.model_calls} calls", self.usage)

    async def _call(self, request: Request, text: str, shape: type[Shape], log: StepRecorder, ask_again: bool) -> Shape:
        calls_left = self.options.max_iterations - self.usage.model_calls
        if calls_left <= 0:
            raise FatalStepError(
                f"the run reached its cap of {self.options.max_iterations} model calls (maxAgentIterations)"
            )
        if (limit := self.options.cost_limit_usd) and self.usage.cost_usd >= limit:
            raise FatalStepError(f"the run reached its cost limit of ${limit:g}")
        if self.options.temperature and not self.executor.takes_temperature and not self.usage.model_calls:
            log.listener(
                Notice(text=f"{self.executor.id} takes no temperature, so {self.options.temperature:g} is ignored.")
            )
        prompt = Prompt(request.instructions, log.secrets.redact(text), request.jpeg, self.options.temperature)

        def note(reply: Reply) -> None:
            usage = Usage(
                model_calls=1,
                input_tokens=reply.input_tokens,
                output_tokens=reply.output_tokens,
                cost_usd=reply.cost_usd,
            )
            self.usage += usage
            self._log(f"step {log.step.number}", usage)
            log.add_exchange(
                Exchange(
                    request=prompt.text,
                    answer=log.secrets.redact(reply.text),
                    with_screenshot=prompt.jpeg is not None,
                    problem=reply.problem and log.secrets.redact(reply.problem),
                    seconds=reply.seconds,
                    usage=usage,
                )
            )

        log.awaits_model = True
        async with log.session.watched(request.watch_until):
            await take_turn()
            answer = await self.executor.ask(prompt, shape, on_reply=note, ask_again=ask_again and calls_left > 1)
        log.awaits_model = False
        await take_turn()
        return answer

    def _log(self, what: str, usage: Usage) -> None:
        if self.options.log_tokens:
            tokens = f"{usage.input_tokens} input tokens, {usage.output_tokens} output tokens"
            logger.info("%s, %s: %s, $%.6f", self.executor.id, what, tokens, usage.cost_usd)
