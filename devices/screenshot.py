"""A picture of the display."""

import io
from dataclasses import dataclass

from PIL import Image

from devices.errors import DeviceError

# JPEG leaves a little noise in a picture that was pure black.
_BLACK = 8


@dataclass(frozen=True, slots=True)
class Screenshot:
    """PNG or JPEG bytes as the device gave them, upright, at any multiple of the screen's size."""

    data: bytes

    def image(self) -> Image.Image:
        try:
            return Image.open(io.BytesIO(self.data)).convert("RGB")
        except OSError as error:
            raise DeviceError("The device sent a screenshot that is no picture. Check its connection.") from error


def is_black(image: Image.Image) -> bool:
    """Whether this is the black picture that a secure window gives. The system bars may still be drawn."""
    middle = image.crop((0, image.height // 10, image.width, image.height * 9 // 10))
    return not any(middle.convert("L").histogram()[_BLACK:])
