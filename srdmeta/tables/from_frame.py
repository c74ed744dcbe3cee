"""A DataFrame or an array as a `Sheet`."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from . import limits, names
from .cells import STORED
from .sheet import Sheet


def split_columns(frame: pd.DataFrame, values: np.ndarray, places: Sequence[int]) -> dict[int, np.ndarray]:
    """Put the columns of numbers at their places in `values`, and return the others as strings."""
    texts = {}
    for at, (_, column) in zip(places, frame.items(), strict=False):
        if column.dtype.kind in "fiu":
            values[at] = column.to_numpy(dtype=float)
        else:
            values[at], texts[at] = np.nan, strings(column)
    return texts


def strings(column: pd.Series) -> np.ndarray:
    cells = column.to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = ""
    if pd.api.types.infer_dtype(cells) != "string":
        cells[:] = [
            repr(float(cell)) + STORED if isinstance(cell, float | np.floating) else str(cell)
            for cell in cells
        ]
    return cells


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if isinstance(table, pd.Series) and table.index.nlevels > 1:
        return table.to_frame()
    if hasattr(table, "to_pandas"):
        return as_frame(table.to_pandas())
    try:
        if (
            not isinstance(table, list | tuple | dict)
            and getattr(getattr(table, "dtype", None), "names", None) is None
            and np.ndim(table) != 2
        ):
            raise ValueError(f"got {type(table).__name__} with {np.ndim(table)} dimensions")
        return pd.DataFrame(table, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"A table is a DataFrame or a 2-D array with a column for each method: {error}."
        ) from None


def from_frame(frame: pd.DataFrame, decimal: str | None = None) -> Sheet:
    """The levels of the index come first, as columns, unless it merely counts the rows."""
    if frame.empty:
        raise InputError("The table is empty. It needs a column for each method and a row for each data set.")
    if (len(frame) - 10) * (frame.shape[1] - 10) > limits.CELLS or frame.shape[1] > limits.ROWS + 100:
        limits.check_size(*frame.shape)
    index, depth = frame.index, frame.columns.nlevels
    counting = index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"
    levels = [] if counting else [index.get_level_values(at) for at in range(index.nlevels)]
    heads = [("",) * (depth - 1) + (level.name or "",) for level in levels]
    heads += frame.columns.tolist() if isinstance(frame.columns, pd.MultiIndex) else zip(frame.columns)
    parts = [
        tuple(map(_part, head)) if depth > 1 else (head[0].strip() if type(head[0]) is str else head[0],)
        for head in heads
    ]
    flags = {name: "Float64" for name, dtype in frame.dtypes.items() if dtype.kind == "b"}
    values = np.full((len(heads), len(frame)), np.nan)
    numbers = frame.astype(flags) if flags and frame.columns.is_unique else frame
    texts = split_columns(numbers, values, range(len(levels), len(values)))
    texts |= enumerate(strings(pd.Series(level)) for level in levels)

    def typed(column: int) -> list[str]:
        if column in texts:
            return [cell.removesuffix(".0" + STORED).strip() for cell in texts[column]]
        return ["" if x != x else repr(x).removesuffix(".0") for x in values[column].tolist()]

    part_names = [str(name or "") for name in frame.columns.names]
    index = levels[0] if len(levels) == 1 else index
    return Sheet(
        whole_names(parts),
        parts,
        part_names,
        values,
        texts,
        typed,
        index,
        len(levels),
        decimal=decimal,
        is_file=False,
    )


def _part(label: Hashable) -> Hashable:
    return "" if names.is_blank(label) or label != label else label


def whole_names(parts: Sequence[tuple[Hashable, ...]]) -> list[Hashable]:
    return [
        name[0] if len(name) == 1 else " ".join(str(part) for part in name if part != "") for name in parts
    ]


def to_frame(sheet: Sheet) -> pd.DataFrame:
    """The cells of a sheet, to be rearranged and read again."""
    frame = pd.DataFrame({at: sheet.texts.get(at, column) for at, column in enumerate(sheet.values)})
    return frame.set_axis([str(name) for name in sheet.names], axis=1)
