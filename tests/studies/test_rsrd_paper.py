"""The engine against the numbers that the authors of rSRD print (Sziklai et al., 2026). It needs no other files."""

import tomllib

import numpy as np
import pandas as pd
import pytest

import srdmeta
from srdmeta.studies.study import SHIPPED


def scores(name, reference):
    table = pd.read_csv(
        SHIPPED / f"sziklai2026-{name}" / "table.csv", index_col=None if name == "worked" else 0
    )
    return srdmeta.Scores(table, reference=reference)


@pytest.mark.parametrize(
    ("name", "reference", "printed", "digits"),
    [
        ("worked", "ref", [0.5, 0.25, 0.625], 9),
        (
            "bundesliga",
            "pts",
            [0.3395062, 0.7037037, 0.3148148, 0.3950617, 0.6049383, 0.6604938, 0.8888889],
            7,
        ),
        ("mep", "Rego", [0.234, 0.297, 0.312, 0.352, 0.352, 0.484, 0.547, 0.891], 3),
    ],
)
def test_srd(name, reference, printed, digits):
    table = scores(name, reference)
    found = srdmeta.srd(table)["srd_percent"][table.methods] / 100
    assert found.tolist() == pytest.approx(printed, abs=0.5001 * 10**-digits)


def test_the_quantiles_and_decisions_of_the_randomisation_test():
    result = srdmeta.compare(scores("bundesliga", "pts"), published=True)
    points = result.null.landmarks / result.null.max_srd
    assert points.round(4).tolist() == [0.4938, 0.5926, 0.6667, 0.7346, 0.8272]
    decided = result.randomization["versus_random"]
    assert decided[decided != "not better"].to_dict() == {
        **dict.fromkeys(["Shots pg", "Possession%", "Pass"], "better"),
        "Fouls pg": "reversed",
    }


def test_the_fold_values_and_wilcoxons_test():
    study = tomllib.loads((SHIPPED / "sziklai2026-bundesliga" / "study.toml").read_text("utf-8"))
    printed = pd.DataFrame(
        next(claim["equals"] for claim in study["claim"] if claim.get("by") == "in fold *")
    )
    folds = np.array(study["ranking"]["folds"]) - 1
    result = srdmeta.cross_validate(scores("bundesliga", "pts"), folds=folds)
    assert printed.size == 56
    np.testing.assert_allclose(result.folds[printed.columns] / 100, printed, rtol=0, atol=5.1e-8)

    tests = {frozenset((row.a, row.b)): row for row in result.tests.itertuples()}
    neighbours = [tests[frozenset(printed.columns[at : at + 2])] for at in range(6)]
    assert [abs(row.w_plus - row.w_minus) for row in neighbours] == [19, 24, 36, 2, 20, 36]
    assert [row.wilcoxon_pvalue <= 0.05 for row in neighbours] == [False, False, True, False, False, True]
