"""Sets of integer points, and the contest's text format for them."""

from stonefield.models.rectangles.formats import format_points, parse_points, read_points
from stonefield.models.rectangles.points import MAX_COORDINATE, MAX_POINTS, Point, PointSet

__all__ = [
    "MAX_COORDINATE",
    "MAX_POINTS",
    "Point",
    "PointSet",
    "format_points",
    "parse_points",
    "read_points",
]
