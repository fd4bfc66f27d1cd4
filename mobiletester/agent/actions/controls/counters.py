"""Sets steppers and ratings. Trees have no role for either, so each is recognized by its row of similar buttons."""

from itertools import combinations

from devices import Element, Role, Screen
from devices.outline import on_one_line
from mobiletester.agent.actions.controls.control import Control, find_again
from mobiletester.agent.effects import expecting_effect
from mobiletester.agent.errors import NoEffectError
from mobiletester.agent.screen.numbers import stated_amount
from mobiletester.agent.screen.rows import common_ancestor_depth
from mobiletester.agent.screen.text import text_of

_MAX_TAPS = 200
_FEWEST_STARS = 3


def stepper_of(number: Element, screen: Screen) -> tuple[Element, Element] | None:
    """The two similar buttons nearest to a number on its line, left one first."""
    if stated_amount(text_of(number)) is None:
        return None
    line = [e for e in screen.shown if on_one_line(e.bounds, number.bounds)] + list(screen.descendants(number))
    buttons = sorted((e for e in line if e.shown and e.role is Role.BUTTON), key=lambda e: e.bounds.left)
    pairs = [pair for pair in combinations(buttons, 2) if _are_alike(*pair)]
    x = number.bounds.centre.x
    return min(pairs, key=lambda pair: sum(abs(each.bounds.centre.x - x) for each in pair), default=None)


async def set_stepper(control: Control) -> None:
    """Assume that the right-hand button increments. In a right-to-left app, the first tap corrects that."""
    session, wanted, adds = control.session, control.number, 1
    for tap in range(_MAX_TAPS):
        before, pair = stated_amount(control.value), stepper_of(control.element, session.screen)
        if before is None or before == wanted or not pair:
            break
        button = pair[adds if wanted > before else 1 - adds]
        has_moved = button.enabled and await control.send(session.device.tap, button.visible.centre)
        now = stated_amount(control.value)
        if not has_moved or now is None or (now - wanted) * (before - wanted) < 0:
            break
        if abs(now - wanted) > abs(before - wanted):
            if tap:
                break
            adds = 0
    await control.confirm(lambda: stated_amount(control.value) == wanted)


def stars_of(element: Element, screen: Screen) -> list[Element]:
    """The row of similar controls that the element belongs to or contains."""
    inside = [e for e in screen.descendants(element) if e.shown and (e.tappable or e.checked is not None)]
    first = next(iter(inside), element)
    line = [e for e in inside or screen.shown if _are_alike(e, first) and on_one_line(e.bounds, first.bounds)]
    closest = max((common_ancestor_depth(other, first) for other in line), default=0)
    stars = [first, *(other for other in line if common_ancestor_depth(other, first) == closest)]
    is_rating = len(stars) >= _FEWEST_STARS and first.role is not Role.FIELD and first.role is not Role.TEXT
    return sorted(stars, key=lambda star: star.number) if is_rating else []


async def rate(control: Control, stars: list[Element]) -> None:
    session, count = control.session, control.number
    if count not in range(1, len(stars) + 1):
        raise NoEffectError(f"{control.name} can be set to a whole number from 1 to {len(stars)}, not {count}")

    def rating() -> int:
        now = [find_again(star, session.screen) for star in stars]
        return max((n for n, star in enumerate(now, start=1) if star and (star.checked or star.selected)), default=0)

    if rating() == count or (control.display and control.is_set):
        return
    star = stars[int(count) - 1]
    # Tapping the first half of a star may give a half star.
    point = star.visible.at(0.75 if stars[0].bounds.left < stars[-1].bounds.left else 0.25, 0.5)
    area = star.bounds._replace(left=min(s.bounds.left for s in stars), right=max(s.bounds.right for s in stars))
    async with expecting_effect(session, area, f"tapped star {count} of {control.name}, which changed nothing"):
        await session.send(session.device.tap, point)
    if control.display:
        control.refresh(session.screen)
        await control.confirm()
    elif rating() not in (0, count):
        raise NoEffectError(f"{control.name} could not be set to {count}: it shows {rating()}")


def _are_alike(one: Element, other: Element) -> bool:
    return one.role is other.role and all(
        abs(a - b) <= max(2, a // 5)
        for a, b in ((one.bounds.width, other.bounds.width), (one.bounds.height, other.bounds.height))
    )
