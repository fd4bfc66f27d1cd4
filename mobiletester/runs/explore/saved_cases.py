"""Saves the cases that an exploration wrote among the saved cases, with their recordings."""

import asyncio
from collections.abc import Mapping, Sequence
from pathlib import Path

from devices import Platform
from mobiletester.agent import Recordings, write_recording
from mobiletester.cases.case import Case
from mobiletester.cases.files import parse_cases
from mobiletester.reports.exploration import Exploration
from mobiletester.runs.errors import ConflictError, NotFoundError, StoreError
from mobiletester.runs.store.cases import CaseStore, SavedCase
from mobiletester.runs.store.shared_steps import resolved

_WRITTEN = Recordings(Path("recordings"))


async def save_written_cases(
    exploration: Exploration,
    chosen: Sequence[str] | None,
    files: Mapping[str, bytes],
    store: CaseStore,
    recordings: Recordings,
) -> list[SavedCase]:
    """No saved case and no recording is replaced. A case that is already saved, unchanged, is not saved again."""
    paths, existing, shared = _paths(exploration, chosen), await store.find(), await store.shared.definitions()

    def read() -> list[tuple[Case, SavedCase | None]]:
        known = {_content(resolved(each.case(), shared)): each for each in existing}
        return [(case, known.get(_content(case))) for path in paths for case in parse_cases(path, files[path])]

    pairs = await asyncio.to_thread(read)
    added = iter(await store.add([case for case, same in pairs if not same]))
    saved = [same or next(added) for _, same in pairs]
    for (written, _), case in zip(pairs, saved, strict=True):
        await asyncio.to_thread(_copy_recordings, written, case, files, recordings)
    return saved


def _paths(exploration: Exploration, chosen: Sequence[str] | None) -> list[str]:
    smoke = [case.file for case in exploration.suite]
    written = {*smoke, *(finding.case.file for finding in exploration.findings)}
    for path in chosen or ():
        if path not in written:
            raise NotFoundError(f"Exploration {exploration.id} wrote no case {path[:200]}. Give the `file` of one.")
    if chosen is None and not smoke:
        raise ConflictError(f"Exploration {exploration.id} has no smoke suite. Let one run to its end.")
    return list(dict.fromkeys(smoke if chosen is None else chosen))


def _content(case: Case) -> str:
    return case.model_dump_json(exclude={"id"})


def _copy_recordings(written: Case, saved: Case, files: Mapping[str, bytes], recordings: Recordings) -> None:
    for platform in Platform:
        source, target = _WRITTEN.path(written, platform), recordings.path(saved, platform)
        try:
            if (data := files.get(source.as_posix())) and not target.exists():
                write_recording(target, data.decode())
        except OSError as error:
            raise StoreError(
                f"Cannot write {target} ({error.strerror}). Make the recordings folder writable, and save again."
            ) from None
