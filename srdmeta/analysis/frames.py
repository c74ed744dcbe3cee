"""Labelled results."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..kernels.pairs import pair_indices


def labelled(index: pd.Index, columns: dict[str, Any]) -> pd.DataFrame:
    """A frame of 1-D arrays, which it takes over without a copy."""
    # On a small table, making an index of the headings takes as long as the SRD. Views can be renamed apart.
    frame = pd.DataFrame(dict(enumerate(columns.values())), index.view(), copy=False)
    frame.columns = _headings(tuple(columns)).view()
    return frame


def by_pair(methods: pd.Index, **columns: np.ndarray) -> pd.DataFrame:
    """One row for each pair of methods, in the kernels' order."""
    a, b = (methods.take(side) for side in pair_indices(len(methods)))
    return labelled(pd.RangeIndex(len(a)), {"a": a, "b": b, **columns})


@cache
def _headings(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names)
