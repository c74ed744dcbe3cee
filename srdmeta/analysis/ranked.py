"""A table, its reference and the ranks of both: worked out once, and shared by every analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice
from ..kernels.ranks import doubled_ranks
from ..kernels.srd import max_srd, srd_against
from ..scores import REFERENCE_RULES, Reference
from ..tables import ReadOptions
from ..text import listing
from .frames import labelled
from .references import FROM_RANKS, SCALINGS, Fusion, recognise, scaled
from .table import Table, prepare

DEFAULT_TRIM = 0.2


class TableOptions(ReadOptions, total=False):
    """The rarer options of every function that takes a table and a reference. See `srd`."""

    scaling: str | None
    weights: Mapping[Any, float] | Sequence[float] | pd.Series | None
    trim: float | None


@dataclass(frozen=True)
class Ranked:
    table: Table  # without a column that serves as the reference
    scores: np.ndarray  # the table's values, after any scaling
    ranks: np.ndarray  # doubled, methods x rows
    reference: np.ndarray
    reference_ranks: np.ndarray
    fused_by: Fusion | None  # None where the user gave the reference
    settings: dict[str, Any]

    @property
    def methods(self) -> pd.Index:
        return self.table.methods

    @property
    def n(self) -> int:
        return self.ranks.shape[1]

    @cached_property
    def srd(self) -> np.ndarray:
        return srd_against(self.ranks, self.reference_ranks)

    @cached_property
    def fusion(self) -> Fusion | None:
        """The rule by which the reference contains the methods; None if it is independent of them."""
        return self.fused_by or recognise(self.reference, self.scores, self.ranks, self.table)

    @property
    def means_best(self) -> bool:
        """Whether the reference is a method that scores best everywhere, so that levels can be compared."""
        lower = self.table.lower
        rules = ("best", "min" if lower.all() else "max" if not lower.any() else "best")
        return self.fusion is not None and self.fusion.rule in rules and not self.settings["scaling"]

    def percent(self, srd: np.ndarray) -> np.ndarray:
        return 100 * srd / max_srd(self.n)

    def by_method(self, **columns: Any) -> pd.DataFrame:
        """A frame of results that carries the notes and settings."""
        frame = labelled(self.methods, columns)
        frame.attrs = {"notes": list(self.table.notes), "settings": self.settings}
        return frame


def rank_table(
    table: Any,
    *,
    reference: Reference = "best",
    scaling: str | None = None,
    weights: Any = None,
    trim: float | None = None,
    **options: Any,
) -> Ranked:
    """Check the table and the options, find the reference and rank everything."""
    if isinstance(table, Ranked):
        return table
    checked = prepare(table, reference=reference, **options)
    given, rule = checked.reference, reference.replace("_", "-") if isinstance(reference, str) else None
    description = (
        "the given values" if checked.reference_name is None else f"the column {checked.reference_name}"
    )
    for option, value, needs in (("weights", weights, "weighted-mean"), ("trim", trim, "trimmed-mean")):
        if value is not None and rule != needs:
            raise InputError(f"{option} applies to the reference {needs} alone; choose that reference too.")
    scores = checked.values
    if scaling is not None:
        check_choice("scaling", scaling, SCALINGS)
        if given is not None or rule in FROM_RANKS:
            raise InputError(
                "scaling applies only to a reference fused from the scores, such as mean or best."
            )
        scores = scaled(scores, scaling)

    ranks = doubled_ranks(checked.values)
    settings = {
        "reference": rule if given is None else "given",
        "scaling": scaling,
        **table_settings(checked),
    }
    fusion = None
    if given is not None:
        fused, fused_ranks = given, doubled_ranks(given)
    else:
        assert rule is not None
        fusion = Fusion(rule, scores, ranks, checked)
        description = REFERENCE_RULES[rule]
        if rule == "weighted-mean":
            fusion = replace(fusion, weights=(shares := _weights(weights, checked.methods)))
            settings["weights"] = dict(zip(map(str, checked.methods), shares.tolist(), strict=True))
        elif rule == "trimmed-mean":
            settings["trim"] = trim = DEFAULT_TRIM if trim is None else trim
            if not 0 <= trim < 0.5:
                raise InputError(f"trim is the share cut from each end, from 0 to below 0.5; got {trim!r}.")
            fusion, description = replace(fusion, trim=trim), f"{description} ({trim:.0%} off each end)"
        fused, fused_ranks = fusion.of_all()
    if not (fused_ranks != len(fused) + 1).any():
        raise InputError(
            f"The reference, {description}, is {fused[0]:g} in every row, so it does not order the rows. "
            "Choose another reference, such as mean (--reference)."
        )
    settings["reference_description"] = description + (f", after {scaling} scaling" if scaling else "")
    return Ranked(checked, scores, ranks, fused, fused_ranks, fusion, settings)


def table_settings(table: Table) -> dict[str, Any]:
    """The size and direction that every output states."""
    lower = np.count_nonzero(table.lower)
    m, n = table.values.shape
    settings = {"rows": n, "methods": m, "higher_is_better": not lower, "direction": "higher is better"}
    if lower == n:
        settings["direction"] = "lower is better"
    elif lower:
        rows = [str(row) for row in table.rows[table.lower]]
        direction = f"lower is better in {listing(rows)}, higher elsewhere"
        settings |= {"higher_is_better": None, "direction": direction, "lower_in": rows}
    return settings


def _weights(weights: Any, methods: pd.Index) -> np.ndarray:
    if weights is None:
        raise InputError("The weighted-mean reference needs weights (--weight METHOD=NUMBER).")
    if isinstance(weights, Mapping | pd.Series):
        by_name, names = {str(name): weight for name, weight in weights.items()}, list(map(str, methods))
        if unknown := [name for name in by_name if name not in names]:
            raise InputError(f"weights name {listing(unknown)}, but the methods are {listing(names)}.")
        weights = [by_name.get(name, 1.0) for name in names]
    shares = np.asarray(weights, float)
    if shares.shape != (len(methods),) or not (np.isfinite(shares) & (shares >= 0)).all() or not shares.any():
        raise InputError(f"weights must be {len(methods)} numbers, none negative and not all zero.")
    return shares
