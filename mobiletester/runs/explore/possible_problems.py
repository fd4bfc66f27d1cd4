"""What looked wrong during the walk. Nothing here is a finding until a case reproduces it."""

import asyncio
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from devices import AppState, Element, Role, Screen
from mobiletester.accessibility.audit import Auditor
from mobiletester.accessibility.finding import AccessibilityFinding
from mobiletester.agent import AppCondition
from mobiletester.reports.exploration import ProblemKind
from mobiletester.runs.explore.control_rules import ControlRules
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.forms import ends_form, fields_for
from mobiletester.runs.explore.graph import Graph, Move, Outcome, Transition, Verb
from mobiletester.runs.explore.move_runner import Attempt
from mobiletester.runs.explore.states import State, View
from mobiletester.runs.explore.texts import masked, plain

_MUST_REACT = (Role.BUTTON, Role.LINK, Role.TAB, Role.SWITCH, Role.CHECKBOX, Role.RADIO)
_LONGEST_LABEL = 60


@dataclass(frozen=True, slots=True)
class Failure:
    transition: Transition
    condition: AppCondition

    @property
    def kind(self) -> ProblemKind:
        if self.condition.state is AppState.NOT_RESPONDING:
            return ProblemKind.ANR
        is_running = self.condition.state in (AppState.IN_FRONT, AppState.IN_BACKGROUND)
        return ProblemKind.ERROR_SCREEN if is_running else ProblemKind.CRASH

    @property
    def causes(self) -> set[Hashable]:
        """Two failures have one cause if they have the same error, and the same control or group of controls."""
        error, control = masked(str(self.condition)), self.transition.control
        if not control:
            return {(error, self.transition.source, self.transition.move)}
        is_form = self.transition.move.verb is Verb.ENTER or ends_form(self.transition.source, control)
        return {
            (error, control.name),
            (error, self.transition.source, "form" if is_form else control.group or control.key),
        }


@dataclass(frozen=True, slots=True)
class DeadControl:
    transition: Transition
    view: View
    control: Control
    allowed: dict[str, Control]


@dataclass(frozen=True, slots=True)
class ErrorScreen:
    state: State
    arrival: Transition | None
    text: str


@dataclass(frozen=True, slots=True)
class Inaccessible:
    state: State
    arrival: Transition | None
    errors: tuple[AccessibilityFinding, ...]


PossibleProblem = Failure | DeadControl | ErrorScreen | Inaccessible


class PossibleProblems:
    def __init__(self, graph: Graph, rules: ControlRules, auditor: Auditor | None) -> None:
        self._graph, self._rules, self._auditor = graph, rules, auditor
        self._failures: list[Failure] = []
        self._dead: list[DeadControl] = []
        self._error_screens: dict[str, ErrorScreen] = {}
        self._inaccessible: list[Inaccessible] = []
        self._error_ids: set[str] = set()

    def all(self) -> list[PossibleProblem]:
        """One for each cause, the most serious first."""
        return [*self._failures, *self._error_screens.values(), *self._dead_controls(), *self._inaccessible]

    def after_move(self, transition: Transition, attempt: Attempt) -> None:
        state, view = transition.source, attempt.view
        control = view.controls.get(transition.move.key)
        if transition.outcome is Outcome.FAILED:
            self.on_failure(transition, attempt.condition)
        elif transition.outcome is Outcome.UNCHANGED and transition.move.verb in (Verb.TAP, Verb.SUBMIT) and control:
            is_known = any(
                each.transition.source is state and each.transition.move == transition.move for each in self._dead
            )
            if (
                not is_known
                and _must_react(control, view.screen)
                and not self._rules.may_change_nothing(state, control)
            ):
                self._dead.append(DeadControl(transition, view, control, self._rules.allowed(state, view)))

    def on_failure(self, transition: Transition, condition: AppCondition) -> None:
        failure = Failure(transition, condition)
        if not any(failure.causes & other.causes for other in self._failures):
            self._failures.append(failure)

    async def on_new_state(self, state: State, arrival: Transition | None, error_text: str | None) -> None:
        if error_text:
            self._error_screens.setdefault(masked(error_text), ErrorScreen(state, arrival, error_text))
        if self._auditor:
            audit = await asyncio.to_thread(self._auditor.audit, state.first.screen)
            if errors := tuple(each for each in audit.findings if each.is_failing and each.id not in self._error_ids):
                self._error_ids |= {each.id for each in errors}
                self._inaccessible.append(Inaccessible(state, arrival, errors))

    def _dead_controls(self) -> Iterator[DeadControl]:
        seen: set[Hashable] = set()
        for problem in self._dead:
            state, control = problem.transition.source, problem.control
            is_everywhere = control.element.role is Role.TAB or self._graph.is_common(Move(Verb.TAP, control.key))
            causes = {
                (None if is_everywhere else state.page, control.name),
                (state, control.group if control.is_row else control.key),
            }
            if not causes & seen and not self._is_explained(problem):
                seen |= causes
                yield problem

    def _is_explained(self, problem: DeadControl) -> bool:
        """Whether it has worked here, has led here from elsewhere, or has not had a filled form to act on."""
        state, control = problem.transition.source, problem.control
        has_form = fields_for(control, problem.view.controls.values()) and ends_form(state, control)
        if has_form and problem.transition.move.verb is Verb.TAP:
            return True
        tries = (each for each in self._graph.transitions if each.outcome not in (Outcome.UNCHANGED, Outcome.NOT_SENT))
        return any(
            (each.source is state and each.move.key == control.key)
            or (each.target is state and not each.stays and each.control and each.control.name == control.name)
            for each in tries
        )


def _must_react(control: Control, screen: Screen) -> bool:
    """Whether it is a control that has something to do, and not a text or a container that merely takes taps."""
    element = control.element
    if element.role not in _MUST_REACT or element.selected or screen.system_dialog:
        return False
    if control.is_toggle or element.role is Role.TAB:
        return True
    names = {plain(each.label) for each in screen.shown if each.role is Role.TITLE or each.heading}
    # It may be a heading, or lead to the screen that is open.
    is_here = plain(element.label) in names and (element.role is Role.LINK or control.in_bar or element.heading)
    is_container = any(each.tappable or _says_more(each, element) for each in screen.descendants(element))
    is_large = 4 * element.bounds.area > screen.bounds.area or len(element.label) > _LONGEST_LABEL
    nodes = [each for each in screen.semantic_nodes or () if each.path == element.path]
    is_control = screen.semantic_nodes is None or any(each.semantics.is_control for each in nodes)
    return is_control and bool(element.label or element.id) and not (is_here or is_container or is_large)


def _says_more(part: Element, whole: Element) -> bool:
    return any(map(str.isalnum, part.label)) and plain(part.label) not in plain(whole.label)
