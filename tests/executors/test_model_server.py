"""The scripted server must be able to fail a test, or the tests that rest on it prove nothing."""

import json

import openai
import pytest

from tests.rig.model_dialects import KEY
from tests.rig.model_server import Entry, ModelServer


def say(server, text, dialect="openai-compatible", **request):
    with openai.OpenAI(base_url=server.base_url(dialect), api_key=KEY, max_retries=0) as client:
        messages = [{"role": "system", "content": "Answer in JSON."}, {"role": "user", "content": text}]
        return client.chat.completions.create(model="m", messages=messages, max_tokens=9, **request).choices[0]


def test_a_script_is_played_from_a_file(tmp_path):
    script = tmp_path / "script.json"
    script.write_text(json.dumps([{"expectMessage": "Tap", "thinkDurationMS": 1, "responseMessage": {"a": 1}}]))
    with ModelServer(script) as server:
        assert say(server, "Tap Pay").message.content == '{"a": 1}'


def test_a_function_can_stand_in_for_a_script():
    with ModelServer(lambda text: Entry(truncated=True) if text == "long" else text.upper()) as server:
        assert say(server, "hi").message.content == "HI"
        assert say(server, "long").finish_reason == "length"


@pytest.mark.parametrize(("script", "words"), [([{"expectMessage": "Swipe"}], "expected 'Swipe'"), ([], "no entry")])
def test_a_request_that_the_script_does_not_expect_fails_the_test(script, words):
    with pytest.raises(AssertionError, match=words), ModelServer(script) as server:
        say(server, "Tap Pay")


def test_entries_left_over_fail_the_test():
    with pytest.raises(AssertionError, match="left over"), ModelServer([{}, {}]) as server:
        say(server, "Tap Pay")


def test_a_request_that_the_provider_would_turn_down_fails_the_test():
    schema = {"type": "json_schema", "json_schema": {"name": "a", "schema": {"type": "object"}}}
    with pytest.raises(AssertionError, match="response_format"), ModelServer([{}]) as server:
        say(server, "Tap Pay", "deepseek", response_format=schema)
