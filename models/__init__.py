"""What the problems are, and how they are read and written. No solver is imported here."""

from stonefield.models.errors import InputError

__all__ = ["InputError"]
