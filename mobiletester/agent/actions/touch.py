"""Taps."""

import re
from functools import partial
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from devices import Bounds, Element, Role, SupportsDoubleTap, SupportsLongPress, require
from mobiletester.agent import waits
from mobiletester.agent.actions.action import Action, ElementAction
from mobiletester.agent.actions.actionability import touch_point
from mobiletester.agent.context import StepContext
from mobiletester.agent.effects import expecting_effect
from mobiletester.agent.errors import NoEffectError, StepFailedError
from mobiletester.agent.pixels.elements import tree_of
from mobiletester.agent.screen.locator import VALUE_ROLES, find
from mobiletester.agent.screen.text import FROM_PIXELS
from mobiletester.agent.steps.step import Part


class Tap(ElementAction):
    prompt = "target. For repeated taps, repeat the action"

    do: Literal["tap", "double_tap", "long_press"]

    def __str__(self) -> str:
        verb = {"tap": "tapped", "double_tap": "double-tapped", "long_press": "long-pressed"}[self.do]
        return f"{verb} {self.target}"

    async def act_on(self, element: Element, context: StepContext, part: Part) -> None:
        session = context.session
        takes_taps = element.tappable or any(holder.tappable for holder in session.screen.ancestors(element))
        capability = {"double_tap": SupportsDoubleTap, "long_press": SupportsLongPress}.get(self.do)
        device = require(session.device, capability) if capability else session.device
        touch = partial(session.send, getattr(device, self.do), touch_point(element, session.screen))
        if element.from_pixels:
            context.log.summary.append(f"{self.target} was {FROM_PIXELS}")
        if element.from_pixels and session.pixels.is_moving and not part.changes:
            await touch()  # A picture that changes by itself cannot tell what the tap did.
            return
        if (part.changes or element.from_pixels) and not (part.no_effect or _may_be_selected_already(element)):
            async with expecting_effect(session, session.screen.bounds, f"{self}, which changed nothing", is_tap=True):
                await touch()
            return
        await touch()
        # The tree does not always mark tappable elements.
        if not (takes_taps or part.no_effect):
            await session.require_reaction(f"{self.target} is no control, and tapping it changed nothing")
        elif self.do == "tap" and _must_react(element) and not part.no_effect:
            await session.require_reaction(f"{self}, which changed nothing")


class Toggle(ElementAction):
    prompt = "target, a switch or checkbox. It is left alone if it is so already"

    do: Literal["turn_on", "turn_off"]

    def __str__(self) -> str:
        return f"turned {self.do.removeprefix('turn_')} {self.target}"

    async def act_on(self, element: Element, context: StepContext, part: Part) -> None:
        session, wanted = context.session, self.do == "turn_on"
        if element.checked is None:
            raise StepFailedError(f"{self.target} is no switch or checkbox")
        if element.checked == wanted:
            return
        await session.send(session.device.tap, element.visible.centre)
        target, deadline = self.target.reworded(context.variables.as_shown), waits.now() + session.timeout
        # A dialog may cover the switch. The next step answers it.
        while not part.no_effect and any(e.shown and e.checked != wanted for e in find(target, await session.look())):
            if waits.now() > deadline:
                raise NoEffectError(f"tapped {target}, but it stayed {'off' if wanted else 'on'}")


class TapPoint(Action):
    prompt = 'value "x,y" in percent of the screen, only for a point that the step gives or the screenshot shows'
    value_field = "point"

    do: Literal["tap_point"]
    across: float = Field(ge=0, lt=1)
    down: float = Field(ge=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _from_percentages(cls, data: Any) -> Any:
        numbers = re.findall(r"[\d.]+", str(data.get("point", ""))) if isinstance(data, dict) else []
        return (
            data | {"across": float(numbers[0]) / 100, "down": float(numbers[1]) / 100} if len(numbers) == 2 else data
        )

    def __str__(self) -> str:
        return f"tapped {self.across:.0%} across and {self.down:.0%} down"

    async def perform(self, context: StepContext, part: Part) -> Self:
        session = context.session
        screen = await session.settled()
        x, y = point = screen.bounds.at(self.across, self.down)
        await context.log.show(str(self), [Bounds(x - 20, y - 20, x + 20, y + 20)])
        await session.send(session.device.tap, point)
        if tree_of(screen).readable and not part.no_effect:
            await session.require_reaction(f"{self}, which changed nothing")
        return self


def _may_be_selected_already(element: Element) -> bool:
    return element.selected or element.role is Role.FIELD or (element.role is Role.RADIO and bool(element.checked))


def _must_react(element: Element) -> bool:
    """Whether tapping the element should change its state in the tree."""
    if element.role is Role.RADIO:
        return not element.checked
    if element.role is Role.TAB:
        return not element.selected
    return element.checked is not None or element.role in VALUE_ROLES
