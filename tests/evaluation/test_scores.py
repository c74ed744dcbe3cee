import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, recall_score
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    LeaveOneOut,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
    cross_validate,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from srdmeta.classifiers import PLSDA, make
from srdmeta.errors import InputError
from srdmeta.evaluation import evaluate

HOLDOUT = ShuffleSplit(4, test_size=0.4, random_state=1)
FOLDS = StratifiedKFold(4)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize(
    "estimator",
    [
        LDA(),
        make_pipeline(StandardScaler(), SVC()),
        make("SVM-linear"),
        make("kNN", preprocess="snv"),
        make("SIMCA"),
    ],
    ids=["LDA", "SVM", "linear", "kNN", "SIMCA"],
)
def test_each_split_scores_as_in_scikit_learn(wine, estimator, classes, constant):
    X, y = wine[0][:, :4].copy(), np.array(["b", "a", "c"])[wine[1] % classes]
    if constant:
        X[:, 3] = 0.1
    scoring = ["accuracy", "balanced_accuracy", "matthews_corrcoef", "f1_macro"]
    expected = cross_validate(estimator, X, y, cv=HOLDOUT, scoring=scoring, return_train_score=True)
    scores = evaluate((X, y), estimator, splits=HOLDOUT, train=True, n_jobs=1).scores
    assert scores["accuracy"].tolist() == pytest.approx(expected["test_accuracy"])
    assert scores["non_error_rate"].tolist() == pytest.approx(expected["test_balanced_accuracy"])
    assert scores["mcc"].tolist() == pytest.approx(expected["test_matthews_corrcoef"])
    assert scores["f1"].tolist() == pytest.approx(expected["test_f1_macro"])
    assert scores["train_error"].tolist() == pytest.approx(1 - expected["train_accuracy"])


@pytest.mark.parametrize(("estimator", "classes"), [(LDA(), 3), (make("kNN"), 3), (SVC(), 2)])
def test_auc_is_that_of_scikit_learn(wine, estimator, classes):
    X, y = wine[0][:, :2], wine[1] % classes
    expected = cross_validate(estimator, X, y, cv=FOLDS, scoring="roc_auc_ovr" if classes > 2 else "roc_auc")
    scores = evaluate((X, y), estimator, splits=FOLDS, n_jobs=1).scores
    assert scores["auc"].tolist() == pytest.approx(expected["test_score"])


@pytest.mark.parametrize("model", [LDA(), SVC(), SVC(break_ties=True), SVC(decision_function_shape="ovo")])
@pytest.mark.parametrize("classes", [2, 3, 6])
def test_predictions_are_the_models_own_where_votes_tie(model, classes):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % classes
    predicted = evaluate((X, y), model, splits="loo", n_jobs=1).predictions["predicted"]
    assert predicted.astype(int).tolist() == cross_val_predict(model, X, y, cv=LeaveOneOut()).tolist()


def test_a_precomputed_kernel_is_cut_both_ways(wine):
    X = StandardScaler().fit_transform(wine[0][:, :3])
    kernel = evaluate((X @ X.T, wine[1]), SVC(kernel="precomputed"), repeats=1, train=True, n_jobs=1)
    linear = evaluate((X, wine[1]), SVC(kernel="linear"), repeats=1, train=True, n_jobs=1)
    assert kernel.table(["accuracy", "train_accuracy"]).equals(linear.table(["accuracy", "train_accuracy"]))
    with pytest.raises(InputError, match="rows x rows"):
        evaluate(wine, SVC(kernel="precomputed"))


def test_leave_one_out_pools_its_predictions(wine):
    X, y = wine[0][::2, :2], wine[1][::2]
    predicted = cross_val_predict(LDA(), X, y, cv=LeaveOneOut())
    result = evaluate((X, y), "LDA", splits="loo", n_jobs=1)
    column = result.table(["non_error_rate", "sensitivity", "specificity"])["LDA"]
    assert column["non_error_rate"] == pytest.approx(balanced_accuracy_score(y, predicted))
    for label in range(3):
        assert column[f"sensitivity {label}"] == pytest.approx(recall_score(y == label, predicted == label))
        assert column[f"specificity {label}"] == pytest.approx(recall_score(y != label, predicted != label))
    assert result.predictions["predicted"].tolist() == predicted.astype(str).tolist()
    assert np.array_equal(result.confusion(), confusion_matrix(y, predicted))
    assert (len(result.scores), len(result.pooled)) == (len(y), 1)


def test_leave_one_out_matches_the_published_accuracies_of_wine():
    table = evaluate("wine", ["LDA", "QDA"], splits="loo", n_jobs=1).table("accuracy")
    assert table.loc["wine"].round(3).tolist() == [0.989, 0.994]


def test_a_class_that_small_test_sets_often_lack_keeps_its_weight():
    y = np.repeat(["common", "rare"], [57, 3])
    result = evaluate((np.zeros((60, 1)), y), DummyClassifier(), splits="holdout", test_size=0.1, n_jobs=1)
    assert result.table("non_error_rate").iloc[0, 0] == 0.5


def test_class_modelling_figures_match_their_definitions(wine):
    X, y = wine
    ((train, test),) = splits = list(ShuffleSplit(1, test_size=0.4, random_state=0).split(X))
    model = make("SIMCA").fit(X[train], y[train])
    inside, distances = model.membership(X[test]), model.distances(X[train])
    held = np.mean([inside[y[test] == g, g].mean() for g in range(3)])
    kept_out = np.mean([1 - inside[y[test] != g, g].mean() for g in range(3)])
    widened = [(distances[y[train] != g, g] > distances[y[train] == g, g].max()).mean() for g in range(3)]
    metrics = ["model_sensitivity", "model_specificity", "efficiency", "train_specificity_at_100"]
    table = evaluate(wine, ["SIMCA", "LDA"], splits=splits, train=True).table(metrics)
    assert table["SIMCA"].tolist() == pytest.approx([held, kept_out, (held + kept_out) / 2, np.mean(widened)])
    assert table["LDA"].isna().tolist() == [False, False, False, True]


def test_summary_is_over_repeats(wine):
    result = evaluate(wine, "NMC", repeats=4, n_jobs=1)
    values = result.pooled["accuracy"]
    row = result.summary.set_index("metric").loc["accuracy", ["mean", "sd", "cv"]]
    assert len(values) == 4
    assert row.tolist() == pytest.approx([values.mean(), values.std(), values.std() / values.mean()])
    assert result.table("time").iloc[0, 0] == pytest.approx(result.scores["time"].mean())


def test_tables_say_which_way_is_up(wine):
    result = evaluate({"a": wine, "b": wine, "c": wine}, ["LDA", "NMC"], repeats=1, n_jobs=1)
    assert result.table().index.tolist() == ["a", "b", "c"]
    assert result.table().attrs["higher_is_better"] is True
    for table in (result.table("error"), result.table("time"), result.table("accuracy", statistic="sd")):
        assert table.attrs["higher_is_better"] is False
    mixed = result.table(["accuracy", "error"]).attrs["higher_is_better"]
    assert mixed == {f"{name}: {m}": m == "accuracy" for name in "abc" for m in ("accuracy", "error")}
    with pytest.raises(InputError, match="train=True"):
        result.table("train_accuracy")


def test_one_fit_scores_every_component_count(wine):
    each = evaluate(wine, ["PLS-DA", "LDA"], components=4, repeats=1, preprocess="autoscale", n_jobs=1)
    single = {f"PLS-DA ({k})": PLSDA(k) for k in range(1, 5)} | {"LDA": "LDA"}
    expected = evaluate(wine, single, repeats=1, preprocess="autoscale", n_jobs=1)
    pd.testing.assert_frame_equal(each.table(), expected.table())


def test_a_published_split_gives_the_accuracy_of_r(shared):
    split = json.loads((shared / "expected/classifiers/splits/vehicle.json").read_text())
    frame = pd.read_csv(shared / "data/datasets/vehicle.csv")
    train, test = np.array(split["train"]) - 1, np.array(split["test"]) - 1
    labels = json.loads((shared / "expected/classifiers/lda_qda/vehicle.json").read_text())["lda"]["pred"]
    table = evaluate(shared / "data/datasets/vehicle.csv", "LDA", splits=[(train, test)]).table("accuracy")
    assert table.iloc[0, 0] == pytest.approx(np.mean(frame["class"].iloc[test] == labels))


@pytest.mark.parametrize("tune", [None, "cv"])
def test_row_wise_steps_run_once_and_change_nothing(wine, monkeypatch, tune):
    names, steps = ["PLS-DA", "NMC"], ["unit-length", "autoscale"]
    expected = [cross_val_predict(make(name, preprocess=steps, tune=tune), *wine, cv=FOLDS) for name in names]
    calls, transform = [], Normalizer.transform
    monkeypatch.setattr(Normalizer, "transform", lambda self, X: calls.append(len(X)) or transform(self, X))
    result = evaluate(wine, names, preprocess=steps, tune=tune, splits=FOLDS, n_jobs=1)
    assert calls == [178]
    assert result.table("accuracy").iloc[0].tolist() == pytest.approx(np.mean(expected == wine[1], axis=1))


def test_asls_once_equals_asls_in_each_split(shared):
    frame = pd.read_csv(shared / "data/datasets/ftir_meats.csv.gz").iloc[::3]
    X, y = frame.iloc[:, :-1:2].to_numpy(), frame["class"].to_numpy(str)
    expected = cross_validate(make("NMC", preprocess="asls"), X, y, cv=FOLDS)["test_score"]
    scores = evaluate((X, y), "NMC", preprocess="asls", splits=FOLDS, n_jobs=1).scores
    assert scores["accuracy"].tolist() == pytest.approx(expected)


def test_other_steps_see_training_rows_only(wine):
    sizes = []
    spy = FunctionTransformer(lambda X: sizes.append(len(X)) or X)
    evaluate(wine, make_pipeline(spy, LDA()), splits="holdout", repeats=2, n_jobs=1, cache=False)
    assert set(sizes) == {125, 53}


def test_groups_and_bootstrap_copies_reach_the_inner_search(wine):
    search = GridSearchCV(LDA(), {"tol": [1e-4, 1e-3]}, cv=GroupKFold(2))
    assert evaluate((*wine, np.arange(178) // 2), search, repeats=1, folds=2, n_jobs=1).failures.empty
    assert evaluate(wine, search, splits="bootstrap", repeats=1, n_jobs=1).failures.empty


def test_own_pipelines_keep_labels_column_names_text_and_gaps(wine):
    X = pd.DataFrame({"a": wine[0][:, 0], "b": wine[0][:, 6], "site": np.tile(["x", "y"], 89)})
    X.loc[3, "a"] = np.nan
    y = np.array(["red", "rose", "white"])[wine[1]]
    columns = make_column_transformer((SimpleImputer(), ["a", "b"]), (OneHotEncoder(), ["site"]))
    model = make_pipeline(columns, SVC(class_weight={"rose": 5}))
    expected = cross_validate(clone(model), X, y, cv=FOLDS)["test_score"]
    result = evaluate((X, y), model, splits=FOLDS, n_jobs=1)
    assert result.scores["accuracy"].tolist() == pytest.approx(expected)
    assert not hasattr(model[-1], "classes_")


class Line(LDA):
    def predict(self, X):
        return X[:, 0]


def test_a_failure_empties_its_cell_only(wine):
    X, y = wine[0], np.where(np.arange(178) < 2, 3, wine[1])
    given = {"LDA": "LDA", "SIMCA": "SIMCA", "line": Line()}
    result = evaluate({"rare": (X, y), "wine": wine}, given, repeats=1, n_jobs=1)
    assert result.table("accuracy").isna().to_numpy().tolist() == [[False, True, True], [False, False, True]]
    assert "Class 3 has" in result.failures["reason"][0]
    assert "not a class" in result.failures["reason"][1]
    assert "SIMCA failed on rare" in repr(result)


def test_warnings_become_one_note(wine, recwarn):
    result = evaluate(wine, LogisticRegression(max_iter=2), repeats=1, n_jobs=1)
    assert len(result.notes) == 1 and "in 5 of 5 fits: lbfgs failed" in result.notes[0]
    assert not recwarn.list


def test_estimators_of_one_class_get_different_names(wine):
    result = evaluate(wine, [SVC(), SVC(C=2), LDA(), "knn"], splits="kennard-stone")
    assert result.classifiers == ["SVC()", "SVC(C=2)", "LinearDiscriminantAnalysis", "kNN"]


@pytest.mark.parametrize(
    ("classifiers", "options", "message"),
    [
        (["LDA", "lda"], {}, "twice"),
        ([SVC], {}, "estimator such as"),
        ([], {}, "No classifier"),
        ([SVC()], {"tune": "cv"}, "no grid for SVC"),
        ("LDA", {"components": 3}, "needs PLS-DA"),
        (["LDA", SVC(kernel="precomputed")], {}, "no other models"),
        ("LDA", {"metric": "rmse"}, "must be one of accuracy"),
        ("LDA", {"n_jobs": 0}, "n_jobs"),
        ("LDA", {"rng": -1}, "rng"),
    ],
)
def test_refusals(wine, classifiers, options, message):
    with pytest.raises(InputError, match=message):
        evaluate(wine, classifiers, **options)
