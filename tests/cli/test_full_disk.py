"""A limit on the size of files stands in for a full disk."""

from contextlib import contextmanager

import pytest

resource = pytest.importorskip("resource")


@contextmanager
def files_up_to(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(
    ("command", "name", "sizes"),
    [
        (["heatmap", "--example"], "figure.pdf", range(1000, 14_000, 2500)),
        (["heatmap", "--example"], "figure.png", [1000]),
        (["rank", "--example"], "", [1000, 40_000]),
        (["evaluate", "iris", "-c", "LDA", "--no-cache"], "table.xlsx", [1000]),
    ],
)
def test_one_message_names_the_folder_and_earlier_output_stays(cli, tmp_path, command, name, sizes):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    assert cli(*command, "--out", tmp_path / name).status == 0
    before = contents()
    for size in sizes:
        with files_up_to(size):
            run = cli(*command, "--out", tmp_path / name)
        assert run.status == 1 and run.err.endswith(f"Error: {tmp_path}: File too large.\n")
        assert contents() == before
