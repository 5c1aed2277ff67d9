"""Answers, strategies and tables in words."""
