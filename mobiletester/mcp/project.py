"""The caller's project: the one folder in which tools read and write case files."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mobiletester.agent import write_recording
from mobiletester.cases.case import Case, CaseError
from mobiletester.cases.files import case_files, file_stem, read_case_file, read_cases
from mobiletester.runs.authoring.messages import CaseFiles

CASES = "cases"
RECORDINGS = "recordings"


@dataclass(slots=True)
class Project:
    root: Path
    """An absolute path without symbolic links."""
    recordings: Path
    flags: list[str] = field(default_factory=list)
    """The flags with which `mobiletester run` uses the same devices and recordings."""
    _written: dict[Path, CaseFiles] = field(default_factory=dict)

    def read(self, paths: Sequence[str]) -> list[Case]:
        given = [self._inside(path) for path in paths]
        for file in (file for path in given for file in case_files(path)):
            self._inside(str(file))
        return read_cases(given)

    def case_file(self, name: str, path: str) -> Path:
        file = self._inside(path or f"{CASES}/{file_stem(name)}.yaml")
        is_hidden = any(part.startswith(".") for part in file.relative_to(self.root).parts)
        if is_hidden or file.suffix not in (".yaml", ".yml"):
            raise CaseError(f"The path must end in .yaml and have no hidden part, such as {CASES}/sign-in.yaml.")
        # Learning this after the recording is written would leave that behind, and its name taken.
        folder = next(each for each in file.parents if each.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
            raise CaseError(f"{self.name(folder)} is not a folder that can be written to. Choose another path.")
        return file

    def is_own(self, file: Path, case: CaseFiles) -> bool:
        """Whether this process saved the same case there, and nobody has edited it since."""
        written = self._written.get(file)
        if not (written and written.id == case.id and file.is_file()):
            return False
        return file.read_text(encoding="utf-8", errors="replace") == written.yaml

    def require_free(self, file: Path, case: CaseFiles, *, replace: bool) -> None:
        recordings = [each for each in self._recording_files(case) if each.exists()]
        if not replace and file.exists():
            raise CaseError(f"{self.name(file)} exists. Choose another path, or give overwrite: true to replace it.")
        if not replace and recordings:
            raise CaseError(
                f"Another case has this name, and its recording is {self.name(recordings[0])}. "
                "Choose another name, or give overwrite: true to replace that recording."
            )
        if file.exists() and not _holds_one_case(file):
            raise CaseError(f"{self.name(file)} is not the file of one case, so it is kept. Choose another path.")

    def write(self, file: Path, case: CaseFiles) -> list[str]:
        """Returns the names of the files."""
        texts = self._recording_files(case) | {file: case.yaml}
        for each, text in texts.items():
            write_recording(each, text)
        self._written[file] = case
        return [self.name(each) for each in reversed(texts)]

    def command(self, file: Path) -> str:
        name = self.name(file)
        return shlex.join(["mobiletester", "run", "./" * name.startswith("-") + name, "--mode", "replay", *self.flags])

    def name(self, path: Path) -> str:
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def _inside(self, path: str) -> Path:
        if not (resolved := (self.root / path).resolve()).is_relative_to(self.root):
            raise CaseError(f"{path[:200]} is outside the project, {self.root}. Give a path inside it.")
        return resolved

    def _recording_files(self, case: CaseFiles) -> dict[Path, str]:
        folder = self.recordings.resolve()
        files = {(folder / path).resolve(): text for path, text in case.recordings.items()}
        if not all(file.is_relative_to(folder) and file.suffix == ".yaml" for file in files):
            raise CaseError(f"The recording would be written outside {self.name(folder)}. Remove the link in it.")
        return files


def _holds_one_case(file: Path) -> bool:
    try:
        return len(read_case_file(file)) == 1
    except CaseError:
        return False
