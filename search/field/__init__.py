"""Searching for tables and rules of the field game."""

from .api import atlas, count, resume, saved_result, search
from .evidence import write_evidence
from .proofs.certificate import TooLargeToCertify, certify
from .results import AtlasResult, Cell, CountResult, SearchResult, Status

__all__ = [
    "AtlasResult",
    "Cell",
    "CountResult",
    "SearchResult",
    "Status",
    "TooLargeToCertify",
    "atlas",
    "certify",
    "count",
    "resume",
    "saved_result",
    "search",
    "write_evidence",
]
