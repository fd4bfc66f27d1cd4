"""Asking the model, within the run's caps."""

import logging
from dataclasses import dataclass, field, replace

from executors import Executor, MissingKeyError, Prompt, Reply
from mobiletester.agent.acting.pictures import Picture
from mobiletester.agent.errors import SetupError, StepFailedError
from mobiletester.agent.events import Notice
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.model.answers import Answer, shape_for
from mobiletester.agent.model.prompt import INSTRUCTIONS, Situation, write_request
from mobiletester.agent.options import AgentOptions, Mode
from mobiletester.agent.results import Exchange, Usage

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Translator:
    executor: Executor
    options: AgentOptions
    usage: Usage = field(default_factory=Usage)

    def unavailable(self) -> Exception | None:
        """The error to raise for a step that cannot do without a model, if none can be asked."""
        if self.options.mode is Mode.REPLAY:
            return SetupError("Mode replay calls no model. Run the case in mode auto.")
        problem = self.executor.unready()
        return MissingKeyError(problem) if problem else None

    def excuse(self) -> str:
        """The end of a failure's reason, where a model might have known better."""
        error = self.unavailable()
        return f". No model could be asked: {error}" if error else ""

    async def ask(self, situation: Situation, picture: Picture | None, log: Logbook) -> Answer:
        calls_left = self.options.max_iterations - self.usage.model_calls
        if calls_left <= 0:
            raise StepFailedError(
                f"the run reached its cap of {self.options.max_iterations} model calls (maxAgentIterations)"
            )
        if (limit := self.options.cost_limit_usd) and self.usage.cost_usd >= limit:
            raise StepFailedError(f"the run reached its cost limit of ${limit:g}")
        if self.options.temperature and not self.executor.takes_temperature and not self.usage.model_calls:
            log.listener(
                Notice(text=f"{self.executor.id} takes no temperature, so {self.options.temperature:g} is ignored.")
            )

        situation = replace(situation, picture_size=picture.size if picture else None)
        request = log.secrets.redact(write_request(situation, self.executor.prompt_limit))
        prompt = Prompt(INSTRUCTIONS, request, picture.jpeg if picture else None, self.options.temperature)

        def note(reply: Reply) -> None:
            usage = Usage(
                model_calls=1,
                input_tokens=reply.input_tokens,
                output_tokens=reply.output_tokens,
                cost_usd=reply.cost_usd,
            )
            self.usage += usage
            self._log(f"step {log.step.number}", usage)
            log.heard(
                Exchange(
                    request=request,
                    answer=log.secrets.redact(reply.text),
                    with_screenshot=picture is not None,
                    problem=reply.problem and log.secrets.redact(reply.problem),
                    seconds=reply.seconds,
                    usage=usage,
                )
            )

        clause, may_ask_to_see = situation.clause, self.executor.takes_images and not picture
        shape = shape_for(clause.kind, conditional=clause.conditional, may_ask_to_see=may_ask_to_see)
        async with log.phone.watched():
            answer = await self.executor.ask(prompt, shape, on_reply=note, ask_again=calls_left > 1)
        return Answer.model_validate(answer.model_dump())

    def log_total(self) -> None:
        self._log(f"run of {self.usage.model_calls} calls", self.usage)

    def _log(self, what: str, usage: Usage) -> None:
        if self.options.log_tokens:
            tokens = f"{usage.input_tokens} input tokens, {usage.output_tokens} output tokens"
            logger.info("%s, %s: %s, $%.6f", self.executor.id, what, tokens, usage.cost_usd)
