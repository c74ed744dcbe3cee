import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from srdmeta.evaluation import backends, evaluate
from srdmeta.evaluation.cache import FILE, Cache


@pytest.fixture
def fits(monkeypatch):
    """The splits that get fitted, rather than read from the cache."""
    fitted, run_splits = [], backends.run_splits
    monkeypatch.setattr(backends, "run_splits", lambda *task: fitted.extend(task[2]) or run_splits(*task))
    return fitted


def test_another_process_finds_the_results(fits):
    call = "evaluate('iris', ['LDA', 'kNN'], preprocess='snv', tune='cv', folds=2, repeats=1)"
    subprocess.run([sys.executable, "-c", f"from srdmeta import evaluate; {call}"], check=True)
    evaluate("iris", ["LDA", "kNN"], preprocess="snv", tune="cv", folds=2, repeats=1)
    assert not fits


@pytest.mark.parametrize(
    ("model", "options"),
    [("SIMCA", {}), ("URM", {"target_class": 1}), ("PLS", {"task": "calibration", "components": 2})],
)
def test_kept_predictions_give_the_same_scores(wine, fits, model, options):
    first, second = (evaluate(wine, model, folds=2, repeats=1, train=True, n_jobs=1, **options) for _ in "12")
    assert len(fits) == 2 and first.scores.equals(second.scores)


def test_a_second_run_fits_only_what_is_new(wine, fits):
    first = evaluate(wine, "LDA", repeats=1, n_jobs=1)
    pd.testing.assert_frame_equal(evaluate(wine, "LDA", repeats=1, n_jobs=1).scores, first.scores)
    assert len(fits) == 5
    evaluate(wine, ["LDA", "NMC"], repeats=2, n_jobs=1)
    assert len(fits) == 20


def test_nothing_stale_is_reused(wine, fits):
    X, y = wine
    edited, relabelled = X.copy(), np.where(np.arange(178) == 9, 1, y)
    edited[90, 6] += 1e-9
    base = {"datasets": wine, "classifiers": SVC(), "splits": [(np.arange(0, 178, 2), np.arange(1, 178, 2))]}
    changes = [{}, {"datasets": (edited, y)}, {"datasets": (X, relabelled)}, {"classifiers": SVC(C=2)}]
    base["cache_key"] = "first"
    changes += [{"cache_key": "second"}, {"rng": 1}, {"preprocess": "autoscale"}, {"train": True}]
    changes += [{"splits": [(np.arange(2, 178, 2), np.arange(1, 178, 2))]}]
    for number, change in enumerate(changes, 1):
        evaluate(**base | change)
        assert len(fits) == number


def test_an_interrupted_run_resumes(wine, fits, monkeypatch):
    def stop(self, *arguments):
        save(self, *arguments)
        raise KeyboardInterrupt

    save = Cache.save
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Cache, "save", stop)
        evaluate(wine, "LDA", n_jobs=1)
    assert 0 < len(fits) < 25
    table = evaluate(wine, "LDA", n_jobs=1).table()
    assert len(fits) == 25 and table.equals(evaluate(wine, "LDA", n_jobs=1, cache=False).table())


def test_a_key_serves_for_lambdas_too(wine, fits):
    for C in (1, 1, 2):
        model = make_pipeline(FunctionTransformer(lambda X: X), SVC(C=C))
        evaluate(wine, model, splits="kennard-stone", cache_key="first")
    assert len(fits) == 2


class Swayed(SVC):
    def predict(self, X):
        return np.full(len(X), int(os.environ["ANSWER"]))


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_own_estimators_run_afresh(wine, monkeypatch, n_jobs):
    for answer, rows in enumerate([59, 71]):
        monkeypatch.setenv("ANSWER", str(answer))
        table = evaluate(wine, Swayed(), repeats=1, n_jobs=n_jobs).table("accuracy")
        assert table.iloc[0, 0] == pytest.approx(rows / 178)


@pytest.mark.parametrize("damage", ["no database", "cut short", "other table", "wrong value", "bad text"])
def test_a_damaged_cache_is_rebuilt(wine, tmp_path, fits, damage):
    def run():
        return evaluate(wine, "LDA", cache=tmp_path, n_jobs=1).table()

    expected, file = run(), tmp_path / FILE
    changes = {
        "other table": "DROP TABLE outcomes; CREATE TABLE outcomes (a)",
        "wrong value": "UPDATE outcomes SET predicted = zeroblob(length(predicted))",
        "bad text": "UPDATE outcomes SET warning = CAST(x'ff' AS TEXT)",
    }
    if damage in changes:
        store = sqlite3.connect(file)
        store.executescript(changes[damage])
        store.close()
    else:
        file.write_bytes(file.read_bytes()[:9000] if damage == "cut short" else b"Not a database. " * 100)
    assert run().equals(expected) and run().equals(expected) and len(fits) == 50


@pytest.mark.parametrize("fault", ["not a folder", "full"])
def test_a_broken_cache_costs_only_a_note(wine, tmp_path, monkeypatch, fault):
    def cramped(folder):
        store = connect(folder)
        store.execute("PRAGMA max_page_count = 1")
        return store

    folder, connect = tmp_path / "kept", Cache._connect
    if fault == "not a folder":
        folder.write_text("")
    else:
        monkeypatch.setattr(Cache, "_connect", staticmethod(cramped))
    result = evaluate(wine, "LDA", repeats=20, cache=folder, n_jobs=1)
    assert len(result.notes) == 1 and "will not resume" in result.notes[0]
    assert len(result.scores) == 100


def test_runs_at_once_share_a_cache(wine, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: evaluate(wine, ["LDA", "NMC"], cache=tmp_path, n_jobs=1), range(3)))
    assert all(result.table().equals(results[0].table()) and not result.notes for result in results)
    store = sqlite3.connect(tmp_path / FILE)
    assert store.execute("SELECT count(*) FROM outcomes").fetchone() == (50,)
    store.close()
