"""Makes one move through the session, as the steps that a case would have."""

import asyncio
import re
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from devices import AppState, Obstacle, Platform, Role, Screen, UnsupportedError
from mobiletester.agent import AppCondition, FailureKind, StepFailedError, StepResult, StepStatus
from mobiletester.cases.case import CaseError
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.explore.control_rules import ControlRules
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.forms import DIGITS, empty_fields, fields_for, is_editable
from mobiletester.runs.explore.graph import Move, Outcome, Verb
from mobiletester.runs.explore.states import State, States, View
from mobiletester.runs.session import DeviceSession

Action = Mapping[str, object]

BACK_KEY: Action = {"do": "press", "key": "back"}

_NEXT_LOOK = 0.4
_MAX_LOOKS = 10
_CLOCK = re.compile(r"(?<!\d)\d+(:\d\d)+")
_OUT_OF_VIEW = (Obstacle.OFF_SCREEN, Obstacle.KEYBOARD)


class OutOfActionsError(Exception):
    """The walk has reached its limit, or was told to finish."""


@dataclass(slots=True)
class Attempt:
    """A move, while it is made and afterwards."""

    state: State
    move: Move
    view: View
    """The latest."""
    before: View
    """The one on which its last input was sent."""
    condition: AppCondition = field(default_factory=lambda: AppCondition(AppState.IN_FRONT))
    outcome: Outcome = Outcome.NOT_SENT
    steps: list[PassedStep] = field(default_factory=list)

    @property
    def is_running(self) -> bool:
        return self.condition.state is AppState.IN_FRONT and not self.condition.has_failed


def action_on(control: Control, screen: Screen) -> Action:
    """How a control is used."""
    element = control.element
    if element.checked is not None and element.role in (Role.SWITCH, Role.CHECKBOX):
        return {"do": "turn_off" if element.checked else "turn_on", "target": element}
    if others := [each for each in element.options if each != element.value and each.strip() and "${" not in each]:
        return {"do": "set", "target": element, "text": others[-1]}
    # The system asks only once for a permission, whatever becomes of the app's data.
    return {"do": "tap", "target": element} | ({"only_if": element.label} if screen.system_dialog else {})


class MoveRunner:
    def __init__(
        self, session: DeviceSession, states: States, rules: ControlRules, count: Callable[[str], None]
    ) -> None:
        """`count` is told of each input before it is sent, and may raise `OutOfActionsError`."""
        self._session, self._states, self._rules, self._count = session, states, rules, count
        self._typed: dict[str, PassedStep] = {}
        """The steps that filled the fields of the current screen, by the field's key."""
        self._site = ""
        """The web site on which the first clean start ended."""

    def forget_form(self) -> None:
        self._typed = {}

    async def perform(self, state: State, view: View, move: Move, *, is_below: bool) -> Attempt:
        """`is_below` says that the control is in the tree only after scrolling."""
        attempt = Attempt(state, move, view, view)
        if move.verb is Verb.BACK:
            await self._send(attempt, BACK_KEY)
        elif move.verb is Verb.SCROLL:
            await self._send(attempt, {"do": "scroll", "direction": "down"})
        elif await self._reach(attempt, is_below):
            await self._use(attempt)
        if attempt.is_running and attempt.view.screen.keyboard and self._session.device.platform is Platform.ANDROID:
            await self._hide_keyboard(attempt)
        return attempt

    async def look(self) -> tuple[View | None, AppCondition]:
        """The view is None if the driver reports a crash in place of a screen."""
        view = None
        with suppress(StepFailedError):
            view = View.of(await self._session.screen())
            # A dialog that fades in, or a page that is still blank, would make a state of what is only half there.
            for _ in range(_MAX_LOOKS):
                if view.screen.readable and self._states.knows(view):
                    break
                if not view.screen.readable and (await self._session.condition()).state is not AppState.IN_FRONT:
                    break
                await asyncio.sleep(_NEXT_LOOK)
                earlier, view = view, View.of(await self._session.screen())
                if view.screen.readable and view.structure == earlier.structure:
                    break
        condition, site = await self._session.condition(), view.screen.site if view else ""
        self._site = self._site or site
        # Another site is another app, which nobody has agreed to have tapped.
        is_elsewhere = site not in ("", self._site) and not condition.has_failed
        return view, AppCondition(AppState.IN_BACKGROUND) if is_elsewhere else condition

    async def _reach(self, attempt: Attempt, is_below: bool) -> bool:
        key = attempt.move.key
        label = attempt.state.controls[key].element.label
        scroll = {"do": "scroll_to", "target": {"label": label}, "direction": "down" if is_below else "up"}
        if key not in attempt.view.controls:
            await self._prepare(attempt, scroll)
        if not attempt.is_running:
            return False
        attempt.steps.clear()
        if is_below and label and "${" not in label:
            attempt.steps.append(self._session.write_step(scroll, attempt.view.screen))
        return key in self._allowed(attempt)

    async def _use(self, attempt: Attempt) -> None:
        move, controls = attempt.move, self._allowed(attempt)
        control = controls[move.key]
        if move.verb is Verb.CLEAR:
            self._typed.pop(move.key, None)
            await self._send(attempt, {"do": "clear", "target": control.element})
            return
        is_enter = move.verb is Verb.ENTER
        fields = list(filter(is_editable, controls.values())) if is_enter else fields_for(control, controls.values())
        if move.verb is Verb.TAP and fields and not empty_fields(fields) and any(f.key in self._typed for f in fields):
            attempt.move = move = Move(Verb.SUBMIT, move.key)  # An earlier move has filled its form.
        if move.verb is not Verb.TAP and not await self._fill(attempt, fields):
            return
        controls = self._allowed(attempt)
        if is_enter and len(controls) == len(attempt.view.controls):
            await self._send(attempt, {"do": "press", "key": "enter"})
        elif not is_enter and move.key in controls and controls[move.key].element.enabled:
            await self._send(attempt, action_on(controls[move.key], attempt.view.screen))

    async def _fill(self, attempt: Attempt, fields: list[Control]) -> bool:
        """Returns whether the form is still there to submit."""
        for key in (each.key for each in fields):
            if not (control := self._allowed(attempt).get(key)):
                continue
            needs_focus = attempt.move == Move(Verb.ENTER, key) and not control.element.focused
            if not empty_fields([control]) and not needs_focus:
                attempt.steps += [self._typed[key]] if key in self._typed else []
                continue
            for text in (self._rules.text_for(attempt.state, control), DIGITS):
                if await self._prepare(attempt, {"do": "type", "target": control.element, "text": text}):
                    self._typed[key] = attempt.steps[-1]
                    break
                if not attempt.is_running or not (control := self._allowed(attempt).get(key)):
                    break
            if not attempt.is_running or not self._is_on_form(attempt):
                return False
        return True

    def _is_on_form(self, attempt: Attempt) -> bool:
        """A complete code may send the app on to its next screen."""
        is_there = any(each.is_field and key in attempt.state.controls for key, each in attempt.view.controls.items())
        is_there |= self._states.find(attempt.view) is attempt.state
        attempt.outcome = Outcome.NOT_SENT if is_there or not attempt.steps else Outcome.CHANGED
        return is_there

    async def _prepare(self, attempt: Attempt, action: Action) -> bool:
        """Send an input that leads up to the move's own. Returns whether it passed."""
        earlier, has_passed = list(attempt.steps), await self._send(attempt, action)
        if attempt.is_running:
            attempt.outcome, attempt.steps = Outcome.NOT_SENT, attempt.steps if has_passed else earlier
        return has_passed

    async def _hide_keyboard(self, attempt: Attempt) -> None:
        """Android leaves what is under the keyboard out of its tree, and Back would only close the keyboard."""
        earlier = attempt.before, attempt.outcome, list(attempt.steps)
        with suppress(OutOfActionsError):
            await self._send(attempt, {"do": "hide_keyboard"})
        if attempt.is_running:  # A case needs no step for it, since each step hides the keyboard if it has to.
            attempt.before, attempt.outcome, attempt.steps = earlier

    async def _send(self, attempt: Attempt, action: Action) -> bool:
        """Returns whether the step passed."""
        try:
            step = self._session.write_step(action, attempt.view.screen)
            self._count(step.text)
            result = await self._session.act(action)
        except (OptionsError, CaseError, UnsupportedError):  # No step can name the control, or the driver cannot do it.
            attempt.outcome = Outcome.NOT_SENT
            return False
        view, attempt.condition = await self.look()
        attempt.before, attempt.view = attempt.view, view or attempt.view
        attempt.steps.append(self._session.passed_step(result) if result.status is StepStatus.PASSED else step)
        attempt.outcome = self._outcome(attempt, result, is_back=action is BACK_KEY)
        return result.status is StepStatus.PASSED

    def _outcome(self, attempt: Attempt, result: StepResult, *, is_back: bool) -> Outcome:
        condition = attempt.condition
        # Android tells a crash from an app that has quit. On other platforms only Back explains it.
        may_quit = is_back or self._session.device.platform is Platform.ANDROID
        if condition.state is AppState.IN_BACKGROUND or (condition.state is AppState.NOT_RUNNING and may_quit):
            return Outcome.LEFT
        if condition.has_failed:
            return Outcome.FAILED
        if result.failure is FailureKind.OTHER:
            return Outcome.NOT_SENT
        return Outcome.CHANGED if _has_changed(attempt.before.screen, attempt.view.screen) else Outcome.UNCHANGED

    def _allowed(self, attempt: Attempt) -> dict[str, Control]:
        return self._rules.allowed(attempt.state, attempt.view)


def _has_changed(before: Screen, after: Screen) -> bool:
    """Scrolling to the control, a clock, and a toast that has gone are not the input's effects."""

    def marks(screen: Screen) -> list[Hashable]:
        return [
            (
                e.role,
                _CLOCK.sub("", e.label),
                e.value,
                e.checked,
                e.selected,
                e.enabled,
                e.shown or e.obstacle in _OUT_OF_VIEW,
            )
            for e in screen.elements
            if e.role is not Role.TOAST
        ]

    return marks(before) != marks(after) or has_new_toast(before, after)


def has_new_toast(before: Screen, after: Screen) -> bool:
    old, new = ({each.label for each in screen.shown if each.role is Role.TOAST} for screen in (before, after))
    return bool(new - old)
