import shutil
import subprocess

import pytest

import srdmeta
from srdmeta.report.comparison import report_of
from srdmeta.report.document import Table
from srdmeta.report.latex import escape, to_latex
from tests.plot.cases import AWKWARD, comparison, scores


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("50%_a&b #1", r"50\%\_a\&b \#1"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("[red]*", "{[}red{]}{*}"),
        ("Rácz Erdős Demšar", r"R\'{a}cz Erd\H{o}s Dem\v{s}ar"),
        ("e\N{COMBINING ACUTE ACCENT}", r"\'{e}"),
        ("ν-SVM Ω", r"$\nu$-SVM $\Omega$"),
        ("\N{MICRO SIGN} R²", r"$\mu$ R\textsuperscript{2}"),
        ("a--b", "a-{}-b"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_escape(text, expected):
    assert escape(text) == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("case", ["example", "179", "every letter"])
def test_the_table_compiles_and_fits_the_page(case, tmp_path):
    if case == "every letter":
        letters = [chr(code) for code in (*range(33, 127), *range(0xA1, 0x180), *range(0x384, 0x3CF))]
        names = ["x" + " ".join(letters[start : start + 15]) for start in range(0, len(letters), 15)]
        result = srdmeta.compare(scores(6, [*AWKWARD, "*star", "A" * 45, "Tiếng Việt ≥ 中", *names]))
    else:
        result = comparison(case)
    (tmp_path / "ranking.tex").write_text(to_latex(report_of(result).blocks(Table)[0]), "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "ranking.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout and "too large" not in run.stdout
