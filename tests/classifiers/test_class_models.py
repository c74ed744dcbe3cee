import numpy as np
import pytest
from scipy import optimize, stats
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.svm import OneClassSVM

from srdmeta.classifiers import CSIMCA, DCAIMAN, DDSIMCA, MCAIMAN, MRM, SIMCA, SVDD, UNEQ, URM
from srdmeta.classifiers.caiman import _Leverages
from srdmeta.classifiers.ranges import _canonical_variables


@pytest.mark.parametrize("name", ["iris", "ftir_meats", "nir_fruit"])
def test_csimca_equals_rrcovhd(name, split, expected):
    data, r = split(name), expected(f"simca/{name}_csimca")
    model = CSIMCA(r["k"]).fit(data.X, data.y)
    within, away = model.scaled_distances(data.new)
    np.testing.assert_allclose(within, r["test_sd_scaled"], rtol=1e-9)
    np.testing.assert_allclose(away, r["test_od_scaled"], rtol=1e-9)
    assert [m.regular.tolist() for m in model.models_] == [m["regular"] for m in r["models"].values()]
    assert model.predict(data.new).tolist() == r["pred_R2"]
    assert model.set_params(squared=False).predict(data.new).tolist() == r["pred_R1"]


@pytest.mark.parametrize("name", ["iris", "ftir_olive_oils"])
def test_ddsimca_equals_ddsimca(name, split, expected):
    data, r = split(name), expected(f"simca/{name}_ddsimca")
    target = data.y == r["target"]
    model = DDSIMCA(r["k"]).fit(data.X[target], data.y[target])
    assert model.freedom_.tolist() == [[r["Nh"], r["Nq"]]]
    np.testing.assert_allclose(model.scales_, [[r["h0"], r["q0"]]], rtol=1e-9)
    np.testing.assert_allclose(model.distances(data.new)[:, 0] ** 2 * model.limits_, r["f"], rtol=1e-9)
    assert model.membership(data.new)[:, 0].tolist() == r["accepted"]


def test_robust_ddsimca_finds_the_degrees_of_freedom_despite_outliers():
    X = np.random.default_rng(0).normal(size=(4000, 8)) * [30, 20, 10, 1, 1, 1, 1, 1]
    X[:20, 3:] *= 15
    model = DDSIMCA(3, robust=True).fit(X, np.zeros(4000, dtype=int))
    assert model.freedom_.tolist() == [[3, 5]]
    assert np.flatnonzero(model.outliers_).tolist() == list(range(20))


@pytest.mark.parametrize("n", [8, 39])
def test_simca_is_the_f_test(n, wine):
    X, k = wine.X[:n], 2
    pca = PCA(k).fit(X)
    free = (13 if n > 13 else n - 1) - k
    old, new = (np.sum((rows - pca.inverse_transform(pca.transform(rows))) ** 2, 1) for rows in (X, wine.new))
    ratio = (new / free) / (old.sum() / (free * (n - k - 1)))
    distances = SIMCA(k).fit(X, np.zeros(n, dtype=int)).distances(wine.new)[:, 0]
    np.testing.assert_allclose(distances**2, ratio / stats.f.ppf(0.95, free, free * (n - k - 1)))


def test_uneq_is_hotellings_test(wine):
    X = wine.X[wine.y == 1]
    (n, k), gaps = X.shape, wine.new - X.mean(axis=0)
    squares = np.sum(gaps @ np.linalg.inv(np.cov(X.T)) * gaps, axis=1)
    limit = k * (n - 1) / (n - k) * stats.f.ppf(0.95, k, n - k)
    np.testing.assert_allclose(UNEQ(None).fit(wine.X, wine.y).distances(wine.new)[:, 1] ** 2, squares / limit)


@pytest.mark.parametrize("kind", [SIMCA, DDSIMCA, UNEQ])
def test_a_large_normal_class_loses_the_share_alpha(kind):
    X = np.random.default_rng(0).normal(size=(8000, 6)) * [9, 5, 1, 1, 1, 1]
    model = kind(2, alpha=0.1).fit(X[:4000], np.zeros(4000, dtype=int))
    assert model.membership(X[4000:]).mean() == pytest.approx(0.9, abs=0.02)


def test_components_by_class_and_by_variance(wine):
    assert SIMCA({2: 3, 0: 1, 1: 2}).fit(wine.X, wine.y).n_components_.tolist() == [1, 2, 3]
    assert SIMCA([3, 1, 99]).fit(wine.X, wine.y).n_components_.tolist() == [3, 1, 12]
    wanted = [PCA(0.8).fit(wine.X[wine.y == code]).n_components_ for code in range(3)]
    assert SIMCA(None).fit(wine.X, wine.y).n_components_.tolist() == wanted


@pytest.mark.parametrize("kind", [SIMCA, DDSIMCA, CSIMCA])
def test_a_small_class_rejects_a_row_far_off_its_span(kind):
    X = np.zeros((5, 9))
    X[:, :4] = np.random.default_rng(0).normal(size=(5, 4))
    stranger = X.mean(axis=0) + 100 * np.eye(9)[8]
    assert not kind(4).fit(X, np.zeros(5, dtype=int)).membership([stranger]).any()


def leverages(new, rows):
    centered, gaps = rows - rows.mean(axis=0), new - rows.mean(axis=0)
    return np.sum(gaps @ np.linalg.inv(centered.T @ centered) * gaps, axis=1)


def test_caiman_mixes_leverages_and_hyper_leverages(wine):
    def each(new, rows):
        return np.column_stack([leverages(new, rows[wine.y == code]) for code in range(3)])

    plain = each(wine.new, wine.X)
    mixed = 0.7 * plain + 0.3 * each(plain, each(wine.X, wine.X))
    for kind in (MCAIMAN, DCAIMAN):
        model = kind(0.3).fit(wine.X, wine.y)
        np.testing.assert_allclose(model.distances(wine.new) * model.limits_, mixed)
    assert (model.membership(wine.new) == np.eye(3)[mixed.argmin(axis=1)]).all()


def test_m_caiman_chooses_the_least_leverage_among_the_accepting_classes():
    y = np.repeat([0, 1], [200, 6])
    X = np.random.default_rng(0).normal(size=(206, 4)) + 3 * y[:, None]
    model = MCAIMAN(0).fit(X, y)
    new = np.random.default_rng(1).normal(1, 3, (300, 4))
    each = np.column_stack([leverages(new, X[y == code]) for code in (0, 1)])
    members = model.membership(new)
    assert set(members.sum(axis=1)) == {0, 1, 2}
    wanted = np.where(members.sum(axis=1) == 1, members.argmax(axis=1), each.argmin(axis=1))
    assert (model.predict(new) == wanted).all()


def test_left_out_leverages_equal_refits(wine):
    X, new = wine.X[:30], wine.new[:30]
    refits = [leverages(new[[i]], np.delete(X, i, axis=0)) for i in range(30)]
    np.testing.assert_allclose(_Leverages([X]).left_out(new, X, np.zeros(30, dtype=int)), refits)


def test_urm_is_a_box_and_mrm_lies_within_it(wine):
    X = wine.X[wine.y == 1]
    inside = ((wine.new >= X.min(axis=0)) & (wine.new <= X.max(axis=0))).all(axis=1)
    box, cut = (kind(0).fit(wine.X, wine.y) for kind in (URM, MRM))
    assert (box.membership(wine.new)[:, 1] == inside).all()
    assert (cut.distances(wine.new) >= box.distances(wine.new)).all()
    assert cut.membership(wine.new).sum() < box.membership(wine.new).sum()
    assert cut.membership_[np.arange(len(wine.y)), wine.y].all()


def test_canonical_variables_are_those_of_lda(wine):
    ours = _canonical_variables(wine.X - wine.X.mean(axis=0), wine.y)
    theirs = LinearDiscriminantAnalysis().fit(wine.X, wine.y).scalings_
    np.testing.assert_allclose(np.abs(ours), np.abs(theirs / np.linalg.norm(theirs, axis=0)), atol=1e-9)


def test_gaussian_svdd_equals_the_one_class_svm(wine):
    model = SVDD(width=0.7).fit(wine.X, wine.y)
    for code in range(3):
        X = wine.X[wine.y == code]
        svm = OneClassSVM(nu=0.1, gamma=model.sigma_**-2, tol=1e-9).fit(X)
        room = (1 - model.distances(wine.new)[:, code] ** 2) * model.squared_radii_[code]
        np.testing.assert_allclose(room, 2 * svm.decision_function(wine.new) / (0.1 * len(X)), atol=2e-6)


@pytest.mark.parametrize("kernel", ["gaussian", "cubic"])
@pytest.mark.parametrize("negatives", [False, True])
def test_svdd_solves_its_quadratic_programme(kernel, negatives):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), np.arange(30) % 2
    model = SVDD(kernel, negatives=negatives, fraction=0.2).fit(X, y)
    if kernel == "cubic":
        K = (1 + stats.zscore(X) @ stats.zscore(X).T / 2) ** 3
    else:
        K = np.exp(-np.sum((X[:, None] - X) ** 2, axis=2) / model.sigma_**2)

    def loss(b):
        return b @ K @ b - b @ K.diagonal()

    bounds = [(0, 1 / 3) if code == 0 else (-negatives / 15, 0) for code in y]
    total = optimize.LinearConstraint(np.ones(30), 1, 1)
    best = optimize.minimize(loss, (1 - y) / 15, method="SLSQP", bounds=bounds, constraints=total, tol=1e-12)
    b = model.dual_coef_[0]
    assert loss(b) == pytest.approx(best.fun, rel=1e-7)
    assert b.min() < 0 if negatives else b.min() == 0
    squares = K.diagonal() - 2 * K @ b + b @ K @ b
    np.testing.assert_allclose(model.distances_[:, 0] ** 2 * model.squared_radii_[0], squares)
    assert model.membership_[(y == 0) & (b < 1 / 3 - 1e-9), 0].all()
    assert (model.distances_[b > 0, 0] > 1 - 1e-5).all()
