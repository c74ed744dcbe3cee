"""Every classifier by the name that the papers give it, and the regressors."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..errors import InputError, check_choice
from .adapters import QDA, MahalanobisLDA, Network, ScaledSVR
from .caiman import DCAIMAN, MCAIMAN
from .folds import METHODS
from .forest import RandomForest, RegressionForest
from .latent import PCALDA, PCR, PLS, PLSDA
from .parameters import check_library, documented, match
from .parzen import Parzen
from .pipeline import ModelPipeline
from .preprocessing import CommonScale, chain
from .prototypes import LVQ, GeneticNN, NearestMean, SpectralMatching, WardNN
from .ranges import MRM, URM
from .robust import RSIMCA
from .simca import CSIMCA, DDSIMCA, SIMCA, UNEQ
from .svdd import SVDD
from .tuning import Grid, Settings, Tuned


@dataclass(frozen=True)
class Entry:
    """How `make` builds one model. Grids run from the simplest model up, for the sake of ties."""

    model: Callable[[], Any]
    grid: Grid = field(default_factory=dict)
    scaled: bool = True  # autoscaled, unless the user says no
    has_unit: bool = False  # its settings or tolerances assume variances of about 1
    tune: str | None = None  # for a model with no setting that would serve as a default
    trial: Mapping[str, Any] | None = None
    library: str | None = None


def _without(grid: Grid, fixed: tuple[str, ...], variables: int) -> Settings:
    values = grid(variables) if callable(grid) else grid
    return {name: values[name] for name in values if name not in fixed}


def _kernel_grid(variables: int) -> Settings:
    return {"gamma": [factor / variables for factor in (0.1, 1, 4)], "C": (1, 10, 100)}


def _forest_grid(variables: int) -> Settings:
    root = int(variables**0.5)
    return {"max_features": list(dict.fromkeys([root, max(1, root // 2), min(variables, 2 * root)]))}


def _components(most: int) -> Settings:
    return {"n_components": range(1, most + 1)}


_SMALL_FOREST = {"n_estimators": 100}
_FRACTIONS = {"fraction": (0.1, 0.05, 0.2)}
_WIDTHS = {"width": (1, 0.5, 0.25), **_FRACTIONS}
_COSTS = {"C": (0.1, 1, 10, 100)}
_tree = partial(DecisionTreeClassifier, random_state=0)
_svm = partial(SVC, random_state=0)
# Adam's steps on all rows. L-BFGS blows rounding errors up until processors disagree on the labels.
_DESCENT = {"learning_rate_init": 0.01, "batch_size": 10**9, "shuffle": False, "n_iter_no_change": 150}
_network = partial(Network, (16,), activation="tanh", alpha=0.1, max_iter=150, random_state=0, **_DESCENT)

REGISTRY: dict[str, Entry] = {
    "LDA": Entry(LinearDiscriminantAnalysis, scaled=False),
    "MLDA": Entry(MahalanobisLDA, scaled=False),
    "QDA": Entry(partial(QDA, tol=0.0), scaled=False),
    "PCA-LDA": Entry(PCALDA, _components(40)),
    "PLS-DA": Entry(PLSDA, _components(20), scaled=False, library="ikpls"),
    "kNN": Entry(KNeighborsClassifier, {"n_neighbors": (9, 7, 5, 3, 1)}),
    "1-NN": Entry(partial(KNeighborsClassifier, 1)),
    "NMC": Entry(NearestMean),
    "CART": Entry(_tree, {"ccp_alpha": (0.03, 0.01, 0.003, 0.0)}, has_unit=True),
    "RF": Entry(RandomForest, _forest_grid, scaled=False, trial=_SMALL_FOREST),
    "SVM-linear": Entry(partial(_svm, kernel="linear"), _COSTS, has_unit=True),
    "SVM-polynomial": Entry(
        partial(_svm, kernel="poly", coef0=1), {"degree": (2, 3), **_COSTS}, has_unit=True
    ),
    "SVM-radial": Entry(partial(_svm, kernel="rbf"), _kernel_grid, has_unit=True),
    "SVM-sigmoid": Entry(partial(_svm, kernel="sigmoid"), _kernel_grid, has_unit=True),
    "BP-ANN": Entry(_network, {"alpha": (1.0, 0.1, 0.01)}, has_unit=True),
    "Parzen": Entry(Parzen),
    "LVQ": Entry(LVQ, {"per_class": (1, 2, 5, 10, 20)}),
    "Ward-NN": Entry(WardNN, {"fraction": (0.1, 0.25, 0.5)}),
    "GA-NN": Entry(GeneticNN),
    "match-Euclidean": Entry(SpectralMatching, scaled=False),
    "match-angle": Entry(partial(SpectralMatching, "angle"), scaled=False),
    "match-correlation": Entry(partial(SpectralMatching, "correlation"), scaled=False),
    "SIMCA": Entry(SIMCA, _components(20)),
    "DD-SIMCA": Entry(DDSIMCA, _components(20)),
    "CSIMCA": Entry(CSIMCA, _components(20)),
    "RSIMCA": Entry(partial(RSIMCA, "cv"), _components(10)),
    "UNEQ": Entry(UNEQ, _components(20)),
    "D-CAIMAN": Entry(DCAIMAN, scaled=False),
    "M-CAIMAN": Entry(MCAIMAN, scaled=False),
    "URM": Entry(URM, scaled=False),
    "MRM": Entry(MRM, scaled=False),
    "SVDD": Entry(SVDD, _WIDTHS),
    "SVDD-neg": Entry(partial(SVDD, negatives=True), _WIDTHS),
    "SVDD-p3": Entry(partial(SVDD, "cubic"), _FRACTIONS, scaled=False),
    "SVDD-n-p3": Entry(partial(SVDD, "cubic", negatives=True), _FRACTIONS, scaled=False),
}

REGRESSORS: dict[str, Entry] = {
    "PLS": Entry(PLS, _components(20), scaled=False, library="ikpls"),
    "PCR": Entry(PCR, _components(40), scaled=False),
    "ridge": Entry(Ridge, {"alpha": [10.0**power for power in range(5, -7, -1)]}, has_unit=True, tune="cv"),
    "SVR": Entry(ScaledSVR, _kernel_grid, has_unit=True),
    "forest": Entry(RegressionForest, scaled=False),
}

# What other papers call the same classifiers.
ALIASES = {
    "BLDA": "LDA",
    "Bayes": "LDA",
    "PLS2": "PLS-DA",
    "NN": "1-NN",
    "nearest mean": "NMC",
    "random forest": "RF",
    "random forests": "RF",
    "SVC-p3": "SVM-polynomial",
    "SVM-RBF": "SVM-radial",
    "ANN": "BP-ANN",
    "PNN": "Parzen",
    "W-NN": "Ward-NN",
    "forest": "RF",
}
_REGRESSOR_ALIASES = {"PLSR": "PLS", "RF": "forest", "random forest": "forest"}

DEFAULT = ("LDA", "PLS-DA", "kNN", "CART", "RF", "SVM-radial", "SIMCA")
DEFAULT_REGRESSORS = tuple(REGRESSORS)
ONE_CLASS = ("SIMCA", "DD-SIMCA", "CSIMCA", "RSIMCA", "UNEQ", "M-CAIMAN", "URM", "MRM", "SVDD", "SVDD-p3")
DEFAULT_ONE_CLASS = ("DD-SIMCA", "SIMCA", "RSIMCA", "UNEQ", "SVDD")
_ALL = REGISTRY | REGRESSORS


def resolve(name: str, regression: bool | None = None) -> str:
    """The key of `REGISTRY` or `REGRESSORS` that a name means, whatever its case, spaces and hyphens.

    Parameters
    ----------
    name : str
        The name as typed.
    regression : bool, optional
        Whether it must be a regressor or a classifier. By default either.

    Returns
    -------
    str

    Examples
    --------
    >>> resolve("svm (radial)"), resolve("random forest"), resolve("random forest", regression=True)
    ('SVM-radial', 'RF', 'forest')
    """
    if regression:
        return match("regressor", name, REGRESSORS, _REGRESSOR_ALIASES)
    if regression is None:
        return match("classifier or regressor", name, _ALL, _REGRESSOR_ALIASES | ALIASES)
    return match("classifier", name, REGISTRY, ALIASES)


def available(name: str) -> bool:
    """Whether the library that a model needs is installed.

    Parameters
    ----------
    name : str
        A classifier or a regressor.

    Returns
    -------
    bool

    Examples
    --------
    >>> available("SIMCA")
    True
    """
    library = _ALL[resolve(name)].library
    return library is None or find_spec(library) is not None


@documented
def make(
    name: str,
    *,
    preprocess: str | Iterable[str] = (),
    tune: str | None = None,
    scale: bool = True,
    regression: bool | None = None,
    **settings: Any,
) -> Any:
    """A new classifier or regressor, by name.

    Parameters
    ----------
    name, regression
        As for `resolve`.
    preprocess : str or iterable of str
        Steps of `PREPROCESSING` to run first, in order: "snv+deriv1:15" or ["snv", "deriv1:15"].
    tune : {"cv", "bootstrap"}, optional
        Search the model's grid on inner splits. Numbers of components are chosen without it too.
    scale : bool
        Whether a model that depends on the variables' units autoscales them.
    **settings
        Parameters of the model, such as `n_components=3`. They are not tuned.

    Returns
    -------
    estimator
        Unfitted. If it chooses anything on inner splits, its `fit` also takes `groups`.

    Examples
    --------
    $iris
    >>> make("SIMCA", n_components=2).fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """
    name = resolve(name, regression)
    entry, steps = _ALL[name], chain(preprocess)
    if entry.library:
        check_library(entry.library, name)
    model = entry.model()
    if unknown := [key for key in settings if key not in model.get_params()]:
        known = ", ".join(model.get_params()) or "none"
        raise InputError(f"{name} has no setting {unknown[0]}. It has {known}.")
    model.set_params(**settings)
    if scale and entry.scaled and "autoscale" not in dict(steps):
        steps += chain("autoscale")
    if entry.has_unit and not (steps and steps[-1][0] == "autoscale"):
        steps.append(("common-scale", CommonScale()))
    if steps:
        model = ModelPipeline([*steps, ("model", model)])
    if (method := entry.tune if tune is None else tune) is None:
        return model
    check_choice("tune", method, METHODS)
    grid = partial(_without, entry.grid, tuple(settings)) if settings else entry.grid
    return Tuned(model, grid, method=method, trial=entry.trial)
