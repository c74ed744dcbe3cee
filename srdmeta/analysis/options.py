"""From a table and the options that all analyses share to its ranks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice
from ..kernels.ranks import doubled_ranks
from ..scores import REFERENCE_RULES
from ..tables import ReadOptions
from ..text import advised, listing, option
from .ranked import Ranked, RankedWithGaps
from .references import FROM_RANKS, Fusion, own_ranks, recognise
from .table import Table, prepare, table_settings
from .units import SCALINGS, near_one, rescale, scaled, units_differ

DEFAULT_TRIM = 0.2
_DOMINANT = 10  # times the scatter of a typical method


class TableOptions(ReadOptions, total=False):
    """The options of every function that takes a table and a reference. See `srd`."""

    scaling: str | None
    row_scaling: str | None
    weights: Mapping[Any, float] | Sequence[float] | pd.Series | None
    trim: float | None


@dataclass(frozen=True)
class Unranked:
    """A table whose reference is the same in every row."""

    table: Table
    settings: dict[str, Any]
    reason: str


def rank_table(
    table: Any, *, published: bool = False, tested: bool = True, **options: Unpack[TableOptions]
) -> Ranked:
    """Check the table and the options, find the reference and rank everything."""
    if isinstance(table, Ranked):
        return table
    ranked = try_to_rank(table, published=published, tested=tested, **options)
    if isinstance(ranked, Unranked):
        raise InputError(f"{ranked.reason} Choose another, such as {option('reference', 'mean')}.")
    return ranked


def try_to_rank(
    table: Any,
    *,
    scaling: str | None = None,
    row_scaling: str | None = None,
    weights: Any = None,
    trim: float | None = None,
    published: bool = False,
    tested: bool = True,
    **options: Unpack[ReadOptions],
) -> Ranked | Unranked:
    """`published` takes scores as they are, unless a scaling is asked for."""
    table = prepare(table, tested=tested, **options)
    rule = str(options.get("reference", "best")).replace("_", "-") if table.reference is None else None
    for name, value, needs in (("weights", weights, "weighted-mean"), ("trim", trim, "trimmed-mean")):
        if value is not None and rule != needs:
            raise InputError(
                f"{option(name)} applies to {option('reference', needs)} alone; choose that too."
            )
    if scaling is not None:
        check_choice("scaling", scaling, SCALINGS)
    asks_scale, scaling = scaling is None and not published, None if scaling == "none" else scaling
    if scaling and (rule is None or rule in FROM_RANKS):
        raise InputError(
            f"{option('scaling')} applies only to a reference fused from the scores, such as mean."
        )

    inner_rule = rule or recognise(table)
    means_best = _means_best(inner_rule, table) and not scaling
    table, row_scaling = row_scaling_of(table, row_scaling, means_best and not published)
    values, given = scaled_rows(table, row_scaling)
    scores = scaled(values, scaling) if scaling else values
    ranks = own_ranks(values, table.complete)
    settings = {
        "reference": rule or "given",
        "means_best": means_best,
        "scaling": scaling,
        "row_scaling": row_scaling,
    }
    settings |= table_settings(table)
    fusion = (
        Fusion(inner_rule, scores, ranks, table, row_scaling="none" if scaling else row_scaling)
        if inner_rule
        else None
    )
    if given is not None:
        fused, fused_ranks, column = (
            given,
            doubled_ranks(given),
            getattr(table.scores.reference, "name", None),
        )
        description = "the given values" if column is None else f"the column {column}"
    else:
        assert rule is not None and fusion is not None
        description = REFERENCE_RULES[rule]
        if rule == "weighted-mean":
            fusion = replace(fusion, weights=(shares := _weights(weights, table.methods)))
            settings["weights"] = dict(zip(map(str, table.methods), shares.tolist(), strict=True))
        elif rule == "trimmed-mean":
            settings["trim"] = trim = DEFAULT_TRIM if trim is None else trim
            if not 0 <= trim < 0.5:
                raise InputError(f"trim is the share cut from each end, from 0 to below 0.5; got {trim!r}.")
            fusion, description = replace(fusion, trim=trim), f"{description} ({trim:.0%} off each end)"
        if asks_scale and rule in ("mean", "weighted-mean"):
            _refuse_a_dominant_method(scores, table.methods)
        fused, fused_ranks = fusion.of_all()
    settings["reference_description"] = description + (f", after {scaling} scaling" if scaling else "")
    if not (fused_ranks != len(fused) + 1).any():
        reason = f"The reference, {description}, is {fused[0]:g} in every row, so it does not order the rows."
        return Unranked(table, settings, reason)
    return (Ranked if table.complete else RankedWithGaps)(
        table, scores, ranks, fused, fused_ranks, fusion, settings
    )


def row_scaling_of(table: Table, asked: str | None, by_default: bool = True) -> tuple[Table, str]:
    """How the rows are made comparable, and the table with a note where that was not asked for."""
    if asked is not None:
        check_choice("row_scaling", asked, SCALINGS)
        return table, asked
    if (
        table.merged
        or not by_default
        or not units_differ(table.values, table.lower, table.scores.rows == "merits")
    ):
        return table, "none"
    note = advised(
        "The rows seem to be in different units, so each is scaled to unit length and differences are relative.",
        f"{option('row_scaling', 'none')} takes the scores as they are.",
    )
    return table if note in table.notes else table.noting(note), "unit-length"


def scaled_rows(table: Table, row_scaling: str) -> tuple[np.ndarray, np.ndarray | None]:
    """The values and any given reference, with the rows on one scale."""
    if row_scaling == "none":
        return table.values, table.reference
    if table.reference is None:
        return rescale(table.values, row_scaling), None
    both = rescale(np.vstack([table.values, table.reference]), row_scaling, len(table.methods))
    return both[:-1], both[-1]


def _means_best(rule: str | None, table: Table) -> bool:
    """Whether the reference is a method that scores best everywhere, so that levels can be compared."""
    return (
        rule == "best"
        or (rule == "max" and not table.lower.any())
        or (rule == "min" and bool(table.lower.all()))
    )


def _refuse_a_dominant_method(scores: np.ndarray, methods: pd.Index) -> None:
    ordered, sizes = np.sort(near_one(scores), axis=1), (scores == scores).sum(axis=1)
    lines = np.arange(len(scores))
    scatter = ordered[lines, sizes - 1 - sizes // 10] - ordered[lines, sizes // 10]  # past a few wild scores
    varying = np.sort(scatter[scatter > 0])
    large = scatter > _DOMINANT * varying[(len(varying) - 1) // 4] if len(varying) else scatter > 0
    if scatter[large].sum() > 3 * scatter[~large].sum():
        raise InputError(
            "The methods are on very different scales, so their mean would be little more than "
            f"{listing(methods[large])}. Say {option('scaling', 'standardize')} to give each an equal say, "
            f"or {option('scaling', 'none')} to take them as they are."
        )


def _weights(weights: Any, methods: pd.Index) -> np.ndarray:
    if weights is None:
        raise InputError(
            f"The weighted mean needs weights, such as {option('weights', {str(methods[0]): 2})}."
        )
    if isinstance(weights, Mapping | pd.Series):
        by_name, names = {str(name): weight for name, weight in weights.items()}, list(map(str, methods))
        if unknown := [name for name in by_name if name not in names]:
            raise InputError(f"weights name {listing(unknown)}, but the methods are {listing(names)}.")
        weights = [by_name.get(name, 1.0) for name in names]
    shares = np.asarray(weights, float)
    if shares.shape != (len(methods),) or not (np.isfinite(shares) & (shares >= 0)).all() or not shares.any():
        raise InputError(f"weights must be {len(methods)} numbers, none negative and not all zero.")
    return shares
