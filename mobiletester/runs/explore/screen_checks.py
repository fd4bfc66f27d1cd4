"""The check that tells a screen from the others."""

import re
from calendar import day_name, month_name
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from unicodedata import east_asian_width

from devices import Element, Role
from mobiletester.runs.case_export import PassedStep
from mobiletester.runs.explore.graph import Transition
from mobiletester.runs.explore.states import State
from mobiletester.runs.explore.texts import plain, without_details

_LONGEST = 60
_NOT_IN_CHECKS = '"“”„«»`$@'
_DAY_OR_MONTH = re.compile(rf"\b(?:{'|'.join([*day_name, *month_name[1:]])})\b", re.IGNORECASE)


def check_for(
    state: State, arrival: Transition | None, states: Sequence[State], typed: Collection[str]
) -> PassedStep | None:
    """A check that holds in this state and not on the screen before it, so that a dead link fails it."""
    others = [each for each in states if each is not state]
    candidates = _fixed_texts(state, typed)
    title = next((each for each in candidates if each.role is Role.TITLE), None)
    by_title = PassedStep(f'Verify the "{title.label}" screen is visible') if title else None
    if title and not _has_details(title) and not any(_has_title_of(state, other) for other in others):
        return by_title

    def rank(element: Element) -> tuple[int, ...]:
        # A heading and a control's label are the app's own words, which a plain text may not be.
        is_own = element.heading or element.tappable or element.role is Role.TITLE
        other_screens = sum(_is_among(element, other.texts) for other in others)
        was_before = bool(arrival and _is_among(element, arrival.source.texts))
        return was_before, _has_details(element), other_screens, not is_own, element.number

    earlier = [*arrival.labels, *_shown_first(arrival.source)] if arrival else []
    # "History: Ada" names the row through which the walk came, and a case may come through another.
    names = [each for each in candidates if each.heading or each is title]
    candidates += [replace(each, label=without_details(each.label)) for each in names]
    if best := min((each for each in candidates if not _is_among(each, earlier)), key=rank, default=None):
        return PassedStep(f'Verify "{best.label}" is visible')
    return None if arrival and _has_title_of(state, arrival.source) else by_title


def _fixed_texts(state: State, typed: Collection[str]) -> list[Element]:
    """The texts that the state had each time that it opened, with no count, date, typed value, row of data or bar."""
    screen = state.first.screen
    rows = {each.element.number for each in state.first.controls.values() if each.has_figures or each.in_bar}

    def is_fixed(element: Element) -> bool:
        text = element.label
        is_plain = text.isprintable() and not any(each.isdigit() or each in _NOT_IN_CHECKS for each in text)
        # One letter may be an avatar's initial, but one wide character may be a word.
        letters = sum(1 + (east_asian_width(each) == "W") for each in text if each.isalpha())
        is_text = letters > 1 and len(text) <= _LONGEST and element.role is not Role.TOAST
        is_data = _DAY_OR_MONTH.search(text) or any(e.number in rows for e in (element, *screen.ancestors(element)))
        return is_plain and is_text and not is_data and not any(plain(each) in plain(text) for each in typed)

    return [each for each in screen.shown if each.label in state.steady and is_fixed(each)]


def _has_details(element: Element) -> bool:
    return without_details(element.label) != element.label


def _has_title_of(state: State, other: State) -> bool:
    return any(each.title == state.first.structure.title for each in other.structures)


def _shown_first(state: State) -> list[str]:
    return [plain(text) for each in state.first.screen.shown for text in (each.label, each.detail, each.value)]


def _is_among(element: Element, texts: Iterable[str]) -> bool:
    wanted = plain(element.label).rstrip(" :*.!")
    return any(wanted in text for text in texts)
