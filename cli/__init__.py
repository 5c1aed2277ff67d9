"""The `stonefield` command. Only this package prints."""

from .entry import main

__all__ = ["main"]
