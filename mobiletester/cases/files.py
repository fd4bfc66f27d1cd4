"""Case files on disk and in uploads: reading YAML, JSON and Gherkin, and writing YAML."""

import logging
import os
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path, PurePath

import yaml
from pydantic import TypeAdapter

from devices import Platform
from mobiletester.cases.case import Case, CaseError
from mobiletester.cases.document import JSON_LITERAL, Document, read_json, read_yaml
from mobiletester.cases.examples import read_examples
from mobiletester.cases.expansion import CaseFileExpander, Check, OtherFiles, Warn
from mobiletester.cases.feature import read_feature
from mobiletester.cases.identity import with_ids
from mobiletester.cases.reading import MAX_FILE, collect_within_limits, decode, error_at
from mobiletester.cases.shared_steps import extract_shared, used_names
from mobiletester.cases.steps import CaseStep

log = logging.getLogger(__name__)

_DOCUMENT_READERS = {".yaml": read_yaml, ".yml": read_yaml, ".json": read_json}
_SUFFIXES = (*_DOCUMENT_READERS, ".feature")
_SHARED = TypeAdapter(dict[str, tuple[CaseStep, ...]])
_KEY_ORDER = {"id": -2, "name": -1, "shared": 1, "setup": 2, "steps": 3, "teardown": 4}
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_MAX_STEM = 50  # At four bytes a character, this is within the 255 that file systems allow.


def read_cases(paths: Sequence[Path], *, package: str | None = None, check: Check | None = None) -> list[Case]:
    """The cases of these files and folders, in order. `package` is for the cases that name no app.

    Each case has an id. The `CaseError` has a line for each faulty file, and ignored content is logged. `check` is
    called with each case that is not skipped, and a `CaseError` that it raises gets the file and the line.
    """
    found, faults = [], []
    for path in {os.path.realpath(file): file for given in paths for file in case_files(given)}.values():
        try:
            found.append((path, _read_from_disk(path, package, check)))
        except CaseError as error:
            faults.append(str(error))
    if faults:
        raise CaseError("\n".join(faults))
    if not (cases := with_ids(found, log.warning)):
        raise CaseError(f"No cases in {', '.join(map(str, paths))}. Case files end in {', '.join(_SUFFIXES)}")
    return cases


def read_case_file(path: Path, *, package: str | None = None, check: Check | None = None) -> list[Case]:
    """Like `read_cases` for one file, but a file that only holds shared steps gives no cases."""
    return with_ids([(path, _read_from_disk(path, package, check))], log.warning)


def parse_cases(
    name: str,
    content: bytes,
    *,
    package: str | None = None,
    warn: Warn = log.warning,
    check: Check | None = None,
    saved_shared: Collection[str] = (),
) -> list[Case]:
    """The cases of an upload, whose `name` gives only its format. Nothing is read from disk.

    A `use` of a name in `saved_shared` that the upload does not define stays unresolved.
    """
    expander = CaseFileExpander(package, OtherFiles(_refuse_include, _refuse_examples), warn, check, saved_shared)
    if not (cases := _parse(name, content, package, expander)):
        raise error_at(name, None, "It holds no case. A case has a goal, a packageName and steps")
    return cases


def case_to_yaml(case: Case) -> str:
    return _to_yaml(_as_written(case))


def cases_to_yaml(cases: Sequence[Case], shared: Mapping[str, tuple[CaseStep, ...]] | None = None) -> str:
    """With `shared`, the file has those shared steps for all its cases, and a `use` that has steps keeps them."""
    if shared is None:
        return _to_yaml([_as_written(case) for case in cases])
    written = [_in_order(case.model_dump(mode="json", exclude_defaults=True)) for case in cases]
    table = _SHARED.dump_python(dict(shared), mode="json", exclude_defaults=True)
    return _to_yaml({"shared": table, "cases": written} if shared else written)


def write_cases(cases: Sequence[Case], folder: Path) -> list[Path]:
    """Write one YAML file for each case, named after it. No file is replaced: a name that is taken gets a number."""
    written: dict[Path, None] = {}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for case in cases:
            content, stem = case_to_yaml(case).encode(), file_stem(case.title)
            paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.yaml" for number in numbers[stem])
            written[next(path for path in paths if path not in written and _create_or_match(path, content))] = None
    except UnicodeEncodeError:
        raise CaseError("This system's file names cannot hold a case's title. Set PYTHONUTF8=1") from None
    except OSError as error:
        raise CaseError(f"Cannot write to {folder}: {error.strerror}. Choose another folder") from None
    return list(written)


def _as_written(case: Case) -> dict[str, object]:
    shared: dict[str, tuple[CaseStep, ...]] = {}
    written = extract_shared(case, shared) if used_names((*case.setup, *case.steps, *case.teardown)) else case
    data = written.model_dump(mode="json", exclude_defaults=True)
    if shared:
        data["shared"] = _SHARED.dump_python(shared, mode="json", exclude_defaults=True)
    return _in_order(data)


def _in_order(data: Mapping[str, object]) -> dict[str, object]:
    return {key: data[key] for key in sorted(data, key=lambda key: _KEY_ORDER.get(key, 0))}


def _to_yaml(data: object) -> str:
    return yaml.dump(data, None, _Dumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)


def _parse(name: str, content: bytes, package: str | None, expander: CaseFileExpander) -> list[Case]:
    if PurePath(name).suffix.lower() == ".feature":
        cases = collect_within_limits(name, read_feature(name, decode(name, content), package))
        if not cases:
            raise error_at(name, None, "It holds no scenario. Write one or remove the file")
        return cases
    documents = _documents(name, content)
    if not any(document.data for document in documents):
        raise error_at(name, None, "It is empty. A case has a goal, a packageName and steps")
    return collect_within_limits(name, expander.cases(documents))


def _documents(name: str, content: bytes) -> list[Document]:
    if not (reader := _DOCUMENT_READERS.get(PurePath(name).suffix.lower())):
        fix = "For a CSV or XLSX export, use `mobiletester import`"
        raise error_at(name, None, f"A case file's name ends in {', '.join(_SUFFIXES)}. {fix}")
    return reader(name, decode(name, content))


def case_files(path: Path) -> Iterator[Path]:
    """The path itself, or the case files in this folder at any depth."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long.
        yield path
        return
    for file in sorted(path.rglob("*")):
        is_hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
        if file.suffix.lower() in _SUFFIXES and not is_hidden and not file.is_dir() and not _is_recording(file):
            yield file


def _is_recording(file: Path) -> bool:
    """Whether the file is a recording kept beside the cases: APP/PLATFORM/NAME-DIGEST.yaml, with a version."""
    is_named_so = file.absolute().parent.name in tuple(Platform) and re.fullmatch(r".+-[0-9a-f]{8}\.yaml", file.name)
    return bool(is_named_so and re.search(rb"^version: \d", _read(file), re.MULTILINE))


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE + 1)  # Enough to tell that it is too large.
    except (OSError, ValueError) as error:
        raise error_at(str(path), None, f"{getattr(error, 'strerror', error)}. Check the path") from None


def _read_from_disk(path: Path, package: str | None, check: Check | None) -> list[Case]:
    expander = CaseFileExpander(package, OtherFiles(_include_from_disk, _examples_from_disk), log.warning, check)
    return _parse(str(path), _read(path), package, expander)


def _beside(name: str, relative: str) -> Path:
    # Normalize the path, or a cycle of includes through ".." would not be detected.
    return Path(os.path.normpath(Path(name).parent / relative))


def _include_from_disk(name: str, relative: str) -> list[Document]:
    path = _beside(name, relative)
    return _documents(str(path), _read(path))


def _examples_from_disk(name: str, relative: str) -> list[dict[str, str]]:
    if (path := _beside(name, relative)).suffix.lower() not in (".csv", ".tsv"):
        raise CaseError("examples takes a list of rows, or the path of a .csv file")
    return read_examples(str(path), _read(path))


def _refuse_include(name: str, relative: str) -> list[Document]:
    raise CaseError(f"An upload cannot include {relative}. Put its shared steps in this file")


def _refuse_examples(name: str, relative: str) -> list[dict[str, str]]:
    raise CaseError(f"An upload cannot read {relative[:200]}. List the rows under `examples`")


def file_stem(title: str) -> str:
    kept = "".join(character if unicodedata.category(character)[0] in "LMN" else " " for character in title.casefold())
    stem = "-".join(unicodedata.normalize("NFC", kept).split())[:_MAX_STEM].strip("-")
    return f"case-{stem}" if _WINDOWS_DEVICE.fullmatch(stem) else stem or "case"


def _create_or_match(path: Path, content: bytes) -> bool:
    """Create the file unless it exists. Returns whether it now has this content."""
    try:
        with path.open("xb") as file:
            file.write(content)
    except FileExistsError:
        return path.is_file() and path.read_bytes() == content
    return True


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        if tag.endswith(":str") and JSON_LITERAL.fullmatch(value):
            style = "'"
        # In any other style a line break takes several lines, and the rarer line breaks do not round-trip.
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)
