"""Files and DataFrames to one checked table: rows are objects, columns are methods.

A file goes through `formats` (bytes to a grid of cells), `header` (where the table stands), `sheet` (named
columns), `layout` (labels, methods, what is no result) and `check`. A DataFrame joins at `sheet`.
"""

from .check import check_table
from .interpret import ReadOptions, as_scores, read_scores
from .read import read_columns, read_table

__all__ = ["ReadOptions", "as_scores", "check_table", "read_columns", "read_scores", "read_table"]
