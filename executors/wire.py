"""What every wire protocol takes and gives, whichever SDK carries it."""

from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any, Protocol

REFUSED = "the model refused to answer"
CUT_SHORT = "the answer was cut short at the token limit"


@dataclass(frozen=True, slots=True)
class Endpoint:
    url: str
    model: str
    key: str | None = field(repr=False)
    extra_body: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Request:
    instructions: str
    text: str
    jpeg: bytes | None
    """Goes before the text, so that a second request differs from the first only at its very end."""
    schema: dict[str, Any] | None
    """None where the provider cannot take one, and the instructions hold it."""
    temperature: float | None
    max_output_tokens: int

    @property
    def jpeg_base64(self) -> str:
        return b64encode(self.jpeg or b"").decode()


@dataclass(frozen=True, slots=True)
class Usage:
    """Input includes the tokens read from and written to the cache. Output includes thinking."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    usage: Usage
    problem: str | None = None


class Wire(Protocol):
    """A call is one HTTP request, with no retry and no time-out of its own. It raises `Failure`."""

    async def complete(self, request: Request) -> Completion: ...

    async def find_model(self) -> None: ...

    async def close(self) -> None: ...
