"""Request bodies. Each is JSON whatever its Content-Type says, and keys that it does not know are ignored."""

from typing import Any, TypeVar

from litestar import Request
from litestar.exceptions import ClientException
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from mobiletester.cases.case import Case, parse_case
from mobiletester.runs.errors import OptionsError
from mobiletester.runs.job import RunOptions
from mobiletester.settings import explain

MAX_BODY = 1024 * 1024

AnyRequest = Request[Any, Any, Any]
Model = TypeVar("Model", bound=BaseModel)


class RunRequest(RunOptions, Case):
    """A case, with the options of its run."""


class CaseRequest(Case):
    """A case to save."""


async def read_json(request: AnyRequest) -> dict[str, object]:
    """An empty body counts as an empty object. PowerShell and Notepad put a byte order mark in front."""
    body = (await request.body()).removeprefix("\ufeff".encode())
    try:
        data = from_json(body, allow_inf_nan=False) if body.strip() else {}
    except ValueError as error:
        raise ClientException(f"Malformed JSON: {error}") from None
    if not isinstance(data, dict):
        raise ClientException("The body must be a JSON object, in { and }")
    return data


def parse(model: type[Model], data: dict[str, object]) -> Model:
    try:
        return model.model_validate({key: value for key, value in data.items() if value is not None})
    except ValidationError as error:
        raise OptionsError(explain(error)) from None


async def read_run(request: AnyRequest) -> tuple[Case, RunOptions]:
    data = await read_json(request)
    return parse_case(data), parse(RunOptions, data)
