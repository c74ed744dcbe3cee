"""Pairs of methods in a report: the data behind the page's picker."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison
from ..text import listing, printable
from .document import PairPicker
from .numbers import column_text
from .options import Options
from .terms import (
    adjustment_name,
    confidence,
    difference_name,
    difference_unit,
    margin_text,
    pair_test_name,
    row_noun,
)

_MOST_IN_PAGE = 80_000  # pairs, which take about 70 bytes each
_LEVEL = ["wins", "ties", "losses", "difference", "low", "high", "better", "pvalue", "pvalue_adjusted"]


def by_place(result: Comparison) -> pd.Index:
    """The methods, from the best or else from the closest to the reference."""
    return result.level.places.index if result.level else result.standings.index


def versus(result: Comparison) -> pd.DataFrame:
    """The control, or else the leader, against each rival."""
    assert result.level
    return result.level.versus(result.level.leader) if result.control is None else result.control


def pickers(result: Comparison, options: Options) -> list[PairPicker]:
    """The picker, if there is anything to pick. Of too many pairs, it holds those of a few methods."""
    methods = by_place(result)
    views = {"All metrics": result} | {f"Metric: {name}": part for name, part in result.metrics.items()}
    first = 0 if result.control is None else methods.get_loc(result.settings["control"])
    few, absent = None, "This pair has no results."
    if not options.all_pairs or len(views) * len(methods) * (len(methods) - 1) > 2 * _MOST_IN_PAGE:
        if not result.level:
            return []
        few = list(dict.fromkeys([methods[first], *methods[:3], *options.highlight]))
        absent = f"To stay small, this page holds only the pairs of {listing(few, len(few))}."
    data = {
        "methods": list(map(printable, methods)),
        "start": [first, int(first == 0)],
        "confidence": confidence(result),
        "absent": printable(absent),
        "views": [{"label": printable(label)} | _view(part, methods, few) for label, part in views.items()],
    }
    return [PairPicker(data, "With scripts on, you can pick two methods here and see how they differ.")]


def _view(result: Comparison, methods: pd.Index, few: list[Hashable] | None) -> dict[str, Any]:
    view: dict[str, Any] = {"rows": row_noun(result), "tested": result.settings["tested"]}
    if result.level:
        view |= _level(result, methods, few)
    if not result.no_srd and few is None:
        pairs, covat = result.pairs, result.covat.matrix
        between = covat.to_numpy()[covat.index.get_indexer(pairs["a"]), covat.index.get_indexer(pairs["b"])]
        pairs = pairs.assign(
            better=-np.sign(pairs["difference"]), between=between, outcome=result.gpcm.pairs["outcome"]
        )
        view["pattern"] = _columns(
            pairs, methods, ["better", "pvalue_adjusted", "separated", "between", "outcome"]
        )
        view["srd"] = column_text(result.standings["srd_percent"].reindex(methods), 1)
    return view


def _level(result: Comparison, methods: pd.Index, few: list[Hashable] | None) -> dict[str, Any]:
    level, settings, (factor, unit) = result.level, result.settings, difference_unit(result)
    assert level
    if few is None:
        pairs = level.pairs
        family = f"all {len(pairs):,} pairs"
    else:
        present = [name for name in few if name in level.places.index] or [level.leader]
        pairs = pd.concat(level.versus(name).reset_index(names="b").assign(a=name) for name in present)
        family = f"one method's {settings['methods'] - 1:,} rivals"
    pairs = pairs.assign(**{name: factor * pairs[name] for name in ("difference", "low", "high")})
    pairs["alone"] = pairs["pvalue"] <= settings["alpha"]
    return {
        "level": _columns(pairs, methods, [*_LEVEL, "separated", "alone", *pairs.filter(["equivalent"])]),
        "difference": difference_name(result),
        "unit": unit,
        "margin": settings["margin"] and margin_text(result),
        "test": pair_test_name(result),
        "adjustment": adjustment_name(result, all_pairs=few is None) if settings["methods"] > 2 else None,
        "family": family,
    }


def _columns(pairs: pd.DataFrame, methods: pd.Index, names: Sequence[str]) -> dict[str, Any]:
    """A pair's key is a * methods + b, by their places in `methods`."""
    keys = methods.get_indexer(pairs["a"]) * len(methods) + methods.get_indexer(pairs["b"])
    return {"keys": keys.tolist()} | {name: _numbers(pairs[name]) for name in names}


def _numbers(column: pd.Series) -> list[float | None]:
    """To three digits, which is all that the page shows."""
    if column.dtype.kind in "biu":
        return column.astype(int).tolist()
    codes, values = pd.factorize(column.where(np.isfinite(column)))
    return np.array([*(float(f"{value:.3g}") for value in values.tolist()), None], object)[codes].tolist()
