"""A pooled result as tables, JSON and a report."""

from typing import Any

import pandas as pd

from .. import __version__, plot
from ..analysis.pooling import Pooled
from ..analysis.pooling.verdict import describe
from .document import Figure, Items, Paragraph, Report, Section, Sheet, Table, Verdict
from .methods import cited
from .numbers import column_text, interval_text
from .wording import pvalue_text

FORMAT = 1
_ROWS_ARE = {"datasets": "data sets", "splits": "splits of one data set", "merits": "figures of merit"}


def document(result: Pooled) -> dict[str, Any]:
    """All results, for JSON. Names are always strings."""
    chances, srd = result.study_chances.stack().dropna(), result.study_srd.stack()
    cells = pd.DataFrame({"chance": chances, "srd_percent": srd.reindex(chances.index)}).reset_index()
    left_out = result.leave_one_out.reset_index()
    left_out[["without", "leader", "best"]] = left_out[["without", "leader", "best"]].map(_name)
    return {
        "format": FORMAT,
        "version": __version__,
        "analysis": "pool",
        "settings": result.settings | {"control": _name(result.settings["control"])},
        "notes": result.notes,
        "verdict": result.verdict,
        "best": _name(result.best),
        "contenders": list(map(str, result.contenders)),
        "methods": result.ranking.reset_index(names="name"),
        "pairs": result.pairs,
        "control": None if result.control is None else result.control.reset_index(names="name"),
        "disagreement": result.disagreement,
        "studies": result.studies.reset_index(names="name"),
        "by_study": cells.astype({"study": str, "method": str}),
        "leave_one_out": left_out,
    }


def ranking_table(result: Pooled) -> Table:
    ranking = result.ranking
    cells = {
        "Network": ranking["network"].map(str),
        "Place": ranking["place"].map(str),
        "Chance %": _percent(ranking["chance"]),
        **_interval(result, ranking),
        "Studies": ranking["studies"].map(str),
        "I² %": _percent(ranking["i_squared"]),
        "SRD %": column_text(ranking["srd_percent"], 1),
        "May be best": ["yes" if name in result.contenders else "" for name in ranking.index],
    }
    key = {
        "Network": "methods are ranked only against those that studies link them to.",
        "Chance": "of scoring better than a rival in a row, averaged over the rivals. Each study has one vote.",
        "I²": "how much of the method's scatter between studies is real disagreement, not chance.",
        "SRD": "0% orders a study's rows as its best score does. Adjusted for the studies that a method is in.",
    }
    if ranking["network"].nunique() == 1:
        del cells["Network"], key["Network"]
    frame = pd.DataFrame(cells).rename_axis("Method")
    return Table("ranking", "Pooled ranking", frame, key, ["May be best"], sheet="ranking", for_paper=True)


def rivals_table(result: Pooled) -> Table:
    """The control or the leader against each other method."""
    rivals = result.versus(result.focus)
    record = rivals["wins"].map(str) + "-" + rivals["ties"].map(str) + "-" + rivals["losses"].map(str)
    evidence = pd.Series("direct", rivals.index).where(rivals["direct"], "indirect")
    cells = {
        "Chance %": _percent(rivals["chance"]),
        **_interval(result, rivals),
        "Evidence": evidence.where(rivals["chance"].notna(), "none"),
        "Studies W-T-L": record.where(rivals["direct"], ""),
        "p": rivals["pvalue"].map(pvalue_text),
        "p adjusted": rivals["pvalue_adjusted"].map(pvalue_text),
    }
    key = {
        "Evidence": "direct if some study holds both; indirect if only common rivals link them.",
        "W-T-L": f"the studies in which {result.focus} wins more rows, as many, and fewer.",
        "p": "a method is best if it beats every rival unadjusted. To single out one rival, use Holm's adjusted p.",
    }
    frame, title = pd.DataFrame(cells).rename_axis("Rival"), f"{result.focus} against each rival"
    return Table("rivals", title, frame, key, ["Evidence"], sheet="rivals", for_paper=True)


def studies_table(result: Pooled) -> Table:
    studies = result.studies
    cells = {
        "Rows": studies["rows"].map(str),
        "Methods": studies["methods"].map(str),
        "Rows are": studies["rows_are"].map(_ROWS_ARE),
        "Direction": studies["direction"],
        "Most wins": result.study_chances.idxmax(axis=1).map(str),
    }
    frame = pd.DataFrame(cells).rename_axis("Study")
    return Table(
        "studies", "The studies", frame, words=["Rows are", "Direction", "Most wins"], sheet="studies"
    )


def report_of(result: Pooled, *, title: str | None = None) -> Report:
    headline, *details = result.sentences.values()
    focus, data, paragraph = result.focus, document(result), _methods_paragraph(result)
    ranking = Figure(
        "pooled_ranking",
        "Pooled chances",
        "Each method's chance of beating a rival in a row. A method that only one study holds has no interval.",
        lambda: plot.pooled_ranking(result),
    )
    forest = Figure(
        "forest",
        f"{focus} in each study",
        f"The share of its comparisons that {focus} wins in each study. A dot far from its tick is a study that "
        "disagrees with the rest. The pooled chance is against all rivals alike, however often each was met.",
        lambda: plot.forest(result),
    )
    heatmap = Figure(
        "studies",
        "Studies by methods",
        "The share of its comparisons that each method wins in each study. The strongest methods are on the left.",
        lambda: plot.studies(result),
    )
    sections = [
        Section("", [Verdict(headline, details), Paragraph(describe(result.settings), quiet=True)]),
        Section("Ranking", [ranking_table(result), ranking]),
        Section(f"{focus} and its rivals", [forest, rivals_table(result)], "Rivals"),
        Section("Studies", [heatmap, studies_table(result)]),
        *([Section("Notes", [Items(result.notes)])] if result.notes else []),
        Section("Methods", [Paragraph(paragraph, copy=True), Items(cited(paragraph), quiet=True)]),
    ]
    sheets = [
        Sheet("ranking", "Each method's pooled chance, strength and SRD", result.ranking.reset_index()),
        Sheet("rivals", f"{focus} against each rival", result.versus(focus).reset_index()),
        Sheet("pairs", "The chance that a beats b, and whether they differ", result.pairs),
        Sheet("studies", "Each study's size and kind", result.studies.reset_index()),
        Sheet("by_study", "Each method's share of wins and SRD in each study", data["by_study"]),
        Sheet("leave_one_out", "The leader and the best without each study", data["leave_one_out"]),
    ]
    summary = [("Verdict", result.verdict), ("Studies", describe(result.settings))]
    summary += [("Note", note) for note in result.notes]
    return Report("Pooled comparison of methods", title, sections, sheets, summary, data)


def _methods_paragraph(result: Pooled) -> str:
    settings = result.settings
    sentences = [
        f"We pooled {settings['studies']:,} studies of {settings['methods']:,} methods. Methods were compared "
        "within the rows of each study only, a tie counting as half a win.",
        "A Bradley-Terry model (Bradley and Terry, 1952) was fitted to the win rates, with equal weight for each "
        "study.",
        "Tests and intervals came from a jackknife over the studies, on the arcsine scale and with Student's t.",
        "A method was called best if it beat every other one in a two-sided test; other p-values were adjusted "
        "by Holm's method (Holm, 1979).",
        "Disagreement between studies was measured by I² (Higgins and Thompson, 2002).",
        "The sum of ranking differences (SRD; Héberger, 2010) of each study was pooled by least squares, with a "
        "term for each study and method.",
        *result.notes,
        f"We used srdmeta {__version__}, with a significance level of {settings['alpha']:g}.",
    ]
    return " ".join(sentences)


def _percent(shares: pd.Series) -> pd.Series:
    return pd.Series(column_text(100 * shares, 0), shares.index)


def _interval(result: Pooled, table: pd.DataFrame) -> dict[str, pd.Series]:
    texts = pd.Series(interval_text(100 * table["low"], 100 * table["high"], 0), table.index)
    return {f"{100 - 100 * result.settings['alpha']:g}% interval": texts}


def _name(name: object) -> str | None:
    return None if name is None else str(name)
