"""Replaying a user's function, and checking certificates with it."""
