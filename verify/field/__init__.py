"""Judging tables and rules for the field game."""

from .certificates import Checked, check_certificate, check_table, claim_of_win
from .crosscheck import Disagreement, crosscheck_field
from .kernels.screen import winning_rows
from .playing import game_lengths
from .replaying import Frame, Replay, replay
from .verdict import Failure, Glider, GliderVerdict, Reason, Verdict
from .verifier import verify

__all__ = [
    "Checked",
    "Disagreement",
    "Failure",
    "Frame",
    "Glider",
    "GliderVerdict",
    "Reason",
    "Replay",
    "Verdict",
    "check_certificate",
    "check_table",
    "claim_of_win",
    "crosscheck_field",
    "game_lengths",
    "replay",
    "verify",
    "winning_rows",
]
