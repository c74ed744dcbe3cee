"""Numbers of components that are chosen on the training rows."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold

from srdmeta import InputError
from srdmeta import classifiers as c
from srdmeta.classifiers.folds import inner_splits
from srdmeta.classifiers.pipeline import last_step

CHOOSING = ["PLS-DA", "PCA-LDA", "SIMCA", "DD-SIMCA", "CSIMCA", "RSIMCA", "UNEQ"]


@pytest.mark.parametrize("kind", [c.PLSDA, c.PCALDA, c.SIMCA, c.DDSIMCA, c.CSIMCA, c.UNEQ, c.PLS, c.PCR])
def test_the_choice_equals_that_of_a_fit_for_each_count(kind, wine):
    X, classes = wine.X[:, 1:8], is_classifier(kind())
    y, groups = wine.y if classes else wine.X[:, 0], np.arange(len(X)) // 2
    splits = inner_splits(X, y if classes else None, groups)

    def loss(k):
        gaps = np.concatenate([kind(k).fit(X[a], y[a]).predict(X[b]) - y[b] for a, b in splits])
        return np.count_nonzero(gaps) if classes else gaps @ gaps

    best = kind(min(range(1, 8), key=loss)).fit(X, y)
    np.testing.assert_array_equal(kind().fit(X, y, groups).n_components_, best.n_components_)


@pytest.mark.parametrize(("name", "least"), [("PLS-DA", 0.93), ("PCA-LDA", 0.93), ("SIMCA", 0.65)])
def test_defaults_serve_spectra_whose_classes_differ_in_late_components(name, least, split, shared):
    X, y = split("nir_mayonnaise").rows, split("nir_mayonnaise").labels
    groups = pd.read_csv(shared / "data/datasets/groups/nir_mayonnaise.csv").iloc[:, 0].to_numpy()
    folds = GroupKFold(5).split(X, y, groups)
    assert np.mean([c.make(name).fit(X[a], y[a], groups[a]).score(X[b], y[b]) for a, b in folds]) > least


def test_replicates_do_not_buy_components():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(30, 60)).repeat(3, axis=0)
    y, groups = rng.normal(size=30).repeat(3), np.arange(90) // 3
    near = X + rng.normal(0, 1e-3, X.shape)

    def chosen(*arguments):
        return c.make("PCR", preprocess="autoscale").fit(*arguments)[-1].n_components_

    assert chosen(near, y) > 25
    assert chosen(near, y, groups) == chosen(X, y) < 10


@pytest.mark.parametrize("name", CHOOSING)
def test_small_classes_and_single_groups_are_still_fitted(name, wine):
    y = wine.y.copy()
    y[: 5 if name == "RSIMCA" else 3] = 3
    assert c.class_scores(c.make(name).fit(wine.X, y), wine.new).shape == (len(wine.new), 4)
    # With one group for each class nothing can be tested, so the rule of thumb decides.
    models = c.make(name).fit(wine.X, wine.y, wine.y), c.make(name, n_components=None).fit(wine.X, wine.y)
    np.testing.assert_array_equal(*(last_step(model).n_components_ for model in models))


def test_a_stated_count_is_neither_chosen_nor_tuned(wine):
    assert c.make("PLS-DA", n_components=1).fit(wine.X, wine.y).n_components_ == 1
    tuned = c.make("SIMCA", n_components=7, tune="cv").fit(wine.X, wine.y)
    assert tuned.best_estimator_[-1].n_components_.tolist() == [7, 7, 7]


def test_pca_lda_equals_the_two_steps_for_each_count(wine):
    model = c.PCALDA(6).fit(wine.X, wine.y)
    for k, labels in enumerate(model.predict_each(wine.new), 1):
        pca = PCA(k).fit(wine.X)
        lda = LinearDiscriminantAnalysis().fit(pca.transform(wine.X), wine.y)
        assert (labels == lda.predict(pca.transform(wine.new))).all()
    assert (model.predict(wine.new) == labels).all()


@pytest.mark.parametrize("tune", [None, "cv"])
@pytest.mark.parametrize("name", c.ONE_CLASS)
def test_one_class_alone_accepts_its_own_and_refuses_strangers(name, tune, wine):
    model = c.make(name, tune=tune).fit(wine.raw[wine.y == 1][:, :7], wine.y[wine.y == 1])
    assert model.membership(wine.raw_new[wine.truth == 1, :7]).mean() > 0.6
    assert not model.membership(wine.raw_new[:, :7] * [1, 30, 1, 9, 1, 1, 5]).any()


def test_one_class_stops_before_components_cost_sensitivity():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1040, 3)) @ rng.normal(size=(3, 60)) + rng.normal(0, 0.2, (1040, 60))
    chosen, many = (c.DDSIMCA(k).fit(X[:40], [0] * 40).membership(X[40:]).mean() for k in ("cv", 15))
    assert many < 0.2 < 0.8 < chosen


@pytest.mark.parametrize("kind", [c.SIMCA, c.DDSIMCA, c.CSIMCA, c.RSIMCA])
def test_chosen_components_keep_new_members_inside_and_the_forced_choice_as_it_is(kind):
    rng, y, kept = np.random.default_rng(0), np.arange(260) % 2, []
    for _ in range(12):
        amounts = np.column_stack([rng.normal(size=(260, 6)) * [9, 8, 7, 6, 5, 4], 0.7 * y])
        X = amounts @ rng.normal(size=(7, 200)) + rng.normal(size=(260, 200))
        chosen = kind("cv").fit(X[:60], y[:60])
        stated = kind(chosen.n_components_).fit(X[:60], y[:60])
        kept.append([model.membership(X[60:])[np.arange(200), y[60:]].mean() for model in (stated, chosen)])
        assert (chosen.predict(X) == stated.predict(X)).all()
    plain, widened = np.mean(kept, axis=0)
    assert widened > max(0.85, plain + 0.05)  # the nominal 0.95 is not reached by all with 30 rows a class


def test_d_caiman_refuses_one_class(wine):
    with pytest.raises(InputError, match="Use M-CAIMAN"):
        c.DCAIMAN().fit(wine.X, np.zeros(len(wine.X), dtype=int))
