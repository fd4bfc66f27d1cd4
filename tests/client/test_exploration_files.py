import pytest

from mobiletester import save_exploration
from mobiletester.runs.errors import ServerError

FILES = {"smoke/home.yaml": b"new", "recordings/com.example.notes/android/home.yaml": b"steps"}


class Holding:
    def __init__(self, files):
        self._files = files

    async def files(self, id):
        return self._files


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


async def test_files_go_beside_the_users_own(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    assert await save_exploration(Holding(FILES), "a1", tmp_path) == tmp_path
    assert contents(tmp_path) == FILES | {"notes.txt": b"mine"}


async def test_a_name_that_is_taken_sends_all_files_to_a_new_folder(tmp_path):
    (tmp_path / "smoke").mkdir()
    (tmp_path / "smoke/home.yaml").write_bytes(b"mine")
    folders = [await save_exploration(Holding(FILES), "a1", tmp_path) for _ in range(2)]
    assert folders == [tmp_path / "exploration-2", tmp_path / "exploration-3"]
    assert list(map(contents, folders)) == [FILES, FILES] and contents(tmp_path / "smoke") == {"home.yaml": b"mine"}


@pytest.mark.parametrize("path", ["../a", "smoke/../../a", "/smoke/a", "smoke/..\\a", "smoke/c:a", "smoke//a", ".env"])
async def test_a_path_outside_its_folders_is_refused_before_anything_is_written(tmp_path, path):
    with pytest.raises(ServerError, match="unusable path"):
        await save_exploration(Holding(FILES | {path: b""}), "a1", tmp_path / "out")
    assert contents(tmp_path) == {}
