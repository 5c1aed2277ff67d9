"""Sets of integer points, and the contest's text format for them."""

from .formats import format_points, parse_points, read_points
from .points import MAX_COORDINATE, MAX_POINTS, Point, PointSet

__all__ = [
    "MAX_COORDINATE",
    "MAX_POINTS",
    "Point",
    "PointSet",
    "format_points",
    "parse_points",
    "read_points",
]
