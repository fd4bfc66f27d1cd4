"""The parts that work on one step, and what they all know of the run."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from devices import Role, Screen
from mobiletester.agent import waits
from mobiletester.agent.acting.performer import Performer
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.checking.checker import Checker
from mobiletester.agent.checking.checks import trouble
from mobiletester.agent.errors import RefusedError, StepFailedError
from mobiletester.agent.language.matching import mentions
from mobiletester.agent.language.vocabulary import COMPLAINT, COURTS_TROUBLE, TOAST, words
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.memory import Memory
from mobiletester.agent.model.translator import Translator
from mobiletester.agent.plans.actions import Action, OpenLink, Type
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.view import quote

_ABSENT = words(
    r"no (?:\w+ )?(?:error|warning|message)s?|(?:not|\w+n['’]t)(?: be)? (?:visible|shown|displayed|see|appear)"
)

Approver = Callable[[list[str]], Awaitable[str | None]]
"""Is shown the actions that are about to be done. It answers None to go ahead, or a hint, perhaps empty, to refuse."""


@dataclass(frozen=True, slots=True)
class Crew:
    phone: Phone
    memory: Memory
    translator: Translator
    log: Logbook
    goal: str
    earlier: Sequence[str]
    upcoming: str
    """The next step."""
    approve: Approver | None

    @property
    def performer(self) -> Performer:
        return Performer(self.phone, self.memory, self.log.show)

    @property
    def checker(self) -> Checker:
        return Checker(self.phone, self.memory, self.log)

    async def get_leave(self, actions: Sequence[Action]) -> None:
        if self.approve and actions:
            async with self.phone.watched():
                hint = await self.approve([self.log.secrets.redact(str(action)) for action in actions])
            if hint is not None:
                raise RefusedError(self.log.secrets.redact(hint))

    async def follow(self, plan: Plan, clause: Clause) -> Plan:
        """Carry out a plan that needed no model, and return it as it should be recorded."""
        await self.get_leave(plan.actions)
        actions = [await self.do(self._symbolic(action, clause), clause) for action in plan.actions]
        if plan.expect:
            await self.checker.verify(plan, clause)
        by_place = any(action.target and action.target.spot for action in actions)
        return plan.model_copy(update={"actions": tuple(actions), "afresh": by_place})

    def _symbolic(self, action: Action, clause: Clause) -> Action:
        target = action.target and action.target.reworded(lambda text: self.memory.symbolic(text, clause.text))
        return action.model_copy(update={"target": target})

    async def do(self, action: Action, clause: Clause) -> Action:
        """Carry out an action unless its condition fails, and return it as it should be recorded."""
        if not await self.performer.applies(action):
            self.log.story.append(f"{quote(action.only_if)} did not appear, so there was nothing to do")
            return action
        await self._outwait_toast(f"{self.log.step.body} {self.upcoming}")
        action = await self.performer.perform(action, clause.text)
        self.log.did(self.log.secrets.redact(str(action)))
        return action

    async def _outwait_toast(self, checks: str) -> None:
        """A toast that is about to be checked must be this action's, and cannot be told from one that is still up."""

        def is_up(screen: Screen) -> bool:
            toasts = [e for e in screen.shown if e.role is Role.TOAST or (e.role is Role.TEXT and TOAST.search(checks))]
            return any(mentions(checks, toast.label) for toast in toasts)

        while is_up(self.phone.screen) and self.phone.since_input < waits.WATCH:
            await self.phone.look()

    def require_no_trouble(self, clause: Clause) -> None:
        """A goal is not reached when the app answers with an error, whatever else it shows."""
        complaint = trouble(self.phone.screen, known={element.label for element in self.phone.before.shown})
        is_next = COMPLAINT.search(self.upcoming) or mentions(self.upcoming, complaint)
        is_awaited = COURTS_TROUBLE.search(clause.text) or (is_next and not _ABSENT.search(self.upcoming))
        if complaint and not is_awaited:
            raise StepFailedError(f'the app says {quote(complaint)}. If it should, begin the step with "Try to"')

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
