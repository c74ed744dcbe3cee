import re

import pytest

import srdmeta
from srdmeta.report.methods import methods_paragraph
from tests.report.cases import KINDS, accuracies, comparison


@pytest.mark.parametrize(
    ("kind", "facts", "absent"),
    [
        (
            "clear",
            ["4 methods over 24 rows", "Wilcoxon", "7 contiguous blocks", "seed 0"],
            ["control", "Elo"],
        ),
        ("lower", ["lower is better"], ["higher"]),
        ("worst", ["We counted 8 missing results"], []),
        ("dropped", ["over 18 rows", "We left out 6 rows", "set 5"], []),
        ("available", ["Bradley-Terry", "lacks 8 results"], ["ordered by mean rank"]),
        ("runs", ["We averaged the 3 runs"], []),
        ("units", ["relative to their size", "unit length"], ["row_scaling"]),
        ("metrics", ["accuracy and Time / s", "also analysed alone"], []),
        ("splits", ["10 splits of 1 data set", "20%", "Nadeau"], ["Wilcoxon", "jackknife"]),
        ("merits", ["figures of merit from one data set", "no test"], ["Wilcoxon", "Holm", "GPCM"]),
        ("control", ["control, B,", "within ±0.03", "Bayesian signed-rank"], []),
        ("nemenyi", ["Nemenyi's", "Bonferroni's"], []),
        ("published", ["without adjustment", "Best and Worst"], ["left out of the reference"]),
        ("given", ["SRD"], ["Demšar", "called best"]),
        ("no SRD", ["SRD was not computed"], ["COVAT"]),
    ],
)
def test_the_paragraph_states_what_was_done_and_nothing_else(kind, facts, absent):
    paragraph, _ = methods_paragraph(comparison(kind))
    assert [fact for fact in facts if fact not in paragraph] == []
    assert [word for word in absent if word in paragraph] == []


@pytest.mark.parametrize("kind", KINDS)
def test_each_citation_has_its_source_and_so_has_srdmeta(kind):
    paragraph, sources = methods_paragraph(comparison(kind))
    citations = set(re.findall(r"(\w+)(?: et al\.| and [\w-]+)?, (\d{4})\b", paragraph))
    assert {re.match(r"(\w+), .*?\((\d{4})\)", source).groups() for source in sources[:-1]} == citations
    assert f"srdmeta {srdmeta.__version__}" in paragraph and srdmeta.__version__ in sources[-1]


def test_exclusions_weights_and_the_level_are_stated(tmp_path):
    accuracies().to_csv(tmp_path / "table.csv")
    table = srdmeta.read_table(tmp_path / "table.csv", exclude=["D"])
    paragraph, _ = methods_paragraph(
        srdmeta.compare(table, reference="weighted-mean", weights={"B": 2}, alpha=0.01)
    )
    assert (
        re.search(r"(?i)left out[^.]*\bD\b", paragraph)
        and "B 2" in paragraph
        and "level of 0.01" in paragraph
    )
