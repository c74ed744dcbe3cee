"""Figures: a result or a fitted model in, matplotlib Axes out. Matplotlib loads with the first figure."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
