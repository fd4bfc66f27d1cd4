import gc
import weakref

import pytest

from devices import Screenshot
from devices.virtual import App
from devices.virtual.widgets import Button, Page, Text
from mobiletester.runs.event_log import RunEventLog
from tests.rig.answers import act
from tests.rig.harness import AgentHarness
from tests.rig.server import case, finished, lab_in, until


@pytest.mark.parametrize("text", ["Welcome", "Goodbye"])
def test_a_run_frees_its_decoded_screenshots_without_a_garbage_collection(text, monkeypatch):
    decode, images = Screenshot.image, []

    def watched(*arguments):
        images.append(weakref.ref(image := decode(*arguments)))
        return image

    monkeypatch.setattr(Screenshot, "image", watched)
    app = AgentHarness(App("com.example.app", home=lambda _: Page("Home", [Text("Welcome"), Button("Go", print)])))
    gc.disable()
    try:
        ran = app.run("Move on", f'Verify "{text}" is visible', model=[act("tap", "Go")], screenshots=True)
        assert ran.statuses == ["passed", "passed" if text == "Welcome" else "failed"]
        assert images and not any(image() for image in images)
    finally:
        gc.enable()


async def test_a_finished_run_is_freed_without_a_garbage_collection(tmp_path, monkeypatch):
    logs, create = [], RunEventLog.__init__

    def watched(log, *arguments, **options):
        logs.append(weakref.ref(log))
        create(log, *arguments, **options)

    monkeypatch.setattr(RunEventLog, "__init__", watched)
    async with lab_in(tmp_path) as lab:
        gc.disable()
        try:
            assert (await finished(lab, case("Tap Login", 'Verify "Submit" is visible'))).status == "passed"
            await until(lambda: not logs[0]())
        finally:
            gc.enable()
