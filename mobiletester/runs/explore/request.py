"""What to explore, for how long, and what to leave alone."""

from typing import Annotated

from pydantic import ConfigDict, Field, StringConstraints, field_validator

from devices import Platform
from mobiletester.cases.case import Case, CaseError, parse_package
from mobiletester.cases.fresh import MAX_SEED
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.matrix import expand_runs
from mobiletester.settings import Variables
from mobiletester.value import Value

MAX_MINUTES = 240
MAX_AVOIDED = 200
MAX_CASES = 200


class ExploreRequest(Value):
    """An exploration to run. It taps whatever it finds, so it needs `device` or `anyDevice`."""

    model_config = ConfigDict(allow_inf_nan=False, extra="forbid")

    package_name: str
    device: str | None = Field(default=None, max_length=200)
    any_device: bool = False
    """True lets it take any device that has the app."""
    platform: Platform | None = None
    minutes: float = Field(default=5.0, gt=0, le=MAX_MINUTES)
    """How long it walks. Reproducing findings and replaying the smoke suite come after that."""
    max_actions: int | None = Field(default=None, ge=1)
    """The most actions of the walk. Each launch counts, and so does each step of `before`."""
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED)
    """The seed of an earlier exploration, to get the same walk."""
    before: Case | None = None
    """A case to run at each clean start, such as signing in."""
    avoid: tuple[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)], ...] = Field(
        default=(), max_length=MAX_AVOIDED
    )
    """The labels or ids of controls never to touch."""
    cases: tuple[Case, ...] = Field(default=(), max_length=MAX_CASES)
    """The team's own cases. They are run, to show which screens none of them reaches."""
    vars: Variables | None = None
    """Variables that override those of `before`, of `cases` and of `env`."""
    env: str | None = Field(default=None, max_length=100)
    """The name of one of the settings' `environments`, whose variables override those of `before` and `cases`."""
    executor_info_id: str | None = None
    use_model: bool | None = None
    """Null uses the executor if it is usable, and otherwise goes on without a model."""

    @field_validator("package_name", mode="before")
    @classmethod
    def _validate_package(cls, value: object) -> str:
        return parse_package(value)

    def require_usable(self) -> None:
        """Raises `OptionsError` or `CaseError` for a request that cannot be run."""
        if not self.device and not self.any_device:
            raise OptionsError(
                "An exploration taps whatever it finds, so it needs a named device. "
                "Give device (--device ID), or allow any with anyDevice (--any-device)."
            )
        if self.executor_info_id and self.use_model is False:
            raise OptionsError("The request names an executor and also turns the model off. Leave one of them out.")
        if self.before:
            _require_before(self.before, self.package_name)


def _require_before(case: Case, app: str) -> None:
    case.require_steps()
    what = f"The case to run first, {case.title[:80]!r},"
    if case.package_name != app:
        raise CaseError(f"{what} is for {case.package_name}, not {app}. Give a case for the app that is explored")
    if (count := len(expand_runs(case))) > 1:
        raise CaseError(f"{what} makes {count} runs, by its examples or matrix. Give a case that makes one")
    if case.skip:
        raise CaseError(f"{what} is skipped. Remove its `skip`, or give another case")
