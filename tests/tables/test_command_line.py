import io
import json
import shlex
import subprocess
import sys

import pytest
import typer

from srdmeta.cli.reading import TableSource, takes_table
from srdmeta.errors import InputError

from .forms import CLEAN, FILES, TEXT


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
    assert (source.paths, table.values.shape) == ([], (11, 4))


@pytest.fixture
def doubtful(tmp_path):
    path = tmp_path / "test errors.csv"
    CLEAN.mask(CLEAN > 0.98).assign(**{"-n rows": range(150, 750, 50)}).to_csv(path)
    return path


def test_one_message_ends_with_a_command_that_runs(cli, doubtful):
    refused = cli("rank", doubtful, "--json")
    assert (refused.status, refused.out) == (2, "")
    assert all(
        part in refused.err for part in ("1. The numbers of -n rows", "2. The table is headed", "3. 1 result")
    )
    ranked = cli(*shlex.split(refused.err.splitlines()[-1])[1:])
    assert json.loads(ranked.out)["settings"]["direction"] == "lower is better"


def test_a_terminal_prompts_and_then_gives_the_command(cli, doubtful, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdin", Terminal("\nx\n2\n3\n"))
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert cli("rank", doubtful).status == 0
    shown = terminal.getvalue()
    assert shown.index("barley") < shown.index("1. not results") < shown.index("Type a number from 1 to 2")
    assert shown.strip().endswith('--exclude="-n rows" --higher-is-better --missing drop-rows')


def test_each_file_as_a_study(tmp_path):
    CLEAN.to_csv(tmp_path / "a.csv")
    CLEAN[["LDA", "kNN"]].rename_axis("RMSE").to_csv(tmp_path / "b.csv")
    with pytest.raises(InputError, match=r"b: The table is headed 'RMSE'"):
        TableSource([str(tmp_path)]).read_each()
    studies = TableSource([str(tmp_path)], lower_in=["b.csv"], exclude=["QDA"]).read_each()
    assert {name: (len(each.methods), each.higher_is_better.all()) for name, each in studies.items()} == {
        "a": (4, True),
        "b": (2, False),
    }
    with pytest.raises(InputError, match="Did you mean 'QDA'"):
        TableSource([str(tmp_path)], lower_in=["b.csv"], exclude=["qda"]).read_each()


def test_long_format():
    options = ["--score-column", "score", "--method-column", "task", "--row-column", "model"]
    assert run(FILES / "long_repeats.csv", *options)[1].to_frame().shape == (5, 12)


@pytest.mark.parametrize(
    "arguments", [[], ["--example", "t.csv"], ["--example", "--lower-is-better", "--lower-in", "a"]]
)
def test_conflicts(arguments):
    with pytest.raises(InputError, match=r"either|Name a table"):
        run(*arguments)


def test_loads_no_numerical_library():
    code = "import sys, srdmeta.cli.reading; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
