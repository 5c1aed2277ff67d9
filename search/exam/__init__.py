"""Solving exam games: answers, explanations and the exercises around them."""

from .answers import Answer, ask
from .course import Bachet, Minimax, bachet, minimax
from .engines import crosscheck
from .explanations import explain, strategy_text
from .plays import TreeSize, count_plays
from .solver import Solver
from .strategies import Branch, strategy
from .tables import table

__all__ = [
    "Answer",
    "Bachet",
    "Branch",
    "Minimax",
    "Solver",
    "TreeSize",
    "ask",
    "bachet",
    "count_plays",
    "crosscheck",
    "explain",
    "minimax",
    "strategy",
    "strategy_text",
    "table",
]
