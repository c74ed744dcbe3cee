import importlib
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import numpy as np
import pandas as pd
import psutil
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.pipeline import make_pipeline
from sklearn.random_projection import GaussianRandomProjection
from sklearn.tree import ExtraTreeClassifier

from srdmeta.errors import InputError
from srdmeta.evaluation import evaluate

UNSEEDED = {
    "trees": ExtraTreesClassifier(2),
    "nested": make_pipeline(GaussianRandomProjection(3), ExtraTreeClassifier()),
    "PLS-DA": "PLS-DA",
    "SIMCA": "SIMCA",
}
STUBBORN = """
class Stubborn:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return [{}] * len(X)
"""


def fatal(marker):
    """A tree that ends its worker at the first fit, or at every fit without a marker file."""
    tests = os.getpid()

    class Fatal(ExtraTreeClassifier):
        def fit(self, X, y):
            if os.getpid() != tests and not (marker and Path(marker).exists()):
                if marker:
                    Path(marker).touch()
                os._exit(1)
            return super().fit(X, y)

    return Fatal()


def run(wine, classifiers=UNSEEDED, **options):
    # In "rare", SIMCA fails only in those splits that test two of the four rows of class 3.
    data = {"wine": wine, "rare": (wine[0], np.where(np.arange(178) < 4, 3, wine[1]))}
    return evaluate(data, classifiers, splits="holdout", repeats=12, cache=False, **options)


def assert_same(a, b):
    pd.testing.assert_frame_equal(
        a.scores.drop(columns="time"), b.scores.drop(columns="time"), check_exact=True
    )
    pd.testing.assert_frame_equal(a.failures, b.failures)
    assert a.notes == b.notes


def test_two_cores_give_the_results_of_one(wine):
    alone = run(wine, n_jobs=1)
    assert len(alone.failures) == 1 and UNSEEDED["trees"].random_state is None
    assert_same(run(wine, n_jobs=2), alone)
    assert not run(wine, n_jobs=1, rng=1).table().equals(alone.table())


def test_workers_run_the_code_that_was_reloaded(wine, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for label, rows in enumerate([59, 71]):
        (tmp_path / "stubborn.py").write_text(STUBBORN.format(label))
        sys.modules.pop("stubborn", None)
        importlib.invalidate_caches()
        table = evaluate(wine, importlib.import_module("stubborn").Stubborn(), n_jobs=2).table("accuracy")
        assert table.iloc[0, 0] == pytest.approx(rows / 178)


def test_a_dying_worker_ends_in_a_message(wine):
    with pytest.raises(InputError, match="A worker died"):
        run(wine, fatal(None), n_jobs=2)


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import srdmeta; srdmeta.evaluate('iris', 'LDA', n_jobs=2, cache=False); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(children) >= 2
    deadline = time.monotonic() + 30
    for child in children:
        with suppress(psutil.NoSuchProcess):
            while child.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.1)


def test_a_cluster_gives_the_same_results_even_when_it_loses_a_worker(wine, tmp_path):
    distributed = pytest.importorskip("distributed")
    marker = tmp_path / "died"
    classifiers = {"trees": UNSEEDED["trees"], "fatal": fatal(str(marker))} | UNSEEDED
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    ) as cluster:
        result = run(wine, classifiers, scheduler=cluster.scheduler_address)
    assert marker.exists()
    assert_same(result, run(wine, classifiers, n_jobs=1))


def test_an_address_that_is_none_ends_in_a_message(wine):
    pytest.importorskip("distributed")
    with pytest.raises(InputError, match="No Dask scheduler answers"):
        run(wine, scheduler="nonsense://127.0.0.1:1")
