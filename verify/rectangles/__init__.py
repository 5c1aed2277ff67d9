"""Counting the good rectangles that hold each point, and what it means for a solver to fail."""

from stonefield.verify.rectangles.compare import Counterexample, Fault
from stonefield.verify.rectangles.methods.registry import METHODS, count_rectangles

__all__ = ["METHODS", "Counterexample", "Fault", "count_rectangles"]
