"""Searching for tables and rules of the field game."""

from typing import TYPE_CHECKING

from ...models.lazy import lazy_names

if TYPE_CHECKING:
    from .api import atlas, certify, count, resume, saved_result, search
    from .evidence import write_evidence
    from .proofs.certificate import TooLargeToCertify
    from .proofs.squares import refute_squares
    from .question import Conditions
    from .results import AtlasResult, Cell, CountResult, SearchResult, Status

__all__ = [
    "AtlasResult",
    "Cell",
    "Conditions",
    "CountResult",
    "SearchResult",
    "Status",
    "TooLargeToCertify",
    "atlas",
    "certify",
    "count",
    "refute_squares",
    "resume",
    "saved_result",
    "search",
    "write_evidence",
]

__getattr__ = lazy_names(__name__)
