"""Exam games: their rules, their starts and the files that hold them."""

from .files import Part, example_games, parse_game, read_game
from .game import Game, Outcome, TooLarge
from .parsing.ranges import Range
from .statements.statement import NotUnderstood, Statement, read_statement
from .task import Task, heap_task

__all__ = [
    "Game",
    "NotUnderstood",
    "Outcome",
    "Part",
    "Range",
    "Statement",
    "Task",
    "TooLarge",
    "example_games",
    "heap_task",
    "parse_game",
    "read_game",
    "read_statement",
]
