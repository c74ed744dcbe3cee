import numpy as np
import pytest
from sklearn.base import is_regressor
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_diabetes
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from srdmeta.classifiers import PCR, PLS, REGRESSORS, RegressionForest, make

ROWS, VALUES = load_diabetes(return_X_y=True)
X, Y, NEW, TRUTH = ROWS[:200], VALUES[:200], ROWS[200:], VALUES[200:]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (PLS, lambda k: PLSRegression(k, scale=False)),
        (PCR, lambda k: make_pipeline(PCA(k), LinearRegression())),
    ],
)
@pytest.mark.parametrize("n", [9, 200])
def test_one_fit_equals_a_fit_for_each_count(ours, theirs, n):
    model = ours(7).fit(X[:n], Y[:n])
    each = [theirs(k).fit(X[:n], Y[:n]).predict(NEW) for k in range(1, 8)]
    np.testing.assert_allclose(model.predict_each(NEW), each, rtol=1e-7)
    np.testing.assert_allclose(model.predict(NEW), each[-1], rtol=1e-7)


@pytest.mark.parametrize("tune", [None, "bootstrap"])
@pytest.mark.parametrize("name", REGRESSORS)
def test_every_regressor_learns_in_any_unit_of_the_target(name, tune):
    model = make(name, tune=tune, **({"n_estimators": 30} if name == "forest" else {}))
    assert is_regressor(model)
    assert model.fit(X, Y).score(NEW, TRUTH) > 0.35
    plain = model.predict(NEW)
    np.testing.assert_allclose(model.fit(X, Y * 1e-18).predict(NEW) * 1e18, plain, rtol=2e-3)


def test_the_forest_predicts_like_scikit_learns():
    theirs = RandomForestRegressor(200, max_features=3, min_samples_split=6, random_state=0).fit(X, Y)
    assert np.abs(RegressionForest(200).fit(X, Y).predict(NEW) - theirs.predict(NEW)).mean() < 5  # of 77
