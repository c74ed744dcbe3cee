"""The studies that come with srdmeta."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.decomposition import PCA

import srdmeta
from srdmeta.cli.reading import EXAMPLE
from srdmeta.studies import names, reproduce
from srdmeta.studies.projection import project
from srdmeta.studies.replicate import stored
from srdmeta.studies.study import load

DOCS = (Path(__file__).parents[2] / "docs" / "case-studies.md").read_text("utf-8")
RACZ = [f"racz2018-{number}" for number in range(1, 7)]


# For each study: how many claims it lists; which hold; which are not checked; and those for which the default
# tests come to the other outcome. For a paper's own input that follows from its printed numbers. For a
# replication it records how the outcomes fell, so that a change does not go unnoticed.
OUTCOMES = {
    "demsar2006": (8, [1, 3, 6, 7, 8], [], []),
    "gromski2014": (24, [1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 13, 14, 15, 16, 18, 19, 20], [22, 23, 24], []),
    "gromski2014-protocol": (12, [7, 8, 9], [12], []),
    "lee2020": (8, [4, 7], [], []),
    "racz2018-1": (17, [2], [1, 13, 14, 17], [15]),
    "racz2018-2": (11, [5, 9, 11], [1], []),
    "racz2018-3": (11, [2, 3], [], []),
    "racz2018-4": (6, [], [], []),
    "racz2018-5": (5, [5], [], []),
    "racz2018-6": (6, [], [], []),
    "racz2018-summary": (5, [2, 4], [], []),
    "rsimca-iris": (7, [1, 2, 3, 4, 5, 6, 7], [], []),
    "sziklai2026-bundesliga": (
        21,
        [1, 2, 3, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21],
        [],
        [18, 21],
    ),
    "sziklai2026-mep": (6, [1, 2, 4, 5], [6], []),
    "sziklai2026-worked": (2, [1, 2], [], []),
}


def numbers(mask):
    return mask.index[mask].tolist()


@pytest.mark.parametrize("name", names())
def test_the_outcomes(name, shipped):
    claims = shipped(name).claims
    assert OUTCOMES[name] == (
        len(claims),
        numbers(claims["outcome"].isin(["reproduced", "replicated"])),
        numbers(claims["outcome"] == "not checked"),
        numbers(~claims["default_outcome"].isin(["", "not checked"])),
    )
    assert claims["found"].str.endswith(".").all()


def test_the_docs_give_those_outcomes_and_the_answer(shipped):
    rows = [line.split("|")[1:-1] for line in DOCS.splitlines() if re.match(r"\| `[a-z]+(\d{4}|-iris)", line)]
    written = {row[0].strip(" `"): [int(cell.strip() or 0) for cell in row[2:]] for row in rows}
    for name, (total, hold, unchecked, other) in OUTCOMES.items():
        decided = [len(hold), total - len(hold) - len(unchecked)]
        counts = [0, 0, *decided] if shipped(name).input.replication else [*decided, 0, 0]
        assert written.pop(name) == [*counts, len(unchecked), len(other)]
    assert not written
    assert shipped("racz2018-summary").verdict in " ".join(DOCS.replace("\n> ", " ").split())


@pytest.mark.parametrize("name", [*RACZ, "gromski2014-protocol", "lee2020"])
def test_a_replication_is_labelled_and_credited(name, shipped):
    result, record = shipped(name), stored(load(name)).record
    assert result.title.endswith("(replication)")
    assert not result.claims["outcome"].isin(["reproduced", "differs"]).any()
    credits = [data.credit for data in result.study.settings.replication.data]
    assert [data["credit"] for data in record["data"]] == credits
    assert not result.table.isna().any(axis=None) or "failed" in " ".join(result.input.notes)


def test_the_replications_have_the_papers_classifiers_and_sizes(shipped):
    for name in RACZ:
        settings = load(name).settings
        assert list(settings.replication.classifiers) == settings.table.methods
    assert [len(shipped(name).table) for name in RACZ] == [21, 13, 10, 16, 8, 6]
    assert shipped("lee2020").table.shape == (1000, 8)


def test_regenerating_gives_the_stored_table():
    result = reproduce("racz2018-6", regenerate=True, n_jobs=1)
    assert result.notes == ["The regenerated table equals the stored one."]


def test_lees_first_iterations_regenerate_from_the_raw_spectra(shared, shipped, tmp_path):
    folder = shutil.copytree(load("lee2020").folder, tmp_path / "short")
    text = (folder / "study.toml").read_text("utf-8").partition("[[claim]]")
    claim = '[[claim]]\ntext = "t"\nkind = "range"\nby = "t p, *"\nmin = 0\n[replication]'
    short = text[0].replace("[10, 100, 500, 1000]", "5") + claim + text[2].partition("[replication]")[2]
    (folder / "study.toml").write_text(short.replace("repeats = 1000", "repeats = 5"), "utf-8")
    result = reproduce(folder, data=shared / "data/datasets/nir_fruit.csv.gz", n_jobs=1)
    pd.testing.assert_frame_equal(result.table, shipped("lee2020").table.head(5))


def test_gromskis_ranked_rows_are_the_example(shipped):
    example = pd.read_csv(EXAMPLE, index_col=0)
    pd.testing.assert_frame_equal(shipped("gromski2014").table.loc[example.index], example)
    assert sorted(shipped("gromski2014").analysis.default.measures["raw SRD"].values) == [
        10,
        27,
        30,
        32,
        38,
        41,
        42,
    ]


def test_demsars_tie_explains_every_difference(shipped, tmp_path):
    table = shipped("demsar2006").table
    table.loc["voting", "C4.5+cf"] += 1e-4
    table.to_csv(tmp_path / "untied.csv")
    assert shipped("demsar2006").counts["differs"] == 3
    assert set(reproduce("demsar2006", table=tmp_path / "untied.csv").claims["outcome"]) == {"reproduced"}


@pytest.mark.parametrize(("k", "r"), [(10, 10), (30, 1000)])
def test_lees_figures_against_scipy_and_scikit_learn(k, r, shipped):
    result = shipped("lee2020")
    table = result.table.head(r)
    random, stratified = table[f"random: {k}"], table[f"stratified: {k}"]
    scores = pd.DataFrame(PCA(2, svd_solver="full").fit_transform(table.T), table.columns)
    test, rights = stats.ttest_rel(random, stratified), ((random - stratified) * 329).round()
    expected = {
        "mean random": random.mean(),
        "sd stratified": stratified.std(),
        "cv random": stats.variation(random, ddof=1),
        "t p": test.pvalue,
        "interval low": test.confidence_interval().low,
        "interval high": test.confidence_interval().high,
        "PCA distance": np.linalg.norm(scores.loc[random.name] - scores.loc[stratified.name]),
    }
    found = {
        name: result.analysis.default.measures[f"{name}, {r} iterations"].values[f"{k} components"]
        for name in [*expected, "Wilcoxon p"]
    }
    method = stats.PermutationMethod() if len(rights) <= 13 else "auto"  # SciPy's own choice from 1.15 on
    wilcoxon = stats.wilcoxon(rights, zero_method="pratt", correction=True, method=method).pvalue
    assert found.pop("Wilcoxon p") == pytest.approx(wilcoxon, abs=1e-3)
    assert found == pytest.approx(expected)


def with_variant(result, method):
    """A replication's table with one variant of SIMCA, oriented so that higher is better."""
    name, table = result.study.name, result.table
    own = f"{method}n" if name == "racz2018-3" else method
    table = table[[column for column in table if "SIMCA" not in column or column == own]]
    return (-table if name == "racz2018-2" else table).rename(columns={own: method})


@pytest.mark.parametrize("method", ["SIMCA", "RSIMCA", "DD-SIMCA"])
def test_the_summary_counts_places(method, shipped):
    places = {"mean rank": [], "SRD": []}
    for name in RACZ:
        table = with_variant(shipped(name), method)
        places["mean rank"].append(table.rank(axis=1, ascending=False).mean().rank(method="min")[method])
        places["SRD"].append(srdmeta.srd(srdmeta.Scores(table))["srd"].rank(method="min")[method])
    summary = shipped("racz2018-summary").analysis
    for measure, expected in places.items():
        cells = summary.tables[1].cells[f"{method} by {measure}"]
        assert [int(cell.strip("*").split()[0]) for cell in cells] == expected
        assert summary.published.measures[f"first by {measure}"].values[method] == expected.count(1)


@pytest.mark.parametrize("method", ["SIMCA", "RSIMCA", "DD-SIMCA"])
def test_the_summary_pools_test_rows_only(method, shipped):
    cells, tables = shipped("racz2018-summary").analysis.tables[0].cells[method], {}
    for name in RACZ:
        table = with_variant(shipped(name), method)
        table = table[~table.index.str.contains("train_")]
        signs = np.sign(table.drop(columns=method).rsub(table[method], axis=0)).to_numpy()
        assert cells[name] == f"{(1 + signs.mean()) / 2:.0%}"
        tables[name] = srdmeta.Scores(table)
    pooled = srdmeta.pool(tables, same=load("racz2018-summary").settings.summary.same)
    assert cells["Pooled by replication"].startswith(f"{pooled.ranking.at[method, 'chance']:.0%} (")


def test_a_data_set_that_replications_share_counts_once(shipped):
    sources = {data.source for name in RACZ for data in load(name).settings.replication.data}
    assert f"each of the {len(sources)} data sets counted once" in shipped("racz2018-summary").verdict


def test_the_sixth_replication_can_be_learnt(shipped):
    assert shipped("racz2018-6").table.filter(like="sensitivity", axis=0).mean().min() > 0.45


def test_gromskis_figure_2_is_an_lda_of_half_of_the_samples(shared, shipped):
    points = shipped("gromski2014-protocol").input.computed.projection
    data = pd.read_csv(shared / "data/datasets/enose_qcm_alcohol.csv")
    X, y = data.drop(columns="class"), data["class"]
    pd.testing.assert_frame_equal(project(X, y, 0), points, atol=2e-4, check_dtype=False)

    scores, loadings = points.iloc[:125, 2:].to_numpy(), points.iloc[125:, 2:].to_numpy()
    train = (points["kind"] == "training").to_numpy()[:125]
    assert train.sum() == 62
    scaled = ((X - X[train].mean()) / X[train].std(ddof=0)).to_numpy()
    np.testing.assert_allclose(scaled @ loadings, scores, atol=2e-3)
    within = (
        pd.DataFrame(scores[train]).groupby(y[train].to_numpy()).transform(lambda own: own - own.mean())
    ).to_numpy()
    np.testing.assert_allclose(within.T @ within / (62 - 5), np.eye(2), atol=0.1)
