"""System programs that some tests need."""

import os
import shutil

import pytest


def require_program(*names):
    """The path of the first of these on PATH. Without one the test skips, except in CI, where it fails."""
    for name in names:
        if path := shutil.which(name):
            return path
    reason = f"{names[0]} is not installed"
    if os.environ.get("REQUIRE_PROGRAMS"):
        pytest.fail(reason)
    pytest.skip(reason)
