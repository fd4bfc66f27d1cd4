"""Matchers for what is there, what is not, and in what state."""

import operator
import re
from typing import Literal, get_args

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from devices import Element, Obstacle, Role, Screen
from devices.outline import Item
from mobiletester.agent.assertions.assertion import Assertion, EachAssertion, Outcome, SetAssertion, marks
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.pixel_rules import borrowed_caption
from mobiletester.agent.screen.locator import not_found_hint
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.screen.text import id_words, normalize, quote, title_of

_RELATIONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_COUNT = re.compile(r"(>=|<=|>|<|=?)\s*(\d{1,9})")
_StateName = Literal["on", "off", "selected", "unselected", "enabled", "disabled", "masked", "unmasked"]
_PAGE_HEAD = 2  # how many texts after the title may also name the screen


class Shown(SetAssertion):
    prompt = "at least one match is in view"

    matcher: Literal["shown"] = Field(alias="is")

    def __str__(self) -> str:
        return f"{self.find} is shown"

    def test(self, observation: Observation) -> Outcome:
        shown = [item for item in self.evidence(observation) if item.shown]
        if not shown:
            return self.nothing_shown(observation)

        def proof(item: Item) -> tuple[Element, ...]:
            return marks([item]) + borrowed_caption(item.element, self.find, observation.screen)

        best = min(shown, key=lambda item: (not observation.invisible.isdisjoint(proof(item)), len(self.text(item))))
        briefly = ", shown briefly" * (best in observation.messages)
        return Outcome(True, f"saw {self.listing([best])}{briefly}", proof(best))


class Absent(SetAssertion):
    prompt = "no match is in view. absent also fails for a toast that came and went; use gone for what should go away"

    matcher: Literal["absent", "gone"] = Field(alias="is")

    def __str__(self) -> str:
        return f"{self.find} is {'not shown' if self.matcher == 'absent' else 'gone'}"

    @property
    def denies(self) -> bool:
        return True

    def test(self, observation: Observation) -> Outcome:
        seen = "it is not on the settled screen"
        for item in self.find.select(observation):
            if item.element in observation.never_drawn:
                seen = "it is in the tree and is never drawn: its box is of one colour"
            elif item in observation.messages:
                if self.matcher == "absent":
                    return Outcome(False, f"{self.listing([item])} was shown briefly")
            elif item.shown:
                return Outcome(False, f"{self.listing([item])} is shown", marks([item]))
            elif any(element.obstacle is Obstacle.KEYBOARD for element in item.elements):
                return Outcome(False, f"{self.listing([item])} is there, under the keyboard", marks([item]))
        return Outcome(True, seen)


class Count(SetAssertion):
    prompt = 'value "3", ">=1" or "<5": the number of matches. With "state", of those in that state'

    matcher: Literal["count"] = Field(alias="is")
    value: str = Field(pattern=r"^(>=|<=|>|<|=?)\s*(\d{1,9}|\$\{[\w.]+\})$")
    state: _StateName | None = None

    def __str__(self) -> str:
        return f"the count of {self.find}{f' that are {self.state}' * bool(self.state)} is {self.value}"

    @property
    def tested_property(self) -> str:
        return self.state or ""

    @property
    def is_about_list(self) -> bool:
        return True

    @property
    def denies(self) -> bool:
        """An upper bound says that there are no further matches."""
        return not self.value.startswith(">")

    def test(self, observation: Observation) -> Outcome:
        if not (wanted := _COUNT.fullmatch(self.value)):
            return Outcome(False, f"{quote(self.value)} is no count")
        items = self.evidence(observation) if int(wanted[2]) else self.find.select(observation)
        is_any_shown, unclear = any(item.shown for item in items), []
        if self.state:
            state = State.model_validate({"find": self.find, "is": self.state})
            unclear = [item for item in items if state.state_of(item) not in get_args(_StateName)]
            items = list(filter(state.passes, items))
        holds = _RELATIONS.get(wanted[1], operator.eq)(len(items), int(wanted[2]))
        if (items or self.state or not holds) and not is_any_shown:
            return self.nothing_shown(observation)
        lone = items[0].element if self.find.takes_rows and len(items) == 1 and not items[0].children else None
        doubt = "the only row is a plain text, which may say that there are none" * bool(lone and not lone.tappable)
        doubt = doubt or f"{self.listing(unclear[:1])} has no single state" * bool(unclear)
        seen = f"found {len(items)}: {self.listing(items)}" if items else "found none"
        return Outcome(holds, seen, marks(items), doubt=doubt)


class State(EachAssertion):
    prompt = "the state of each match. masked is of a password field"

    matcher: _StateName = Field(alias="is")

    def __str__(self) -> str:
        return f"{self.find} is {self.matcher}"

    @property
    def tested_property(self) -> str:
        return self.matcher

    def passes(self, item: Item) -> bool:
        return self.state_of(item) == self.matcher

    def report(self, items: list[Item]) -> str:
        return f"{self.listing(items[:1])} is {self.state_of(items[0])}"

    def state_of(self, item: Item) -> str:
        """A text has the state of the control that holds it, and a row that of the switch that it holds."""
        own = item.elements if self.find.takes_rows or not item.element else [item.element]
        if self.matcher in ("masked", "unmasked"):
            kinds = {element.is_masked for element in own if element.role is Role.FIELD}
            return "not one field" if len(kinds) != 1 else "masked" if True in kinds else "unmasked"
        holder = item.parent
        while holder and not any(e.tappable for e in own):
            own = own + ([holder.element] if holder.element and holder.element.tappable else [])
            holder = holder.parent
        if self.matcher in ("enabled", "disabled"):
            return "enabled" if all(element.enabled for element in own) else "disabled"
        if self.matcher in ("selected", "unselected"):
            return "selected" if any(element.selected or element.checked for element in own) else "unselected"
        states = {element.checked for element in (*own, *item.elements)} - {None}
        return "neither on nor off" if len(states) != 1 else "on" if True in states else "off"


class ScreenOpen(Assertion):
    prompt = "value, no find: the title, the selected tab or a text at the head of the screen reads just this"

    matcher: Literal["screen_open"] = Field(alias="is")
    value: str = Field(pattern=r"\S")
    by_title: SkipJsonSchema[bool] = False
    """Whether only the title counts."""

    def __str__(self) -> str:
        return f"the {quote(self.value)} screen is open"

    def test(self, observation: Observation) -> Outcome:
        screen = observation.screen
        signs = [element for element in screen.shown if element.role is Role.TITLE]
        if not self.by_title:
            signs += [element for element in screen.shown if element.selected and element.role is not Role.TEXT]
            texts = [element for element in screen.shown if element.role is Role.TEXT]
            loose = [text for text in texts if not any(holder.tappable for holder in screen.ancestors(text))]
            signs += sorted(loose, key=lambda text: text.bounds.top)[:_PAGE_HEAD]
            signs += [e for e in screen.shown if not e.tappable and e.bounds.area > screen.bounds.area // 2 and e.id]
        for sign in signs:
            names = [sign.label, *sign.label.splitlines()] if sign.label else _page_names(sign)
            if _bare(self.value) in map(_bare, names):
                return Outcome(True, f"saw {'selected ' * sign.selected}{sign.role} {quote(names[0])}", (sign,))
        title = f"the title is {quote(title_of(screen))}" if title_of(screen) else "the screen has no title"
        is_covered = any(e.role is Role.TITLE and e.obstacle is Obstacle.COVERED for e in screen.elements)
        return Outcome(False, f"{title}; {not_found_hint('', screen)}", lost=not is_covered)


class Unchanged(Assertion):
    prompt = "no find: the last input changed nothing on the screen"

    matcher: Literal["unchanged"] = Field(alias="is")

    def __str__(self) -> str:
        return "the last input has no effect"

    @property
    def denies(self) -> bool:
        return True

    def test(self, observation: Observation) -> Outcome:
        is_same = _state(observation.screen) == _state(observation.before) and not observation.transient
        return Outcome(
            is_same, "nothing changed" if is_same else f"the screen changed; {not_found_hint('', observation.screen)}"
        )


def _state(screen: Screen) -> object:
    return screen_fingerprint(screen), [element.label for element in screen.shown]  # The first leaves out clock times.


def _page_names(element: Element) -> list[str]:
    """A view that fills the screen may have an id such as `login_screen`."""
    return [name] if (name := id_words(element.id)).endswith((" screen", " page")) else []


def _bare(title: str) -> str:
    """A title without spaces, a count behind it or the word "screen", so that "Log in" is the Login screen."""
    return re.sub(r"\s*\(\d+\)$|\s(screen|page)$|[\s!.:-]", "", normalize(title))
