"""What an answer is held against."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from devices import Element, Screen
from mobiletester.agent.checking.checks import Sight, check
from mobiletester.agent.language.wording import Clause, Kind
from mobiletester.agent.plans.expectations import Expectation


@dataclass(frozen=True, slots=True)
class Grounds:
    """Texts are as the screen would show them, with placeholders filled."""

    clause: Clause
    sight: Sight
    earlier: Sequence[Screen] = ()
    """For a goal, the screens on the way. For a check, the one before the last input."""
    acted: Sequence[str] = ()
    """What the clause's actions touched and typed."""
    seen: Collection[str] = ()
    """The labels that the run has met."""

    @property
    def screen(self) -> Screen:
        return self.sight.screen

    @property
    def is_check(self) -> bool:
        return self.clause.kind is Kind.CHECK

    @property
    def outline(self) -> str:
        """The tester's own words: no quoted text and no time-out."""
        return Clause(self.clause.order, self.clause.kind).outline

    def evidence(self, *expect: Expectation) -> list[Element]:
        return [element for item in expect for element in check(item, self.sight, self.outline).elements]

    def is_new(self, expect: Sequence[Expectation]) -> bool:
        screens = [screen for screen in self.earlier if screen.readable]
        return any(not check(item, Sight(screen), "").holds for item in expect for screen in screens)
