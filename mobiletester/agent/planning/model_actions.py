"""Validates a model's actions and resolves their targets on the screen. The model chooses which input to use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from devices import Role, Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.action import ElementAction
from mobiletester.agent.actions.controls import is_settable
from mobiletester.agent.actions.controls.counters import stepper_of
from mobiletester.agent.actions.gestures import Pinch
from mobiletester.agent.actions.phone.action import PhoneAction
from mobiletester.agent.actions.phone.apps import Background
from mobiletester.agent.actions.phone.clipboard import SetClipboard
from mobiletester.agent.actions.scroll import ScrollOrSwipe, ScrollTo
from mobiletester.agent.actions.system import OpenLink
from mobiletester.agent.actions.text import Clear, Type
from mobiletester.agent.actions.touch import Tap, TapPoint
from mobiletester.agent.actions.values import SetValue
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import InvalidAnswerError, StepFailedError
from mobiletester.agent.planning.answers import ActionAnswer, AskingActionAnswer, Move, action_of
from mobiletester.agent.planning.literal_fields import fields_called
from mobiletester.agent.planning.planner import Ambiguity, Plan, PlannedActions
from mobiletester.agent.screen.locator import Locator, find, locator_for, not_found, not_found_hint
from mobiletester.agent.screen.numbers import find_numbers
from mobiletester.agent.screen.text import mentions, quote, same
from mobiletester.agent.screen.view import numbered_elements
from mobiletester.agent.steps.literal import match_form
from mobiletester.agent.steps.step import QUOTED, Kind, Part
from mobiletester.cases.secrets import names_in


@dataclass(frozen=True, slots=True)
class ActionReader:
    context: StepContext
    part: Part
    screen: Screen
    done: Sequence[AnyAction]
    healed: Plan | None
    """The recording that failed after `done`. Set only for the first answer that continues from it."""
    has_screenshot: bool
    asked_for_screenshot: bool
    has_hint: bool

    async def read(self, answer: ActionAnswer, is_second_try: bool) -> PlannedActions | None:
        """None when the model wants a screenshot first."""
        if not answer.actions:
            if answer.cannot:
                raise StepFailedError(
                    f"the model cannot do this: {quote(answer.cannot, 300)}; {not_found_hint('', self.screen)}"
                )
            if answer.need_screenshot and not (self.has_screenshot or self.asked_for_screenshot):
                return None
            if self.part.kind is Kind.ACTION and (not self.done or self.healed):
                raise InvalidAnswerError('the step asks for an action; give one, or say why not in "cannot"')
        actions = [self._action(move) for move in answer.actions]
        if actions and (problem := self._unreachable(actions[0])):
            raise StepFailedError(problem) if is_second_try else InvalidAnswerError(problem)
        for action in actions:
            if isinstance(action, PhoneAction):
                self._require_the_steps_values(action)
        if not self.has_hint:
            self._require_the_steps_texts(actions, is_last=not answer.more)
        if actions and self.healed:
            self._require_no_repeat(actions[0], self.healed)
        is_only_popup = bool(actions) and all(action.only_if for action in actions)
        more, ambiguity = bool(actions) and (answer.more or is_only_popup), self._ambiguity(answer)
        return PlannedActions(actions, more, answer.varies and not ambiguity, ambiguity)

    def _ambiguity(self, answer: ActionAnswer) -> Ambiguity | None:
        if not (isinstance(answer, AskingActionAnswer) and answer.actions):
            return None
        names = filter(None, (self._target(Move(do=answer.actions[0].do, target=each)) for each in answer.candidates))
        found = {each for name in names for each in find(name.reworded(self.context.variables.as_shown), self.screen)}
        return Ambiguity(sorted(found, key=lambda each: each.number), self.screen) if len(found) > 1 else None

    def _action(self, move: Move) -> AnyAction:
        other = self._target(Move(do=move.do, target=move.other)) if move.do in ("set", "drag") else None
        action = action_of(move, self._target(move), other)
        if action.target and not isinstance(action, ElementAction | ScrollOrSwipe | ScrollTo | SetValue | Pinch):
            action = action.model_copy(update={"target": None})
        if move.popup and action.target:
            if self.screen.system_dialog:
                raise StepFailedError(
                    f"a system dialog is in the way, and no step answers it; {not_found_hint('', self.screen)}"
                )
            action = action.model_copy(update={"only_if": action.target.label})
        if isinstance(action, ScrollOrSwipe):
            action = action.model_copy(update={"must_move": not self.part.no_effect})
        if isinstance(action, SetValue) and action.target and self._is_plain_field(action.target):
            if any(field.read_only for field in find(action.target, self.screen)):
                raise InvalidAnswerError(f"{action.target} is read-only; a tap on it may open a picker")
            action = Type(do="type", target=action.target, text=action.text, only_if=action.only_if)
        if isinstance(action, TapPoint) and not (self.has_screenshot or re.search(r"\d", self.part.text)):
            raise InvalidAnswerError("a point must come from the step or from a screenshot")
        value = "" if action.value_field == "name" else move.value
        for name in names_in(f"{move.target} {move.near} {move.other} {value}"):
            if not self.context.variables.knows(name) and f"${{{name}}}" not in self.part.text:
                raise InvalidAnswerError(f"${{{name}}} is no value of this test")
        return action

    def _target(self, move: Move) -> Locator | None:
        """The move's locator.

        A name is resolved only when its action runs, since earlier ones may change the screen.
        """
        if not move.target:
            return None
        named = Locator(label=move.target, near=(move.near,) * bool(move.near), nth=move.nth)
        numbered = numbered_elements(self.screen)
        number = int(match[1]) if (match := re.fullmatch(r"#(\d{1,5})", move.target)) else 0
        if 0 < number <= len(numbered):
            element = numbered[number - 1]
            by_label = move.do != "set" or not element.label.isdecimal()
            return locator_for(element, self.screen, f"{self.part.text} {move.near}", by_label=by_label)
        is_plain = not (move.near or move.nth or names_in(move.target))
        if move.do in ("type", "clear") and is_plain and len(fields := fields_called(move.target, self.screen)) == 1:
            return locator_for(fields[0], self.screen, "")
        # A caption often has the same word as its control's id.
        by_id = [e for e in self.screen.shown if move.do == "set" and is_settable(e) and e.id == move.target]
        return locator_for(by_id[0], self.screen, "") if is_plain and len(by_id) == 1 else named

    def _is_plain_field(self, target: Locator) -> bool:
        found = find(target, self.screen)
        return any(e.role is Role.FIELD and not (e.input_type or stepper_of(e, self.screen)) for e in found)

    def _unreachable(self, action: AnyAction) -> str:
        if not action.target or isinstance(action, ScrollTo):
            return ""
        for target in reversed(action.reworded(self.context.variables.as_shown).locators):
            found = find(target, self.screen)
            if len(found) != 1 and not (found and self.context.ask and not action.other):
                return not_found(target, found, self.screen)
        if isinstance(action, Tap | Type | Clear) and found[0].role in (Role.LIST, Role.DIALOG):
            return f"{target} is a {found[0].role}, so a tap would land on whatever is in its middle; give the entry"
        return ""

    def _require_the_steps_texts(self, actions: Sequence[AnyAction], *, is_last: bool) -> None:
        part, fill = self.part, self.context.variables.as_shown
        given = [*map(fill, part.quotes), *part.numbers, *self.context.variables.values.values()]
        words = fill(QUOTED.sub(" ", part.text))
        old = self.healed.actions if self.healed else ()
        recorded = [fill(each.typed_text) for each in old if each.typed_text is not None]
        typed = " ".join(fill(each.text) for each in (*self.done, *actions) if isinstance(each, Type)).split()

        def is_share(text: str) -> bool:
            """A quoted name may go into two fields."""
            return any(
                text in whole and (not is_last or set(whole.split()) <= set(typed)) for whole in map(fill, part.quotes)
            )

        for action in actions:
            if isinstance(action, OpenLink) and fill(action.text) not in fill(self.context.log.step.body):
                raise InvalidAnswerError(f"the step does not give the link {quote(action.text)}")
            if action.typed_text is None:
                continue
            text = fill(action.typed_text)
            is_given = text in given or text in words.split() or mentions(words, text) or is_share(text)
            is_open = (part.open_text or part.kind is Kind.GOAL) and not recorded
            if not (is_given or is_open or text in recorded):
                raise InvalidAnswerError(f"the step does not give {quote(action.typed_text)} to type")
        form = match_form(part)
        if is_last and form and form.name == "tap" and form.is_quoted("name"):
            labels = [fill(text) for each in (*self.done, *actions) if each.target for text in each.target.texts]
            wanted = fill(form["name"])
            if any(map(str.isalpha, wanted)) and not any(mentions(label, wanted) for label in labels):
                raise StepFailedError(not_found(Locator(label=wanted), [], self.screen))

    def _require_the_steps_values(self, action: PhoneAction) -> None:
        """Each value must be in the step as a whole, in the same letter case."""
        fill = self.context.variables.as_shown
        step = fill(self.part.text)
        # As with typing, a step may mean a variable without naming it: "Copy the code that you noted".
        meant = [*map(fill, self.context.variables.values.values())] if isinstance(action, SetClipboard) else []
        for value in action.given_values:
            whole = rf"(?<![\w.+-]){re.escape(fill(value))}(?!\w|[.-]\w)"
            if not (value.strip() and (re.search(whole, step) or fill(value) in meant)):
                raise InvalidAnswerError(f"the step does not give {quote(value)}")
        if isinstance(action, Background) and action.seconds:
            numbers = {float(each.value) for each in find_numbers(" ; ".join((step, *self.part.numbers)))}
            if not numbers & {action.seconds, action.seconds / 60}:
                raise InvalidAnswerError(f"the step does not give {action.seconds:g} seconds")

    def _require_no_repeat(self, action: AnyAction, recorded: Plan) -> None:
        def is_like(other: AnyAction) -> bool:
            labels = [each.target.label if each.target else "" for each in (action, other)]
            return action.do == other.do and same(*labels)

        if any(map(is_like, self.done)) and not any(map(is_like, recorded.actions[len(self.done) :])):
            raise InvalidAnswerError(f"this step has already {action}")
