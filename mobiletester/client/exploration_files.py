"""Writes the files of an exploration to a folder, without replacing anything."""

import asyncio
import os
import re
from collections.abc import Mapping
from itertools import chain, count
from pathlib import Path

from mobiletester.client.explorations import ExplorationClient
from mobiletester.runs.errors import ServerError

FOLDERS = ("screens", "smoke", "findings", "recordings")

_UNSAFE_NAME = re.compile(r"^\.*$|[\0-\x1f\\:]")


async def save_exploration(explorations: ExplorationClient, id: str, folder: str | Path) -> Path:
    """Returns the folder that has the files. It is a new one inside `folder` if a name that they need is taken."""
    files = await explorations.files(id)
    for path in files:
        parts = path.split("/")
        if parts[0] not in FOLDERS or any(map(_UNSAFE_NAME.search, parts)):
            raise ServerError(f"Exploration {id} has a file with the unusable path {path[:200]!r}. None was written.")
    return await asyncio.to_thread(_write, files, Path(folder))


def taken_names(folder: Path) -> list[str]:
    """What the folder already has, of the folders that an exploration writes."""
    return [name for name in FOLDERS if os.path.lexists(folder / name)]


def _write(files: Mapping[str, bytes], folder: Path) -> Path:
    # Two explorations in one folder would make a suite that neither has replayed.
    others = (folder / f"exploration-{number}" for number in count(2))
    folder = next(chain([] if taken_names(folder) else [folder], (one for one in others if not os.path.lexists(one))))
    try:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(data)
    except (OSError, UnicodeError) as error:
        raise OSError(f"Cannot write to {folder}: {getattr(error, 'strerror', error)}.") from None
    return folder
