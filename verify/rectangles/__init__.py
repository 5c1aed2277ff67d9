"""Counting the good rectangles that hold each point, and what it means for a solver to fail."""

from .compare import Counterexample, Fault
from .methods.registry import METHODS, count_rectangles

__all__ = ["METHODS", "Counterexample", "Fault", "count_rectangles"]
