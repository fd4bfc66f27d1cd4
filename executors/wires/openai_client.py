"""The client and the errors that OpenAI's two protocols share."""

from collections.abc import Iterator
from contextlib import contextmanager

import openai

from executors.failure import Failure
from executors.wire import Endpoint


def open_client(endpoint: Endpoint) -> openai.AsyncOpenAI:
    # Given no key, the SDK would send OPENAI_API_KEY to somebody else's server.
    return openai.AsyncOpenAI(api_key=endpoint.key or "none", base_url=endpoint.url, max_retries=0, timeout=None)


@contextmanager
def failures() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise Failure.from_response(error.status_code, error.body, error.response.headers) from error
    except openai.APIConnectionError as error:
        raise Failure.from_connection(error) from error
