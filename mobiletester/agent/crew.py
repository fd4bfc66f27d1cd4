"""The parts that work on one step, and what they all know of the run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mobiletester.agent.acting.performer import Performer
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.checking.checker import Checker
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.memory import Memory
from mobiletester.agent.model.translator import Translator
from mobiletester.agent.plans.actions import Action, OpenLink, Type
from mobiletester.agent.view import quote


@dataclass(frozen=True, slots=True)
class Crew:
    phone: Phone
    memory: Memory
    translator: Translator
    log: Logbook
    goal: str
    earlier: Sequence[str]

    @property
    def performer(self) -> Performer:
        return Performer(self.phone, self.memory, self.log.show)

    @property
    def checker(self) -> Checker:
        return Checker(self.phone, self.memory, self.log)

    async def do(self, action: Action, clause: Clause) -> Action:
        """Carry out an action unless its condition fails, and return it as it should be recorded."""
        if not await self.performer.applies(action):
            self.log.story.append(f"{quote(action.only_if)} did not appear, so there was nothing to do")
            return action
        action = await self.performer.perform(action, clause.text)
        self.log.did(self.log.secrets.redact(str(action)))
        return action

    def as_shown(self, action: Action) -> Action:
        """The action with its placeholders filled, but for secrets."""
        fill = self.memory.as_shown
        filled: dict[str, object] = {
            "target": action.target and action.target.reworded(fill),
            "only_if": fill(action.only_if),
        }
        if isinstance(action, Type | OpenLink):
            filled["text"] = fill(action.text)
        return action.model_copy(update=filled)

    def clause_as_shown(self, clause: Clause) -> Clause:
        return replace(clause, text=self.memory.as_shown(clause.text))
