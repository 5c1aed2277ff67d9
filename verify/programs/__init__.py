"""Running a user's program, and leaving none of its processes behind."""

from .judgement import Judgement, Limits

__all__ = ["Judgement", "Limits"]
