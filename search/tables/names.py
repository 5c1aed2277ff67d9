"""What `stonefield.search` offers from other top folders, which its lazy loader cannot reach."""

from stonefield.models.tables import LOST, TableProblem
from stonefield.verify.tables.certificates import CheckedProof, check_proof

__all__ = ["LOST", "CheckedProof", "TableProblem", "check_proof"]
