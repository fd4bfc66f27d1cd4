"""Compiles the dashboard into the wheel, so that whoever installs the wheel needs no Node."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SOURCES = ("web", "mobiletester/samples")
_BUNDLE = "mobiletester/dashboard"


class DashboardHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A copy is built, which leaves a developer's node_modules and bundle alone.
        self._copy = tempfile.TemporaryDirectory()
        if version == "editable":
            return  # `make install` builds it in place.
        root = Path(self._copy.name)
        for source in _SOURCES:
            shutil.copytree(Path(self.root, source), root / source, ignore=shutil.ignore_patterns("node_modules"))
        try:
            for arguments in ("ci --include=dev --prefer-offline --no-audit --no-fund", "run build"):
                subprocess.run([shutil.which("npm") or "npm", *arguments.split()], cwd=root / "web", check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            self.app.display_warning(f"No dashboard in this wheel: it needs npm and Node 20.19 or later ({error}).")
        else:
            build_data["force_include"][str(root / _BUNDLE)] = _BUNDLE

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._copy.cleanup()
