"""Solving exam games: answers, explanations and the exercises around them."""

from .answers import Answer, ask
from .course import Bachet, Minimax, bachet, minimax
from .crosschecking import crosscheck
from .solve.plays import TreeSize, count_plays
from .solve.solver import Solver
from .solve.strategies import Branch, strategy
from .statements import answer_statement
from .text.errors import error_text
from .text.explanations import explain, strategy_text
from .text.tables import table

__all__ = [
    "Answer",
    "Bachet",
    "Branch",
    "Minimax",
    "Solver",
    "TreeSize",
    "answer_statement",
    "ask",
    "bachet",
    "count_plays",
    "crosscheck",
    "error_text",
    "explain",
    "minimax",
    "strategy",
    "strategy_text",
    "table",
]
