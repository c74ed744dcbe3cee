"""The examples in the docs run, and the README shows what the program prints."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from srdmeta.cli.reading import EXAMPLE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    return [(language, code) for language, code in fenced if language in languages]


@each_page
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(EXAMPLE, tmp_path / "results.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    names = {"__name__": "__docs__"}
    for language, code in blocks(page, "python", "sh"):
        if language == "python":
            exec(code, names)
        else:
            run = subprocess.run(
                ["bash", "-ec", code], env=os.environ | {"PATH": path}, capture_output=True, text=True
            )
            assert run.returncode == 0, f"{code}\n{run.stderr}"


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_shows_real_output(cli):
    ((_, commands),), ((_, shown),) = blocks(PAGES[0], "console"), blocks(PAGES[0], "text")
    table = re.search(r"run\.py rank (\S+)", commands)[1]
    assert " ".join(shown.split()) in " ".join(cli("rank", ROOT / table).out.split())
