"""Prepares screenshots for reports and models: scaled down, with secrets masked and elements marked."""

import asyncio
import io
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from PIL import Image, ImageDraw

from devices import Bounds, Role, Screen, Screenshot
from devices.screenshot import is_black
from mobiletester.cases.secrets import Secrets, names_in
from mobiletester.vision.frame import Frame

T = TypeVar("T")

_MARK = "#e8178a"
_MASK = "#3b3b46"
# One core is left to the event loop, which must answer a stop request while many phones send screenshots.
_THREADS = ThreadPoolExecutor(min(8, max(1, (os.cpu_count() or 1) - 1)), thread_name_prefix="annotate")


@dataclass(frozen=True, slots=True)
class Picture:
    jpeg: bytes
    size: tuple[int, int]
    is_black: bool


async def in_background(work: Callable[..., T], *arguments: object) -> T:
    """Run work on a picture that takes milliseconds. Longer work would delay the steps of other runs."""
    return await asyncio.get_running_loop().run_in_executor(_THREADS, work, *arguments)


def with_secret_areas(frame: Frame, secrets: Secrets) -> Frame:
    return frame.with_screen(frame.screen, _secret_areas(frame.screen, secrets))


def annotate_screenshot(
    screenshot: Screenshot, screen: Screen, secrets: Secrets, marks: Sequence[Bounds] = ()
) -> Picture:
    return annotate(with_secret_areas(Frame(screenshot, screen), secrets), marks)


def annotate(frame: Frame, marks: Sequence[Bounds] = ()) -> Picture:
    image, screen = frame.preview.copy(), frame.screen
    black = is_black(image)
    draw = ImageDraw.Draw(image)
    for area in frame.secret_areas:
        draw.rectangle(_scaled(area, screen, image), fill=_MASK)
    for area in marks:
        if area.area:
            draw.rounded_rectangle(_scaled(area, screen, image, margin=5), radius=8, outline=_MARK, width=3)
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=75)
    return Picture(jpeg.getvalue(), image.size, black)


def _secret_areas(screen: Screen, secrets: Secrets) -> list[Bounds]:
    """The areas to mask. The screen is redacted, so it has a placeholder wherever the screenshot shows a secret."""
    areas = []
    for element in screen.elements if secrets else ():
        shows_secret = any(name in secrets for name in names_in(f"{element.label} {element.detail} {element.value}"))
        if shows_secret or (element.password and element.value):
            # Android does not tell where a toast is, and a keyboard or the app may move it anywhere.
            is_placeless = element.role is Role.TOAST and not element.bounds.area
            areas.append(screen.bounds if is_placeless else element.bounds)
    return [area for area in areas if area.area]


def _scaled(area: Bounds, screen: Screen, image: Image.Image, margin: int = 0) -> tuple[float, float, float, float]:
    scale = image.width / (screen.bounds.width or image.width)
    return (
        area.left * scale - margin,
        area.top * scale - margin,
        area.right * scale + margin,
        area.bottom * scale + margin,
    )
