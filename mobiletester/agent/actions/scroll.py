"""Scrolling and swiping."""

from collections.abc import Callable
from typing import Literal, Self

from devices import Element, Screen
from mobiletester.agent import waits
from mobiletester.agent.actions.action import Action
from mobiletester.agent.context import StepContext
from mobiletester.agent.errors import NotFoundError
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.pixels.gaps import is_bare
from mobiletester.agent.screen.locator import Locator, find, not_found_hint
from mobiletester.agent.screen.text import has_phrase
from mobiletester.agent.scrolling import Direction, flick, other_lists, scroll, scroll_area, search, search_other_lists
from mobiletester.agent.steps.step import Part


class ScrollTo(Action):
    prompt = "target, a text that is not in view; value, the direction if not down"
    value_field = "direction"

    do: Literal["scroll_to"]
    target: Locator
    direction: Direction = Direction.DOWN

    def __str__(self) -> str:
        return f"scrolled to {self.target}"

    async def perform(self, context: StepContext, part: Part) -> Self:
        """Search one way, then back. The first pass needs the whole label, so "Tea" does not stop at "Tea towel"."""
        session, target = context.session, self.target.reworded(context.variables.as_shown)

        def exact(screen: Screen) -> list[Element]:
            return [element for element in find(target, screen) if element.shown]

        def loose(screen: Screen) -> list[Element]:
            return exact(screen) or [element for element in screen.shown if has_phrase(element.label, target.label)]

        has_other_lists = False
        if is_bare(await session.settled()):
            await session.read_pixels()

        def looking_for(sought: Callable[[Screen], list[Element]]) -> Callable[[Screen], bool]:
            def is_found(screen: Screen) -> bool:
                nonlocal has_other_lists
                has_other_lists = has_other_lists or bool(other_lists(screen))
                return bool(sought(screen))

            return is_found

        def prefetch() -> None:
            if exact(session.screen):
                context.log.prefetch_screenshot()

        if not (
            await search(session, looking_for(exact), self.direction, waits.SEARCH_DRAGS, meanwhile=prefetch)
            or await search(session, looking_for(loose), self.direction.opposite, waits.SEARCH_DRAGS)
            or (has_other_lists and await search_other_lists(session, looking_for(loose)))
        ):
            session.pixels.require_ocr()
            raise NotFoundError(
                f"scrolled both ways and found no {target}; {not_found_hint(target.label, session.screen)}"
            )
        await context.log.show(str(self), [loose(session.screen)[0].visible])
        return self


class ScrollOrSwipe(Action):
    prompt = "value up, down, left or right: where a scroll goes, or where a swiping finger moves; target optional"
    value_field = "direction"

    do: Literal["scroll", "swipe"]
    direction: Direction
    must_move: bool = False
    """Whether it fails if nothing moves. True when a model chose it; a literal `Swipe left` only needs the gesture."""

    def __str__(self) -> str:
        verb = "scrolled" if self.do == "scroll" else "swiped"
        return f"{verb} {self.direction}" + (f" on {self.target}" if self.target else "")

    async def perform(self, context: StepContext, part: Part) -> Self:
        session, element, described = context.session, None, self
        await session.settled()
        if self.target:
            element, described = await self._reach(self.target, context, part, must_be_enabled=False)
        if self.do == "scroll":
            await scroll(session, self.direction, element)
        else:
            area = scroll_area(session.screen, self.direction, element)
            if element and self.direction.is_sideways:  # A row is swiped across the screen, however short its label.
                area = element.visible._replace(left=0, right=session.screen.bounds.right)
            await flick(session, area, self.direction)
            if self.must_move and tree_of(session.history.before).readable:
                await session.require_reaction(f"{self}, which moved nothing")
        if not element:
            await session.settled()
            await context.log.show(str(self), [])
        return described
