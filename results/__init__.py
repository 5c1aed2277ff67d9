"""The published table, record tables and certificates that ship with Stonefield."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .shipped import Claim, load_table

if TYPE_CHECKING:
    from .audit import recheck
    from .claims import reproduce

__all__ = ["Claim", "load_table", "recheck", "reproduce"]


def __getattr__(name: str) -> Any:
    """Loading a table should not load the engines, so these two come on first use."""
    if module := {"recheck": ".audit", "reproduce": ".claims"}.get(name):
        return getattr(import_module(module, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
