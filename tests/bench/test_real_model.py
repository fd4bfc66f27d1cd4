"""Benchmarks run on simulated time, and a real model's retries and deadlines must not."""

import pytest
import yaml

from bench.models import real_model
from devices.virtual import App
from devices.virtual.widgets import Button, Page
from executors import ProviderError
from tests.rig.answers import act
from tests.rig.harness import AgentHarness
from tests.rig.model_server import Entry, ModelServer


@pytest.fixture
def run_with(tmp_path, monkeypatch):
    def run(script, **spec):
        with ModelServer(script) as server:
            settings = server.settings("DeepSeekV4Flash")
            settings["executors"]["DeepSeekV4Flash"] |= spec
            (config := tmp_path / "settings.yaml").write_text(yaml.safe_dump(settings))
            for name, value in server.environ.items():
                monkeypatch.setenv(name, value)
            harness = AgentHarness(App("com.example.pay", home=lambda _: Page("Cart", [Button("Pay")])))
            return harness.run("Tap Pay", mode="model", executor=real_model("DeepSeekV4Flash", config)())

    return run


def test_a_provider_that_is_busy_is_asked_again(run_with):
    assert run_with([Entry(status=503, retry_after=0.01), Entry(response_message=act("tap", "Pay"))]).passed


def test_a_provider_that_hangs_ends_the_run_with_an_error(run_with):
    error = run_with(lambda _: Entry(think_duration_ms=600_000), timeout=0.2, retry_for=0).error
    assert isinstance(error, ProviderError) and "did not answer in time" in str(error)
