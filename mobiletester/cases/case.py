"""A test case."""

from pydantic import Field

from devices import Platform
from mobiletester.value import Value


class Case(Value):
    """The keys of a case file, which are those of the `/run-test` body.

    A step is plain text. One that starts with `Expect:` is always a check, and a number in front (`4. Tap Pay`) is the
    number by which other steps refer to it.
    """

    goal: str
    package_name: str
    steps: tuple[str, ...]
    name: str | None = None
    tags: tuple[str, ...] = ()
    variables: dict[str, str] = Field(default_factory=dict)
    platform: Platform | None = None
    device: str | None = None
    reset: bool = False
    continue_on_failure: bool = False

    @property
    def title(self) -> str:
        """What the case goes by in reports, history and recordings."""
        return self.name or self.goal
