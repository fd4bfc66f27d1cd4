"""The errors that end a step, other than those of devices and providers."""


class StepFailedError(Exception):
    """The app or the step is wrong. The message is the step's reason."""


class FatalStepError(StepFailedError):
    """A failure that neither `optional` nor `retry` sets aside."""


class CrashError(FatalStepError):
    """The app crashed, quit, stopped responding or shows an error screen."""


class NoEffectError(StepFailedError):
    """An input had no effect. A step may say that it expects this."""


class NotFoundError(StepFailedError):
    """The element to act on or check was not found. Only this error can be healed."""


class CoveredError(NotFoundError):
    """The element is covered by something that the step does not mention."""


class RefusedError(StepFailedError):
    """The user refused the planned actions."""

    def __init__(self, hint: str) -> None:
        super().__init__("its actions were refused" + f": {hint}" * bool(hint))
        self.hint = hint


class InvalidAnswerError(Exception):
    """A model's answer cannot be used as it is. The message goes back to the model, once."""


class BadPlanError(ValueError):
    """The action or the assertions that a session's caller gave are malformed."""


class SetupError(Exception):
    """The run was asked for something that its settings cannot give."""


class BackendError(Exception):
    """A service cannot be reached, or a command cannot be started or does not end."""
