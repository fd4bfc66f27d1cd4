"""Holding expectations against the live screen until they hold or their time is up."""

from collections.abc import Sequence
from dataclasses import dataclass

from devices import AppState
from mobiletester.agent import waits
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.checking.checks import Outcome, check
from mobiletester.agent.errors import NotFoundError, StepFailedError
from mobiletester.agent.language.matching import nearest
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.logbook import Logbook
from mobiletester.agent.memory import Memory, text_of
from mobiletester.agent.plans.expectations import Expectation, Test
from mobiletester.agent.plans.plan import Plan
from mobiletester.agent.results import Finding, Proof


@dataclass(frozen=True, slots=True)
class Checker:
    phone: Phone
    memory: Memory
    log: Logbook

    async def poll(self, plan: Plan, clause: Clause, seconds: float | None = None) -> list[Outcome]:
        """All of them must hold on one and the same screen."""
        expect = [item.reworded(self.memory.as_shown) for item in plan.expect]
        await self.phone.settled()
        deadline = waits.now() + (seconds if seconds is not None else clause.timeout or self.phone.patience)
        while True:
            sight = self.phone.sight
            outcomes = [check(item, sight, clause.outline, exact=plan.proof is Proof.EXACT) for item in expect]
            is_refuted = any(
                item.test is Test.JUDGED and not outcome.holds for item, outcome in zip(expect, outcomes, strict=True)
            )
            if (
                all(outcome.holds for outcome in outcomes)
                or is_refuted
                or sight.screen.script_error
                or waits.now() > deadline
            ):
                return outcomes
            await self.phone.look()

    async def verify(self, plan: Plan, clause: Clause) -> None:
        await self.conclude(plan, await self.poll(plan, clause))

    async def conclude(self, plan: Plan, outcomes: Sequence[Outcome]) -> None:
        """Write the verdict. A failure that is only a lost element raises `NotFoundError`."""
        results = list(zip(plan.expect, outcomes, strict=True))
        self.log.findings += [
            Finding(expected=self._say(item), seen=outcome.seen, holds=outcome.holds) for item, outcome in results
        ]
        if failed := [(item, outcome) for item, outcome in results if not outcome.holds]:
            self.log.suspects = [element.visible for _, outcome in failed for element in outcome.elements]
            shown = {element.label: element for element in self.phone.screen.shown}
            if not self.log.suspects and (label := nearest(self.memory.as_shown(failed[0][0].text), shown)):
                self.log.suspects = [shown[label].visible]
            error = NotFoundError if all(outcome.lost for _, outcome in failed) else StepFailedError
            raise error(
                "; ".join(
                    f"expected that {self._say(item)}, but {_as_clause(outcome.seen)}" for item, outcome in failed
                )
            )
        # Everything is absent from the launcher.
        if (
            any(item.test is Test.ABSENT for item in plan.expect)
            and await self.phone.assert_alive() is not AppState.IN_FRONT
        ):
            raise StepFailedError("the app is not in front, so nothing can be called absent from it")

        elements = [element for outcome in outcomes for element in outcome.elements]
        self.log.proofs.append(plan.proof or Proof.GROUNDED)
        self.log.story += [
            self._say(item) + (f" (judged: {item.text})" * (item.test is Test.JUDGED)) for item in plan.expect
        ]
        if elements and text_of(elements[0]) and not elements[0].password:
            self.log.checked_text = text_of(elements[0])
        await self.log.show(self._say(plan.expect[0]), [element.visible for element in elements])

    def _say(self, expectation: Expectation) -> str:
        return str(expectation.reworded(self.memory.as_shown))


def _as_clause(seen: str) -> str:
    return f"saw {seen}" if seen[0].isdigit() or (seen[0] == '"' and seen[-1] == '"' and "; " not in seen) else seen
