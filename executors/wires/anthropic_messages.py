"""Anthropic's Messages API."""

from collections.abc import Iterator
from contextlib import contextmanager

import anthropic
from anthropic.types import ImageBlockParam, Message, TextBlockParam

from executors.failure import Failure
from executors.wire import CUT_SHORT, REFUSED, Completion, Endpoint, Request, Usage

_PROBLEMS = {"end_turn": None, "refusal": REFUSED, "max_tokens": CUT_SHORT}


class AnthropicMessages:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.key, base_url=endpoint.url, max_retries=0, timeout=None
        )
        # The SDK imports a resource when it is first touched, which must not happen on the event loop.
        self._messages, self._models = self._client.messages, self._client.models

    async def complete(self, request: Request) -> Completion:
        content: list[ImageBlockParam | TextBlockParam] = []
        if request.jpeg:
            content.append(
                {"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": request.jpeg_base64}}
            )
        content.append({"type": "text", "text": request.text})
        extra = dict(self._endpoint.extra_body)
        if request.temperature is not None:
            # Only older models take one, so the SDK has dropped the argument.
            extra["temperature"] = request.temperature
        if request.schema:
            # It shares `output_config` with the effort, which a user may have set.
            output_format = {"type": "json_schema", "schema": anthropic.transform_schema(request.schema)}
            extra["output_config"] = {**extra.get("output_config", {}), "format": output_format}
        with _failures():
            message = await self._messages.create(
                model=self._endpoint.model,
                max_tokens=request.max_output_tokens,
                system=[{"type": "text", "text": request.instructions, "cache_control": {"type": "ephemeral"}}],
                messages=[{"role": "user", "content": content}],
                extra_body=extra,
            )
        return _completion(message)

    async def find_model(self) -> None:
        with _failures():
            await self._models.retrieve(self._endpoint.model)

    async def close(self) -> None:
        await self._client.close()


def _completion(message: Message) -> Completion:
    usage = message.usage
    read, written = usage.cache_read_input_tokens or 0, usage.cache_creation_input_tokens or 0
    return Completion(
        text="".join(block.text for block in message.content if block.type == "text"),
        usage=Usage(usage.input_tokens + read + written, usage.output_tokens, read, written),
        problem=_PROBLEMS.get(str(message.stop_reason), f"the answer ended with {message.stop_reason}"),
    )


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except anthropic.APIStatusError as error:
        raise Failure.from_response(error.status_code, error.body, error.response.headers) from error
    except anthropic.APIConnectionError as error:
        raise Failure.from_connection(error) from error
