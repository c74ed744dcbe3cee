"""The parameters and sources that several public functions share, written once."""

from ..docstrings import filled_from

_PARTS = {
    "table": """\
table : Scores, DataFrame or 2-D array
    A row for each data set or other object, and a column for each method.""",
    "reference": """\
reference : str, label or sequence of float, default "best"
    "best", "max", "min", "mean", "median", "trimmed-mean", "weighted-mean", "mean-rank", "consensus",
    the name of a column, or one value a row. "best" is the table's own reference if it has one,
    and otherwise the best score in each row.
scaling : {"standardize", "range", "unit-length", "max", "none"}, optional
    Put the methods on one scale before the reference is fused from them.
weights : mapping or sequence of float, optional
    For "weighted-mean": a weight by method, 1 where not named.
trim : float, default 0.2
    For "trimmed-mean": the share cut from each end.""",
    "reading": """\
higher_is_better : bool, mapping or sequence of bool, optional
    False for errors or times. For a mixed table, a mapping such as ``{"time": False}``, or one bool a row.
    Unsaid, higher is better, and a table that suggests otherwise raises an `InputError`.
rows : {"datasets", "splits", "merits"}, optional
    What a row is, which decides the tests. Splits take `test_size`, the share of the data in a test set.
row_scaling : {"unit-length", "max", "standardize", "range", "none"}, optional
    How rows are made comparable. By default "unit-length" where their units evidently differ and
    the reference means "best".
missing : {"available", "drop-rows", "drop-methods", "worst"}, optional
    How missing results count. Unsaid, they raise an `InputError`.
**options
    The other options of `read_scores`, such as `metric` and `exclude`.""",
    "alpha": """\
alpha : float, default 0.05
    The accepted rate of false alarms.""",
    "published": """\
published : bool, default False
    Decide as Rácz et al. do, to reproduce a paper. That finds many differences that are not there.""",
    "pairs": """\
control : label, optional
    A method to test against each of the others, adjusted over those tests alone.
margin : float, optional
    The largest difference that does not matter in practice, in the scores' unit; where rows are in
    different units, as a share, such as 0.05. It adds tests of equivalence and Bayesian probabilities.
adjustment : {"holm", "shaffer", "nemenyi", "none"}, default "holm"
    For the number of pairs whose scores are tested. It has no part in naming the best method.""",
    "folds": """\
folds : int, "loo", "halves" or sequence of sequences of int, optional
    The number of folds, or for each fold the positions of the rows to leave out. By default as
    published: seven contiguous blocks, or leave-one-out below 14 rows.
shuffle : bool, optional
    Draw the folds at random. Halves and repeats always are.
repeats : int, optional
    Draw the folds so many times; for "halves", 8 by default.""",
    "rng": """\
rng : int or numpy.random.Generator, default 0
    For all that is drawn at random.""",
    "racz": "Rácz, Gere, Bajusz and Héberger, RSC Adv. 8 (2018), doi:10.1039/c7ra08901e.",
    "demsar": "Demšar, J. Mach. Learn. Res. 7 (2006) 1-30.",
}
documented = filled_from(_PARTS)
