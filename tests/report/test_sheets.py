import openpyxl
import pandas as pd
import pytest

import srdmeta
from srdmeta.report import sheets
from srdmeta.report.comparison import report_of
from tests.report.cases import AWKWARD, accuracies

FOR_PAPER = ["ranking", "versus", "pattern", "results"]
NAMES = [*AWKWARD, "+1", "-x", 'a;=b,"c"', "{=1}", "https://example.org", "method", "two\nlines"]


@pytest.fixture(scope="module")
def result():
    """Mixed directions, so that mean scores are missing."""
    return srdmeta.compare(accuracies(6, NAMES), higher_is_better=[False] + [True] * 5)


def tables_of(result):
    return {sheet.name: sheet.values for sheet in report_of(result).sheets}


def test_csv_files_keep_every_digit_and_hold_no_formula(result, tmp_path):
    def guarded(cell):
        return f"'{cell}" if isinstance(cell, str) and cell[0] in "=+-@" else cell

    for table in tables_of(result).values():
        sheets.write_csv(table, tmp_path / "table.csv")
        head = pd.read_csv(tmp_path / "table.csv", header=None, nrows=1, dtype=str)
        assert head.iloc[0].tolist() == list(map(guarded, table.columns))
        found = pd.read_csv(tmp_path / "table.csv", engine="python").set_axis(table.columns, axis=1)
        pd.testing.assert_frame_equal(found, table.map(guarded), check_dtype=False, rtol=1e-14)


def test_the_workbook_holds_every_table_and_no_formula(result, tmp_path):
    tables = tables_of(result)
    sheets.write_workbook(report_of(result), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert book.sheetnames == ["contents", *(f"{name}_formatted" for name in FOR_PAPER), *tables]
    assert not [
        cell for sheet in book for row in sheet for cell in row if cell.data_type == "f" or cell.hyperlink
    ]
    spelt = {"nan": None, "inf": "inf", "-inf": "-inf"}
    for name, table in tables.items():
        head, *rows = book[name].values
        assert list(head) == list(table.columns)
        for found, expected in zip(rows, table.itertuples(index=False), strict=True):
            assert list(found) == pytest.approx([spelt.get(str(cell), cell) for cell in expected])


def test_the_workbook_says_where_a_table_too_large_for_it_is(result, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_CELLS", 3000)
    sheets.write_workbook(report_of(result), tmp_path / "book.xlsx")
    book = openpyxl.load_workbook(tmp_path / "book.xlsx")
    assert "ranking" in book and "gpcm_pairs" not in book
    assert "all 190 rows are in tables/gpcm_pairs.csv" in dict(book["contents"].values)["gpcm_pairs"]


def test_a_csv_file_cannot_drive_a_terminal(tmp_path):
    name = "red\x1b[31m\x9b2J\r"
    sheets.write_csv(pd.DataFrame({name: [name]}), tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().decode("utf-8-sig") == "red\\x1b[31m\\x9b2J\\r\n" * 2


@pytest.mark.parametrize("name", ["table.csv", "table.TSV", "table.xlsx"])
def test_one_table_is_written_by_the_ending_of_its_name(name, tmp_path):
    sheets.write_table(accuracies().rename_axis("data").reset_index(), tmp_path / name)
    assert srdmeta.read_table(tmp_path / name).to_numpy().tolist() == accuracies().to_numpy().tolist()


@pytest.mark.parametrize("name", ["table.csv", "table.xlsx"])
def test_a_name_that_is_not_valid_text_is_spelt_out(name, tmp_path):
    sheets.write_table(pd.DataFrame({"name": ["caf\udce9"]}, dtype=object), path := tmp_path / name)
    found = pd.read_csv(path) if path.suffix == ".csv" else pd.read_excel(path, engine="openpyxl")
    assert found["name"].tolist() == ["caf\\udce9"]
