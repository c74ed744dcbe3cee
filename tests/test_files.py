import errno
import json
import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from srdmeta import InputError
from srdmeta.files import replacing, staged

MANIFEST = ".manifest.json"
OLD = {"a.html": "old", "book.xlsx": "old", "sub/b.csv": "old", "sub/stale.pdf": "old"}
NEW = {"a.html": "new", "added.txt": "new", "book.xlsx": "new", "sub/b.csv": "new"}


def write(folder, files, **options):
    with replacing(folder, MANIFEST, **options) as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_run_replaces_the_earlier_one_and_nothing_else(tmp_path):
    write(tmp_path, OLD)
    (tmp_path / "sub" / "mine.pdf").write_text("mine")
    write(tmp_path, NEW)
    found = contents(tmp_path)
    assert json.loads(found.pop(MANIFEST)) == {"format": 1, "files": sorted(NEW)}
    assert found == NEW | {"sub/mine.pdf": "mine"}


@pytest.mark.parametrize("locked", OLD)
def test_a_file_that_is_open_on_windows_is_named_and_nothing_changes(tmp_path, monkeypatch, locked):
    def replace(source, destination):
        if tmp_path / locked in (source, destination):
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        return os.replace(source, destination)  # noqa: PTH105

    write(tmp_path, OLD)
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(PermissionError, match="close it") as error:
        write(tmp_path, NEW)
    assert error.value.filename == str(tmp_path / locked)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize("step", range(10))
def test_an_interruption_at_any_move_changes_nothing(tmp_path, monkeypatch, step, after):
    calls = iter(range(100))

    def replace(source, destination):
        now = next(calls) == step
        if after or not now:
            os.replace(source, destination)  # noqa: PTH105
        if now:
            raise KeyboardInterrupt

    write(tmp_path, OLD)
    before = contents(tmp_path)
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_an_interruption_just_after_a_single_file_is_replaced_keeps_it(tmp_path, monkeypatch):
    def replace(source, destination):
        os.replace(source, destination)  # noqa: PTH105
        monkeypatch.undo()
        raise KeyboardInterrupt

    (tmp_path / "table.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(KeyboardInterrupt), staged(tmp_path) as scratch:
        (scratch / "table.csv").write_text("new")
    assert contents(tmp_path) == {"table.csv": "new"}


def test_a_file_in_the_way_stops_the_run_before_its_work(tmp_path):
    (tmp_path / "a.html").write_text("mine")
    with (
        pytest.raises(InputError, match=r"a\.html would be"),
        replacing(tmp_path, MANIFEST, expected=["a.html"]),
    ):
        pytest.fail("the work began")
    with pytest.raises(InputError, match=r"a\.html would be"):
        write(tmp_path, NEW)
    assert contents(tmp_path) == {"a.html": "mine"}


def test_a_stale_file_that_is_the_input_stops_the_run(tmp_path):
    write(tmp_path, OLD)
    with pytest.raises(InputError, match="is an input"):
        write(tmp_path, NEW, inputs=[tmp_path / "sub/stale.pdf"])
    assert contents(tmp_path).items() >= OLD.items()


def test_a_manifest_removes_nothing_outside_its_folder(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "thesis.tex").write_text("mine")
    listed = ["../thesis.tex", str(tmp_path / "thesis.tex"), "", ".."]
    (tmp_path / "out" / MANIFEST).write_text(json.dumps({"format": 1, "files": listed}))
    write(tmp_path / "out", NEW)
    assert (tmp_path / "thesis.tex").read_text() == "mine"


def test_the_scratch_folder_has_ordinary_permissions(tmp_path):
    """On Windows, files keep the permissions of the folder that they were made in."""
    (tmp_path / "plain").mkdir()
    with staged(tmp_path) as scratch:
        modes = {stat.S_IMODE(path.stat().st_mode) for path in (scratch, scratch.parent, tmp_path / "plain")}
    assert len(modes) == 1


def test_what_a_killed_run_left_is_cleared_but_not_while_it_runs(tmp_path):
    code = (
        "import sys; from srdmeta.files import staged\nwith staged(sys.argv[1]): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as other:
        other.stdout.readline()
        its_own = set(tmp_path.iterdir())
        write(tmp_path, OLD)
        assert its_own and its_own < set(tmp_path.iterdir())
        other.kill()
    write(tmp_path, OLD)
    assert {path.name for path in tmp_path.iterdir()} == {MANIFEST, "a.html", "book.xlsx", "sub"}


def test_what_a_killed_run_of_the_first_release_left_is_cleared(tmp_path):
    for part in ("figures", "tables"):
        (tmp_path / ".srdmeta-k3x_9qzt" / part).mkdir(parents=True)
    (tmp_path / ".srdmeta-my_cache").mkdir()
    write(tmp_path, OLD)
    assert [path.name for path in tmp_path.glob(".srdmeta-*")] == [".srdmeta-my_cache"]
