"""A clean start: the app launched on cleared data, and then the case to run first."""

from collections.abc import Callable

from devices import Role, Screen
from mobiletester.agent import SetupError, Usage
from mobiletester.cases.case import Case
from mobiletester.runs.session import DeviceSession

_SHORTEST_ACCOUNT = 6


class CleanStart:
    def __init__(
        self, session: DeviceSession, before: Case | None, *, reset: bool, on_usage: Callable[[Usage], None]
    ) -> None:
        """The session has just been opened with this `reset`."""
        self._session, self._reset, self._on_usage = session, reset, on_usage
        self._before = before and before.model_copy(update={"reset": reset})
        self._is_fresh = True
        self._typed: set[str] = set()
        self.actions = 1 + (len(before.steps) if before else 0)

    async def run(self) -> None:
        is_fresh, self._is_fresh = self._is_fresh, False
        if not self._before:
            if not is_fresh:
                await self._session.restart(reset=self._reset)
            return
        outcome = await self._session.run_case(self._before, on_screen=self._note_fields)
        self._on_usage(outcome.usage)
        if not outcome.passed:
            fix = "Fix it" if is_fresh else "It passed earlier, so the walk may have changed data that it needs"
            raise SetupError(f"The case to run first, {self._before.title[:80]!r}, failed. {outcome.reason}. {fix}.")

    def shows_account(self, screen: Screen) -> bool:
        """Whether the screen repeats what that case typed. The button that signs out tends to be beside it."""
        return any(text in each.label for each in screen.shown if not each.tappable for text in self._typed)

    def _note_fields(self, screen: Screen) -> None:
        values = (each.value for each in screen.shown if each.role is Role.FIELD and not each.password)
        self._typed |= {value for value in values if len(value) >= _SHORTEST_ACCOUNT}
