"""A frame as a picture."""

import io

from PIL import Image, ImageColor, ImageDraw

from devices.geometry import Bounds
from devices.virtual import widgets as w
from devices.virtual.frame import Box, Frame, Keyboard, KeyCap, TabBar, TitleBar, Toast
from devices.virtual.icons import SPINNER, STROKES, Stroke
from devices.virtual.layout import GAP
from devices.virtual.lettering import SIZES, font, line_height, text_width, wrap
from devices.virtual.system import TIME

_PAPER = "#ffffff"
_INK = "#111827"
_GREY = "#6b7280"
_RULE = "#e5e7eb"
_OUTLINE = "#c4c9d2"
_ACCENT = "#4f46e5"
_INKS = {w.Style.CAPTION: _GREY, w.Style.ERROR: "#dc2626"}
_BOLD = {w.Style.STRONG, w.Style.HEADING, w.Style.TITLE}


class Camera:
    """Paints again only when the frame has changed, since most looks at a phone find it as it was."""

    def __init__(self) -> None:
        self._last: tuple[Frame, bytes] | None = None

    def png(self, frame: Frame) -> bytes:
        last = self._last
        if last is None or last[0] != frame:
            file = io.BytesIO()
            _picture(frame).save(file, "PNG", compress_level=1)
            last = self._last = (frame, file.getvalue())
        return last[1]


def _picture(frame: Frame) -> Image.Image:
    size = (round(frame.bounds.width * frame.scale), round(frame.bounds.height * frame.scale))
    if frame.secure:
        return Image.new("RGB", size)
    canvas = _Canvas(Image.new("RGB", size, _PAPER), frame.scale, frame.bounds)
    canvas.paint(frame.page)
    canvas.status_bar(frame.status_bar)
    if frame.overlay:
        canvas.image.paste(canvas.image.point(lambda level: level * 0.6))
    for window in (frame.overlay, frame.keyboard, frame.toast):
        if window:
            canvas.paint(window)
    return canvas.image


def _tint(colour: str) -> str:
    return "#{:02x}{:02x}{:02x}".format(*(round(255 - (255 - level) * 0.12) for level in ImageColor.getrgb(colour)))


def _around(x: int, y: int, half_width: int, half_height: int) -> Bounds:
    return Bounds(x - half_width, y - half_height, x + half_width, y + half_height)


class _Canvas:
    """An image of one area of the display, drawn on in points."""

    def __init__(self, image: Image.Image, scale: float, area: Bounds) -> None:
        self.image = image
        self._draw = ImageDraw.Draw(image)
        self._scale = scale
        self._area = area

    def paint(self, box: Box) -> None:
        seen = box.bounds.clip(self._area)
        if not seen.area:
            return
        self._widget(box)
        if isinstance(box.widget, w.Scroller):
            corner = self._at(seen.left, seen.top)
            inner = _Canvas(self.image.crop((*corner, *self._at(seen.right, seen.bottom))), self._scale, seen)
            for child in box.children:
                inner.paint(child)
                if isinstance(box.widget, w.List):
                    inner._rule(child.bounds, child.bounds.bottom - 1)
            self.image.paste(inner.image, corner)
        else:
            for child in box.children:
                self.paint(child)

    def status_bar(self, bar: Bounds) -> None:
        if bar.area:
            y = bar.centre.y
            self._text(TIME, 20, y, 13, bold=True)
            self._shape(_around(bar.right - 30, y, 10, 5), _INK, 3)
            for step in range(4):
                left = bar.right - 66 + 5 * step
                self._shape(Bounds(left, y + 1 - 2 * step, left + 3, y + 5), _INK, 1)

    def _widget(self, box: Box) -> None:
        widget, area = box.widget, box.bounds
        x, y = area.centre
        accent = _ACCENT if getattr(widget, "enabled", True) else _OUTLINE
        match widget:
            case w.Text():
                self._paragraph(widget, area)
            case w.Button():
                self._shape(area, _tint(accent) if widget.quiet else accent, 12)
                self._text(widget.label, x, y, 16, accent if widget.quiet else _PAPER, centred=True, bold=True)
            case w.IconButton():
                self._icon(STROKES[widget.icon], x, y, 24, accent)
            case w.Tab():
                colour = accent if widget.selected else _GREY
                self._icon(STROKES[widget.icon], x, area.top + 20, 24, colour)
                self._text(widget.label, x, area.top + 43, 12, colour, centred=True, bold=widget.selected)
            case w.Field():
                self._field(widget, area, box.focused)
            case w.Switch():
                self._text(widget.label, area.left, y, 16)
                self._shape(_around(area.right - 25, y, 25, 15), accent if widget.checked else _OUTLINE, 15)
                self._shape(_around(area.right - (15 if widget.checked else 35), y, 12, 12), _PAPER, 12)
            case w.Checkbox():
                self._shape(_around(area.left + 11, y, 11, 11), accent if widget.checked else _PAPER, 5, accent)
                self._icon(STROKES[w.Icon.CHECK], area.left + 11, y, 18, _PAPER)
                self._text(widget.label, area.left + 34, y, 16)
            case w.Image():
                self._shape(area, _tint(widget.colour), area.height // 4)
                self._icon(STROKES[widget.icon], x, y, area.height // 2, widget.colour)
            case w.Spinner():
                self._icon(SPINNER, x, y, 36, accent)
            case TitleBar():
                self._rule(area, area.bottom - 1)
            case TabBar():
                self._rule(area, area.top)
            case w.Dialog():
                self._shape(area, _PAPER, 20)
            case w.Sheet():
                self._shape(area._replace(bottom=area.bottom + 20), _PAPER, 20)
            case Keyboard():
                self._shape(area, _RULE, 0)
            case KeyCap():
                self._shape(Bounds(area.left + 3, area.top + 4, area.right - 3, area.bottom - 4), _PAPER, 6)
                self._text(widget.label, x, y, 18 if len(widget.label) == 1 else 12, centred=True)
            case Toast():
                self._shape(area, _INK, 20)
                self._text(widget.label, x, y, 15, _PAPER, centred=True)

    def _paragraph(self, text: w.Text, area: Bounds) -> None:
        style = text.style
        x = area.centre.x if text.centred else area.left
        for number, line in enumerate(wrap(text.text, style, area.width)):
            y = area.top + (number + 0.5) * line_height(style)
            self._text(line, x, y, SIZES[style], _INKS.get(style, _INK), centred=text.centred, bold=style in _BOLD)

    def _field(self, field: w.Field, area: Bounds, focused: bool) -> None:
        self._shape(area, _PAPER if field.enabled else _RULE, 10, _ACCENT if focused else _OUTLINE)
        left, y, room = area.left + GAP, area.centre.y, area.width - 2 * GAP
        if field.password and field.value:
            for number in range(min(len(field.value), room // 12)):
                self._shape(_around(left + 4 + 12 * number, y, 3, 3), _INK, 3)
            return
        text = (field.value or field.hint).replace("\n", " ")[: max(0, room // 3)]
        while text and text_width(text) > room:
            text = text[:-1]
        self._text(text, left, y, 16, _INK if field.value else _GREY)

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return round((x - self._area.left) * self._scale), round((y - self._area.top) * self._scale)

    def _shape(self, area: Bounds, fill: str, radius: int, outline: str | None = None) -> None:
        if area.area:
            corners = (*self._at(area.left, area.top), *self._at(area.right, area.bottom))
            self._draw.rounded_rectangle(corners, radius * self._scale, fill, outline, round(1.4 * self._scale))

    def _rule(self, area: Bounds, y: int) -> None:
        self._draw.line([self._at(area.left, y), self._at(area.right, y)], _RULE, round(self._scale))

    def _icon(self, strokes: list[Stroke], x: int, y: int, size: int, colour: str) -> None:
        step = size / 24
        radius = 0.9 * step * self._scale
        for stroke in strokes:
            points = [self._at(x + (across - 12) * step, y + (down - 12) * step) for across, down in stroke]
            self._draw.line(points, colour, round(2 * radius))
            for point in points:
                self._draw.circle(point, max(0, radius - 0.5), colour)

    def _text(
        self, text: str, x: float, y: float, size: int, colour: str = _INK, *, centred: bool = False, bold: bool = False
    ) -> None:
        # The built-in font has one weight, so bold is an outline.
        weight = size * self._scale / 60 if bold else 0
        anchor = "mm" if centred else "lm"
        self._draw.text(self._at(x, y), text, colour, font(size * self._scale), anchor, stroke_width=weight)
