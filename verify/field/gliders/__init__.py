"""Proving a rule on fields of any size: see docs/proofs.md."""
