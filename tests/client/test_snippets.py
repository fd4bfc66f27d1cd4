"""The snippets of docs/python.md, run on the simulated phones."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree, html

from tests.rig.forked import ServerProcess
from tests.rig.server import HANG_GUARD, write_case

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
SNIPPETS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.slow
def test_every_snippet_runs_and_writes_its_reports(tmp_path):
    write_case(tmp_path / "cases/home.json")
    environ = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "MOBILETESTER_DATA_DIR": str(tmp_path / "own")}
    with ServerProcess(tmp_path) as server:
        snippets = [snippet.replace("http://127.0.0.1:8080", server.url) for snippet in SNIPPETS]
        assert all("virtual=True" in snippet or server.url in snippet for snippet in snippets)
        # One process pays for the imports, and each snippet has a namespace of its own.
        program = f"for snippet in {snippets!r}: exec(snippet, {{}})"
        done = subprocess.run(
            [sys.executable, "-c", program],
            cwd=tmp_path,
            env=environ,
            capture_output=True,
            text=True,
            timeout=HANG_GUARD,
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, "passed home\n", "")
        suite = json.loads((tmp_path / "out/suite.json").read_bytes())
        assert suite["status"] == "passed" and server.client.get(f"/suites/{suite['id']}").json() == suite
    for name in ("junit.xml", "async.xml"):
        assert etree.parse(tmp_path / "out" / name).xpath("//testcase[not(failure | error)]/@name") == ["home"]
    assert html.parse(tmp_path / "out/report.html").xpath("//img")
    assert list((tmp_path / "out/explored/smoke").glob("*.yaml"))
