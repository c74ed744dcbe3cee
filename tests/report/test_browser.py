"""The page in Chromium, opened as a local file."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import replace

import pandas as pd
import pytest

from srdmeta.report import pairs
from srdmeta.report.comparison import report_of
from srdmeta.report.document import Figure, Report, Section, Table
from srdmeta.report.folder import save_report
from tests.report.cases import AWKWARD, comparison

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")
LAPTOP, PHONE = 1280, 360
NAMES = "#table-ranking tbody tr:visible th"


@pytest.fixture(scope="module")
def visit():
    """`with visit(path) as page` also checks that the page raised no error and asked for no other file."""

    @contextmanager
    def visit(path, width=LAPTOP, scripts=True):
        options = {
            "viewport": {"width": width, "height": 800},
            "java_script_enabled": scripts,
            "offline": True,
        }
        with browser.new_context(permissions=["clipboard-read", "clipboard-write"], **options) as context:
            page, errors, requests = context.new_page(), [], []
            page.on("pageerror", lambda error: errors.append(error))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(path.as_uri())
            yield page
        assert not errors and requests == [path.as_uri()]

    with playwright.sync_playwright() as driver:
        quiet = [
            "--disable-background-networking",
            "--disable-component-update",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield visit
        browser.close()


def without_figures(kind, folder, **options):
    report = report_of(comparison(kind), **options)
    report.sections = [
        replace(section, blocks=[block for block in section.blocks if not isinstance(block, Figure)])
        for section in report.sections
    ]
    return save_report(report, folder)


def pick(page, first, second):
    page.get_by_label("First method").select_option(label=first)
    page.get_by_label("Second method").select_option(label=second)
    return page.locator("#picker .verdict").inner_text()


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize("width", [LAPTOP, PHONE])
def test_the_page_is_complete_and_legible(visit, written, width, scripts):
    result = comparison("awkward")
    with visit(written / "report.html", width, scripts) as page:
        headline = page.locator(".headline").first
        assert headline.inner_text() == result.sentences["best"] and headline.bounding_box()["y"] < 250
        assert page.locator(NAMES).all_inner_texts() == result.level.ranking.index.tolist()
        assert not scrolls_sideways(page) and not page.locator("#injected").count()
        # Each image's width attribute is in points, and its smallest type is 6 points.
        sizes = page.evaluate(
            "[...document.images].map(i => i.naturalWidth && 6 * i.width / i.getAttribute('width'))"
        )
        assert len(sizes) == 10 and min(sizes) > 7.9
        assert (page.locator("button, input, select").count() > 0) == scripts


def test_a_method_can_be_searched_for_and_the_table_sorted(visit, written):
    ranking = comparison("awkward").level.ranking
    with visit(written / "report.html") as page:
        search = page.locator("#table-ranking input")
        search.fill("angstrom")
        assert page.locator(NAMES).all_inner_texts() == ["Żółć Ångström"]
        search.fill("")
        for ascending in (True, False):
            page.locator("#table-ranking").get_by_role("button", name="Mean score").click()
            expected = ranking["mean_score"].sort_values(ascending=ascending).index.tolist()
            assert page.locator(NAMES).all_inner_texts() == expected
        page.locator("#table-ranking").get_by_role("button", name="Place", exact=True).click()
        assert page.locator(NAMES).all_inner_texts() == ranking.index.tolist()


def test_the_header_and_the_names_stay_while_a_table_scrolls(visit, written):
    with visit(written / "report.html", PHONE) as page:
        box = page.locator("#table-results .scroll")
        assert box.evaluate("box => (box.scrollTo(300, 60), [box.scrollLeft, box.scrollTop])") == [300, 60]
        corner, frame = box.locator("th").first.bounding_box(), box.bounding_box()
        assert (corner["x"], corner["y"]) == pytest.approx((frame["x"], frame["y"]), abs=3)


def test_a_table_is_copied_with_one_header_line_and_no_formula(visit, written):
    with visit(written / "report.html") as page:
        page.locator("#table-versus").get_by_role("button", name="Copy").click()
        page.get_by_text("Copied").wait_for()
        head, *rows = (
            line.split("\t") for line in page.evaluate("navigator.clipboard.readText()").splitlines()
        )
    assert head[2:6] == ["Equivalent", "Wins", "Ties", "Losses"] and len(rows) == len(AWKWARD) - 1
    assert {len(row) for row in rows} == {len(head)} and "'@sum" in [row[0] for row in rows]


def test_files_can_be_saved_from_a_page_that_left_its_folder(visit, written, tmp_path):
    shutil.copy(written / "report.html", tmp_path)
    links = {
        "figures/wins.svg": ("#wins", "SVG"),
        "figures/wins.pdf": ("#wins", "PDF"),
        "tables/ranking.csv": ("#table-ranking", "CSV"),
        "tables/results.tex": ("#table-results", "LaTeX"),
        "tables.xlsx": ("#files", "Workbook"),
    }
    with visit(tmp_path / "report.html") as page:
        for file, (owner, kind) in links.items():
            with page.expect_download() as started:
                page.locator(owner).get_by_role("link", name=kind, exact=True).click()
            assert started.value.suggested_filename == (written / file).name
            assert started.value.path().read_bytes() == (written / file).read_bytes()


def test_a_pair_reads_the_same_from_either_side(visit, written):
    level = comparison("awkward").level
    best, worst = level.ranking.index[[0, -1]]
    pair = level.versus(best).loc[worst]
    with visit(written / "report.html") as page:
        forward, backward = pick(page, best, worst), pick(page, worst, best)
    assert forward.startswith(f"{best} scores better than {worst}.") and backward.startswith(
        f"{best} scores better"
    )
    assert f"wins {pair.wins}, ties {pair.ties} and loses {pair.losses}" in forward
    assert f"wins {pair.losses}, ties {pair.ties} and loses {pair.wins}" in backward
    assert f"is +{pair.difference:.3g}, with a 95% interval of +{pair.low:.3g} to +{pair.high:.3g}" in forward
    assert (
        f"is −{pair.difference:.3g}, with a 95% interval of −{pair.high:.3g} to −{pair.low:.3g}" in backward
    )


@pytest.mark.parametrize("figure", ["wins", "covat", "gpcm"])
def test_a_click_on_a_cell_picks_the_pair_that_the_figure_names_there(visit, written, figure):
    """The place of the cell comes from the labels in the drawing itself."""
    row, column = "plain", "@sum"
    where = """names => names.map(name => [...document.querySelectorAll("text")]
        .filter(text => text.textContent === name).map(text => text.getBoundingClientRect().toJSON()))"""
    with visit(written / f"figures/{figure}.svg") as page:
        rows, columns = page.evaluate(where, [row, column])
        width = page.evaluate("document.documentElement.width.baseVal.value")
    beside, along = min(rows, key=lambda box: box["height"]), max(columns, key=lambda box: box["height"])
    with visit(written / "report.html") as page:
        image = page.locator(f"#{figure} img")
        scale = image.bounding_box()["width"] / width
        x, y = along["x"] + along["width"] / 2, beside["y"] + beside["height"] / 2
        image.click(position={"x": x * scale, "y": y * scale})
        assert [page.get_by_label(f"{side} method").input_value() for side in ("First", "Second")] == [
            row,
            column,
        ]


@pytest.mark.parametrize(
    ("kind", "pair", "expected", "absent"),
    [
        ("lower", "AD", "D scores better than A.", "positive favours"),
        ("close", "AB", "The data cannot tell whether A or B scores better.", "Margin"),
        ("control", "BC", "They are practically equivalent", "do not show"),
        ("merits", "AD", "Nothing is tested.", "interval"),
        ("given", "BC", "follows the reference more closely", "scores better"),
        ("no SRD", "AB", "A scores better than B.", "SRD"),
        ("available", "BC", "Of 18 rows", "Of 24"),
    ],
)
def test_the_picker_suits_each_kind_of_result(visit, tmp_path, kind, pair, expected, absent):
    with visit(without_figures(kind, tmp_path)) as page:
        text = pick(page, *pair)
    assert expected in text and not any(word in text for word in (absent, "null", "undefined", "NaN"))


def test_the_picker_answers_for_each_metric(visit, tmp_path):
    with visit(without_figures("metrics", tmp_path)) as page:
        for metric, winner in (("accuracy", "A"), ("Time / s", "D")):
            page.get_by_label("Metric", exact=True).select_option(label=f"Metric: {metric}")
            assert pick(page, "A", "D").startswith(f"{winner} scores better")


def test_the_picker_says_which_pairs_a_large_page_lacks(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(pairs, "_MOST_IN_PAGE", 4)
    *_, marked, one, other = comparison("awkward").level.ranking.index
    with visit(without_figures("awkward", tmp_path, highlight=marked)) as page:
        assert re.search(f"only the pairs of .* and {re.escape(marked)}", pick(page, one, other))
        assert "for one method's 12 rivals" in pick(page, one, marked)


def test_sentences_in_a_table_wrap_on_a_phone(visit, tmp_path):
    cells = pd.DataFrame(
        {"Found": ["A long finding, " * 12], "Outcome": ["not replicated"]}, ["A long claim, " * 9]
    )
    report = Report(
        "Claims", None, [Section("", [Table("claims", "Claims", cells, prose=True)])], workbook=None
    )
    with visit(save_report(report, tmp_path), PHONE) as page:
        outcome = page.get_by_text("not replicated").bounding_box()
        assert outcome["x"] + outcome["width"] <= PHONE and not scrolls_sideways(page)


def test_a_printed_page_has_whole_tables_and_no_controls(visit, written):
    with visit(written / "report.html", 688) as page:  # A4 within the margins
        page.emulate_media(media="print")
        assert not page.locator("nav:visible, input:visible, select:visible, .downloads:visible").count()
        hidden = "[...document.querySelectorAll('.scroll')].map(box => box.scrollHeight - box.clientHeight)"
        assert max(page.evaluate(hidden)) <= 1 and not scrolls_sideways(page)
        assert page.locator(NAMES).count() == len(AWKWARD)
