"""The screen as the caller was last told it, and the elements that its refs stand for."""

import asyncio

from devices import Element, Screen
from mobiletester.agent import render_view
from mobiletester.runs.authoring.changes import changes
from mobiletester.runs.authoring.refs import Refs
from mobiletester.runs.errors import ConflictError
from mobiletester.runs.session import DeviceSession

_LONGEST_VIEW = 16_000
# A sheet that fades in may become a dialog only when its animation ends, and the tree is still until then.
_PAUSE = 0.3
_MAX_PAUSES = 4


async def lasting_screen(session: DeviceSession) -> Screen:
    """The screen after an input or a launch, once it has outlasted a pause. Earlier refs would be stale at once."""
    screen = await session.screen()
    for _ in range(_MAX_PAUSES):
        await asyncio.sleep(_PAUSE)
        earlier, screen = screen, await session.screen()
        if screen == earlier:
            break
    return screen


class ShownScreen:
    def __init__(self) -> None:
        self._refs, self._view = Refs(), ""

    def show(self, screen: Screen, *, whole: bool) -> tuple[str, bool]:
        """The text for the caller, and whether it is a diff. Its refs are valid from now on."""
        before, self._view = self._view, render_view(screen, limit=_LONGEST_VIEW, refs=self._refs.update(screen))
        diff = None if whole or not before else changes(before, self._view)
        return (self._view, False) if diff is None else (diff, True)

    def element(self, ref: str, screen: Screen) -> Element:
        """The element on this screen, which the app may have changed since the last answer."""
        self._refs.update(screen)
        if element := self._refs.element(ref.strip("[] ")):
            return element
        raise ConflictError(
            f"The ref {ref[:20]} is stale or unknown: its element has gone, or the texts around it have changed. "
            "No input was sent. Call look for the current refs, or give the element's label as target."
        )

    def clear(self) -> None:
        self._refs.clear()
        self._view = ""
