"""A naive second opinion on exam games. `stonefield.search.exam.crosscheck` runs it."""

from stonefield.verify.exam.compare import Crosscheck, Discrepancy

__all__ = ["Crosscheck", "Discrepancy"]
