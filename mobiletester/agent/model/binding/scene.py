"""What a model had before it, and which element it means."""

import re
from dataclasses import dataclass

from devices import Element, Role, Screen
from mobiletester.agent.errors import ObjectionError
from mobiletester.agent.language.matching import plain, same, says
from mobiletester.agent.language.wording import Clause
from mobiletester.agent.memory import Memory
from mobiletester.agent.model.grounding.subject import aptness
from mobiletester.agent.plans.locator import Locator, describe, find
from mobiletester.agent.view import listed_elements, quote
from mobiletester.cases.secrets import names_in


@dataclass(frozen=True, slots=True)
class Scene:
    clause: Clause
    screen: Screen
    memory: Memory
    picture_size: tuple[int, int] | None = None

    def element(self, name: str, role: Role | None = None, *, any_of_several: bool = False) -> Element | None:
        """None for a name that is not on this screen. It may be on the next, or further down."""
        if is_number(name):
            listed, number = listed_elements(self.screen), int(name.split()[0][1:])
            if 1 <= number <= len(listed):
                return listed[number - 1]
            if not any(says(element.label, name) for element in listed):  # such as the order "#1042"
                raise ObjectionError(f"there is no {name} on the screen")
        found = self._called(self.memory.as_shown(name))
        found = [element for element in found if element.role is role] or found
        found = [element for element in found if element.shown] or found
        if len(found) > 1 and not any_of_several:
            # The step may say which, as in "Remove beside the tea".
            fits = {element: aptness(element, self.clause, self.screen) for element in found}
            found = [one for one in found if not any(fits[other] > fits[one] for other in found)]
        if len(found) > 1 and not any_of_several:
            raise ObjectionError(f"{len(found)} elements are called {quote(name)}; give the #number of the right one")
        return found[0] if found else None

    def locator(self, element: Element, *, by_label: bool = True) -> Locator:
        return describe(element, self.screen, self.memory.as_shown(self.clause.text), by_label=by_label)

    def symbolic(self, text: str) -> str:
        known = {*names_in(self.clause.text), *(name for each in self.screen.elements for name in names_in(each.label))}
        for name in names_in(text):
            if not self.memory.knows(name) and name not in known:
                raise ObjectionError(f"there is no value called ${{{name}}}")
        return self.memory.symbolic(text, self.clause.text)

    def _called(self, name: str) -> list[Element]:
        shown = self.screen.shown
        start = plain(name.removesuffix("…")) if name.endswith("…") else None  # as the view cuts a long label
        return (
            find(Locator(label=name), self.screen)
            or [element for element in shown if same(f"{element.role} {element.label}", name.replace('"', ""))]
            or [element for element in shown if start and plain(element.label).startswith(start)]
            or [element for element in shown if element.value and same(element.value, name)]
        )


def is_number(name: str) -> bool:
    return bool(re.fullmatch(r"#\d{1,6}( .*)?", name, re.DOTALL))
