"""Judging tables and rules for the field game.

Names load on first use, so that the plain checker's workers start without Numba.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
