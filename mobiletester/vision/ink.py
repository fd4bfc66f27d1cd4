"""Tells in a few milliseconds, without OCR, whether anything is drawn in a part of a picture."""

from collections.abc import Iterable
from typing import cast

from PIL import Image, ImageChops, ImageDraw

from devices import Bounds

# Levels of 255. JPEG disturbs a plain area near an edge by less than this, and its hue more than its brightness.
_NOISE, _HUE_NOISE = 16, 48
_EDGE = [255 * (level > 20) for level in range(256)]
_FEWEST_CORNERS = 12
"""A rectangle has four, and a single digit has dozens."""
_FEWEST_EDGES = 10
"""A row of pixels through a word of four letters crosses this many edges, and one through an icon seldom does."""
_AROUND = 4


def is_one_colour(image: Image.Image, box: Bounds) -> bool:
    part = image.crop((box.left + 1, box.top + 1, box.right - 1, box.bottom - 1))
    return _spread(part.convert("L")) <= _NOISE and all(_spread(band) <= _HUE_NOISE for band in part.split())


def stands_out(image: Image.Image, box: Bounds) -> bool:
    """Whether a box of one colour differs from most of what is around it, as a colour swatch does."""
    left, top, right, bottom = box
    wider = Bounds(left - _AROUND, top - _AROUND, right + _AROUND, bottom + _AROUND).clip(Bounds(0, 0, *image.size))
    around = image.crop(wider)
    colour = Image.new(image.mode, around.size, image.getpixel(box.centre))
    unlike = sum(ImageChops.difference(around, colour).convert("L").histogram()[_NOISE // 2 :])
    return 2 * unlike >= wider.area - box.area


def has_shapes(image: Image.Image, area: Bounds, without: Iterable[Bounds] = ()) -> bool:
    """Whether the area holds more than plain colours, gradients and straight rules, outside the boxes `without`."""
    across = _steps(image.crop(area).convert("L"), 1, 0)
    corners = _steps(across, 0, 1).point(_EDGE)
    draw = ImageDraw.Draw(corners)
    for left, top, right, bottom in without:
        draw.rectangle((left - area.left - 2, top - area.top - 2, right - area.left + 1, bottom - area.top + 1), 0)
    return corners.histogram()[255] >= _FEWEST_CORNERS


def may_hold_text(image: Image.Image, area: Bounds) -> bool:
    """Whether the area has fine detail, as text and photos do and a plain drawing does not."""
    edges = _steps(image.crop(area).convert("L"), 1, 0).point(_EDGE)
    ends = _steps(edges, 1, 0)  # An edge has two, however wide its anti-aliasing is.
    if not (drawn := ends.getbbox()):
        return False
    ends = ends.crop(drawn)
    _, busiest = _extremes(ends.convert("F").resize((1, ends.height), Image.Resampling.BOX))
    return busiest / 255 * ends.width >= 2 * _FEWEST_EDGES - 0.5


def _steps(image: Image.Image, across: int, down: int) -> Image.Image:
    """The difference between each pixel and its neighbour."""
    width, height = image.size
    return ImageChops.difference(
        image.crop((0, 0, width - across, height - down)), image.crop((across, down, width, height))
    )


def _spread(band: Image.Image) -> float:
    low, high = _extremes(band)
    return high - low


def _extremes(band: Image.Image) -> tuple[float, float]:
    return cast(tuple[float, float], band.getextrema())
