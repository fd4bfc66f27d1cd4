"""A model proposes the steps of a test for a whole goal, from the one screen that it is shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from pydantic import BaseModel, Field

from devices import Screen
from executors import Executor, Prompt, Reply
from mobiletester.agent.planning.answers import MAX_ITEMS
from mobiletester.agent.planning.prompts import room_for_view
from mobiletester.agent.results import Usage
from mobiletester.agent.screen.text import mentions, quote, texts_of
from mobiletester.agent.screen.view import render_view
from mobiletester.agent.steps.step import QUOTED, inner, read_step
from mobiletester.cases.fields import MAX_TEXT
from mobiletester.cases.secrets import PLACEHOLDER, Secrets

INSTRUCTIONS = files(__package__).joinpath("propose.txt").read_text(encoding="utf-8").strip()

_RECENT_STEPS = 15


class Proposal(BaseModel):
    steps: list[str] = Field(max_length=MAX_ITEMS)
    data: list[str] = []
    note: str = ""


@dataclass(frozen=True, slots=True)
class ProposalRequest:
    goal: str
    screen: Screen
    passed: Sequence[str] = ()
    """The steps that led to the screen."""
    refused: Sequence[str] = ()
    """The steps that the user wants others in place of."""
    hint: str = ""

    def text(self, secret_names: Sequence[str], executor: Executor) -> str:
        lists = {
            "Secrets:": [f"${{{name}}}" for name in secret_names],
            "Steps that have passed:": [quote(step, 300) for step in self.passed[-_RECENT_STEPS:]],
            "The tester wants other steps than these:": [quote(step, 300) for step in self.refused[:MAX_ITEMS]],
        }
        lines = [line for title, items in lists.items() if items for line in (title, *items)]
        lines += [f"The tester says: {self.hint}"] * bool(self.hint) + [f"Goal to plan: {self.goal}"]
        room = room_for_view(executor, [INSTRUCTIONS, *lines])
        return "\n".join(["Screen:", render_view(self.screen, limit=room, about=self.goal), *lines])

    def guessed_quotes(self, proposal: Proposal) -> list[str]:
        """The quoted texts that come from neither the screen, nor the user, nor the test's own data."""
        known = [text for element in self.screen.elements for text in (*texts_of(element), element.id)]
        known += [self.goal, self.hint, *self.passed, *self.refused, *proposal.data]
        quotes = dict.fromkeys(inner(match) for step in proposal.steps for match in QUOTED.finditer(step))
        return [
            text
            for text in quotes
            if (words := PLACEHOLDER.sub("", text).strip()) and not any(mentions(each, words) for each in known)
        ]


async def propose_steps(
    request: ProposalRequest, executor: Executor, secrets: Secrets, on_usage: Callable[[Usage], None]
) -> Proposal:
    """Raises `ExecutorError`.

    A quoted text must match exactly, so a guessed one would fail on a good build. The model is told of its guesses
    once. Any that remain lose their quotes, and are then read as a description.
    """

    def count(reply: Reply) -> None:
        tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        on_usage(Usage(model_calls=1, cost_usd=reply.cost_usd, **tokens))

    async def ask(text: str) -> Proposal:
        return await executor.ask(Prompt(INSTRUCTIONS, secrets.redact(text)), Proposal, on_reply=count)

    proposal = await ask(text := request.text(secrets.names, executor))
    if guessed := request.guessed_quotes(proposal):
        listed = ", ".join(quote(each, 60) for each in guessed[:10])
        proposal = await ask(f"{text}\nYour first answer quoted text that you have not seen: {listed}. Give another.")
        guessed = request.guessed_quotes(proposal)

    def without_guess(match: re.Match[str]) -> str:
        return inner(match) if inner(match) in guessed else match[0]

    lines = (" ".join(QUOTED.sub(without_guess, step).replace("\0", "").split()) for step in proposal.steps)
    steps = [secrets.redact_exact(read_step(1, line).body)[:MAX_TEXT] for line in lines if line]
    return Proposal(steps=steps, note=secrets.redact(proposal.note))
