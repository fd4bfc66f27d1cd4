"""Performs the action of a step that ends in "and expect an effect". Only what the input may have caused counts."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from devices import AppState, Element, Role, Screen, SupportsReadClipboard, UnsupportedError, offered
from mobiletester.agent import waits
from mobiletester.agent.actions.action import Action
from mobiletester.agent.actions.actionability import ensure_actionable
from mobiletester.agent.actions.touch import Tap, TapPoint
from mobiletester.agent.context import StepContext
from mobiletester.agent.effects import differ, markup_of, screenshot_of, stable_screenshot
from mobiletester.agent.errors import NoEffectError
from mobiletester.agent.screen.state import screen_fingerprint
from mobiletester.agent.session import AppSession
from mobiletester.agent.steps.step import Part

_States = dict[tuple[int, ...], Hashable]
"""The state of each element that is shown, by its path."""


async def perform_with_effect(action: Action, context: StepContext, part: Part) -> Action:
    """Raises `NoEffectError` unless the tree, the screenshot, the clipboard or the app in front changes."""
    session = context.session
    await _prepare(action, context)
    earlier, history, clipboard = session.screen, session.history, await _clipboard(session)
    # Touching anything takes the focus from a field.
    focused = [element.bounds for element in earlier.shown if _is_edited(element)]
    began, picture = waits.now(), await stable_screenshot(session, earlier.bounds, focused)
    while waits.now() < began + waits.QUIET:  # Without screenshots, the screen has not been watched yet.
        await session.look(slowly=True)
    before, state = session.screen, await session.assert_alive()
    markup = await markup_of(session) if isinstance(action, Tap | TapPoint) else None
    watched = [earlier, *(read.screen for read in history.reads if read.last >= began)]
    restless = {path for screen in watched if screen != before for path in _changed(_states(screen), _states(before))}

    def shows_effect(screen: Screen) -> bool:
        if screen == before:
            return False
        changed = _changed(_states(before), _states(screen)) - restless
        return bool(changed or _edited(screen) - _edited(before)) or screen.keyboard != before.keyboard

    performed, differs_since = await action.perform(context, part), None
    take = partial(screenshot_of, session, before.bounds, focused)
    while session.history is not history:  # A switch that is on already gets no input.
        await session.settled()
        # A spinner that came and went counts too.
        if any(shows_effect(read.screen) for read in session.history.reads):
            return performed
        is_restyled = markup and markup == await markup_of(session)
        if picture is None or is_restyled or not differ(picture, await take()):
            differs_since = None
        elif waits.now() - (differs_since := differs_since or waits.now()) > waits.BLINK:
            return performed
        if (await session.assert_alive() is AppState.IN_FRONT) != (state is AppState.IN_FRONT):
            return performed
        if session.since_input > session.timeout and differs_since is None:
            if await _clipboard(session) != clipboard:
                return performed
            break
        await session.look(slowly=True)
    raise NoEffectError(f"{performed}, which changed nothing")


async def _prepare(action: Action, context: StepContext) -> None:
    """Let everything happen that would change the screen whatever the action does."""
    session = context.session
    if action.target and action.do != "scroll_to":
        target = action.target.reworded(context.variables.as_shown)
        element = await ensure_actionable(session, target, must_be_enabled=False)
        if session.screen.keyboard and element.role is not Role.FIELD:
            await session.hide_keyboard()
            await ensure_actionable(session, target, must_be_enabled=False)
    while _may_show_toast(await session.settled(), session) and session.since_input < waits.WATCH:
        await session.look(slowly=True)


def _may_show_toast(screen: Screen, session: AppSession) -> bool:
    """Without the role, as on iOS, a toast is a new text in the lower half that is drawn last and is in no list."""
    if any(element.role is Role.TOAST for element in screen.shown):
        return True
    return any(
        last.role is Role.TEXT
        and last.label in session.history.appeared
        and last.bounds.top > screen.bounds.centre.y
        and not any(holder.scrollable or holder.tappable for holder in screen.ancestors(last))
        for last in screen.shown[-1:]
    )


async def _clipboard(session: AppSession) -> str | None:
    try:
        return await session.read_clipboard() if offered(session.device, SupportsReadClipboard) else None
    except UnsupportedError:
        return None


def _is_edited(element: Element) -> bool:
    return element.focused and element.role is Role.FIELD


def _edited(screen: Screen) -> set[tuple[int, ...]]:
    return {element.path for element in screen.shown if _is_edited(element)}


def _states(screen: Screen) -> _States:
    def state(element: Element) -> Hashable:
        alone = Screen(screen.bounds, (replace(element, focused=False),))
        return screen_fingerprint(alone), None if element.label else element.bounds

    return {element.path or (-1, element.number): state(element) for element in screen.shown}


def _changed(one: _States, other: _States) -> set[tuple[int, ...]]:
    return {path for path in one.keys() | other.keys() if one.get(path) != other.get(path)}
