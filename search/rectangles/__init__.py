"""The search engines' second opinion on rectangles, the cross-check, and the judge."""

from stonefield.search.rectangles.cpsat import Rectangle, good_rectangles
from stonefield.search.rectangles.crosschecking import Report, crosscheck
from stonefield.search.rectangles.judging import RectanglesJudgement, judge_rectangles
from stonefield.search.rectangles.subsets import grid_subsets

__all__ = [
    "Rectangle",
    "RectanglesJudgement",
    "Report",
    "crosscheck",
    "good_rectangles",
    "grid_subsets",
    "judge_rectangles",
]
