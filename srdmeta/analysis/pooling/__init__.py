"""Several studies in one answer. `studies` reads them, `network` pools them, and `result` presents it."""

from .result import Pooled, pool

__all__ = ["Pooled", "pool"]
