"""How the agent goes about one run."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field


class Mode(StrEnum):
    AUTO = "auto"
    """A recording if it fits, else the step's own words, else the model."""
    MODEL = "model"
    """Every step goes to the model, and a pass is recorded anew."""
    REPLAY = "replay"
    """No model is ever called."""


class AgentOptions(BaseModel):
    """The `agent` section of the settings, where each is explained."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    executor: str
    temperature: float = Field(ge=0, le=2)
    max_iterations: int = Field(ge=1)
    log_tokens: bool
    mode: Mode
    allow_judged: bool
    check_timeout: float = Field(gt=0)
    device_timeout: float = Field(gt=0)
    screenshots: bool = True
    cost_limit_usd: float | None = Field(default=None, gt=0)
