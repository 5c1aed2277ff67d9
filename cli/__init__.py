"""The `stonefield` command. Only this package prints."""

from .app import main

__all__ = ["main"]
