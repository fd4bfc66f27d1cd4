"""Matchers for where on the screen each match is."""

from math import dist
from typing import Literal

from pydantic import Field

from devices import Bounds
from devices.outline import Item
from mobiletester.agent.assertions.assertion import MatchAssertion, Outcome, marks
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import holders
from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.screen.locator import not_found_hint
from mobiletester.agent.screen.text import quote
from mobiletester.agent.screen.view import box_in_percent

_THIRDS = {"left_of": "left", "right_of": "right", "above": "top", "below": "bottom"}


class Position(MatchAssertion):
    prompt = "value: the text or id of another element. With none, the match's middle is in that third of the screen"

    matcher: Literal["left_of", "right_of", "above", "below"] = Field(alias="is")
    value: str = Field(default="", pattern=r"^$|\S")

    def __str__(self) -> str:
        if self.value:
            return f"{self.find} is {self.matcher.replace('_', ' ')} {quote(self.value)}"
        return f"{self.find} is in the {_THIRDS[self.matcher]} third of the screen"

    @property
    def tested_property(self) -> str:
        return self.matcher

    @property
    def is_about_list(self) -> bool:
        """Only on request, since a row that is scrolled out of view has no place beside what is outside the list."""
        return self.whole_list

    def test_all(self, items: list[Item], observation: Observation) -> Outcome:
        screen, shown = observation.screen, [item for item in items if item.shown]
        tested, doubt = list(shown), ""
        for item in shown:
            seen = f"{self.listing([item])} is {box_in_percent(item.bounds, screen)}"
            if not self.value:
                if not self._is_in_third(item.bounds, screen.bounds):
                    return Outcome(False, seen, marks([item]))
                continue
            if not (others := self._others(item, observation)):
                return Outcome(False, not_found_hint(self.value, screen), lost=True)
            other = min(others, key=lambda each: dist(item.bounds.centre, each.bounds.centre))
            if not self._is_beyond(item.bounds, other.bounds):
                seen += f" and {self.listing([other])} is {box_in_percent(other.bounds, screen)}"
                return Outcome(False, seen, marks([item, other]))
            tested.append(other)
            doubt = doubt or f"{quote(self.value)} may mean any of {len(others)} elements" * (len(others) > 1)
        return Outcome(True, f"saw {self.listing(shown)} there", marks(tested), doubt=doubt)

    def _others(self, item: Item, observation: Observation) -> list[Item]:
        """The nearest in the tree that `value` names, so that a row's match is compared within its own row."""
        own, by_text = {*item.walk(), *holders(item)}, Selector(text=self.value)
        candidates = (
            by_text.select(observation),
            Selector(id=self.value).select(observation),
            filter(by_text.fits, observation.items),  # A selector takes a field and its caption for one.
        )
        for found in candidates:
            if shared := {i: len(own.intersection(holders(i))) for i in found if i.shown and i not in own}:
                most = max(shared.values())
                return [other for other, count in shared.items() if count == most]
        return []

    def _span(self, box: Bounds) -> tuple[int, int]:
        """The box's edges on an axis that starts at the matcher's side of the screen."""
        start, end = (box.left, box.right) if self.matcher in ("left_of", "right_of") else (box.top, box.bottom)
        return (start, end) if self.matcher in ("left_of", "above") else (-end, -start)

    def _is_in_third(self, box: Bounds, screen: Bounds) -> bool:
        start, end = self._span(screen)
        return sum(self._span(box.clip(screen))) / 2 < start + (end - start) / 3

    def _is_beyond(self, box: Bounds, other: Bounds) -> bool:
        """Each box must end before the other's middle. One suffices if they overlap, as an icon in a field does."""
        (start, end), (other_start, other_end) = self._span(box), self._span(other)
        clear = 2 * end <= other_start + other_end, start + end <= 2 * other_start
        return all(clear) or (any(clear) and box.clip(other).area > 0)
