"""Labelled results."""

from typing import Any

import numpy as np
import pandas as pd

from ..kernels.pairs import pair_indices


def labelled(index: pd.Index, columns: dict[str, Any]) -> pd.DataFrame:
    """A frame of 1-D arrays, which it takes over without a copy."""
    return pd.DataFrame(columns, index.view(), copy=False)  # a view, so that renaming it changes no other


def by_pair(methods: pd.Index, **columns: np.ndarray) -> pd.DataFrame:
    """One row for each pair of methods, in the kernels' order."""
    a, b = (methods.take(side) for side in pair_indices(len(methods)))
    return labelled(pd.RangeIndex(len(a)), {"a": a, "b": b, **columns})
