"""Every example in a docstring runs, and every public function and estimator has one."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from sklearn.base import BaseEstimator

import srdmeta

PACKAGE = Path(srdmeta.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
PUBLIC = {
    f"{package.__name__}.{name}": value
    for package in (srdmeta, srdmeta.plot, srdmeta.classifiers)
    for name in package.__all__
    if inspect.isfunction(value := getattr(package, name))
    or (inspect.isclass(value) and issubclass(value, BaseEstimator))
}


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    flags = doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    failed, tried = doctest.testmod(
        import_module(module), optionflags=flags, extraglobs={"srdmeta": srdmeta, "np": np, "pd": pd}
    )
    plt.close("all")
    assert tried and not failed


@pytest.mark.parametrize("name", PUBLIC)
def test_public_names_have_parameters_and_examples(name):
    text = inspect.cleandoc(PUBLIC[name].__doc__ or "")
    needed = {"Examples", "Parameters"} if inspect.signature(PUBLIC[name]).parameters else {"Examples"}
    assert needed <= set(re.findall(r"^(\w+)\n-{3,}$", text, re.MULTILINE))
    assert ">>> " in text
