import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from srdmeta import InputError
from srdmeta.classifiers import PREPROCESSING, make
from srdmeta.classifiers.preprocessing import chain, is_row_wise

AXIS = np.linspace(0, 1, 400)
PEAK = np.exp(-(((AXIS - 0.5) / 0.01) ** 2))


def run(text, X):
    for _, step in chain(text):
        X = step.fit_transform(X)
    return X


def test_preprocessing_runs_in_order_and_scales_once():
    def steps(*arguments, **options):
        return [name for name, _ in make(*arguments, **options).steps[:-1]]

    assert steps("kNN", preprocess=("AsLS", "snv")) == ["asls", "snv", "autoscale"]
    assert steps("kNN", preprocess=("autoscale", "unit length")) == ["autoscale", "unit-length"]
    assert steps("kNN", preprocess="snv", scale=False) == steps("PLS-DA", preprocess="snv") == ["snv"]
    assert steps("PLS", preprocess="MSC + d1:15, smooth") == ["msc", "deriv1:15", "smooth"]
    assert steps("SVR", preprocess="none", scale=False) == ["common-scale"]


def test_autoscale_equals_scikit_learns_with_gaps_and_constants(wine):
    X = np.column_stack([wine.raw, np.full(len(wine.raw), 0.1)])
    for rows in (X, np.where(np.eye(*X.shape), np.nan, X)):
        ours, theirs = PREPROCESSING["autoscale"]().fit(rows), StandardScaler().fit(rows)
        np.testing.assert_allclose(ours.transform(rows + 1), theirs.transform(rows + 1), atol=1e-12)


def test_asls_removes_a_baseline_and_keeps_the_peak():
    np.testing.assert_allclose(run("asls", PEAK + np.outer([1, -3], AXIS) + 5), [PEAK, PEAK], atol=0.02)


def test_savitzky_golay_is_exact_for_a_polynomial_up_to_its_ends():
    x = np.arange(30.0)[None]
    np.testing.assert_allclose(run("smooth", x**2), x**2, atol=1e-8)
    np.testing.assert_allclose(run("deriv1:7", x**2), 2 * x, atol=1e-8)
    np.testing.assert_allclose(run("deriv2:9:3", x**3), 6 * x, atol=1e-8)
    # The weights of five points and a parabola.
    np.testing.assert_allclose(run("smooth:5", 35 * np.eye(15)[[7]])[0, 5:10], [-3, 12, 17, 12, -3])


def test_msc_removes_gain_and_offset_with_the_training_mean_as_reference():
    step = PREPROCESSING["msc"]().fit([PEAK, 3 * PEAK])
    np.testing.assert_allclose(step.transform([7 * PEAK + 4]), [2 * PEAK], atol=1e-9)


@pytest.mark.parametrize("name", PREPROCESSING)
def test_only_steps_that_ignore_other_rows_are_row_wise(name):
    X = np.random.default_rng(0).random((8, 40))
    assert is_row_wise(PREPROCESSING[name]()) == np.allclose(run(name, X)[:3], run(name, X[:3]))


@pytest.mark.parametrize("step", ["snv", "msc"])
def test_a_flat_row_is_refused(step, wine):
    with pytest.raises(InputError, match="all equal"):
        make("SVM-linear", preprocess=step).fit(wine.raw, wine.y).predict(np.full((1, 13), 0.1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("smooth:4", "odd window"),
        ("deriv2:7:1", "degree from 2"),
        ("smooth:15", "window of 15 does not fit in 13 variables"),
        ("snv:3", "Only smooth, deriv1, deriv2 take numbers"),
        ("smooth:wide", "Cannot read"),
        ("snv+", "no preprocessing step called ''"),
        ("autoscale+msc", "not flat"),
    ],
)
def test_mistakes_are_explained(text, message, wine):
    with pytest.raises(InputError, match=message):
        run(text, wine.raw)
