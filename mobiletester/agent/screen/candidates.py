"""Tells apart the elements that one name fits, in words that a step can keep."""

from collections.abc import Iterator, Sequence

from devices import Element, Screen
from mobiletester.agent.screen.locator import Locator, find
from mobiletester.agent.screen.rows import common_ancestor_depth, neighbours
from mobiletester.agent.screen.text import label_parts, same, step_quote

_LONGEST_NEIGHBOUR = 80


def tell_apart(
    element: Element, candidates: Sequence[Element], screen: Screen, *, by_label: bool = True
) -> Locator | None:
    """A locator that finds only this candidate, by its label, its role or its row. Its position is the last resort.

    An id is no use while there is a text: in many lists the ids number the rows, and so change with their order.
    Without `by_label`, its text is a value that may change.
    """
    rivals = [other for other in candidates if other != element]
    shared_id = element.id if any(other.id == element.id for other in rivals) else ""
    name = _as_text(element.label) * by_label or _as_text(shared_id)
    named = Locator(label=name) if name else Locator(role=element.role, id=shared_id)
    choices = [named, Locator(label=name, role=element.role)] if name else []
    choices += [named.model_copy(update={"near": (text,)}) for text in _row_texts(element, rivals, screen)]
    for alike in (named, Locator(role=element.role, label=element.label, id=element.id)):
        if element in (found := find(alike, screen)):
            choices.append(alike.model_copy(update={"nth": found.index(element) + 1}))
    return next((choice for choice in choices if find(choice, screen) == [element]), None)


def for_recording(name: Locator, element: Element, screen: Screen) -> Locator:
    """A locator from `tell_apart` or from a step's words, with the role and the list of the element that it finds."""
    name = name.model_copy(update={"in_list": any(holder.scrollable for holder in screen.ancestors(element))})
    by_id = {"label": "", "id": element.id or element.inner_id}
    for more in () if name.nth else ({}, by_id):
        if find(described := name.model_copy(update={"role": element.role, **more}), screen) == [element]:
            return described
    return name


def in_words(name: Locator) -> str:
    """Such as `"Remove" next to "Oat milk"`. The literal forms read these words back."""
    named = f"the {step_quote(name.label)} {name.role}" if name.role else step_quote(name.label)
    words = [named if name.label else f"the unlabelled {name.role}"]
    words += [f"next to {step_quote(text)}" for text in name.near] + [f"(number {name.nth})"] * bool(name.nth)
    return " ".join(words + (["(key {} of {})".format(*name.key)] if name.key else []))


def _row_texts(element: Element, rivals: Sequence[Element], screen: Screen) -> Iterator[str]:
    """The texts around the element, from the most likely to be its row's name."""
    shared_depth = max((common_ancestor_depth(element, rival) for rival in rivals), default=0)
    holders = list(screen.ancestors(element))

    def rank(other: Element) -> tuple[int, ...]:
        is_in_row = common_ancestor_depth(element, other) > shared_depth
        is_control = other.tappable and other not in holders
        # A name comes first in its row, and starts with a letter, as a price, a count or a time does not.
        return not is_in_row, is_control, not other.label[0].isalpha(), other.number if is_in_row else 0

    for other in sorted(neighbours(element, screen), key=rank):
        for text in map(_as_text, (*label_parts(other.label)[: other.tappable], other.label)):
            if 0 < len(text) <= _LONGEST_NEIGHBOUR and not same(text, element.label):
                yield text


def _as_text(text: str) -> str:
    """The text on one line. It is empty if a step would take a part of it for a placeholder."""
    return "" if "${" in text else " ".join(text.split())
