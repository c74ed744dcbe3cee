"""The parts of the figures' docstrings that they share."""

from ..docstrings import filled_from

_SHARED = {
    "ax": """ax : matplotlib.axes.Axes, optional
    Where to draw. By default a new figure, as wide as a journal's column or page.""",
    "top": """top : int, optional
    How many of the leading methods to show. By default all, or 30 of more than 35.
    The control, and methods that the verdict names as leading, are shown in any case.""",
    "highlight": """highlight : label or list of labels, optional
    Methods to show in any case, with their names in colour.""",
    "returns": "Returns\n-------\nmatplotlib.axes.Axes",
    "example": """Examples
--------
>>> import srdmeta
>>> table = srdmeta.Scores(
...     [[81, 79, 62], [90, 88, 80], [74, 75, 66], [68, 63, 64], [95, 91, 83], [85, 82, 71], [77, 72, 70]],
...     methods=["LDA", "SVM", "kNN"],
... )
>>> result = srdmeta.compare(table)""",
}
__test__ = {"example": _SHARED["example"]}
documented = filled_from(_SHARED)
