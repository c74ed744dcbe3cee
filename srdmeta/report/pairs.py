"""Pairs of methods in a report: the data behind the page's picker, and which pairs a large report keeps."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison
from ..text import count, printable
from .document import PairPicker
from .numbers import column_text
from .terms import (
    adjustment_name,
    confidence,
    difference_name,
    difference_unit,
    margin_text,
    pair_test_name,
    row_noun,
)

MOST_METHODS = 300  # beyond them, a table of pairs holds only those of the `anchors`
_MOST_IN_PAGE = 25_000  # pairs, which take about 70 bytes each
_LEADING = 10
_LEVEL = (
    "wins",
    "ties",
    "losses",
    "difference",
    "low",
    "high",
    "better",
    "pvalue",
    "pvalue_adjusted",
    "separated",
)


def by_place(result: Comparison) -> pd.Index:
    """The methods, from the best or else from the closest to the reference."""
    return result.level.places.index if result.level else result.standings.index


def versus(result: Comparison) -> pd.DataFrame:
    """The control, or else the leader, against each rival."""
    assert result.level
    return result.level.versus(result.level.leader) if result.control is None else result.control


def anchors(result: Comparison, highlight: Sequence[Hashable], leading: int = _LEADING) -> list[Hashable]:
    """The methods that readers will compare with all others."""
    control = [] if result.control is None else [result.settings["control"]]
    methods = by_place(result)
    named = methods[methods.map(str).isin(list(map(str, [*control, *highlight])))]
    return list(dict.fromkeys([*methods[:leading].tolist(), *named.tolist()]))


def involving(pairs: pd.DataFrame, methods: Sequence[Hashable] | None) -> pd.DataFrame:
    """The pairs that hold one of these methods; with None, all."""
    return pairs if methods is None else pairs[pairs["a"].isin(methods) | pairs["b"].isin(methods)]


def picker(result: Comparison, highlight: Sequence[Hashable]) -> PairPicker:
    methods = by_place(result)
    views = {"All metrics": result} | {f"Metric: {name}": part for name, part in result.metrics.items()}
    room = _MOST_IN_PAGE // (len(views) * len(methods))  # for so many rivals of each method
    kept = None if len(methods) <= 2 * room + 1 else anchors(result, highlight, min(max(room, 1), _LEADING))
    first = 0 if result.control is None else methods.get_loc(result.settings["control"])
    data = {
        "methods": list(map(printable, methods)),
        "start": [first, int(first == 0)],
        "confidence": confidence(result),
        "absent": "No results for this pair."
        if kept is None
        else f"To stay small, the page holds only the pairs of {count(len(kept), 'method')}: "
        + printable(f"{', '.join(map(str, kept))}."),
        "views": [_view(printable(label), part, methods, kept) for label, part in views.items()],
    }
    files = "level_pairs.csv" if result.level else "pairs.csv"
    return PairPicker(
        data, f"With scripts on, you can pick any two methods here. The pairs are also in {files}."
    )


def _view(label: str, result: Comparison, methods: pd.Index, kept: list[Hashable] | None) -> dict[str, Any]:
    view: dict[str, Any] = {"label": label, "rows": row_noun(result), "tested": result.settings["tested"]}
    if result.level:
        pairs, (factor, view["unit"]) = result.level.pairs, difference_unit(result)
        own = involving(pairs, kept)
        own = own.assign(**{name: factor * own[name] for name in ("difference", "low", "high")})
        own["alone"] = own["pvalue"] <= result.settings["alpha"]
        view["level"] = _columns(own, methods, [*_LEVEL, "alone", *pairs.filter(["equivalent"])])
        view |= {
            "difference": difference_name(result),
            "margin": result.settings["margin"] and margin_text(result),
        }
        view |= {"test": pair_test_name(result), "adjustment": adjustment_name(result), "pairs": len(pairs)}
    if not result.no_srd:
        view["srd"] = column_text(result.standings["srd_percent"].reindex(methods), 1)
        own, covat = involving(result.pairs, kept), result.covat.matrix
        between = covat.to_numpy()[covat.index.get_indexer(own["a"]), covat.index.get_indexer(own["b"])]
        own = own.assign(
            better=-np.sign(own["difference"]), between=between, outcome=result.gpcm.pairs["outcome"]
        )
        view["pattern"] = _columns(
            own, methods, ["better", "pvalue_adjusted", "separated", "between", "outcome"]
        )
    return view


def _columns(pairs: pd.DataFrame, methods: pd.Index, names: Sequence[str]) -> dict[str, Any]:
    """A pair's key is a * methods + b. All pairs in one list of keys cost less than a matrix of each column."""
    keys = methods.get_indexer(pairs["a"]) * len(methods) + methods.get_indexer(pairs["b"])
    return {"keys": keys.tolist()} | {name: _numbers(pairs[name]) for name in names}


def _numbers(column: pd.Series) -> list[float | None]:
    """To three digits, which is all that the page shows."""
    if column.dtype.kind in "biu":
        return column.astype(int).tolist()
    codes, values = pd.factorize(column.where(np.isfinite(column)))
    return np.array([*(float(f"{value:.3g}") for value in values.tolist()), None], object)[codes].tolist()
