"""Exam games in words: the phrases of both languages, and a game's rules in Russian."""
