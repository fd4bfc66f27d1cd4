"""Detects whether an input had an effect: from the tree, or from screenshots when the tree does not change."""

import asyncio
from collections.abc import AsyncIterator, Hashable, Sequence
from contextlib import asynccontextmanager

from PIL import Image, ImageChops

from devices import (
    Bounds,
    DeviceError,
    DeviceTimeoutError,
    Screen,
    SupportsMarkupDigest,
    SupportsScreenshot,
    offered,
    require,
)
from mobiletester.agent import waits
from mobiletester.agent.errors import NoEffectError
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.session import AppSession

_LONGEST_SIDE = 600
_NOISE = 24  # of 255, which JPEG stays below
_CURSOR = 150  # pixels, at `_LONGEST_SIDE`
_OUTLINE = 12  # pixels, at `_LONGEST_SIDE`: how far around a field its focus may be drawn
_STATUS_BAR = 0.06  # of the screen's height. Its clock and icons change by themselves.


async def screenshot_of(session: AppSession, area: Bounds, ignored: Sequence[Bounds] = ()) -> Image.Image | None:
    """A screenshot of the area, or None if there is none. It is only compared, and never leaves the agent."""
    screen = session.screen.bounds
    try:
        screenshot = await session.call(require(session.device, SupportsScreenshot).screenshot)
    except DeviceTimeoutError:
        raise
    except DeviceError:
        return None
    image = await asyncio.to_thread(screenshot.image, _LONGEST_SIDE)
    scale = image.width / (screen.width or image.width)
    area = area.clip(screen._replace(top=int(screen.height * _STATUS_BAR)))
    if not area.area:
        return None
    left, top, right, bottom = (round(side * scale) for side in area)
    part = image.crop((left, top, right, bottom))
    if not any(part.convert("L").histogram()[_NOISE:]):
        return None
    for box in ignored:
        x0, y0, x1, y1 = (round(side * scale) for side in box)
        part.paste(0, (x0 - left - _OUTLINE, y0 - top - _OUTLINE, x1 - left + _OUTLINE, y1 - top + _OUTLINE))
    return part


async def markup_of(session: AppSession) -> str | None:
    """A digest of a web page. While it stays the same, only the styles that any touch leaves can change."""
    page = offered(session.device, SupportsMarkupDigest)
    return await session.call(page.markup_digest) if page else None


def differ(one: Image.Image | None, other: Image.Image | None) -> bool:
    if one is None or other is None or one.size != other.size:
        return one is not other
    return _changed_pixels(one, other) > 0


def _changed_pixels(one: Image.Image, other: Image.Image) -> int:
    return sum(ImageChops.difference(one, other).convert("L").histogram()[_NOISE:])


@asynccontextmanager
async def expecting_effect(
    session: AppSession, area: Bounds, otherwise: str, *, trust_unseen: bool = False, is_tap: bool = False
) -> AsyncIterator[None]:
    """Raise `NoEffectError` unless the input in this block changes the tree or the screenshot of this area.

    With `trust_unseen`, the input passes when no screenshot is available, as on a secure screen.
    With `is_tap`, the `:hover` and `:focus` styles of a web page do not count.
    """
    picture, before = await stable_screenshot(session, area), _state(session.screen)
    markup = await markup_of(session) if is_tap else None
    yield
    differs_since = None
    while _state(await session.settled()) == before:
        if picture is None and trust_unseen:
            return
        is_restyled = markup and markup == await markup_of(session)
        if picture is None or is_restyled or not differ(picture, await screenshot_of(session, area)):
            differs_since = None
        elif waits.now() - (differs_since := differs_since or waits.now()) > waits.BLINK:
            return
        if session.since_input > session.timeout and differs_since is None:
            raise NoEffectError(otherwise)
        await session.look(slowly=True)


async def stable_screenshot(session: AppSession, area: Bounds, ignored: Sequence[Bounds] = ()) -> Image.Image | None:
    """Wait for a stable screenshot, so that a fade-in is not taken for the input's effect. None if it never settles."""
    began = waits.now()
    earlier: list[tuple[float, Image.Image]] = []
    while (picture := await screenshot_of(session, area, ignored)) is not None:
        now = waits.now()
        # A blinking cursor returns to an earlier state. So does an animation in a loop, but that changes more.
        for at, other in reversed(earlier):
            if other.size != picture.size or _changed_pixels(other, picture) > _CURSOR:
                break
            if now - at >= waits.QUIET and not differ(other, picture):
                return picture
        if now - began > waits.MOTION:
            break
        earlier.append((now, picture))
        await asyncio.sleep(waits.QUIET / 2)
        await session.look()
    return None


def _state(screen: Screen) -> Hashable:
    return screen_fingerprint(screen), tuple(element.bounds for element in screen.shown if not element.label)
