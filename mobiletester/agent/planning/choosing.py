"""Asks the user which of several elements a step means, and writes the answer into the step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from devices import Element, Obstacle, Screen
from mobiletester.agent.actions import AnyAction
from mobiletester.agent.actions.scroll import ScrollTo
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import StepFailedError
from mobiletester.agent.planning.planner import Ambiguity
from mobiletester.agent.questions import Candidate, Question, ScreenArea
from mobiletester.agent.screen.candidates import for_recording, in_words, tell_apart
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.screen.text import step_quote
from mobiletester.agent.steps.step import Part, read_step
from mobiletester.cases.secrets import names_in

MAX_CANDIDATES = 20


@dataclass(slots=True)
class Chooser:
    context: StepContext
    part: Part
    """Its text has the choices made so far. Without them, healing could take the one row that is left."""

    async def choose(self, actions: Sequence[AnyAction], ambiguity: Ambiguity | None = None) -> list[AnyAction]:
        """The actions, with the user's choice for the first one's target if it is ambiguous and there is a user.

        Later actions on the same target get the same choice.
        """
        first = actions[0] if actions and self.context.ask else None
        if not (first and first.target) or isinstance(first, ScrollTo):
            return list(actions)
        if not ambiguity:
            screen = await self.context.session.settled()
            ambiguity = Ambiguity(find(first.target.reworded(self.context.variables.as_shown), screen), screen)
        chosen = await self._ask(ambiguity, by_label=first.is_input) or first.target
        return [each.model_copy(update={"target": chosen}) if each.target == first.target else each for each in actions]

    async def _ask(self, ambiguity: Ambiguity, *, by_label: bool) -> Locator | None:
        """None if there is nothing to choose between."""
        context, screen, found = self.context, ambiguity.screen, ambiguity.candidates
        reachable = [element for element in found if element.obstacle is not Obstacle.COVERED]
        if len(reachable) < 2 or not context.ask:
            return None
        offered = sorted(reachable, key=lambda element: (not element.shown, element.number))[:MAX_CANDIDATES]
        names = {each: name for each in offered if (name := tell_apart(each, found, screen, by_label=by_label))}
        if len(names) < 2:
            return None
        candidates = tuple(self._candidate(element, name, ambiguity) for element, name in names.items())
        async with context.session.watched():
            index = await context.ask(Question(text=_question(reachable, len(names)), candidates=candidates))
        if index is None:
            raise StepFailedError(f"{len(reachable)} elements fit the step, and none was chosen")
        element, name = list(names.items())[index]
        text, step_text = self._reworded(name, ambiguity)
        self.part = self.part.model_copy(update={"text": text})
        context.log.step = replace(context.log.step, text=step_text, body=read_step(0, step_text).body)
        await context.session.look()  # The app may have changed while the user was choosing.
        return for_recording(name, element, screen)

    def _candidate(self, element: Element, name: Locator, ambiguity: Ambiguity) -> Candidate:
        return Candidate(
            description=in_words(name),
            step=self._reworded(name, ambiguity)[1],
            area=_area(element, ambiguity.screen),
            by_position=bool(name.nth),
        )

    def _reworded(self, name: Locator, ambiguity: Ambiguity) -> tuple[str, str]:
        """The texts of the part and of the step, when they name this element."""
        old, step, variables = self.part.text, self.context.log.step.text, self.context.variables
        words = in_words(name.reworded(lambda text: variables.symbolic(text, old, names_in(old))))
        before, after = ambiguity.around or (f"{old.rstrip()} (", ")")
        new = before + words + after
        return new, step.replace(old, new) if step.count(old) == 1 else f"{step} ({words})"


def _question(elements: Sequence[Element], offered: int) -> str:
    labels = {" ".join(element.label.split()) for element in elements}
    name = step_quote(label) if len(labels) == 1 and 0 < len(label := labels.pop()) <= 60 else "one"
    return f"Which {name} do you mean?" + f" These are {offered} of {len(elements)}." * (offered < len(elements))


def _area(element: Element, screen: Screen) -> ScreenArea | None:
    area, whole = element.visible, screen.bounds
    if not (element.shown and whole.area):
        return None
    return ScreenArea(
        left=(area.left - whole.left) / whole.width,
        top=(area.top - whole.top) / whole.height,
        width=area.width / whole.width,
        height=area.height / whole.height,
    )
