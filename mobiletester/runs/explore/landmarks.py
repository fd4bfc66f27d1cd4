"""The check that tells a screen from the others."""

from collections.abc import Collection, Sequence

from devices import Element, Role
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.states import State
from mobiletester.runs.explore.texts import plain

_LONGEST = 60


def check_for(
    state: State, previous: State | None, states: Sequence[State], typed: Collection[str]
) -> PassedStep | None:
    """A check that holds in this state and fails in the previous one, so that a dead link fails it. None if none does."""
    others = [each for each in states if each is not state]
    view = state.first
    data = {each.element.number for each in view.controls.values() if each.has_figures}
    candidates = [
        each
        for each in view.screen.shown
        if each.label in state.steady and _is_fixed(each, typed)
        if not {each.number, *(holder.number for holder in view.screen.ancestors(each))} & data
    ]
    title = next((each for each in candidates if each.role is Role.TITLE), None)
    if title and all(each.title != view.structure.title for other in others for each in other.structures):
        return PassedStep(f'Verify the "{title.label}" screen is visible')

    def shows(other: State, element: Element) -> bool:
        return any(plain(element.label) in text for text in other.texts)

    def rank(element: Element) -> tuple[int, ...]:
        # A control's label is the app's own text, which a plain text may not be.
        return sum(shows(other, element) for other in others), not element.heading, not element.tappable, element.number

    best = min((each for each in candidates if not (previous and shows(previous, each))), key=rank, default=None)
    if best:
        return PassedStep(f'Verify "{best.label}" is visible')
    has_other_title = not previous or all(each.title != view.structure.title for each in previous.structures)
    return PassedStep(f'Verify the "{title.label}" screen is visible') if title and has_other_title else None


def _is_fixed(element: Element, typed: Collection[str]) -> bool:
    """Whether the text has no count, date or typed value, and can stand in quotes."""
    text = element.label
    is_plain = text.isprintable() and not any(each.isnumeric() or each in '"“”„«»`$@' for each in text)
    is_text = sum(map(str.isalpha, text)) > 1 and len(text) <= _LONGEST and element.role is not Role.TOAST
    return is_plain and is_text and not any(plain(each) in plain(text) for each in typed)
