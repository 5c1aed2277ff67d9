"""The published table, record tables and certificates that ship with Stonefield."""

from typing import TYPE_CHECKING

from ..models.lazy import lazy_names
from .shipped import Claim, load_table

if TYPE_CHECKING:
    from .audit import recheck
    from .claims import reproduce

__all__ = ["Claim", "load_table", "recheck", "reproduce"]

__getattr__ = lazy_names(__name__)
