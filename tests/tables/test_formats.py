import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from srdmeta.errors import InputError
from srdmeta.tables import limits, read_table

from .forms import CLEAN, FILES, TEXT, assert_same, notes, read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, ending):
    text = (FILES / "plus_minus.csv").read_text("utf-8").replace("barley", "Müsli café").replace("\n", ending)
    assert_same(read_table(io.BytesIO(text.encode(encoding))), CLEAN.rename({"barley": "Müsli café"}))


@pytest.mark.parametrize(
    ("word", "encoding"), [("ячмень", "cp1251"), ("大麦数据", "gbk"), ("é", "utf-16-le")]
)
def test_other_encodings_are_named(word, encoding):
    data = TEXT.replace("barley", word).encode(encoding)
    assert read_table(io.BytesIO(data), encoding=encoding).index[0] == word
    for wrong in ("utf-8", "no such"):
        with pytest.raises(InputError, match="encoding"):
            read_table(io.BytesIO(data), encoding=wrong)


@pytest.mark.parametrize("word", ["Käse", "café", "µ°²", "†‡", "Šž€"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_western_letters_stay(word, encoding):
    frame = read_table(io.BytesIO(TEXT.replace("barley", word).encode(encoding)))
    assert frame.index[0] == word
    assert ("encoding" in notes(frame)) == (encoding != "utf-8")


SPACED = CLEAN.rename(index={"barley": "winter barley"}, columns={"CART": "Random forest"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sep=;\n" + TEXT.replace(",", ";"), CLEAN),
        (TEXT.replace(",", ", "), CLEAN),
        (TEXT.replace("\n", ",\n"), CLEAN),
        (TEXT.replace(",", " | "), CLEAN),
        (CLEAN.to_csv(sep=" ", decimal=","), CLEAN),
        (CLEAN.to_csv(decimal=","), CLEAN),
        (CLEAN.to_string(), CLEAN),
        (SPACED.to_string(), SPACED),
        (SPACED.to_csv(sep=" "), SPACED),
        (SPACED.to_csv(sep=" ", quoting=2, index_label=False), SPACED),
        (CLEAN.to_csv(index_label=False), CLEAN),
        (
            TEXT.replace(",", " ").replace("barley", "winter barley").replace("dataset", "Data set"),
            CLEAN.rename({"barley": "winter barley"}),
        ),
        ("# " + TEXT.replace(",", " "), CLEAN),
        ((FILES / "plus_minus.csv").read_text("utf-8").replace(",", " "), CLEAN),
        (TEXT.replace("CART", '"Random\nforest"').replace("barley", "winter barley"), SPACED),
        (SPACED.to_latex(), SPACED),
        (TEXT.replace(",", " & ").replace("\n", " \\\\ \\hline\n"), CLEAN),
    ],
    ids=range(17),
)
def test_dialects(text, expected):
    assert_same(read(text), expected)


def test_latex_as_authors_write_it():
    frame = read(r"""
\begin{table}\resizebox{\textwidth}{!}{%
\begin{tabular}{@{}l*{4}{S[table-format=1.2]}@{}} \toprule
 & \multicolumn{2}{c}{SVM} & \multicolumn{2}{c}{$k$-NN~\cite{cover}} \\ \cmidrule(lr){2-3}\cmidrule(l){4-5}
Data set & \makecell{with\\ $\alpha$} & \ours & \makecell{with\\ $\alpha$} & \ours \\ \midrule
\multicolumn{5}{l}{\emph{Small}} \\
R\&D\_1 & 91\% & \textbf{92\%} & 93\% & 94\% \\[2pt] % old & 1 & 2 \\
\rowcolor{gray!10} M\"{u}sli & 81\% & 82\%$^{\dagger}$ & 83\% & \underline{84\%} \\
\begin{tabular}[c]{@{}l@{}}two\\ lines\end{tabular} & 71\% & 72\% & 73\% & 74\%
\end{tabular}}\end{table}""")
    assert list(frame.columns) == ["SVM with α", "SVM ours", "k-NN with α", "k-NN ours"]
    assert list(frame.index) == ["R&D_1", "Müsli", "two lines"]
    assert frame.iloc[1].tolist() == [0.81, 0.82, 0.83, 0.84]
    assert "Small" in notes(frame)


MARKDOWN = (
    "| data | **a_b_c** | [C](http://c.org) |\n|---|:-:|--:|\n| x \\| y | 1 | 2 |\n| z* | 4 | 3 |\n| w | 5 "
    "| 9 |\n"
)


def test_markdown_names_and_several_tables():
    frame = read("Some | prose\n\n| term | meaning |\n|-|-|\n| a | b |\n\n" + MARKDOWN)
    assert (list(frame.columns), list(frame.index)) == (["a_b_c", "C"], ["x | y", "z*", "w"])
    two = MARKDOWN + "\n" + MARKDOWN.replace("9", "7")
    with pytest.raises(InputError, match=r"(?s)several tables.*sheet='2'"):
        read(two)
    assert read(two, sheet=2).iloc[-1, -1] == 7


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_sheets(tmp_path, suffix):
    path = tmp_path / f"book.{suffix}"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["Second round"]}).to_excel(book, sheet_name="Notes", index=False)
        CLEAN.to_excel(book, sheet_name="Accuracy", startrow=2, startcol=1)
    assert_same(read_table(path))
    with pd.ExcelWriter(path) as book:
        CLEAN.to_excel(book, sheet_name="Accuracy")
        (1 - CLEAN).to_excel(book, sheet_name="Error")
    with pytest.raises(InputError, match=r"(?s)sheet='Accuracy'.*sheet='Error'"):
        read_table(path)
    for sheet in ("Error", "error", "2", 2):
        assert_same(read_table(path, sheet=sheet), 1 - CLEAN)
    with pytest.raises(InputError, match=r"no sheet 'Time'.*Accuracy and Error"):
        read_table(path, sheet="Time")


def test_stored_numbers_beside_typed_commas(tmp_path):
    pd.DataFrame({"A": [1.234, "0,5", 3], "B": ["1,234", "0,25", 2]}).to_excel(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx").to_numpy().tolist() == [[1.234, 1.234], [0.5, 0.25], [3, 2]]


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\n \n", "is empty"),
        (b",,\n,,\n", "no table of numbers"),
        (b"dataset,LDA,QDA\n", "no table of numbers"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b'{"a": [1, 2', "holds JSON"),
        (bytes(range(256)) * 3, "neither text nor a workbook"),
        ((FILES / "reference_last.xlsx").read_bytes()[:2000], "damaged or incomplete workbook"),
        (zipped(), "no workbook at all"),
        (gzip.compress(TEXT.encode())[:-20], "incomplete gzip"),
        (TEXT.replace("flax,0.64", "flax").encode(), "Line 5 .*has 5 cells, but the header has 6"),
        (TEXT.replace("flax,0.64", "flax,0,64").encode(), "Line 5 .*has 7 cells.*quotes"),
        (TEXT.replace("barley,0.91", "barley").encode(), "Line 2 .*has 5 cells"),
        (TEXT.replace("barley,0.91", "barley,0,91").encode(), "Line 2 .*has 7 cells"),
        (TEXT[:-11].encode(), "Line 13 .*has 4 cells"),
        (TEXT.replace("rice", '"rice').encode(), "quotation mark in line 12"),
    ],
    ids=range(16),
)
def test_unreadable(data, message):
    with pytest.raises(InputError, match=message):
        read_table(io.BytesIO(data))


def test_large_table_with_a_late_surprise():
    table = (
        pd.DataFrame(np.random.default_rng(0).random((6000, 20)).round(3))
        .add_prefix("m")
        .add_prefix("r", axis=0)
    )
    assert_same(read(table.to_csv()), table)
    marked = table.astype(object)
    marked.iloc[5555, 3] = f"{table.iloc[5555, 3]}*"
    assert_same(read(marked.to_csv()), table)
    marked.iloc[4444, 5] = None
    with pytest.raises(InputError, match="1 result is missing: r4444/m5"):
        read(marked.to_csv())


@pytest.mark.parametrize(
    ("start", "ending", "end"), [("", "\n", ""), ("sep=,\n\nTitle\n\n", "\r\n", "\x1a"), ("\n", "\r", "")]
)
def test_a_large_file_on_disk(tmp_path, start, ending, end):
    table = (
        pd.DataFrame(np.random.default_rng(0).random((9000, 20)).round(4))
        .add_prefix("m")
        .add_prefix("r", axis=0)
    )
    (tmp_path / "t.csv").write_bytes(
        ((start + table.to_csv(lineterminator="\n")).replace("\n", ending) + end).encode()
    )
    assert_same(read_table(tmp_path / "t.csv"), table)


def test_no_such_file(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        read_table(tmp_path)
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")


def test_size_counts_after_decompression(monkeypatch):
    monkeypatch.setattr(limits, "BYTES", 6000)
    for data in (gzip.compress(TEXT.encode() * 30), (FILES / "reference_last.xlsx").read_bytes()):
        assert len(data) < 6000
        with pytest.raises(InputError, match="after decompression"):
            read_table(io.BytesIO(data))


def test_limits(tmp_path):
    with pytest.raises(InputError, match="100,001 rows; the limit is 100,000"):
        read("a,b\n" + "0.5,0.25\n" * 100_001)
    with pytest.raises(InputError, match="2,001 methods; the limit is 2,000"):
        read(",".join(f"m{at}" for at in range(2001)) + ("\n" + "0.5," * 2000 + "0.5") * 3)
    with pytest.raises(InputError, match="cells; the limit is 20,000,000"):
        read("method,dataset,score\n" + "".join(f"m{at % 1999},d{at // 2},0.5\n" for at in range(20_100)))
    with pd.ExcelWriter(tmp_path / "far.xlsx", engine="xlsxwriter") as book:
        CLEAN.to_excel(book)
        book.sheets["Sheet1"].write("XFD1048576", 1)
    with pytest.raises(InputError, match="XFD1048576"):
        read_table(tmp_path / "far.xlsx")
