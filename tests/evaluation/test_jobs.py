"""Chains of preprocessing, one class and calibration, and what each hands to `compare`."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.svm import OneClassSVM

from srdmeta import compare
from srdmeta.classifiers import make
from srdmeta.errors import InputError
from srdmeta.evaluation import evaluate

FOLDS = KFold(4, shuffle=True, random_state=0)
X, Y = load_diabetes(return_X_y=True)


def test_chains_are_alternatives_and_become_factors(wine):
    result = evaluate(wine, ["LDA", "NMC"], preprocess=["none", "snv,deriv1:5"], repeats=1, n_jobs=1)
    alone = evaluate(wine, "NMC", preprocess=["snv", "deriv1:5"], repeats=1, n_jobs=1)
    assert result.table()["snv+deriv1:5 NMC"].equals(alone.table()["NMC"])
    assert result.to_scores().factors.to_dict("list") == {
        "preprocess": ["none", "none", "snv+deriv1:5", "snv+deriv1:5"],
        "classifier": ["LDA", "NMC"] * 2,
    }


@pytest.mark.parametrize("model", [make("SIMCA", n_components=2), OneClassSVM(nu=0.1)])
def test_one_class_is_fitted_alone(wine, model):
    rows, y = wine
    inside = np.empty(len(y), bool)
    for train, test in FOLDS.split(rows):
        own = train[y[train] == 1]
        model.fit(rows[own], y[own])
        simca = hasattr(model, "membership")
        inside[test] = model.membership(rows[test])[:, 0] if simca else model.predict(rows[test]) == 1
    result = evaluate(wine, model, target_class=1, splits=FOLDS, n_jobs=1)
    held, out = inside[y == 1].mean(), [1 - inside[y == other].mean() for other in (0, 2)]
    expected = {"efficiency": (held + np.mean(out)) / 2, "sensitivity 1": held}
    expected |= {"specificity 0": out[0], "specificity 2": out[1]}
    assert result.table().iloc[:, 0].to_dict() == pytest.approx(expected)
    assert result.confusion()["accepted"].tolist() == np.bincount(y, inside).tolist()
    assert result.table("auc").iloc[0, 0] > 0.6


def test_one_class_needs_no_other_but_cannot_be_ranked_without(wine):
    result = evaluate((wine[0][:59], ["A"] * 59), ["SIMCA", "URM"], target_class="A", repeats=1, n_jobs=1)
    assert result.table().index.tolist() == ["sensitivity A"] and (result.table() > 0.5).all(axis=None)
    assert len(result.summary) and len(result.scores) == 10
    with pytest.raises(InputError, match="accepts all"):
        result.to_scores()


def test_kennard_stone_chooses_within_the_one_class_and_tests_all_others(wine):
    tested = evaluate(wine, "URM", target_class=0, splits="kennard-stone").predictions["truth"]
    assert tested.value_counts().to_dict() == {"0": 18, "1": 71, "2": 48}


def test_calibration_figures_match_their_definitions():
    predicted = cross_val_predict(Ridge(), X, Y, cv=FOLDS)
    rmse = metrics.root_mean_squared_error(Y, predicted)
    expected = {"rmse": rmse, "mae": metrics.mean_absolute_error(Y, predicted)}
    expected |= {"r2": metrics.r2_score(Y, predicted), "bias": abs(np.mean(predicted - Y))}
    result = evaluate((X, Y), Ridge(), splits=FOLDS, n_jobs=1)
    assert result.table()["Ridge"].to_dict() == pytest.approx(expected | {"rpd": Y.std(ddof=1) / rmse})
    scores = result.to_scores([*expected, "rpd"])
    assert set(scores.metric[scores.higher_is_better]) == {"r2", "rpd"}


def test_one_pls_fit_serves_every_count_in_any_unit():
    table = evaluate((X, Y * 1e-14), "PLS", components=3, splits=FOLDS, n_jobs=1).table("rmse")
    each = [cross_val_predict(PLSRegression(k, scale=False), X, Y, cv=FOLDS) for k in (1, 2, 3)]
    assert (1e14 * table.iloc[0]).tolist() == pytest.approx(np.sqrt(np.mean((each - Y) ** 2, axis=1)))


@pytest.mark.parametrize(
    ("values", "models", "options", "task"),
    [
        ([1, 2, 3], None, {}, "classification"),
        ([1.0, 2.0, 3.0, 5.0, 6.0, 7.0], "RF", {}, "classification"),
        ([10, 20, 30], None, {}, "classification"),
        ([1, 2, 3], None, {"task": "calibration"}, "calibration"),
        (np.arange(30) / 7, None, {}, "calibration"),
        (np.arange(60) * 3, "RF", {}, "calibration"),
        ([0.5, 1, 2, 4], "PLS", {}, "calibration"),
        ([1.1, 1.2, 2.1], "LDA", {}, "classification"),
        ([0.5, 1, 2, 4], None, {}, "if they are amounts"),
        ([1, 2, 3], "PLS", {}, "PLS cannot serve for classification"),
        (np.arange(60) / 7, "LDA", {}, "does not hold classes"),
        ([*map(str, np.arange(59) / 7), "high"], None, {}, "'high' among its numbers"),
        ([1, 2, 3], "LDA", {"target_class": 1}, "LDA cannot serve for one-class"),
        ([1, 2, 3], None, {"target_class": 4}, "no class '4'"),
    ],
)
def test_the_task_follows_from_the_target(tmp_path, monkeypatch, values, models, options, task):
    monkeypatch.setattr("srdmeta.evaluation.api.registry_models", lambda *_: {"RF": "RF"})
    pd.DataFrame(X[:60, 2:7]).add_prefix("x").assign(y=np.resize(values, 60)).to_csv(tmp_path / "d.csv")
    options = {"target": "y", "splits": "kennard-stone", **options}
    if " " in task:
        with pytest.raises(InputError, match=task):
            evaluate(tmp_path / "d.csv", models, **options)
    else:
        result = evaluate(tmp_path / "d.csv", models, **options)
        assert result.settings["task"] == task and result.failures.empty


@pytest.mark.parametrize(
    ("sets", "options", "rows", "lines", "test_size"),
    [
        (1, {}, "splits", 25, 0.2),
        (2, {"splits": "holdout", "repeats": 6}, "splits", 12, 0.3),
        (1, {"splits": "loo"}, "splits", 10, 0.1),
        (1, {"splits": "kennard-stone"}, "merits", 7, None),
        (3, {"repeats": 2}, "datasets", 3, None),
    ],
)
def test_scores_say_what_a_row_is(wine, sets, options, rows, lines, test_size):
    data = [(wine[0][at::3, :2], wine[1][at::3]) for at in range(sets)]
    result = evaluate(data, ["LDA", "NMC"], n_jobs=1, **options)
    scores = result.to_scores()
    assert (scores.rows, len(scores.values)) == (rows, lines)
    assert scores.test_size == pytest.approx(test_size, abs=0.01)
    assert scores.values.mean() == pytest.approx(result.table().mean(axis=None), abs=0.08)
    assert compare(scores).settings["tested"] == (rows != "merits")


def test_tables_tell_compare_what_they_hold(wine):
    data = [(wine[0][at::3], wine[1][at::3]) for at in range(3)]
    result = evaluate(data, {"good": "LDA", "poor": make("1-NN", scale=False)}, repeats=1, n_jobs=1)
    for table in (result.table("error"), result.table(), result.to_scores("error")):
        assert compare(table).level.leader == "good"
    assert not compare(evaluate(wine, ["LDA", "NMC"], repeats=1, n_jobs=1).table()).settings["tested"]
    calibration = evaluate((X, Y), {"good": Ridge(0.1), "poor": Ridge(100)}, repeats=1, n_jobs=1)
    assert compare(calibration.table()).level.leader == "good"


def test_a_model_that_failed_is_left_out_with_a_note(wine):
    y = np.where(np.arange(178) < 2, 3, wine[1])
    scores = evaluate((wine[0], y), ["LDA", "SIMCA", "NMC"], repeats=1, n_jobs=1).to_scores()
    assert scores.methods.tolist() == ["LDA", "NMC"] and "SIMCA failed" in scores.notes[0]
