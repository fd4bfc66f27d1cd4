"""The condition of the app, as a value."""

import re
from dataclasses import dataclass

from devices import AppState

_CAUSE = re.compile(r"[\w.$]*(?:Exception|Error)\b.*|[Ff]atal signal.*")
_VERBS = {
    AppState.CRASHED: "crashed",
    AppState.NOT_RESPONDING: "is not responding (ANR)",
    AppState.NOT_RUNNING: "crashed or quit: it is no longer running",
}


@dataclass(frozen=True, slots=True)
class AppCondition:
    """No text here contains the value of a secret."""

    state: AppState
    script_error: str | None = None
    """The message of the React Native error screen that the app shows."""
    log: str = ""
    """The lines of the device's log that show a crash or an ANR, where the driver gives them."""

    @property
    def has_failed(self) -> bool:
        """Whether any step would fail now. Being in the background is no failure."""
        return self.state in _VERBS or bool(self.script_error)

    @property
    def cause(self) -> str:
        """The line of the log that names the error, or else the error screen's message. It may be empty."""
        found = _CAUSE.search(self.log)
        return found[0][:200] if found else (self.script_error or "")[:300]

    def __str__(self) -> str:
        if self.state in _VERBS:
            return f"the app {_VERBS[self.state]}" + f": {self.cause}" * bool(self.cause)
        if self.script_error:
            return f"the app shows a React Native error screen: {self.cause}"
        return f"the app is {self.state}"
