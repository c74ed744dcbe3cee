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
from srdmeta.studies.replicate import stored
from srdmeta.studies.study import load

DOCS = (Path(__file__).parents[2] / "docs" / "case-studies.md").read_text("utf-8")
RACZ = [f"racz2018-{number}" for number in range(1, 7)]


def test_the_docs_table_holds_the_computed_outcomes(shipped):
    rows = [line.split("|")[1:-1] for line in DOCS.splitlines() if re.match(r"\| `[a-z]+(\d{4}|-iris)", line)]
    written = {row[0].strip(" `"): [int(cell.strip() or 0) for cell in row[2:]] for row in rows}
    computed = {
        name: [*shipped(name).counts.values(), (shipped(name).claims["default_outcome"] != "").sum()]
        for name in names()
    }
    assert written == computed


def test_the_docs_quote_the_computed_answer(shipped):
    assert shipped("racz2018-summary").analysis.verdict in " ".join(DOCS.replace("\n> ", " ").split())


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
    assert [len(shipped(name).table) for name in RACZ] == [21, 13, 10, 16, 8, 9]
    assert shipped("lee2020").table.shape == (1000, 8)


def test_regenerating_gives_the_stored_table():
    result = reproduce("racz2018-4", regenerate=True, n_jobs=1)
    assert result.input.notes == ["The regenerated table equals the stored one."]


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
    assert sorted(shipped("gromski2014").analysis.cells["SRD"].astype(int)) == [10, 27, 30, 32, 38, 41, 42]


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
        name: result.analysis.evidence.measures[f"{name}, {r} iterations"].values[f"{k} components"]
        for name in [*expected, "Wilcoxon p"]
    }
    wilcoxon = stats.wilcoxon(rights, zero_method="pratt", correction=True).pvalue
    assert found.pop("Wilcoxon p") == pytest.approx(wilcoxon, abs=1e-3)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize("method", ["SIMCA", "RSIMCA", "DD-SIMCA"])
def test_the_summary_counts_places(method, shipped):
    places = {"mean rank": [], "SRD": []}
    for name in RACZ:
        table = shipped(name).table
        own = method + "n" * (name == "racz2018-3")
        table = table[[column for column in table if "SIMCA" not in column or column == own]]
        table = -table if name == "racz2018-2" else table
        table = table.T.fillna(table.min(axis=1)).T
        places["mean rank"].append(table.rank(axis=1, ascending=False).mean().rank(method="min")[own])
        places["SRD"].append(srdmeta.srd(table)["srd"].rank(method="min")[own])
    summary = shipped("racz2018-summary").analysis
    for measure, expected in places.items():
        assert [int(cell.split()[0]) for cell in summary.cells[f"{method} by {measure}"]] == expected
        assert summary.evidence.measures[f"first by {measure}"].values[method] == expected.count(1)
