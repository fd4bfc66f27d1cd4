"""The ways in which a step does not pass, besides a device's or a provider's own errors."""


class StepFailedError(Exception):
    """The app or the step is wrong. The message is the step's reason."""


class NotFoundError(StepFailedError):
    """An element is not there to act on or to check. This alone may heal."""


class CoveredError(NotFoundError):
    """An element is there, beneath something that the step does not mention."""


class ObjectionError(Exception):
    """A model's answer does not do what the step says. The message goes back to the model."""


class SetupError(Exception):
    """The run was asked for something that its settings cannot give."""
