import io

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.path import Path
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from srdmeta import InputError
from srdmeta.classifiers import DCAIMAN, DDSIMCA, ONE_CLASS, PLSDA, RSIMCA, SIMCA, URM, make, robpca
from srdmeta.plot import acceptance, coomans, outlier_map

X, CODES = load_iris(return_X_y=True)
NAMES = np.array(["_blank", r"$5 \to $6", "plain"])
Y = NAMES[CODES]


@pytest.fixture
def ax():
    return Figure().subplots()


def points(collections):
    return sorted(map(tuple, np.vstack([each.get_offsets() for each in collections]).tolist()))


def drawn(ax):
    with mpl.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(picture := io.StringIO(), format="svg")
    return picture.getvalue()


@pytest.mark.parametrize("model", [RSIMCA(2), make("SIMCA"), make("UNEQ", tune="cv"), URM()])
def test_coomans_draws_the_distances(model, ax):
    model.fit(X[::2], CODES[::2])
    assert coomans(model, (2, 0), X=X[1::2], y=CODES[1::2], ax=ax) is ax
    for shown, rows in ((ax.collections[:3], X[::2]), (ax.collections[3:], X[1::2])):
        np.testing.assert_allclose(points(shown), sorted(model.distances(rows)[:, [2, 0]].tolist()))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Scaled distance to 2", "Scaled distance to 0")


def test_coomans_takes_a_plain_pipeline_and_unlabelled_rows(ax):
    coomans(make_pipeline(StandardScaler(), SIMCA()).fit(X, CODES), X=X[:1], ax=ax)
    np.testing.assert_allclose(
        points(ax.collections[3:]), make("SIMCA").fit(X, CODES).distances(X[:1])[:, :2]
    )
    assert ax.get_legend().get_texts()[-1].get_text() == "new rows"


def test_names_are_drawn_as_typed(ax):
    model = RSIMCA(2).fit(X, Y)
    picture = drawn(coomans(model, NAMES[:2], X=X[:2], y=["$un$known", "_blank"], ax=ax))
    for text in (*NAMES, "$un$known, new", f"Scaled distance to {NAMES[1]}"):
        assert f">{text}</text>" in picture
    ax.clear()
    picture = drawn(outlier_map(model, NAMES[1], names=["$x$"] * 150, ax=ax))
    assert ">$x$</text>" in picture
    assert f">{NAMES[1]}</text>" in picture


def test_the_outlier_map_numbers_rows_within_the_whole_training_set(ax):
    rows = X.copy()
    rows[120] += [3, -3, 0, 3]
    model = RSIMCA(2).fit(rows, CODES)
    pca = model.models_[2]
    outlier_map(model, 2, ax=ax)
    assert points(ax.collections) == sorted(zip(pca.score_distances, pca.orthogonal_distances, strict=True))
    assert len(ax.collections[0].get_offsets()) == pca.regular.sum()
    drawn_at = ax.lines[0].get_xdata()[0], ax.lines[1].get_ydata()[0]
    assert drawn_at == pytest.approx((pca.score_cutoff, pca.orthogonal_cutoff))
    assert ax.texts[0].get_text() == "121"


def inside(ax, collection):
    """Whether each point lies within the lines that are drawn."""
    x, y = np.asarray(collection.get_offsets()).T
    result = np.ones(len(x), dtype=bool)
    for across, up in (line.get_data() for line in ax.lines):
        if len(across) > 2:
            result &= Path([(-1, -1), *zip(across, up, strict=True)]).contains_points(np.c_[x, y])
        else:
            result &= x <= across[0] if across[0] == across[1] else y <= up[0]
    return result


@pytest.mark.parametrize("components", [2, 4])
@pytest.mark.parametrize("name", ["SIMCA", "DD-SIMCA", "UNEQ", "CSIMCA", "RSIMCA"])
def test_the_outlier_map_flags_what_the_model_refuses(name, components, ax):
    model = make(name, n_components=components).fit(X, CODES)
    refused, pca = ~model.membership(X[100:])[:, 2], model[-1].models_[2]
    regular, *flagged = outlier_map(model, 2, ax=ax).collections
    assert points([regular]) == sorted(
        map(tuple, np.c_[pca.score_distances, pca.orthogonal_distances][~refused])
    )
    assert inside(ax, regular).all()
    assert not any(inside(ax, each).any() for each in flagged)
    assert {int(text.get_text()) for text in ax.texts} <= set(np.flatnonzero(refused) + 101)


@pytest.mark.parametrize("name", ONE_CLASS)
def test_the_acceptance_plot_has_the_real_boundary(name, ax):
    model = make(name).fit(X[50:85], Y[50:85])
    acceptance(model, X=X[85:], y=Y[85:], ax=ax)
    parts = model.membership(X[50:85]), model.membership(X[85:100]), model.membership(X[100:])
    for shown, accepted, text in zip(ax.collections, parts, ax.get_legend().get_texts(), strict=True):
        assert (inside(ax, shown) == accepted[:, 0]).all()
        assert text.get_text().endswith(f": {accepted.sum()} of {len(accepted)} accepted")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("model", [DDSIMCA(2), make("DD-SIMCA"), make("SVDD", tune="cv")])
def test_frames_are_drawn_without_warnings(model, ax):
    frame = pd.DataFrame(X, columns=list("abcd"))
    assert len(acceptance(model.fit(frame, Y), "plain", X=frame[:3], ax=ax).collections[1].get_offsets()) == 3


def test_a_full_model_has_no_orthogonal_cutoff_and_settings_stay():
    plt.close(plt.figure())  # choosing a backend is a change of settings
    before = dict(mpl.rcParams)
    axes = outlier_map(robpca(X, 4)), coomans(SIMCA().fit(X, Y))
    assert len(axes[0].lines) == 1
    assert dict(mpl.rcParams) == before
    for each in axes:
        plt.close(each.figure)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: coomans(SIMCA()), "fitted class model"),
        (lambda: coomans(PLSDA().fit(X, Y)), "fitted class model"),
        (lambda: coomans(SIMCA().fit(X, Y), "plain"), "two different classes"),
        (lambda: coomans(SIMCA().fit(X, Y), ["plain", "other"]), "got 'other'"),
        (lambda: coomans(SIMCA().fit(X, Y), X=X, y=Y[:3]), "each of the 150 rows"),
        (lambda: outlier_map(SIMCA().fit(X, Y)), "Name a class"),
        (lambda: acceptance(DCAIMAN().fit(X, Y), "plain"), "no boundary"),
        (lambda: acceptance(SIMCA().fit(X, Y), "plain", y=Y), "each of the 0 rows"),
        (lambda: outlier_map(URM().fit(X, Y), "plain"), "PCA-based"),
        (lambda: outlier_map(robpca(X), names="abc"), "each of the 150 training rows"),
    ],
)
def test_mistakes_are_explained(draw, message):
    with pytest.raises(InputError, match=message):
        draw()
