"""A step whose target is ambiguous waits for the user to choose."""

import asyncio
from collections.abc import Callable

from mobiletester.agent import Question
from mobiletester.runs.console.publisher import TranscriptPublisher
from mobiletester.runs.errors import ConflictError


class PlanWantedError(Exception):
    """The step asks for a whole test, so it ends before it has sent any input."""


class Questions:
    def __init__(self, publisher: TranscriptPublisher, on_activity: Callable[[], None]) -> None:
        self._publisher, self._on_activity = publisher, on_activity
        self._answer: asyncio.Future[int | None] | None = None

    async def ask(self, question: Question) -> int | None:
        publisher = self._publisher
        self._answer = asyncio.Future()
        publisher.post(publisher.transcript.asking(question))
        self._on_activity()
        try:
            index = await self._answer
            if index is not None and (asked := publisher.state.question):
                publisher.post(publisher.transcript.reworded(asked.candidates[index].step))
            return index
        finally:
            publisher.show(question=None)

    def answer(self, question_id: int, choice: int | None) -> None:
        """`choice` is a candidate's number, from 1. None cancels the step."""
        asked = self._publisher.state.question
        if not (asked and asked.id == question_id and self._answer and not self._answer.done()):
            raise ConflictError(f"Question {question_id} is not pending. GET /console shows the one that is.")
        if choice is not None and not 1 <= choice <= len(asked.candidates):
            raise ConflictError(f"There is no candidate {choice}. Choose from 1 to {len(asked.candidates)}.")
        self._answer.set_result(None if choice is None else choice - 1)
        self._on_activity()


class PlanningAsker:
    """Asks as `Questions` does, and also takes over a step that asks for a whole test."""

    def __init__(self, questions: Questions, publisher: TranscriptPublisher) -> None:
        self._questions, self._publisher = questions, publisher

    async def __call__(self, question: Question) -> int | None:
        return await self._questions.ask(question)

    def offer_plan(self) -> None:
        if self._publisher.state.takes_new_plan:
            raise PlanWantedError
