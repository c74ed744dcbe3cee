import io
import subprocess
import sys

import pytest
import typer

from srdmeta.cli.reading import TableSource, takes_table
from srdmeta.errors import InputError

from .forms import FILES, TEXT


def run(*arguments):
    app = typer.Typer()

    @app.command()
    @takes_table
    def command(source: TableSource, top: int = 3):
        seen.extend([source, source.read(), top])

    seen = []
    app([str(argument) for argument in arguments], standalone_mode=False)
    return seen


def test_example_and_own_options():
    source, table, top = run("--example", "--top", 5, "--lower-is-better")
    assert (source.name, table.values.shape, top, table.higher_is_better.any()) == (
        "gromski2014.csv",
        (18, 7),
        5,
        False,
    )


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    source, table, _ = run("-", "--exclude", "LDA", "--exclude", "rice")
    assert (source.path, table.values.shape) == (None, (11, 4))


def test_worst_follows_the_direction_of_each_row():
    _, table, _ = run(FILES / "missing_marks.csv", "--missing", "worst", "--lower-in", "flax")
    assert (table.values[3, 1], table.values[8, 4]) == (0.71, 0.88)


def test_long_format():
    options = ["--score-column", "score", "--method-column", "task", "--row-column", "model"]
    assert run(FILES / "long_repeats.csv", *options)[1].values.shape == (5, 12)


@pytest.mark.parametrize(
    "arguments", [[], ["--example", "t.csv"], ["--example", "--lower-is-better", "--lower-in", "a"]]
)
def test_conflicts(arguments):
    with pytest.raises(InputError, match=r"either|Name a table"):
        run(*arguments)


def test_loads_no_numerical_library():
    code = "import sys, srdmeta.cli.reading; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
