"""Fixtures that run a test on every way of reaching a phone, with native and with React Native trees.

A stack is a file in `stacks/` with `PLATFORM` and a context manager `connect(handset)` that gives a `Device`. It counts
as slow unless it sets `SLOW = False`. Import the fixtures into a conftest.py:

    from tests.rig.every_stack import attach, react_native, stack  # noqa: F401

    def test_paying(attach):
        handset, device = attach(App(...))

A test for which the shape of the tree is beside the point is marked `@native_only`.
"""

import importlib
from contextlib import ExitStack
from pathlib import Path

import pytest

from devices.virtual import Handset

STACKS = {
    path.stem: importlib.import_module(f"tests.rig.stacks.{path.stem}")
    for path in sorted(Path(__file__).with_name("stacks").glob("*.py"))
}

native_only = pytest.mark.parametrize("react_native", [False], ids=["native"])


@pytest.fixture(
    params=[
        pytest.param(module, id=name, marks=[pytest.mark.slow] if getattr(module, "SLOW", True) else [])
        for name, module in STACKS.items()
    ]
)
def stack(request):
    return request.param


@pytest.fixture(params=[False, True], ids=["native", "react-native"])
def react_native(request):
    return request.param


@pytest.fixture
def attach(stack, react_native):
    """Install apps on a new handset and connect to it. Options, such as `clock`, go to the `Handset`."""
    with ExitStack() as connections:

        def attach(*apps, **options):
            handset = Handset(stack.PLATFORM, apps, react_native=react_native, **options)
            return handset, connections.enter_context(stack.connect(handset))

        yield attach
