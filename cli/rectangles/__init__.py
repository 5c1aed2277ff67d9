"""The commands `rectangles` and `crosscheck rectangles`."""

from .commands import crosscheck_rectangles, rectangles

__all__ = ["crosscheck_rectangles", "rectangles"]
