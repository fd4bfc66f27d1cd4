"""What the request and the model say about each control: whether it may be touched, and what to type into it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from devices import Role
from executors import ExecutorError, UnusableAnswerError
from mobiletester.runs.explore.avoidance import AvoidList, untouchable
from mobiletester.runs.explore.controls import Control
from mobiletester.runs.explore.describer import Describer, Description
from mobiletester.runs.explore.forms import text_for
from mobiletester.runs.explore.graph import Graph
from mobiletester.runs.explore.states import State, View

_LONGEST_TEXT = 200


@dataclass(frozen=True, slots=True)
class _Rule:
    is_dangerous: bool
    may_change_nothing: bool
    text: str


class ControlRules:
    """With a model, a control that it has not seen is not touched."""

    def __init__(
        self,
        graph: Graph,
        avoid: Sequence[str],
        describer: Describer | None,
        note: Callable[[str], None],
        *,
        is_model_required: bool,
    ) -> None:
        self.avoid = AvoidList(avoid)
        self.avoided: dict[State, dict[str, None]] = {}
        """The names of the controls that were left alone."""
        self.unjudged: dict[State, set[str]] = {}
        """The keys of the controls that the model has not been asked about."""
        self.typed: set[str] = set()
        self.error_texts: dict[State, str] = {}
        self._graph, self._describer, self._note = graph, describer, note
        self._is_model_required = is_model_required
        self._rules: dict[tuple[State, str], _Rule] = {}
        self._of_tabs: dict[str, _Rule] = {}
        self._described: set[State] = set()
        self._failures: dict[State, int] = {}

    async def consult(self, state: State, view: View, screenshot: Callable[[], Awaitable[bytes | None]]) -> None:
        """Ask the model about a new state, or about new controls of a known one if that is within the budget."""
        if not (describer := self._describer):
            return
        is_new = state not in self._described
        controls = [each for each in view.controls.values() if is_new or not self._rule(state, each)]
        calls = describer.calls_left(len(self._graph.states.all))
        if describer.is_at_cost_limit and controls:
            self._note("The model's calls reached agent.cost_limit_usd, so it saw no more screens.")
        if calls < 1 or not (is_new or controls) or self._failures.get(state, 0) > 1:
            return
        needs_picture = describer.executor.takes_images and any(not each.element.label for each in controls)
        try:
            jpeg = await screenshot() if needs_picture else None
            self._take(state, view, controls, await describer.describe(view, controls, jpeg, may_retry=calls > 1))
        except ExecutorError as error:
            self._failures[state] = self._failures.get(state, 0) + 1
            if self._described:
                self._note(f"The model did not describe {state.name}: {error}")
            elif self._is_model_required and isinstance(error, UnusableAnswerError):
                raise UnusableAnswerError(
                    f"{describer.executor.id} gave no usable description of the first screen. "
                    "Choose another executor, or explore without a model."
                ) from error
            elif self._is_model_required:
                raise
            else:
                self._describer = None
                self._note(f"The exploration went on without a model, so nothing warned of dangerous controls: {error}")

    def allowed(self, state: State, view: View) -> dict[str, Control]:
        """The controls that may be touched, by key."""
        controls = view.controls.values()
        rules = {each.key: self._rule(state, each) for each in controls}
        dangerous = [each.element for each in controls if (rule := rules[each.key]) and rule.is_dangerous]
        forbidden = [*self.avoid.named(view.screen), *dangerous]
        blocked = untouchable(forbidden, (each.element for each in controls), view.screen) if forbidden else set()
        self._graph.dangerous |= {each.name for each in controls if each.element.number in blocked}
        names = (str(each).strip('"') for each in controls if each.element.number in blocked)
        self.avoided.setdefault(state, {}).update(dict.fromkeys(names))
        unjudged = {key for key, rule in rules.items() if self._describer and not rule}
        self.unjudged[state] = (self.unjudged.get(state, set()) - rules.keys()) | unjudged
        return {each.key: each for each in controls if each.element.number not in blocked and each.key not in unjudged}

    def text_for(self, state: State, field: Control) -> str:
        rule = self._rule(state, field)
        text = (rule.text if rule and not field.element.input_type else "") or text_for(field.element)
        self.typed.add(text)
        return text

    def may_change_nothing(self, state: State, control: Control) -> bool:
        return bool((rule := self._rule(state, control)) and rule.may_change_nothing)

    def _rule(self, state: State, control: Control) -> _Rule | None:
        """A tab has one rule on all screens, and a new row that of its list if no row is dangerous."""
        if rule := self._rules.get((state, control.key)) or self._of_tabs.get(control.key):
            return rule
        if not control.has_figures:
            return None
        keys = (key for key, each in state.controls.items() if each.group == control.group)
        rows = [rule for key in keys if (rule := self._rules.get((state, key)))]
        return rows[0] if rows and not any(each.is_dangerous for each in rows) else None

    def _take(self, state: State, view: View, controls: Sequence[Control], answer: Description) -> None:
        # A placeholder would type a secret, and a line break would submit the form.
        texts = {each.control: each.text for each in answer.fields if "${" not in each.text and each.text.isprintable()}
        for number, control in enumerate(controls, start=1):
            text = texts.get(number, "")[:_LONGEST_TEXT]
            rule = _Rule(number in answer.dangerous, number in answer.may_change_nothing, text)
            self._rules[state, control.key] = rule
            if control.element.role is Role.TAB:
                self._of_tabs.setdefault(control.key, rule)
            if number in answer.signs_out:
                self._graph.risky.add((state, control.key))
        if state not in self._described:
            self._described.add(state)
            self._graph.states.rename(state, answer.name)
            if answer.error_text and any(each.label == answer.error_text for each in view.screen.shown):
                self.error_texts[state] = answer.error_text
