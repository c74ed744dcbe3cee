"""Support vector data description (Tax and Duin 2004): the smallest sphere around each class."""

import numpy as np

from ..errors import InputError, check_choice
from ..kernels.jit import kernel
from .base import ClassModel
from .metric import squared_distances
from .parameters import check_range, documented

TOLERANCE = 1e-8


@kernel
def _solve(
    K: np.ndarray, low: np.ndarray, high: np.ndarray, b: np.ndarray, reach: np.ndarray, stop: float
) -> bool:
    """Maximise b'diag(K) - b'Kb within the bounds, keeping the sum of b. Return whether it converged.

    `reach` is the gradient: each row's squared distance from the centre, less a constant. Each step
    moves weight to the farthest row that can take some, from the row that gains most by giving it.
    """
    n = len(b)
    diagonal = np.empty(n)
    for t in range(n):
        diagonal[t] = K[t, t]
    for _ in range(1_000_000 + 1000 * n):
        i, top = -1, -np.inf
        for t in range(n):
            if reach[t] > top and b[t] < high[t]:
                i, top = t, reach[t]
        j, gain, step = -1, 0.0, 0.0
        for t in range(n):
            gap = top - reach[t]
            if gap > stop and b[t] > low[t]:
                curve = diagonal[i] + diagonal[t] - 2 * K[i, t] + 1e-3 * stop
                if curve < 1e-3 * stop:
                    curve = 1e-3 * stop
                if gap * gap > gain * curve:
                    j, gain, step = t, gap * gap / curve, gap / (2 * curve)
        if j < 0:
            return True
        room, spare = high[i] - b[i], b[j] - low[j]
        step = room if room < step else step
        step = spare if spare < step else step
        b[i] = high[i] if step == room else b[i] + step
        b[j] = low[j] if step == spare else b[j] - step
        for t in range(n):
            reach[t] -= 2 * step * (K[i, t] - K[j, t])
    return False


@documented
class SVDD(ClassModel):
    """Support vector data description: a class accepts the rows inside its sphere.

    Parameters
    ----------
    kernel : {"gaussian", "cubic"}
        exp(-|x - z|^2 / sigma^2), or (1 + x'z / p)^3 on the p autoscaled variables.
    negatives : bool
        Whether the rows of the other classes push the sphere away.
    fraction, negative_fraction : float
        The largest share of a class's rows that may lie outside, and of the negatives that may lie inside.
    width : float
        `sigma_` over the root mean square distance between training rows.

    References
    ----------
    Tax and Duin (2004), Machine Learning 54, 45.

    Examples
    --------
    $iris
    >>> SVDD().fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """

    def __init__(
        self,
        kernel: str = "gaussian",
        *,
        negatives: bool = False,
        fraction: float = 0.1,
        negative_fraction: float = 1.0,
        width: float = 1.0,
    ) -> None:
        self.kernel = kernel
        self.negatives = negatives
        self.fraction = fraction
        self.negative_fraction = negative_fraction
        self.width = width

    def _gram(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        if self.kernel == "gaussian":
            squares = squared_distances(A, B)
            return np.exp(np.negative(squares, out=squares), out=squares)
        linear = 1 + A @ B.T
        return linear * linear * linear

    def _fit_classes(self, X: np.ndarray, codes: np.ndarray, classes: list[np.ndarray]) -> None:
        check_choice("kernel", self.kernel, ("gaussian", "cubic"))
        check_range("width", self.width, 0, np.inf)
        check_range("fraction", self.fraction, 0, 1)
        if self.negative_fraction != 1:
            check_range("negative_fraction", self.negative_fraction, 0, 1)
        self._center = X.mean(axis=0)
        if self.kernel == "cubic":
            self._scale = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf) * np.sqrt(X.shape[1])
        else:
            self._scale = self.sigma_ = self.width * np.sqrt(2 * X.var(axis=0, ddof=1).sum())
        X = (X - self._center) / self._scale
        whole = self._gram(X, X) if self.negatives else None
        self.dual_coef_ = np.zeros((len(classes), len(X)))
        self._offsets, self.squared_radii_ = np.empty((2, len(classes)))
        for code in range(len(classes)):
            own = codes == code
            used = own | bool(self.negatives)
            K = self._gram(X[own], X[own]) if whole is None else whole
            self.dual_coef_[code, used], self._offsets[code], self.squared_radii_[code] = self._sphere(
                K, own[used]
            )
        support = self.dual_coef_.any(axis=0)
        self._support, self._weights = X[support], self.dual_coef_[:, support].T

    def _sphere(self, K: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, float, float]:
        """The weights of the centre, its squared length, and the squared radius."""
        targets, diagonal = int(own.sum()), K.diagonal()
        high = own / (targets * self.fraction)
        low = (own - 1.0) / (max(1, len(own) - targets) * self.negative_fraction)
        b = own / targets
        reach = diagonal - 2 * (K @ b)
        # Starting with all the weight on the farthest rows saves a step for each row inside.
        order = np.argsort(np.where(own, -reach, np.inf))
        stop = TOLERANCE * float(np.maximum(np.median(reach[own]) + b @ K @ b, 1e-6))
        b[order] = np.diff(np.minimum(high[order].cumsum(), 1), prepend=0)
        reach = diagonal - 2 * (K @ b)
        if not _solve(K, low, high, b, reach, stop):
            raise InputError("The SVDD solver did not converge. Try a smaller width or a larger fraction.")
        offset = b @ K @ b
        # The radius lies between the rows that could take more weight and those that could give some.
        slack = 1e-9 / len(own)
        radius = (reach[b < high - slack].max() + reach[b > low + slack].min()) / 2 + offset
        # Support vectors lie on the sphere, and the solver's tolerance must not push them out.
        return b, offset, radius + 100 * stop

    def _costs(self, X: np.ndarray) -> np.ndarray:
        X = (X - self._center) / self._scale
        own = 1 if self.kernel == "gaussian" else (1 + np.sum(X**2, axis=1, keepdims=True)) ** 3
        squares = own - 2 * (self._gram(X, self._support) @ self._weights) + self._offsets
        return np.sqrt(np.maximum(squares, 0) / self.squared_radii_)
