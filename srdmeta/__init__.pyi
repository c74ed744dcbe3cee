from . import classifiers as classifiers
from . import plot as plot
from .analysis.compare import Comparison as Comparison
from .analysis.compare import compare as compare
from .analysis.covat import covat as covat
from .analysis.cross_validation import cross_validate as cross_validate
from .analysis.factors import FactorEffects as FactorEffects
from .analysis.factors import factor_effects as factor_effects
from .analysis.gpcm import gpcm as gpcm
from .analysis.level import level as level
from .analysis.null import null_distribution as null_distribution
from .analysis.pooling import Pooled as Pooled
from .analysis.pooling import pool as pool
from .analysis.randomization import randomization_test as randomization_test
from .analysis.srd import srd as srd
from .analysis.srd import worked_table as worked_table
from .errors import InputError as InputError
from .evaluation import evaluate as evaluate
from .scores import Scores as Scores
from .tables import read_scores as read_scores
from .tables import read_table as read_table

__version__: str
from .report.paper import results_table as results_table
