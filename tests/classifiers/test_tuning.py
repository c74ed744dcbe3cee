import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from srdmeta import InputError
from srdmeta.classifiers import Tuned, make
from srdmeta.classifiers.folds import inner_splits
from srdmeta.classifiers.pipeline import last_step


@pytest.mark.parametrize("method", ["cv", "bootstrap"])
@pytest.mark.parametrize("name", ["PLS-DA", "SVM-radial", "SIMCA"])
def test_the_search_equals_a_plain_one(name, method, wine):
    X, y = wine.raw[:, :6], wine.y
    model = make(name, tune=method).fit(X, y)
    splits = inner_splits(X, y, None, method)

    def errors(settings):
        candidate = clone(model.estimator)
        last_step(candidate).set_params(**settings)
        return sum(
            np.sum(candidate.fit(X[train], y[train]).predict(X[test]) != y[test]) for train, test in splits
        )

    grid = model.grid(6) if callable(model.grid) else model.grid
    assert errors(model.best_params_) == min(map(errors, ParameterGrid(grid)))
    assert model.best_params_.items() <= last_step(model.best_estimator_).get_params().items()


@pytest.mark.parametrize("method", ["cv", "bootstrap"])
def test_groups_and_copies_stay_on_one_side(method, wine):
    rows = np.random.default_rng(0).integers(len(wine.X), size=len(wine.X))
    groups = np.array([f"sample {row // 3}" for row in rows])
    for given, together in ((None, [rows]), (groups, [rows, groups]), (np.arange(len(rows)), [rows])):
        splits = inner_splits(wine.X[rows], wine.y[rows], given, method)
        assert len(splits) == (5 if method == "cv" else 10)
        for train, test in splits:
            assert set(wine.y[rows][train]) == {0, 1, 2}
            assert not any(set(keys[train]) & set(keys[test]) for keys in together)


def test_replicates_do_not_flatter_the_nearest_neighbour():
    rng = np.random.default_rng(0)
    y = np.arange(200) % 2
    X = (rng.normal(size=(200, 2)) + y[:, None]).repeat(3, axis=0) + rng.normal(0, 1e-3, (600, 2))
    model = Tuned(KNeighborsClassifier(), {"n_neighbors": (1, 75)})
    assert model.fit(X, y.repeat(3)).best_params_ == {"n_neighbors": 1}
    assert model.fit(X, y.repeat(3), groups=np.arange(600) // 3).best_params_ == {"n_neighbors": 75}


def test_a_setting_that_cannot_be_fitted_is_passed_over(wine):
    model = Tuned(KNeighborsClassifier(), {"n_neighbors": (500, 3)}).fit(wine.X, wine.y)
    assert model.best_params_ == {"n_neighbors": 3}
    with pytest.raises(InputError, match=r"No setting could be fitted.*n_neighbors"):
        model.set_params(grid={"n_neighbors": (500, 600)}).fit(wine.X, wine.y)


def test_an_invalid_setting_is_not(wine):
    with pytest.raises(ValueError, match="'C' parameter"):
        Tuned(SVC(), {"C": (-1, 1)}).fit(wine.X, wine.y)


def test_groups_must_leave_something_to_test_on(wine):
    with pytest.raises(InputError, match="Cannot tune"):
        make("kNN", tune="cv").fit(wine.X, wine.y, groups=np.zeros(len(wine.y)))
    with pytest.raises(InputError, match="groups needs one value for each"):
        make("kNN", tune="cv").fit(wine.X, wine.y, groups=[1, 2])


def test_the_forest_searches_small_and_ends_large(wine):
    assert len(make("RF", tune="cv").fit(wine.X, wine.y).best_estimator_.trees_) == 500
