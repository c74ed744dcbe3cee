"""A comparison as terminal output, JSON, a page, LaTeX and spreadsheets."""

import lazy_loader

# The terminal and JSON must not wait for the libraries that `save` needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
