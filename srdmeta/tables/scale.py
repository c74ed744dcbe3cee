"""Numbers that are no scores: counts, prices, differences, or percent beside fractions, whatever they are called."""

import math
import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..text import listing
from . import measures, names
from .draft import Draft
from .extras import is_kept
from .options import Options
from .questions import exclude_or_keep


def ask_about_strangers(draft: Draft, options: Options, by_values: bool) -> None:
    """Ask about methods and rows that are unlike the rest. Without `by_values`, a name must say so too."""
    found = _odd_methods(draft, by_values) + _odd_rows(draft, options)
    if found := [name for name in found if not is_kept(name, options)]:
        text = f"The numbers of {listing(found, 12)} are on another scale than the rest, or seem to describe the data."
        raise exclude_or_keep(f"{text} If only their unit differs, convert them.", found)


def _odd_methods(draft: Draft, by_values: bool) -> list[Hashable]:
    methods, values = draft.methods, draft.values[:: len(draft.values) // 500 + 1]
    facts = [at for at in names.telling(methods) if names.may_be_fact(methods[at]) and not draft.turned]
    if not facts and not (by_values and is_uneven(values)):
        return []
    named = np.isin(range(len(methods)), facts)
    odd = _strangers(values.T, named, named & [names.is_count(name) for name in methods], by_values, True)
    return [name for name in methods[odd] if not names.is_reference(name)]


def _odd_rows(draft: Draft, options: Options) -> list[Hashable]:
    """Rows may have units of their own. But beside a list of methods there are often sizes, prices and times."""
    rows = draft.rows
    described = draft.turned or any(names.describes_methods(rows[at]) for at in names.telling(rows))
    if not described or len(rows) < 3 or not rows.is_unique:
        return []
    merits = options.rows == "merits" or measures.are_merits(rows.tolist())
    named = plain = np.array([names.describes_methods(name) for name in rows])
    if draft.turned:
        senses = np.array([measures.sense(name) for name in rows])
        costs = (senses < 0) & [measures.is_measure(name) and not merits for name in rows]
        named = ((senses == 0) & [names.may_be_fact(name) for name in rows]) | (plain & (not merits))
        costs &= (~named & ~costs).sum() > 1  # or else they are the results
        named |= costs
        plain = named & (plain | costs | merits)
    odd = _strangers(
        draft.values[:, :500], named, plain & (draft.turned or merits), draft.turned and not merits, False
    )
    directed = options.lower_in or options.higher_is_better is False  # Then the user means to rank by costs.
    return [name for name in rows[odd] if not (directed and measures.sense(name))]


def is_uneven(values: np.ndarray) -> bool:
    """A quick look for a column of another size or of whole numbers, and for what is not finite."""
    sizes, top = np.abs(values).sum(axis=0).tolist(), values[:3].T.tolist()
    even = math.isfinite(sum(sizes)) and max(sizes) <= 2 * min(sizes)
    return not even or any(all(map(float.is_integer, column)) for column in top)


def _strangers(
    values: np.ndarray, named: np.ndarray, counts: np.ndarray, by_values: bool, are_methods: bool
) -> np.ndarray:
    """Which rows of `values` are not on the scale that the most share. `counts` are named as facts outright."""
    present = ~np.isnan(values)
    with warnings.catch_warnings(action="ignore"):

        def mostly(condition: np.ndarray, share: float = 0.7) -> np.ndarray:
            return (condition & present).sum(axis=1) >= np.maximum(share * present.sum(axis=1), 1)

        whole = mostly(values == np.rint(values), 1)
        size = np.log10(np.nanmedian(np.abs(values), axis=1) + 1e-300)
        near = (
            (np.abs(size[:, None] - size) < 0.5) & ~named
            if len(size) <= 5000
            else np.ones((1, len(size)), bool)
        )
        core = near[np.argmax(near.sum(axis=1) - 0.5 * whole[: len(near)] + 0.1 * (size[: len(near)] <= 0))]
        if (core & ~whole).sum() * 2 > core.sum():
            core = core & ~whole
        if not core.any():
            return counts
        low, middle, high = (
            np.nanmin(values[core], axis=0),
            np.nanmedian(values[core], axis=0),
            np.nanmax(values[core], axis=0),
        )
        margin = np.maximum(high - low, 0.2 * np.abs(high))
        apart = mostly((values < low - margin) | (values > high + margin), 0.6) & ~core
        counted = whole & (np.mean((values == np.rint(values))[core]) < 0.5)
        strange = (named & apart) | (counts & (whole | (not are_methods)))
        if not by_values or not (are_methods or core.mean() >= 0.6):
            return strange
        # Fractions and percentages have a ceiling. Errors and times have none, and rise and fall together.
        top, ratio = np.nanmax(np.abs(values[core])), np.abs(values / middle)
        ceiling = 1 if top <= 1 else 100 if top <= 100 and np.nanmedian(middle) > 10 else np.inf
        beyond = mostly(np.abs(values) > ceiling) & mostly(ratio > (5 if ceiling == 1 else 2))
        fraction = (ceiling == 100) & mostly(np.abs(values) <= (1 if are_methods else 2), 1)
        ranks = pd.DataFrame(values.T).rank()
        follows = (ranks.corrwith(pd.Series(middle).rank()) > 0.5).to_numpy()
        # Around zero a ratio says little, and a constant is a baseline or a failure.
        signed, varies = np.nanmin(values[core]) * np.nanmax(values[core]) < 0, np.nanstd(values, axis=1) > 0
        far = mostly(np.abs(values) > 100 * top) if signed else mostly(ratio > 10) | mostly(ratio < 0.1)
        far &= ~follows & varies & (are_methods or ceiling < np.inf)
        hundredfold = mostly((ratio > 50) & (ratio < 200), 0.9) | mostly(
            (ratio > 0.005) & (ratio < 0.02), 0.9
        )
        flags = counted & mostly(np.isin(values, (0, 1)), 1) & varies & (values.shape[1] > 5)
        strange |= (~core & (beyond | fraction | far)) | (
            are_methods & (flags | (apart & (hundredfold | (counted & varies & (values.shape[1] > 3)))))
        )
    # Facts stand together at an edge of the table, so those between the strangers and that edge are suspects too.
    for side in (slice(None), slice(None, None, -1)) if are_methods else ():
        seen = np.cumsum((strange | (~core & strange.any()))[side])
        ends = np.flatnonzero(
            strange[side] & (np.cumsum(strange[side]) > 1) & (2 * seen > np.arange(len(seen)) + 1)
        )
        if ends.size and (core & ~strange)[side][ends[-1] :].sum() > core.sum() / 2:
            strange[side][: ends[-1]] = True
    return strange
