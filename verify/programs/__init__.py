"""Running a user's program, and leaving none of its processes behind."""

from stonefield.verify.programs.judgement import Judgement, Limits

__all__ = ["Judgement", "Limits"]
