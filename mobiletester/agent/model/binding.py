"""From a model's answer to actions and expectations, with its numbers and names tied to the screen that it saw."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter, ValidationError

from devices import Element, Role, Screen
from mobiletester.agent.checking.checks import COUNT
from mobiletester.agent.checking.rows import describe_rows
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import NUMBER, figures, mentions, plain, same, says
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.memory import Memory, text_of
from mobiletester.agent.model.answers import Claim, Move
from mobiletester.agent.model.grounding.subject import aptness
from mobiletester.agent.plans.actions import Action
from mobiletester.agent.plans.expectations import COMPARISONS, ROWS, Expectation, Test
from mobiletester.agent.plans.locator import Locator, describe, find
from mobiletester.agent.view import listed_elements, quote
from mobiletester.cases.secrets import names_in

_ACTION: TypeAdapter[Action] = TypeAdapter(Action)
_VALUE_IS = {
    "type": "text",
    "open_link": "text",
    "press": "key",
    "wait": "seconds",
    "rotate": "orientation",
    "scroll": "direction",
    "swipe": "direction",
    "scroll_to": "direction",
}
_UNAIMED = ("press", "wait", "rotate", "open_link", "tap_point", "restart", "hide_keyboard")


@dataclass(frozen=True, slots=True)
class Binder:
    clause: Clause
    screen: Screen
    memory: Memory
    picture_size: tuple[int, int] | None = None

    def actions(self, moves: Sequence[Move]) -> list[Action]:
        return [self._action(move) for move in moves]

    def expectations(self, claims: Sequence[Claim]) -> list[Expectation]:
        try:
            return [self._expectation(claim).reworded(self._symbolic) for claim in claims]
        except ValidationError as error:
            raise ObjectionError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    def _action(self, move: Move) -> Action:
        fields: dict[str, object] = {"do": move.do, "only_if": self._symbolic(move.only_if)}
        element = None
        if move.target and move.do not in _UNAIMED:
            element = self._element(move.target, Role.FIELD if move.do == "type" else None)
            by_label = move.do != "remember"
            target = self._locator(element, by_label=by_label) if element else self._name(move.target)
            fields["target"] = target.reworded(self._symbolic)

        value = move.value or (move.target if move.do in _UNAIMED else "")
        if move.do in ("type", "open_link"):
            fields["text"] = self._symbolic(value)
        elif move.do == "remember":
            fields["name"] = re.sub(r"\W+", "_", value).strip("_") or "value"
            fields["after"] = self._caption(text_of(element)) if element and not element.value else ""
        elif move.do == "tap_point":
            fields["across"], fields["down"] = self._fractions(value)
        elif move.do in _VALUE_IS and value:
            fields[_VALUE_IS[move.do]] = value.lower().strip()
        try:
            return _ACTION.validate_python(fields)
        except ValidationError as error:
            problem = error.errors()[0]
            raise ObjectionError(f"{move.do} has no usable {problem['loc'][-1]}: {problem['msg']}") from None

    def _expectation(self, claim: Claim) -> Expectation:
        test, name, value = Test(claim.test), claim.target or claim.value, claim.value if claim.target else ""
        if test is Test.JUDGED:
            return Expectation(test=test, text=f"{claim.value.lower()}: {claim.target}")
        is_numbered = _is_number(name)
        if test is Test.SHOWN and value and not same(name, value):
            test = Test.EQUALS if self._element(name) else test
            name = name if test is Test.EQUALS else value
        if test is Test.SHOWN and (holder := self._holder(name)):
            value = text_of(holder) if is_numbered else self._with_currency(name, holder)
            return Expectation(test=Test.EQUALS, target=self._locator(holder, by_label=False), text=value)
        if test in (Test.SHOWN, Test.ABSENT, Test.SCREEN):
            element = self._element(name) if is_numbered else None
            if element and not (element.label or element.value):
                return Expectation(test=test, target=self._locator(element))
            text = (element.label or element.value) if element else name
            return Expectation(test=test, text=self._title(text) if test is Test.SCREEN else text)

        element = self._element(name, any_of_several=test in ROWS)
        if test is Test.COUNT and not COUNT.fullmatch(value):
            raise ObjectionError('count needs a value such as "3" or ">=1"')
        if test in (Test.ASCENDING, Test.DESCENDING):
            value = "text" if re.search(r"alphabet|by name|\bA.(?:to.)?Z\b", self.clause.outline, re.IGNORECASE) else ""
        elif test not in (*COMPARISONS, Test.COUNT, Test.BEFORE):
            value = ""
        elif test is not Test.COUNT and _is_number(value) and (other := self._element(value)):
            value = text_of(other)
        if element is None:
            return Expectation(test=test, target=self._name(name), text=value)
        if test in ROWS and (is_numbered or not mentions(self.clause.text, element.label)):
            return Expectation(test=test, target=describe_rows(element, self.screen), text=value)
        if test in ROWS:
            return Expectation(test=test, target=self._name(name), text=value)
        if test is Test.EQUALS and not is_numbered:
            element = self._value_beside(element, value)
        value = self._with_currency(value, element) if test is Test.EQUALS else value
        return Expectation(test=test, target=self._locator(element, by_label=test not in COMPARISONS), text=value)

    def _element(self, name: str, role: Role | None = None, *, any_of_several: bool = False) -> Element | None:
        """None for a name that is not on this screen. It may be on the next, or further down."""
        if _is_number(name):
            listed, number = listed_elements(self.screen), int(name.split()[0][1:])
            if 1 <= number <= len(listed):
                return listed[number - 1]
            if not any(says(element.label, name) for element in listed):  # such as the order "#1042"
                raise ObjectionError(f"there is no {name} on the screen")
        shown = self.memory.as_shown(name)
        found = find(Locator(label=shown), self.screen)
        if not found and shown.endswith("…"):  # as the view cuts a long label
            found = [element for element in self.screen.shown if plain(element.label).startswith(plain(shown[:-1]))]
        found = [element for element in found if element.role is role] or found
        found = [element for element in found if element.shown] or found
        if len(found) > 1 and not any_of_several:
            raise ObjectionError(f"{len(found)} elements are called {quote(name)}; give the #number of the right one")
        return found[0] if found else None

    def _holder(self, name: str) -> Element | None:
        """The element that a bare figure stands in. Anywhere else on a later screen, the figure would prove nothing."""
        element = self._element(name) if _is_number(name) else None
        figure = text_of(element) if element else self.memory.as_shown(name)
        if any(map(str.isalpha, figure)) or not NUMBER.search(figure) or self.clause.quotes:
            return None
        holders = [
            other for other in self.screen.shown if says(text_of(other), figure) and other.role is not Role.TOAST
        ]
        return element or max(holders, key=lambda other: len(aptness(other, self.clause, self.screen)), default=None)

    def _with_currency(self, value: str, element: Element) -> str:
        """A model may drop the sign that the step and the screen both put in front of a price."""
        priced = re.search(rf"[$€£¥₹]{re.escape(value)}(?![.,]?\d)", self.clause.text)
        has_sign = any(figure.currency for figure in figures(text_of(element)))
        return priced[0] if priced and has_sign and NUMBER.fullmatch(value) else value

    def _value_beside(self, caption: Element, wanted: str) -> Element:
        """A model often names a value by its caption: "Total" for the "$12.00" that follows it."""
        following = self.screen.elements[caption.number + 1 : caption.number + 2]
        is_caption = not caption.value and caption.role is not Role.FIELD and not NUMBER.search(caption.label)
        if is_caption and following and following[0].shown and not says(caption.label, self.memory.as_shown(wanted)):
            return following[0]
        return caption

    def _title(self, name: str) -> str:
        """The whole of a title that the name is a part of, since a screen is known by its whole title."""
        titles = [element.label for element in self.screen.shown if element.role is Role.TITLE]
        return next((title for title in titles if says(title, self.memory.as_shown(name))), name)

    def _locator(self, element: Element, *, by_label: bool = True) -> Locator:
        return describe(element, self.screen, self.memory.as_shown(self.clause.text), by_label=by_label)

    def _name(self, name: str) -> Locator:
        return Locator(label=name)

    def _symbolic(self, text: str) -> str:
        for name in names_in(text):
            if not self.memory.knows(name) and name not in names_in(self.clause.text) and not self._is_shown(name):
                raise ObjectionError(f"there is no value called ${{{name}}}")
        return self.memory.symbolic(text, self.clause.text)

    def _is_shown(self, name: str) -> bool:
        return any(name in names_in(element.label) for element in self.screen.elements)

    def _caption(self, text: str) -> str:
        """The start of a text that only says what follows: up to a colon, or words of the step before a figure."""
        match = re.match(r"[^:\d]+: |(?:[^\W\d]+ )+(?=\S*\d)", text)
        is_caption = match and (":" in match[0] or mentions(self.clause.text, match[0].split()[0]))
        return match[0].strip() if match and is_caption else ""

    def _fractions(self, point: str) -> tuple[float, float]:
        match = re.fullmatch(r"\(?\s*(\d+\.?\d*)(%?)\s*,\s*(\d+\.?\d*)%?\s*\)?", point)
        if not match:
            raise ObjectionError('tap_point needs a value such as "120,340"')
        is_from_step = mentions(self.clause.text.replace(",", ", "), match[1])
        if not (is_from_step or self.picture_size):
            raise ObjectionError("a point must come from the step or from a screenshot")
        display = (self.screen.bounds.width or 1, self.screen.bounds.height or 1)
        width, height = (100, 100) if match[2] else display if is_from_step else self.picture_size or display
        return float(match[1]) / width, float(match[3]) / height


def _is_number(name: str) -> bool:
    return bool(re.fullmatch(r"#\d{1,6}( .*)?", name, re.DOTALL))
