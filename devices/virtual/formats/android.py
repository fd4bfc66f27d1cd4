"""A frame as Android's accessibility tree, written as uiautomator or Appium writes it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from lxml import etree

from devices.geometry import Bounds
from devices.virtual import widgets as w
from devices.virtual.formats.markup import document, element
from devices.virtual.frame import Box, Frame, Keyboard, KeyCap, TabBar, TitleBar
from devices.virtual.system import INPUT_METHOD, PERMISSION_CONTROLLER, SYSTEM_UI, TIME

_DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
_GROUP = "android.view.ViewGroup"
_FRAME = "android.widget.FrameLayout"
_LINEAR = "android.widget.LinearLayout"
_TEXT = "android.widget.TextView"
_IMAGE = "android.widget.ImageView"
_REACT_WRAPPERS = 12


@dataclass(frozen=True, slots=True)
class _View:
    kind: str
    bounds: Bounds
    children: tuple["_View", ...] = ()
    text: str = ""
    description: str = ""
    hint: str = ""
    id: str = ""
    checked: bool | None = None
    clickable: bool = False
    long_clickable: bool = False
    enabled: bool = True
    focused: bool = False
    scrollable: bool = False
    password: bool = False
    selected: bool = False
    heading: bool = False
    clips: bool = True


class _Window:
    def __init__(self, box: Box, package: str, react_native: bool = False) -> None:
        self.package = package
        self._react = react_native
        view = self._view(box)
        for _ in range(_REACT_WRAPPERS if react_native else 0):
            view = _View(_GROUP, box.bounds, (view,))
        if not isinstance(box.widget, Keyboard):
            view = _View(_LINEAR, box.bounds, (_View(_FRAME, box.bounds, (view,), id="android:id/content"),))
        self.root = _View(_FRAME, box.bounds, (view,))

    def _id(self, name: str) -> str:
        if not name or self._react:
            return name
        # The permission prompt's resources keep the name of the open-source package.
        owner = "com.android.permissioncontroller" if self.package == PERMISSION_CONTROLLER else self.package
        return f"{owner}:id/{name}"

    def _own_id(self, name: str) -> str:
        """The id that a native toolkit gives to a part of its own. React Native gives none."""
        return "" if self._react else self._id(name)

    def _view(self, box: Box) -> _View:
        widget = box.widget
        view = _View(
            _GROUP if self._react else _LINEAR,
            box.bounds,
            tuple(map(self._view, box.children)),
            id=self._id(widget.id),
            enabled=getattr(widget, "enabled", True),
            long_clickable=getattr(widget, "on_long_press", None) is not None,
        )
        match widget:
            case w.Text():
                return replace(view, kind=_TEXT, text=widget.text, heading=widget.style is w.Style.TITLE)
            case w.Image():
                return replace(view, kind=_IMAGE, description=widget.label)
            case w.Spinner():
                return replace(view, kind="android.widget.ProgressBar", description=widget.label)
            case w.Field():
                text = widget.shown_value or widget.hint
                view = replace(view, kind="android.widget.EditText", text=text, hint=widget.hint, focused=box.focused)
                return replace(view, clickable=True, long_clickable=True, password=widget.password)
            case w.Toggle():
                kind = "android.widget.Switch" if isinstance(widget, w.Switch) else "android.widget.CheckBox"
                view = replace(view, kind=kind, checked=widget.checked, clickable=True)
                return replace(view, description=widget.label) if self._react else replace(view, text=widget.label)
            case w.Control():
                return self._control(widget, replace(view, clickable=True))
            case w.Scroller():
                recycles = isinstance(widget, w.List) and not self._react
                kind = "androidx.recyclerview.widget.RecyclerView" if recycles else "android.widget.ScrollView"
                clips = not (isinstance(widget, w.List) and widget.keeps_rows)
                return replace(view, kind=kind, description=widget.label, scrollable=box.reach > 0, clips=clips)
            case TitleBar():
                return replace(view, kind=_GROUP, id=self._own_id("toolbar"))
            case TabBar():
                kind = "android.view.View" if self._react else _FRAME
                return replace(view, kind=kind, id=self._own_id("bottom_navigation"))
            case w.Sheet():
                return replace(view, id=view.id or self._own_id("design_bottom_sheet"))
            case w.Dialog():
                return self._dialog(view)
            case w.Row() if widget.on_tap:
                merged = ", ".join(widget.words) if self._react else ""
                return replace(view, clickable=True, description=widget.label or merged)
            case w.Group():
                return replace(view, description=widget.label)
            case Keyboard():
                return replace(view, kind=_FRAME, id="android:id/inputArea")
            case KeyCap():
                return replace(view, kind=_FRAME, description=widget.label, clickable=True)
        return view

    def _control(self, widget: w.Control, view: _View) -> _View:
        area = view.bounds
        if isinstance(widget, w.Tab):
            middle = area.centre
            icon = _View(_IMAGE, Bounds(middle.x - 12, area.top + 8, middle.x + 12, area.top + 32))
            text = _View(_TEXT, area._replace(top=area.top + 34), text=widget.label)
            parts = tuple(replace(part, selected=widget.selected) for part in (icon, text))
            view = replace(view, children=parts, description=widget.label, selected=widget.selected)
            # Material's bottom navigation takes the click away from the tab that is selected.
            native = replace(view, kind=_FRAME, clickable=not widget.selected)
            return replace(view, kind="android.view.View") if self._react else native
        if self._react:
            inner = Bounds(area.left + 8, area.top + 12, area.right - 8, area.bottom - 12)
            part = _View(_TEXT, inner, text=widget.label) if isinstance(widget, w.Button) else _View(_IMAGE, inner)
            return replace(view, children=(part,), description=widget.label)
        if isinstance(widget, w.Button):
            return replace(view, kind="android.widget.Button", text=widget.label)
        return replace(view, kind="android.widget.ImageButton", description=widget.label)

    def _dialog(self, view: _View) -> _View:
        if self.package == PERMISSION_CONTROLLER:
            panel = self._id("grant_dialog")
            texts = map(self._id, ["permission_message", "detail_message"])
            buttons = map(self._id, ["permission_allow_button", "permission_deny_button"])
        else:
            panel = "android:id/parentPanel"
            texts = map("android:id/{}".format, ["alertTitle", "message"])
            buttons = map("android:id/button{}".format, [1, 2, 3])
        parts = (replace(part, id=part.id or next(buttons if part.clickable else texts, "")) for part in view.children)
        return replace(view, id=panel, children=tuple(parts))


def _windows(frame: Frame, everything: bool) -> list[tuple[str, _View]]:
    # Android leaves out whatever lies beneath a modal window, and a dialog is native in a React Native app too.
    package = frame.system_package if frame.dialog and frame.dialog.system else frame.app_id
    windows = [_Window(frame.front, package, frame.react_native and not frame.dialog)]
    if everything and frame.keyboard:
        windows.append(_Window(frame.keyboard, INPUT_METHOD))
    roots = [(window.package, window.root) for window in windows]
    if everything:
        bar = frame.status_bar
        clock = _View(_TEXT, bar._replace(left=16, right=56), text=TIME, id=f"{SYSTEM_UI}:id/clock")
        place = bar._replace(left=bar.right - 40, right=bar.right - 16)
        battery = _View(_LINEAR, place, description="Battery 100 percent.", id=f"{SYSTEM_UI}:id/battery")
        status = _View(_FRAME, bar, (clock, battery), id=f"{SYSTEM_UI}:id/status_bar")
        roots.append((SYSTEM_UI, _View(_FRAME, bar, (status,))))
    return roots


def _elements(
    frame: Frame, package: str, views: Iterable[_View], clip: Bounds | None, appium: bool
) -> Iterable[etree._Element]:
    """Android cuts each view's bounds to its parent's, and leaves out a view of which nothing remains."""
    for index, view in enumerate(views):
        bounds = view.bounds.clip(clip) if clip else view.bounds
        if not bounds.area:
            continue
        attributes: dict[str, object] = {
            "index": index,
            "text": view.text,
            "resource-id": view.id,
            "class": view.kind,
            "package": package,
            "content-desc": view.description,
            "checkable": view.checked is not None,
            "checked": bool(view.checked),
            "clickable": view.clickable,
            "enabled": view.enabled,
            "focusable": view.clickable or view.scrollable or view.selected,
            "focused": view.focused,
            "scrollable": view.scrollable,
            "long-clickable": view.long_clickable,
            "password": view.password,
            "selected": view.selected,
            "bounds": "[{},{}][{},{}]".format(*frame.outward(bounds)),
            "displayed" if appium else "visible-to-user": True,
            "hint": view.hint,
        }
        if appium:
            attributes |= {name: attributes[name] or None for name in ("resource-id", "content-desc", "hint")}
            attributes |= {"showing-hint": bool(view.hint) and view.text == view.hint, "heading": view.heading}
        node = element(view.kind if appium else "node", attributes)
        node.extend(_elements(frame, package, view.children, bounds if clip and view.clips else None, appium))
        yield node


def _hierarchy(frame: Frame, attributes: dict[str, object], all_windows: bool, appium: bool) -> etree._Element:
    root = element("hierarchy", {**attributes, "rotation": int(frame.landscape)})
    for package, view in _windows(frame, all_windows):
        root.extend(_elements(frame, package, [view], frame.bounds, appium))
    return root


def uiautomator_xml(frame: Frame, all_windows: bool) -> str:
    return document(_hierarchy(frame, {}, all_windows, appium=False), _DECLARATION)


def appium_xml(frame: Frame, all_windows: bool) -> str:
    size = frame.outward(frame.bounds)
    attributes = {"index": 0, "class": "hierarchy", "width": size.width, "height": size.height}
    root = _hierarchy(frame, attributes, all_windows, appium=True)
    if frame.toast:
        kind = "android.widget.Toast"
        toast = {"index": len(root), "package": "com.android.settings", "class": kind, "text": frame.toast.widget.name}
        root.append(element(kind, {**toast, "bounds": "[0,0][0,0]", "displayed": False}))
    return document(root, _DECLARATION)
