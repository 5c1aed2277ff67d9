"""Who proposes: the search engines, the runner for long jobs, and the way in for any problem."""

from typing import TYPE_CHECKING

from ..models.lazy import lazy_names
from .backtrack import Batch, Problem

if TYPE_CHECKING:
    from .problems import Counted, Found, count_solutions, find_solution

__all__ = ["Batch", "Counted", "Found", "Problem", "count_solutions", "find_solution"]

__getattr__ = lazy_names(__name__)
