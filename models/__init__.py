"""What the problems are, and how they are read and written. No solver is imported here."""

from .errors import InputError

__all__ = ["InputError"]
