"""The search engines' second opinion on rectangles, and the cross-check that uses it."""

from .cpsat import Rectangle, good_rectangles
from .crosschecking import Report, crosscheck
from .subsets import grid_subsets

__all__ = ["Rectangle", "Report", "crosscheck", "good_rectangles", "grid_subsets"]
