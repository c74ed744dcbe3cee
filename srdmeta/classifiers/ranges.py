"""Range models in the style of URM and MRM (Forina et al. 2008). The details are our own."""

import numpy as np

from .base import ClassModel
from .parameters import check_range, documented
from .subspace import principal_axes, whitener

MOST_COMPONENTS = 10


@documented
class URM(ClassModel):
    """Univariate range modelling: a class accepts a row that is inside its range of every variable.

    The distance is the largest, over the variables, of the gap from a range's middle over half its width.

    Parameters
    ----------
    widen : float
        The share by which each range is widened.

    Examples
    --------
    $iris
    >>> URM().fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """

    def __init__(self, widen: float = 0.1) -> None:
        self.widen = widen

    def _directions(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        """For each class, the weights of any derived variables."""
        return [np.empty((X.shape[1], 0))] * len(self.classes_)

    def _variables(self, X: np.ndarray, code: int) -> np.ndarray:
        return np.hstack([X, X @ self._derived[code]])

    def _fit_classes(self, X: np.ndarray, codes: np.ndarray, classes: list[np.ndarray]) -> None:
        check_range("widen", self.widen, 0, np.inf, closed=True)
        self._center, spans = X.mean(axis=0), np.ptp(X, axis=0)
        self._scale = np.where(spans > 0, X.std(axis=0), spans.max())
        scaled = (X - self._center) / self._scale
        self._derived = self._directions(scaled, codes)
        self._ranges = []
        for code in range(len(classes)):
            values = self._variables(scaled[codes == code], code)
            low, high = values.min(axis=0), values.max(axis=0)
            # The margin keeps the extreme rows inside, and gives a constant variable a width.
            self._ranges.append(((low + high) / 2, (high - low) / 2 * (1 + self.widen) + 1e-6))

    def _costs(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self._center) / self._scale
        costs = [
            np.max(np.abs(self._variables(scaled, code) - middle) / half, axis=1)
            for code, (middle, half) in enumerate(self._ranges)
        ]
        # Variables with few distinct values give exact ties, which rounding errors must not break.
        return np.column_stack(costs).astype(np.float32).astype(float)


def _canonical_variables(X: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """LDA's directions for centred X. At most n/4 components enter, or wide data would be overfitted."""
    axes = principal_axes(X, max(1, len(X) // 4))[1]
    scores = X @ axes
    means = np.array([scores[codes == code].mean(axis=0) for code in range(codes.max() + 1)])
    # Whitening the total scatter gives the same directions as whitening that within the classes.
    matrix = whitener(scores)
    between = np.sqrt(np.bincount(codes))[:, None] * means @ matrix
    directions = axes @ matrix @ principal_axes(between, len(means) - 1)[1]
    return directions / np.linalg.norm(directions, axis=0)


@documented
class MRM(URM):
    """Multivariate range modelling: `URM` with further ranges on derived variables.

    These are LDA's canonical variables and the class's own principal components (at most 10, and
    one for every four rows), both of the autoscaled data.

    Parameters
    ----------
    widen : float
        As for `URM`.

    Examples
    --------
    $iris
    >>> MRM().fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """

    def _directions(self, X: np.ndarray, codes: np.ndarray) -> list[np.ndarray]:
        shared = [_canonical_variables(X, codes)] if codes.any() else []
        directions = []
        for code in range(len(self.classes_)):
            rows = X[codes == code]
            most = min(MOST_COMPONENTS, max(1, len(rows) // 4))
            directions.append(np.hstack([*shared, principal_axes(rows - rows.mean(axis=0), most)[1]]))
        return directions
