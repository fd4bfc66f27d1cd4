"""Carrying out one action, on its element as found on a fresh screen."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import assert_never

from devices import AppState, Bounds, DeviceError, Element, Point, Role, Screen
from mobiletester.agent import waits
from mobiletester.agent.acting.fields import type_into
from mobiletester.agent.acting.phone import Phone
from mobiletester.agent.acting.reaching import reach
from mobiletester.agent.acting.scrolling import scroll, scroll_area, search, stroke
from mobiletester.agent.checking.checks import instead
from mobiletester.agent.errors import NotFoundError, StepFailedError
from mobiletester.agent.language.matching import masked, same, says
from mobiletester.agent.memory import Memory, text_of
from mobiletester.agent.plans.actions import (
    Action,
    Command,
    Direction,
    OpenLink,
    Press,
    Remember,
    Rotate,
    ScrollTo,
    Slide,
    Tap,
    TapPoint,
    Toggle,
    Type,
    Wait,
)
from mobiletester.agent.plans.locator import Locator, describe, find
from mobiletester.agent.view import quote


@dataclass(frozen=True, slots=True)
class Performer:
    phone: Phone
    memory: Memory
    show: Callable[[str, list[Bounds]], Awaitable[None]]
    """Takes a picture for the evidence, with a caption and what to mark."""

    async def launch(self) -> None:
        phone = self.phone
        await phone.send(phone.device.launch, phone.app)
        deadline = waits.now() + waits.LAUNCH
        while (health := await phone.call(phone.device.health, phone.app)).state is not AppState.IN_FRONT:
            if health.state in (AppState.CRASHED, AppState.NOT_RESPONDING):
                await phone.assert_alive()
            if waits.now() > deadline:
                raise DeviceError(
                    f"{phone.app} is {health.state} {waits.LAUNCH:g} s after its launch on {phone.device.info.id}. "
                    "Unlock the device, and check that the app opens when started by hand."
                )
            await asyncio.sleep(waits.WATCH_POLL)
        # A splash screen has nothing to read.
        deadline = waits.now() + phone.patience
        while not (await phone.look()).readable and waits.now() < deadline:
            pass

    async def applies(self, action: Action) -> bool:
        """Whether the action's condition, if it has one, holds now."""
        if not action.only_if:
            return True
        text = self.memory.as_shown(action.only_if)
        screen = await self.phone.settled()
        while not is_met(action, screen, self.memory.as_shown):
            if self.phone.since_input > waits.CONDITION:
                if not screen.readable:
                    raise StepFailedError(
                        f"the screen has no readable text, so nothing tells whether {quote(text)} is there"
                    )
                return False
            screen = await self.phone.look()
        return True

    async def perform(self, action: Action, step: str) -> Action:
        """Returns the action as it should be recorded: a bare name becomes a description of what it named."""
        await self._await_screen(action)
        if action.target is None or isinstance(action, ScrollTo):
            await self._act(action)
            return action
        target = action.target.reworded(self.memory.as_shown)
        for_input = not isinstance(action, Remember | Slide)
        await self.show(str(action), [(await reach(self.phone, target, for_input=for_input)).visible])
        element = await reach(self.phone, target, for_input=for_input)  # The picture took time.
        if action.target.role is None and not action.only_if:
            described = describe(element, self.phone.screen, step, by_label=not isinstance(action, Remember))
            action = action.model_copy(
                update={"target": described.reworded(lambda text: self.memory.symbolic(text, step))}
            )
        await self._act_on(element, target, action)
        return action

    async def _await_screen(self, action: Action) -> None:
        """A button of the same name on another screen is another button."""
        deadline = waits.now() + self.phone.patience
        wanted = masked(self.memory.as_shown(action.on_screen))
        while wanted and not same(title := masked(title_of(await self.phone.settled())), wanted):
            if waits.now() > deadline:
                raise NotFoundError(f"this was recorded on the {quote(wanted)} screen, and the title is {quote(title)}")
            await self.phone.look()

    async def _act_on(self, element: Element, target: Locator, action: Action) -> None:
        phone, device = self.phone, self.phone.device
        match action:
            case Tap():
                gestures = {"tap": device.tap, "double_tap": device.double_tap, "long_press": device.long_press}
                takes_taps = element.tappable or any(holder.tappable for holder in phone.screen.ancestors(element))
                await phone.send(gestures[action.do], touch_point(element, phone.screen))
                if not takes_taps:
                    await self._require_reaction(f"{target} is no control, and tapping it changed nothing")
            case Type():
                text, shown_as = self.memory.as_typed(action.text), self.memory.as_shown(action.text)
                await type_into(phone, element, target, text, shown_as=shown_as)
            case Toggle():
                await self._toggle(element, target, action.do == "turn_on")
            case Remember():
                value = text_of(element).removeprefix(action.after).strip()
                if not value or element.password:
                    raise StepFailedError(f"{target} has no value to remember")
                self.memory.remember(action.name, value)
            case Slide() if action.do == "scroll":
                await scroll(phone, action.direction, element)
            case Slide():
                # A row is swiped across the screen, however short its label.
                is_sideways = action.direction in (Direction.LEFT, Direction.RIGHT)
                row = element.visible._replace(left=0, right=phone.screen.bounds.right)
                area = row if is_sideways else scroll_area(phone.screen, action.direction, element)
                await stroke(phone, area, action.direction, waits.FLICK)

    async def _act(self, action: Action) -> None:
        phone, device = self.phone, self.phone.device
        screen = await phone.settled()
        match action:
            case TapPoint():
                x, y = point = screen.bounds.at(action.across, action.down)
                await self.show(str(action), [Bounds(x - 20, y - 20, x + 20, y + 20)])
                await phone.send(device.tap, point)
                if screen.readable:
                    await self._require_reaction(f"{action}, which changed nothing")
                return
            case ScrollTo():
                element = await self._scroll_to(action.target.reworded(self.memory.as_shown), action.direction)
                await self.show(str(action), [element.visible])
                return
            case Slide() if action.do == "scroll":
                await scroll(phone, action.direction)
            case Slide():
                await stroke(phone, scroll_area(screen, action.direction), action.direction, waits.FLICK)
            case Press():
                await phone.send(device.press, action.key)
            case Wait():
                async with phone.watched():
                    await asyncio.sleep(action.seconds)
                await phone.look()
                phone.outdate_toasts()
            case OpenLink():
                await phone.send(device.open_link, phone.app, self.memory.as_typed(action.text))
            case Rotate():
                await phone.rotate(action.orientation)
            case Command() if action.do == "restart":
                await phone.assert_alive()  # A launch would wipe out the traces of a crash.
                await self.launch()
            case Command():
                if screen.keyboard:
                    await phone.send(device.hide_keyboard)
            case Tap() | Type() | Toggle() | Remember():
                raise ValueError(f"{action.do} needs its element")
            case _:
                assert_never(action)
        await phone.settled()
        await self.show(str(action), [])

    async def _toggle(self, element: Element, target: Locator, wanted: bool) -> None:
        if element.checked is None:
            raise StepFailedError(f"{target} is no switch or checkbox")
        if element.checked == wanted:
            return
        await self.phone.send(self.phone.device.tap, element.visible.centre)
        deadline = waits.now() + self.phone.patience
        # It may vanish behind a question that the next step answers.
        while any(now.shown and now.checked != wanted for now in find(target, await self.phone.look())):
            if waits.now() > deadline:
                raise StepFailedError(f"tapped {target}, but it stayed {'off' if wanted else 'on'}")

    async def _scroll_to(self, target: Locator, direction: Direction) -> Element:
        """On the way out only the whole label will do, so that "Tea" does not stop at "Tea towel"."""

        def exact(screen: Screen) -> list[Element]:
            return [element for element in find(target, screen) if element.shown]

        def loose(screen: Screen) -> list[Element]:
            return exact(screen) or [element for element in screen.shown if says(element.label, target.label)]

        for way, sought in ((direction, exact), (direction.opposite, loose)):
            if await search(self.phone, lambda screen: bool(sought(screen)), way, waits.SEARCH_DRAGS):  # noqa: B023
                return sought(self.phone.screen)[0]
        raise NotFoundError(f"scrolled both ways and found no {target}; {instead(target.label, self.phone.screen)}")

    async def _require_reaction(self, otherwise: str) -> None:
        while not self.phone.reacted:
            if self.phone.since_input > self.phone.patience:
                raise StepFailedError(otherwise)
            await self.phone.look()


def is_met(action: Action, screen: Screen, fill: Callable[[str], str] = str) -> bool:
    """Where the condition is the target itself, a sentence that happens to hold its name is not enough."""
    if action.target and same(action.target.label, action.only_if):
        return any(element.shown for element in find(action.target.reworded(fill), screen))
    return any(says(element.label, fill(action.only_if)) for element in screen.shown)


def title_of(screen: Screen) -> str:
    return next((element.label for element in screen.shown if element.role is Role.TITLE), "")


def touch_point(element: Element, screen: Screen) -> Point:
    """The middle of what can be seen of it, less any control inside it, which would take the touch for itself."""
    area = element.visible
    for inside in screen.descendants(element):
        if inside.tappable and inside.visible.holds(area.centre) and area.beside(inside.visible).area:
            area = area.beside(inside.visible)
    return area.centre
