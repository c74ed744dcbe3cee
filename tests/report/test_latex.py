import re
import shutil
import subprocess

import pytest

import srdmeta
from srdmeta.report.comparison import report_of
from srdmeta.report.document import Table
from srdmeta.report.latex import escape, to_latex
from tests.report.cases import AWKWARD, accuracies, comparison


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
@pytest.mark.parametrize("case", ["control", "runs", "available", "long and wide", "every letter"])
def test_the_tables_compile_and_fit_the_page(case, tmp_path):
    if case == "every letter":
        letters = [chr(code) for code in (*range(33, 127), *range(0xA1, 0x180), *range(0x384, 0x3CF))]
        names = ["x" + " ".join(letters[start : start + 15]) for start in range(0, len(letters), 15)]
        result = srdmeta.compare(
            accuracies(6, [*AWKWARD, "*star", "A" * 45, "Tiếng Việt ≥ 中", *names], 0.001)
        )
    elif case == "long and wide":
        result = srdmeta.compare(accuracies(60, [f"WIDE_method_{i}" for i in range(40)], 0.001))
    else:
        result = comparison(case)
    # One run of pdflatex for all of a report's tables, with the packages that they name.
    documents = [to_latex(table).split(r"\begin{document}") for table in report_of(result).blocks(Table)]
    preamble = dict.fromkeys(line for start, _ in documents for line in start.splitlines())
    bodies = [body.replace(r"\end{document}", r"\clearpage") for _, body in documents]
    text = "\n".join([*preamble, r"\begin{document}", *bodies, r"\end{document}"])
    (tmp_path / "tables.tex").write_text(text, "ascii")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "tables.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout and "too large" not in run.stdout


def test_the_best_scores_are_bold_and_a_wide_table_loses_no_column():
    scores = accuracies(5, [f"m{i}" for i in range(30)], 0.001)
    text = srdmeta.results_table(srdmeta.compare(scores)).to_latex()
    assert sorted(re.findall(r"\\textbf\{(.*?)\}", text)) == sorted(
        f"{best:.4f}" for best in scores.max(axis=1)
    )
    assert "part 3 of 3" in text and all(f"{score:.4f}" in text for score in scores.to_numpy().flat)
