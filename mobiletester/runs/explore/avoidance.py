"""Which controls must not be touched, directly or through the elements around them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from devices import Element, Role, Screen
from mobiletester.runs.explore.texts import plain


class AvoidList:
    """The request's names. Each matches an id, or whole words of a label, so "Delete" covers "Delete account"."""

    def __init__(self, names: Sequence[str]) -> None:
        # Scripts that put no space between words have no word boundaries, so only Latin letters and digits count.
        self._patterns = {name: re.compile(rf"(?<![a-z\d]){re.escape(plain(name))}(?![a-z\d])") for name in names}
        self._matched: set[str] = set()

    @property
    def unmatched(self) -> list[str]:
        return [name for name in self._patterns if name not in self._matched]

    def named(self, screen: Screen) -> list[Element]:
        found = []
        for element in screen.elements if self._patterns else ():
            text = "\n".join(map(plain, (element.label, element.detail, *element.options)))
            ids = element.id, element.inner_id
            # Android's ids start with the app's package, which a tree's elements leave out.
            names = [
                name for name, each in self._patterns.items() if each.search(text) or name.split(":id/")[-1] in ids
            ]
            self._matched.update(names)
            found += [element] * bool(names)
        return found


def untouchable(forbidden: Collection[Element], candidates: Iterable[Element], screen: Screen) -> set[int]:
    """The numbers of the candidates that are forbidden, or whose tap a forbidden element could receive."""
    forbidden = [*forbidden, *_dialogs_about(forbidden, screen)]
    numbers = {each.number for each in forbidden}
    for element in forbidden:
        # A text is tapped through the control that holds it.
        holder = next((each for each in screen.ancestors(element) if each.tappable), None)
        numbers |= {holder.number} if holder and not element.tappable else set()
    controls = [each for each in map(screen.elements.__getitem__, sorted(numbers)) if each.tappable]

    def is_in_reach(candidate: Element) -> bool:
        if candidate.number in numbers or any(each in forbidden for each in screen.ancestors(candidate)):
            return True
        centre = (candidate.visible if candidate.shown else candidate.bounds).centre
        return any(each.bounds.holds(centre) and each.shown == candidate.shown for each in controls)

    return {each.number for each in candidates if is_in_reach(each)}


def _dialogs_about(forbidden: Iterable[Element], screen: Screen) -> Iterator[Element]:
    """The dialogs whose own text is forbidden. The answer to "Delete account?" may be labelled only "Yes"."""
    for element in forbidden:
        around = (element, *screen.ancestors(element))
        holder = next((each for each in around if each.tappable or each.role is Role.DIALOG), None)
        if holder and holder.role is Role.DIALOG:
            yield holder
