"""A phone that shows one saved screen for ever, and notes what it is given."""

from dataclasses import replace

from devices import AppHealth, AppState, DeviceError, DeviceInfo, Element, Platform, Point, Role, Screen, Screenshot


class SavedPhone:
    """Fields take the focus and text, and switches flip. Any other input is only noted."""

    def __init__(self, screen: Screen, platform: Platform) -> None:
        self.info = DeviceInfo("saved", platform, "saved", "A saved screen", simulated=True)
        self.inputs: list[tuple[str, Point]] = []
        self._screen = screen

    def __getattr__(self, verb: str) -> object:
        is_input = verb not in ("launch", "close_app", "log", "keep_alive", "hide_keyboard", "release", "interrupt")
        return lambda *_: self.inputs.append((verb, Point(-1, -1))) if is_input else ""

    def health(self, app: str) -> AppHealth:
        return AppHealth(AppState.IN_FRONT)

    def screen(self) -> Screen:
        return self._screen

    def screenshot(self) -> Screenshot:
        raise DeviceError("A saved screen has no picture.")

    def tap(self, point: Point) -> None:
        def tapped(element: Element) -> Element:
            is_hit = element.shown and element.bounds.holds(point)
            checked = element.checked if element.checked is None else element.checked != is_hit
            return replace(element, focused=is_hit, checked=checked)

        self._screen = replace(self._screen, elements=tuple(map(tapped, self._screen.elements)))
        self.inputs.append(("tap", point))

    def set_text(self, text: str) -> None:
        field = next(element for element in self._screen.elements if element.focused and element.role is Role.FIELD)
        elements = tuple(replace(each, value=text) if each is field else each for each in self._screen.elements)
        self._screen = replace(self._screen, elements=elements)
        self.inputs = [entry for entry in self.inputs if not (entry[0] == "tap" and field.bounds.holds(entry[1]))]
        self.inputs.append((f"= {text}", field.bounds.centre))
