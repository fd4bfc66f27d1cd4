"""OpenAI's Responses API."""

from openai import omit
from openai.types.responses import FunctionToolParam, Response, ResponseInputMessageContentListParam

from executors.failure import Cause, Failure
from executors.wire import CUT_SHORT, REFUSED, Completion, Endpoint, Request, Usage
from executors.wires.openai_client import failures, open_client

_INCOMPLETE = {"max_output_tokens": CUT_SHORT, "content_filter": REFUSED}


class OpenAIResponses:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = open_client(endpoint)
        # The SDK imports a resource when it is first touched, which must not happen on the event loop.
        self._responses, self._models = self._client.responses, self._client.models

    async def complete(self, request: Request) -> Completion:
        content: ResponseInputMessageContentListParam = []
        if request.jpeg:
            url = f"data:image/jpeg;base64,{request.jpeg_base64}"
            content.append({"type": "input_image", "image_url": url, "detail": "auto"})
        content.append({"type": "input_text", "text": request.text})
        # The pro models are documented to take functions but not `text.format`. Strict would require every field.
        answer: FunctionToolParam = {
            "type": "function",
            "name": "answer",
            "description": "Give your answer.",
            "parameters": request.schema,
            "strict": False,
        }
        with failures():
            response = await self._responses.create(
                model=self._endpoint.model,
                instructions=request.instructions,
                input=[{"role": "user", "content": content}],
                tools=[answer] if request.schema else omit,
                tool_choice={"type": "function", "name": "answer"} if request.schema else omit,
                temperature=omit if request.temperature is None else request.temperature,
                max_output_tokens=request.max_output_tokens,
                store=False,  # By default OpenAI keeps the app's screens for 30 days or more.
                extra_body=self._endpoint.extra_body,
            )
        if error := response.error:
            transient = error.code in ("server_error", "rate_limit_exceeded")
            raise Failure(Cause.BUSY if transient else Cause.REQUEST, error.message)
        calls = (item.arguments for item in response.output if item.type == "function_call")
        return Completion(next(calls, response.output_text), _usage(response), _problem(response))

    async def find_model(self) -> None:
        with failures():
            await self._models.retrieve(self._endpoint.model)

    async def close(self) -> None:
        await self._client.close()


def _usage(response: Response) -> Usage:
    if not (usage := response.usage):
        return Usage()
    cache = usage.input_tokens_details
    read, written = (cache.cached_tokens or 0, cache.cache_write_tokens or 0) if cache else (0, 0)
    return Usage(usage.input_tokens, usage.output_tokens, read, written)


def _problem(response: Response) -> str | None:
    if any(part.type == "refusal" for item in response.output if item.type == "message" for part in item.content):
        return REFUSED
    if response.status == "completed":
        return None
    ending = response.incomplete_details.reason if response.incomplete_details else response.status
    return _INCOMPLETE.get(str(ending), f"the answer ended with {ending}")
