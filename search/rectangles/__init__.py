"""The search engines' second opinion on rectangles, the cross-check, and the judge."""

from .cpsat import Rectangle, good_rectangles
from .crosschecking import Report, crosscheck
from .judging import RectanglesJudgement, judge_rectangles
from .subsets import grid_subsets

__all__ = [
    "Rectangle",
    "RectanglesJudgement",
    "Report",
    "crosscheck",
    "good_rectangles",
    "grid_subsets",
    "judge_rectangles",
]
