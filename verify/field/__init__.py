"""Judging tables and rules for the field game."""

from stonefield.verify.field.certificates import (
    Checked,
    check_certificate,
    check_table,
    claim_of_win,
)
from stonefield.verify.field.crosscheck import Disagreement, crosscheck_field
from stonefield.verify.field.kernels.screen import winning_rows
from stonefield.verify.field.playing import game_lengths
from stonefield.verify.field.replaying import Frame, Replay, replay
from stonefield.verify.field.verdict import Failure, Glider, GliderVerdict, Reason, Verdict
from stonefield.verify.field.verifier import verify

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
