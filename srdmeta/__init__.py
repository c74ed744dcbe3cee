"""Which of these methods should I use, and is the difference real?

The public names are listed in `__init__.pyi`. They load on first use, so importing the package costs nothing.
"""

import lazy_loader

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
