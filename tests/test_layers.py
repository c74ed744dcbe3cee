"""Imports run one way."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import srdmeta

PACKAGE = Path(srdmeta.__file__).parent
LAYERS = [
    *["text", "docstrings", "errors", "progress", "files", "scores"],
    *[
        "tables",
        "kernels",
        "analysis",
        "classifiers",
        "plot",
        "report",
        "evaluation",
        "studies",
        "cli",
        "__main__",
    ],
]
CONVENIENCES = {("analysis/compare.py", "report"), ("analysis/pooling/result.py", "report")}  # .save


def imported_layers(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("srdmeta."))


def test_no_layer_imports_a_later_one():
    backwards = set()
    for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}:
        name = path.relative_to(PACKAGE)
        earlier = ["__version__", *LAYERS[: LAYERS.index(name.parts[0].removesuffix(".py")) + 1]]
        backwards |= {(name.as_posix(), layer) for layer in imported_layers(path) if layer not in earlier}
    assert backwards == CONVENIENCES


def test_ranking_loads_none_of_the_slow_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "srdmeta", "rank", "--example"]
    loaded = {
        line.split()[-1]
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "numba" in loaded
    assert not loaded & {"sklearn", "matplotlib", "seaborn", "statsmodels", "scipy.stats", "jinja2"}


def test_every_public_name_loads():
    assert all(getattr(srdmeta, name) is not None for name in srdmeta.__all__)
