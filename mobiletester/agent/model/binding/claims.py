"""A model's claim as an expectation. Where the claim can be read in two ways, this takes the stricter."""

import re

from pydantic import ValidationError

from devices import Element, Role
from mobiletester.agent.checking.checks import COUNT
from mobiletester.agent.checking.rows import describe_rows
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import NUMBER, figures, mentions, same, says, stems
from mobiletester.agent.language.vocabulary import words
from mobiletester.agent.memory import text_of
from mobiletester.agent.model.answers import Claim
from mobiletester.agent.model.binding.scene import Scene, is_number
from mobiletester.agent.model.grounding.subject import aptness
from mobiletester.agent.plans.expectations import COMPARISONS, ROWS, Expectation, Test
from mobiletester.agent.plans.locator import Locator
from mobiletester.agent.view import LONGEST_LABEL

_BY_NAME = words(r"alphabet\w*|by name|A.(?:to.)?Z|Z.(?:to.)?A")
_USABLE = words(r"gr[ae]yed|tappable|clickable|editable|tapped|changed|locked")
_OWNER = words("my|your|the")
_HOLDS = words(r"contains?|includes?|mentions?|says?|starts with|ends with")
_POSITIONS = {"on": Test.ON, "true": Test.ON, "checked": Test.ON, "off": Test.OFF, "false": Test.OFF}


def bind_claim(claim: Claim, scene: Scene) -> Expectation:
    try:
        return _expectation(claim, scene).reworded(scene.symbolic)
    except ValidationError as error:
        raise ObjectionError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None


def _expectation(claim: Claim, scene: Scene) -> Expectation:
    test, name, value = Test(claim.test), claim.target or claim.value, claim.value if claim.target else ""
    if test is Test.JUDGED:
        return Expectation(test=test, text=f"{claim.value.lower()}: {claim.target}")
    name, value = _uncut(name, scene), _uncut(value, scene)
    if test is Test.SHOWN and value and not same(name, value):
        test, name = (Test.EQUALS, name) if scene.element(name) else (test, value)
    if test in (Test.SHOWN, Test.ABSENT, Test.SCREEN):
        return _of_text(test, name, scene)
    if test in ROWS:
        return _of_rows(test, name, value, scene)
    return _of_element(test, name, value, scene)


def _uncut(text: str, scene: Scene) -> str:
    """A long label as the view cut it stands for the whole."""
    start = text[: LONGEST_LABEL - 1] if len(text) >= LONGEST_LABEL and text.endswith(("…", "...")) else None
    return next((element.label for element in scene.screen.shown if start and element.label.startswith(start)), text)


def _of_text(test: Test, name: str, scene: Scene) -> Expectation:
    element = scene.element(name) if is_number(name) else None
    if element and not (element.label or element.value):
        return Expectation(test=test, target=scene.locator(element))
    text = (element.label or element.value) if element else name
    if test is Test.SHOWN and (holder := _holder(text, element, scene)):
        # Anywhere else on a later screen, a bare figure would prove nothing.
        target = scene.locator(holder, by_label=False)
        return Expectation(test=Test.EQUALS, target=target, text=_with_currency(text, holder, scene))
    if test is Test.SCREEN:  # A screen is known by its whole title.
        titles = [element.label for element in scene.screen.shown if element.role is Role.TITLE]
        text = next((title for title in titles if same(_OWNER.sub("", title).strip(), text)), text)
    return Expectation(test=test, text=text)


def _of_rows(test: Test, name: str, value: str, scene: Scene) -> Expectation:
    if test is not Test.COUNT:
        value = "text" if _BY_NAME.search(scene.clause.outline) else ""
    elif not COUNT.fullmatch(value):
        raise ObjectionError('count needs a value such as "3" or ">=1"')
    element = scene.element(name, any_of_several=True)
    is_example = element and (is_number(name) or not mentions(scene.clause.text, element.label))
    target = describe_rows(element, scene.screen) if element and is_example else Locator(label=name)
    return Expectation(test=test, target=target, text=value)


def _of_element(test: Test, name: str, value: str, scene: Scene) -> Expectation:
    element = scene.element(name)
    if element and element.checked is not None:
        test = _of_switch(test, value, element, scene)
    if test not in (*COMPARISONS, Test.BEFORE):
        value = ""
    elif is_number(value) and (other := scene.element(value)):
        value = text_of(other)
    if element is None:
        return Expectation(test=test, target=Locator(label=name), text=value)
    if test in COMPARISONS and not is_number(name):
        element = _value_beside(element, value, scene)
    is_in_words = value and element.role is not Role.FIELD and not NUMBER.search(value)
    if test is Test.EQUALS and is_in_words and _HOLDS.search(scene.clause.outline):
        return Expectation(test=Test.SHOWN, text=value)  # It may be a part of a sentence.
    value = _with_currency(value, element, scene) if test is Test.EQUALS else value
    return Expectation(test=test, target=scene.locator(element, by_label=test not in COMPARISONS), text=value)


def _of_switch(test: Test, value: str, switch: Element, scene: Scene) -> Test:
    """To say that notifications are enabled is to say that their switch is on, not that it can be flipped."""
    if test is Test.EQUALS:
        return _POSITIONS.get(value.lower(), test)
    if _USABLE.search(scene.clause.outline) or (test is Test.DISABLED and not switch.enabled):
        return test
    return {Test.ENABLED: Test.ON, Test.DISABLED: Test.OFF}.get(test, test)


def _holder(text: str, element: Element | None, scene: Scene) -> Element | None:
    """The element that a bare figure stands in."""
    figure = scene.memory.as_shown(text)
    if any(map(str.isalpha, figure)) or not NUMBER.search(figure) or scene.clause.quotes:
        return None
    holders = [other for other in scene.screen.shown if says(text_of(other), figure) and other.role is not Role.TOAST]
    return element or max(holders, key=lambda other: len(aptness(other, scene.clause, scene.screen)), default=None)


def _with_currency(value: str, element: Element, scene: Scene) -> str:
    """A model may drop the sign that the step and the screen both put in front of a price."""
    priced = re.search(rf"[$€£¥₹]{re.escape(value)}(?![.,]?\d)", scene.clause.text)
    has_sign = any(figure.currency for figure in figures(text_of(element)))
    return priced[0] if priced and has_sign and NUMBER.fullmatch(value) else value


def _value_beside(caption: Element, wanted: str, scene: Scene) -> Element:
    """A model often names a value by its caption: "Total" for the "$12.00" that follows it."""
    wanted = scene.memory.as_shown(wanted)
    following = [
        element for element in scene.screen.elements[caption.number + 1 :][:3] if element.label or element.value
    ]
    is_caption = not caption.value and caption.role is not Role.FIELD and not NUMBER.search(caption.label)
    # A value in words, such as "Off", is its own element when the step does not name it.
    is_named = NUMBER.search(wanted) or stems(caption.label) & stems(scene.clause.text)
    if is_caption and is_named and following and following[0].shown and not says(caption.label, wanted):
        return following[0]
    return caption
