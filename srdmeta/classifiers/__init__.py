"""scikit-learn classifiers, class models and regressors, and a registry of them by name."""

from .caiman import DCAIMAN, MCAIMAN
from .forest import RandomForest, RegressionForest
from .latent import PCALDA, PCR, PLS, PLSDA
from .parzen import Parzen
from .pipeline import class_scores
from .preprocessing import PREPROCESSING
from .prototypes import LVQ, GeneticNN, SpectralMatching, WardNN
from .ranges import MRM, URM
from .registry import (
    DEFAULT,
    DEFAULT_ONE_CLASS,
    DEFAULT_REGRESSORS,
    ONE_CLASS,
    REGISTRY,
    REGRESSORS,
    available,
    make,
    resolve,
)
from .robust import RSIMCA, robpca
from .simca import CSIMCA, DDSIMCA, SIMCA, UNEQ
from .subspace import Subspace
from .svdd import SVDD
from .tuning import Tuned

__all__ = [
    "CSIMCA",
    "DCAIMAN",
    "DDSIMCA",
    "DEFAULT",
    "DEFAULT_ONE_CLASS",
    "DEFAULT_REGRESSORS",
    "LVQ",
    "MCAIMAN",
    "MRM",
    "ONE_CLASS",
    "PCALDA",
    "PCR",
    "PLS",
    "PLSDA",
    "PREPROCESSING",
    "REGISTRY",
    "REGRESSORS",
    "RSIMCA",
    "SIMCA",
    "SVDD",
    "UNEQ",
    "URM",
    "GeneticNN",
    "Parzen",
    "RandomForest",
    "RegressionForest",
    "SpectralMatching",
    "Subspace",
    "Tuned",
    "WardNN",
    "available",
    "class_scores",
    "make",
    "resolve",
    "robpca",
]
