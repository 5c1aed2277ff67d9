"""The `stonefield` command. Only this package prints."""

from stonefield.cli.entry import main

__all__ = ["main"]
