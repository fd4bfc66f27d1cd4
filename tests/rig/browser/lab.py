"""The whole product on a browser phone, with a model that answers each step from a table."""

from contextlib import asynccontextmanager

from tests.rig.answers import asked_about, is_parse, parse_answer
from tests.rig.model_server import ModelServer
from tests.rig.server import lab_in

EXECUTOR = "DeepSeekV4Flash"


class LentDevice:
    """A device that outlives the lab, which would otherwise end its browser while the next test starts."""

    def __init__(self, device):
        self._device = device

    def __getattr__(self, name):
        return getattr(self._device, name)

    def release(self):
        pass


@asynccontextmanager
async def scripted_lab(folder, device, answers):
    """`answers` has a list for each step that the model may be asked about. All must be used, in their order.

    Its keys also say how each step is parsed, as `tests.rig.answers` describes. In place of the table, a function
    from a request's text to its answer is the whole script.
    """
    left = {} if callable(answers) else {step: list(items) for step, items in answers.items()}

    def answer(request):
        return parse_answer(request, answers) if is_parse(request) else left[asked_about(request)[1]].pop(0)

    with ModelServer(answers if callable(answers) else answer) as model:
        # A busy machine is slow to draw. Only a check that fails waits this long.
        agent = {"executor": EXECUTOR, "check_timeout": 4, "screenshots": False}
        config = {**model.settings(EXECUTOR), "agent": agent}
        async with lab_in(folder, [LentDevice(device)], config=config, environ=model.environ, server=False) as lab:
            yield lab
    assert not any(left.values()), f"Answers are left over: {left}"


def format_run(run):
    """For the message of an assertion."""
    return "\n".join(f"{step.status} [{step.text}] {step.reason}" for step in run.steps) + f"\n{run.reason}"
