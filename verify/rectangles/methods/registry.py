"""The four methods behind one interface."""

import logging
from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType

from stonefield.models import InputError
from stonefield.models.rectangles.points import PointSet, as_point_set
from stonefield.verify.rectangles.methods.corners import count_by_corners
from stonefield.verify.rectangles.methods.literal import count_literally
from stonefield.verify.rectangles.methods.published import count_quadratic, count_sqrt
from stonefield.verify.rectangles.methods.runs import extents, rows_and_columns

_log = logging.getLogger(__name__)

# From the plainest to the fastest.
SOLVERS: Mapping[str, Callable[[PointSet], list[int]]] = MappingProxyType(
    {
        "literal": count_literally,
        "quadratic": count_quadratic,
        "sqrt": count_sqrt,
        "corners": count_by_corners,
    }
)
METHODS = tuple(SOLVERS)


def count_rectangles(points: Iterable[Iterable[int]], method: str = "corners") -> list[int]:
    """For each point, in order, how many good rectangles hold it. `method` is one of `METHODS`."""
    check_method(method)
    checked = as_point_set(points)
    if _is_slow(method, checked):
        _log.info("The %s method may take very long on these points; corners will not.", method)
    return SOLVERS[method](checked)


def check_method(method: str) -> None:
    if method not in SOLVERS:
        raise InputError(
            "there is no method {method!r}: choose from {methods}",
            method=method,
            methods=", ".join(METHODS),
        )


def segment_count(points: PointSet) -> int:
    """How many horizontal segments the set has, which is the work of the quadratic method."""
    rows, _ = rows_and_columns(points)
    return int(extents(rows.label)[1].sum())


def _is_slow(method: str, points: PointSet) -> bool:
    if method == "quadratic":
        return segment_count(points) > 10**9
    return method == "literal" and len(points) > 1000
