"""The base classes of assertions. To add a matcher, subclass one and list it in this package's `__init__`."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from pydantic import ConfigDict, Field, model_validator

from devices import Element, Obstacle, Role
from devices.outline import Item
from mobiletester.agent.assertions import pixel_rules
from mobiletester.agent.assertions.observation import Observation
from mobiletester.agent.assertions.places import MissingPlaceError
from mobiletester.agent.assertions.selector import Selector
from mobiletester.agent.events import AttachmentMade
from mobiletester.agent.pixels.elements import pixel_text
from mobiletester.agent.screen.locator import not_found, not_found_hint
from mobiletester.agent.screen.patterns import Pattern, extract, reworded_pattern
from mobiletester.agent.screen.text import FROM_PIXELS, has_phrase, mentions, quote, text_of, texts_of
from mobiletester.value import Value

_MAX_LISTED = 10


@dataclass(frozen=True, slots=True)
class Outcome:
    holds: bool
    seen: str
    """What was found, as a clause."""
    elements: tuple[Element, ...] = ()
    lost: bool = False
    """Whether it failed because the selector found nothing. Only such a failure can be healed."""
    doubt: str = ""
    """Why a model should review this screen although the assertion holds."""
    attachments: tuple[AttachmentMade, ...] = ()
    """Files to keep with the step, if this is the check's last outcome."""
    said: str = ""
    """What a passed step reports in place of the assertion's own words."""
    is_proof: bool = True
    """False if it holds with nothing to test against, as when it saves a first baseline."""


class Assertion(Value):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    prompt: ClassVar[str]
    """Its line in the model's instructions. Without one, it is not offered to a model."""

    find: Selector | None = None
    matcher: str = Field(alias="is")
    whole_list: bool = False

    @classmethod
    def __pydantic_init_subclass__(cls, **options: object) -> None:
        if (value := cls.model_fields.get("value")) and value.annotation is not str:
            raise TypeError(f"{cls.__name__}.value must be a str, since it may hold a variable. See Count.")

    @model_validator(mode="before")
    @classmethod
    def _refuse_unused_state(cls, given: object) -> object:
        """The answer's schema is flat, so it offers `state` with every matcher."""
        state = given.get("state") if isinstance(given, dict) and "state" not in cls.model_fields else None
        if isinstance(given, dict) and state and state != given.get("is"):
            raise ValueError(f'only count takes a state. Add an assertion with "is": "{state}"')
        return given

    @abstractmethod
    def test(self, observation: Observation) -> Outcome: ...

    @property
    def tested_property(self) -> str:
        """The state or side that it is about, such as "on" or "above", if any. A second try must keep it."""
        return ""

    @property
    def denies(self) -> bool:
        """Whether it asserts an absence, which can be verified only on a settled screen of the app."""
        return False

    @property
    def is_about_list(self) -> bool:
        """Whether rows that are scrolled out of view affect the result."""
        return self.whole_list

    @property
    def texts(self) -> list[str]:
        """Every text that the assertion looks for or expects."""
        expected = [getattr(self, "value", ""), getattr(self, "read", ""), *getattr(self, "values", ())]
        return [text for text in expected if text] + (self.find.texts if self.find else [])

    def evaluate(self, observation: Observation) -> Outcome:
        screen = observation.screen
        if not screen.readable:
            return Outcome(False, "the screen has no readable text")
        try:
            outcome = self._against_pixels(self.test(observation), observation)
            outcome = self._with_section_doubt(outcome, observation)
        except MissingPlaceError as error:
            return Outcome(False, f"there is no {quote(str(error))}; {not_found_hint(str(error), screen)}", lost=True)
        if not (outcome.holds and self.denies):
            return replace(outcome, doubt=outcome.doubt or observation.cut_short)
        lasting = {element.label for element in screen.shown if element.label and element.role is not Role.TOAST}
        was_there = lasting <= {element.label for element in observation.before.elements}
        if len(lasting) < 2 and was_there and not any(element.role is Role.TITLE for element in screen.shown):
            return Outcome(False, f"the screen has gone blank; {not_found_hint('', screen)}")
        if screen.system_dialog:
            return Outcome(False, f"a system dialog hides the app; {not_found_hint('', screen)}")
        if not observation.settled:
            return Outcome(False, "the screen was still moving or loading, so nothing can be called absent")
        return Outcome(False, observation.cut_short) if observation.cut_short else outcome

    def _with_section_doubt(self, outcome: Outcome, observation: Observation) -> Outcome:
        with suppress(MissingPlaceError):  # Some matchers do not use their selector.
            if outcome.holds and not outcome.doubt and self.find and (head := self.find.later_heading(observation)):
                doubt = f"its match may belong to the section under {quote(text_of(head.elements[0]))}"
                return replace(outcome, doubt=doubt)
        return outcome

    def _against_pixels(self, outcome: Outcome, observation: Observation) -> Outcome:
        find, elements = self.find, outcome.elements
        if any(element.from_pixels for element in elements):
            doubt = "a list that is read from pixels may go on out of sight" * self.is_about_list
            outcome = replace(outcome, seen=f"{outcome.seen} ({FROM_PIXELS})", doubt=outcome.doubt or doubt)
        if not outcome.holds:
            return outcome
        are_rows = bool(find and find.takes_rows)
        if invisible := pixel_rules.invisible_evidence(elements, self.texts, observation, are_rows=are_rows):
            seen = f"{quote(invisible[0].label)} is in the tree and is not drawn: its box is of one colour"
            return Outcome(False, seen, tuple(invisible))
        if not (find and self.denies):
            return outcome
        if lines := pixel_rules.possible_match(find, elements, observation):
            return Outcome(False, f"{quote(' '.join(line.label for line in lines))} is drawn ({FROM_PIXELS})", lines)
        if why := pixel_rules.why_pixels_cannot_deny(find, elements, observation):
            return Outcome(False, why)
        has_read = not elements and (observation.is_drawn_over_bare_tree or pixel_text(observation.screen))
        return replace(outcome, seen=f"{outcome.seen} ({FROM_PIXELS})") if has_read else outcome

    def reworded(self, change: Callable[[str], str]) -> Self:
        changed: dict[str, object] = {"find": self.find and self.find.reworded(change)}
        for name, value in self:
            if name == "value":
                changed[name] = change(value)
            elif name == "values":
                changed[name] = tuple(map(change, value))
            elif name == "read":
                changed[name] = reworded_pattern(value, change)
        return self.model_copy(update=changed)


class SetAssertion(Assertion):
    """An assertion on what a selector finds."""

    find: Selector

    def evidence(self, observation: Observation) -> list[Item]:
        """The selector's matches, except those that prove nothing: old toasts, negated words, text the run typed."""
        find = self.find

        def proves(item: Item) -> bool:
            element, texts = item.element, find.texts_in(item)
            if element and element.label in observation.stale:
                return False
            if (
                element
                and element.role is Role.FIELD
                and element.value in observation.typed
                and not (find.role or find.id)
            ):
                texts = [text for text in texts if text != element.value]
                if find.model_copy(update={"beside": ""}).texts and not find.fits(item, texts):
                    return False
            holding = [text for text in texts if mentions(text, find.contains)]
            return not holding or any(has_phrase(text, find.contains) for text in holding)

        items = list(filter(proves, find.select(observation)))
        return [] if find.element and not find.alike and len(items) > 1 else items

    def nothing_shown(self, observation: Observation) -> Outcome:
        find, screen = self.find, observation.screen
        if unseen := [item for item in find.select(observation) if not item.shown]:
            return Outcome(False, f"it is {unseen[0].elements[0].obstacle}")
        wanted = find.text or find.contains or (find.element.label if find.element else "")
        for element in screen.elements:
            if wanted and any(has_phrase(text, wanted) for text in texts_of(element)):
                if element.obstacle is Obstacle.COVERED:
                    return Outcome(False, f"it is covered; {not_found_hint('', screen)}")
                if element.label in observation.stale:
                    return Outcome(False, "it is a message left from an earlier input")
                if element.value in observation.typed:
                    return Outcome(
                        False, f"it is only in the field that it was typed into; {not_found_hint('', screen)}"
                    )
        found = [item.element for item in find.select(observation) if item.element]
        return Outcome(
            False, not_found(find.element, found, screen) if find.element else not_found_hint(wanted, screen), lost=True
        )

    def listing(self, items: Sequence[Item]) -> str:
        names = [
            quote(text, 80) if (text := self.text(item)) else f"an empty {_role(item)}" for item in items[:_MAX_LISTED]
        ]
        return ", ".join(names) + ", …" * (len(items) > _MAX_LISTED)

    def text(self, item: Item) -> str:
        element = item.element
        if element and not self.find.takes_rows and (element.role is Role.FIELD or text_of(element)):
            return "•" * len(element.value) if element.password else text_of(element)
        return "\n".join(self.find.texts_in(item))


class MatchAssertion(SetAssertion):
    """An assertion that needs at least one visible match."""

    read: Pattern = ""

    @abstractmethod
    def test_all(self, items: list[Item], observation: Observation) -> Outcome: ...

    def test(self, observation: Observation) -> Outcome:
        items = self.evidence(observation)
        return (
            self.test_all(items, observation) if any(item.shown for item in items) else self.nothing_shown(observation)
        )

    @property
    def is_about_list(self) -> bool:
        is_one = self.find.text or self.find.contains or self.find.nth
        return self.whole_list or self.find.alike or (self.find.takes_rows and not is_one)

    @property
    def subject(self) -> str:
        return f"/{self.read}/ of {self.find}" if self.read else str(self.find)

    def readings(self, item: Item) -> list[str]:
        """The item's text, then its other labels, each extracted with the `read` pattern."""
        is_field = item.element and item.element.role is Role.FIELD and not self.find.takes_rows
        texts = [self.text(item), *([] if is_field else self.find.texts_in(item))]
        return [found for text in texts if (found := extract(self.read, text)) is not None]


class EachAssertion(MatchAssertion):
    """An assertion that holds when every match passes."""

    @abstractmethod
    def passes(self, item: Item) -> bool: ...

    def report(self, items: list[Item]) -> str:
        return f"saw {self.listing(items)}"

    def test_all(self, items: list[Item], observation: Observation) -> Outcome:
        wrong = [item for item in items if not self.passes(item)]
        among = f" among {len(items)} matches" * (0 < len(wrong) < len(items))
        return Outcome(not wrong, self.report(wrong or items) + among, marks(wrong or items))


def marks(items: Sequence[Item]) -> tuple[Element, ...]:
    return tuple(element for item in items for element in ([item.element] if item.element else item.elements))


def _role(item: Item) -> str:
    return item.element.role if item.element else "group"
