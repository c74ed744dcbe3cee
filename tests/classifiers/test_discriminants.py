import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import RandomForestClassifier

from srdmeta import InputError
from srdmeta.classifiers import PLSDA, RandomForest, make

SETS = ["diabetes_reaven", "enose_qcm_alcohol", "iris", "seeds", "thyroid", "vehicle", "wine"]


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("method", ["lda", "qda"])
def test_discriminant_analysis_equals_mass(name, method, split, expected):
    data, r = split(name), expected(f"lda_qda/{name}")
    model = make(method).fit(data.X, data.y)
    assert model.predict(data.new).tolist() == r[method]["pred"]
    order = np.searchsorted(model.classes_, r["classes"])
    np.testing.assert_allclose(model.predict_proba(data.new)[:, order], r[method]["posterior"], atol=0.025)


@pytest.mark.parametrize(("method", "percent"), [("LDA", 98.9), ("QDA", 99.4)])
def test_leave_one_out_on_wine_is_as_published(method, percent, split):
    X, y = split("wine").rows, split("wine").labels
    hits = [make(method).fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]]) == y[i] for i in range(178)]
    assert round(100 * np.mean(hits), 1) == percent


@pytest.mark.parametrize("classes", [2, 3])
def test_mahalanobis_lda_ignores_class_sizes(classes):
    rng = np.random.default_rng(0)
    y = np.repeat(range(classes), [80, 10, 20][:classes])
    X = rng.normal(size=(len(y), 3)) + 0.5 * y[:, None]
    means = np.array([X[y == code].mean(axis=0) for code in range(classes)])
    gaps = X[:, None] - means
    nearest = np.einsum("ngi,ij,ngj->ng", gaps, np.linalg.inv(np.cov((X - means[y]).T)), gaps).argmin(axis=1)
    assert (make("MLDA").fit(X, y).predict(X) == nearest).all()
    assert (make("BLDA").fit(X, y).predict(X) != nearest).any()


@pytest.mark.parametrize("name", ["QDA", "D-CAIMAN", "M-CAIMAN"])
def test_a_singular_covariance_is_refused(name, wine):
    with pytest.raises(InputError, match="class 0 is singular: it has 10 samples for 13 variables"):
        make(name).fit(wine.X[:20], np.arange(20) % 2)
    for extra in (wine.X[:, 0] + wine.X[:, 1], np.full(len(wine.X), 0.1)):
        with pytest.raises(InputError, match="class 0 is singular: within it"):
            make(name).fit(np.column_stack([wine.X, extra]), wine.y)


@pytest.mark.parametrize(
    "name", ["enose_qcm_alcohol", "ftir_olive_oils", "iris", "nir_fruit", "nir_mayonnaise"]
)
def test_plsda_equals_caret(name, split, expected):
    data, r = split(name), expected(f"plsda/{name}")
    model = PLSDA(r["ncomp"]).fit(data.X, data.y)
    assert model.predict_each(data.new).tolist() == r["pred_by_ncomp"]
    assert model.predict(data.new).tolist() == r["pred_by_ncomp"][-1]
    order = np.searchsorted(model.classes_, r["classes"])
    np.testing.assert_allclose(model.outputs(data.new)[:, order], r["raw_at_ncomp"], atol=1e-7)


def test_components_beyond_the_rank_repeat_the_last(wine):
    X = np.tile(wine.X[:, :3], 2)
    model = PLSDA(8).fit(X, wine.y)
    each = model.predict_each(X)
    assert (model.n_components_, len(each)) == (3, 8)
    assert (each[2:] == PLSDA(3).fit(X, wine.y).predict(X)).all()


def test_vip_follows_its_definition(wine):
    targets = np.eye(3)[wine.y]
    fits = [PLSRegression(k, scale=False, tol=1e-20).fit(wine.X, targets) for k in (1, 2, 3)]
    left = [
        np.sum((targets - fitted) ** 2) for fitted in [targets.mean(0), *(f.predict(wine.X) for f in fits)]
    ]
    explained = -np.diff(left)
    vip = np.sqrt(13 * fits[-1].x_weights_ ** 2 @ explained / explained.sum())
    np.testing.assert_allclose(PLSDA(3).fit(wine.X, wine.y).vip_, vip, rtol=1e-6)


def test_plsda_refuses_equal_rows():
    with pytest.raises(InputError, match="All rows are equal"):
        PLSDA().fit(np.full((30, 3), 0.1), np.arange(30) % 2)


def test_the_forest_votes_like_scikit_learns(wine):
    theirs = RandomForestClassifier(300, random_state=0).fit(wine.raw, wine.y).predict_proba(wine.raw_new)
    ours = RandomForest().fit(wine.raw, wine.y).predict_proba(wine.raw_new)
    assert np.abs(ours - theirs).mean() < 0.025  # the votes' sampling error is about 0.015
