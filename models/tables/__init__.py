"""A table problem of the user's own."""

from stonefield.models.tables.problem import LOST, UNSET, Case, TableProblem

__all__ = ["LOST", "UNSET", "Case", "TableProblem"]
