"""Splits a step into parts: by its literal form, else with a model, which parses later steps in the same request."""

import math
from collections.abc import Sequence
from contextlib import suppress

from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import InvalidAnswerError
from mobiletester.agent.model import Request
from mobiletester.agent.planning.literal import TargetNotFound, bind_first
from mobiletester.agent.planning.planner import Plan, PlannedActions
from mobiletester.agent.questions import SupportsPlan
from mobiletester.agent.steps import parse
from mobiletester.agent.steps.literal import deciding_part, is_surely_literal, literal_readings
from mobiletester.agent.steps.step import Part, Step

_MAX_CHARACTERS = 12_000
# Limits for a model with a small context window.
_SMALL_MAX_STEPS, _SMALL_MAX_CHARACTERS = 6, 1_500


class StepParser:
    def __init__(self) -> None:
        self.parsed: dict[int, tuple[Part, ...]] = {}
        """The parts that a model gave for each step, by step number."""

    async def parts(self, context: StepContext, ahead: Sequence[Step]) -> tuple[Part, ...]:
        """`ahead` are the later steps that have no recording."""
        step, why = context.log.step, ""
        readings = list(literal_readings(step))
        if sure := next((parts for parts in readings if is_surely_literal(parts)), None):
            return sure
        if readings:
            position, binding = await bind_first(context, list(map(deciding_part, readings)))
            if isinstance(binding, Plan | PlannedActions):
                return readings[position]
            why = binding.why if isinstance(binding, TargetNotFound) else ""
        if step.number not in self.parsed:
            context.model.require(context.log, why)
            await self._ask(context, self._batch(context, step, ahead))
        return self.parsed[step.number]

    def known_parts(self, step: Step) -> tuple[Part, ...]:
        """The step's parts, if they are known without reading the screen or calling a model."""
        return self.parsed.get(step.number) or next(literal_readings(step), ())

    def _batch(self, context: StepContext, step: Step, ahead: Sequence[Step]) -> list[Step]:
        is_small = (context.model.executor.prompt_limit or math.inf) < 8_000
        most, room = (_SMALL_MAX_STEPS, _SMALL_MAX_CHARACTERS) if is_small else (parse.MAX_STEPS, _MAX_CHARACTERS)
        batch = [step]
        for later in ahead:
            if later.number in self.parsed or any(map(is_surely_literal, literal_readings(later))):
                continue
            if len(batch) == most or sum(len(each.body) for each in (*batch, later)) > room:
                break
            batch.append(later)
        return batch

    async def _ask(self, context: StepContext, batch: list[Step]) -> None:
        planner = context.ask if isinstance(context.ask, SupportsPlan) else None

        async def read(answer: parse.ParseAnswer, is_second_try: bool) -> None:
            if planner and isinstance(answer, parse.RequestParseAnswer) and answer.wants_test:
                planner.offer_plan()
            for later in batch[1:]:
                with suppress(InvalidAnswerError):  # That step is parsed again when it runs.
                    self.parsed[later.number] = parse.parts_of(later, answer)
            self.parsed[batch[0].number] = parse.parts_of(batch[0], answer)

        instructions = parse.REQUEST_INSTRUCTIONS if planner else parse.INSTRUCTIONS
        # The step may turn out to have a time bound, so the screen is watched throughout.
        request = Request(instructions, parse.write_request(batch), watch_until=math.inf)
        context.log.handlers.append("model")
        await context.model.ask(request, parse.RequestParseAnswer if planner else parse.ParseAnswer, context.log, read)
