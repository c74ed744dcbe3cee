"""Which factor matters, where methods are combinations. `design` lays them out; `level` and `pattern` test."""

from .result import FactorEffects, factor_effects

__all__ = ["FactorEffects", "factor_effects"]
