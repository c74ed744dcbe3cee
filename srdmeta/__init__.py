"""Which of these methods should I use, and is the difference real?

The public names load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "Comparison": "analysis.compare",
    "InputError": "errors",
    "Scores": "scores",
    "compare": "analysis.compare",
    "covat": "analysis.covat",
    "cross_validate": "analysis.cross_validation",
    "evaluate": "evaluation",
    "gpcm": "analysis.gpcm",
    "level": "analysis.level",
    "null_distribution": "analysis.null",
    "randomization_test": "analysis.randomization",
    "read_scores": "tables",
    "read_table": "tables",
    "srd": "analysis.srd",
    "worked_table": "analysis.srd",
}
_SUBPACKAGES = ("classifiers", "plot")

__all__ = [*_HOMES, *_SUBPACKAGES]

if TYPE_CHECKING:
    from . import classifiers as classifiers
    from . import plot as plot
    from .analysis.compare import Comparison as Comparison
    from .analysis.compare import compare as compare
    from .analysis.covat import covat as covat
    from .analysis.cross_validation import cross_validate as cross_validate
    from .analysis.gpcm import gpcm as gpcm
    from .analysis.level import level as level
    from .analysis.null import null_distribution as null_distribution
    from .analysis.randomization import randomization_test as randomization_test
    from .analysis.srd import srd as srd
    from .analysis.srd import worked_table as worked_table
    from .errors import InputError as InputError
    from .evaluation import evaluate as evaluate
    from .scores import Scores as Scores
    from .tables import read_scores as read_scores
    from .tables import read_table as read_table


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f".{name}", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
