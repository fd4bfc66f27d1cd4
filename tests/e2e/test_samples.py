"""The sample suite, unchanged, on every way of reaching a phone."""

from importlib.resources import files
from pathlib import Path

from devices.virtual import SHOP_ID, shop_apps
from mobiletester.cases.files import read_cases
from tests.rig.every_stack import attach, react_native, stack  # noqa: F401
from tests.rig.server import finished, lab_in


async def test_the_sample_suite_passes_but_for_its_seeded_bug(attach, tmp_path):  # noqa: F811
    handset, device = attach(*shop_apps())
    runs, states = {}, {}
    async with lab_in(tmp_path, [device], config={"agent": {"check_timeout": 5, "screenshots": False}}) as lab:
        for case in read_cases([Path(str(files("mobiletester") / "samples"))]):
            runs[case.name] = await finished(lab, case)
            states[case.name] = handset.apps[SHOP_ID].state

    bug = runs.pop("Cart total (seeded bug)")
    assert {name: run.reason for name, run in runs.items() if run.status != "passed"} == {}
    assert (bug.status, "Total: $49.00" in bug.reason) == ("failed", True)
    assert (states["Login"].user, states["Wrong password"].user) == ("test@example.com", None)
    assert (states["Cart total"].total(), states["Find a product"].query) == (8820, "kettle")
    assert [(order.name, order.total) for order in states["Guest checkout"].orders] == [("Test Guest", 1800)]
