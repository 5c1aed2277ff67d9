"""Solving exam games: answers, explanations and the exercises around them."""

from stonefield.models.exam.words.voice import error_text
from stonefield.search.exam.answers import Answer, ask
from stonefield.search.exam.course import Bachet, Minimax, bachet, minimax
from stonefield.search.exam.crosschecking import crosscheck
from stonefield.search.exam.explaining.explanations import explain, strategy_text
from stonefield.search.exam.explaining.tables import table
from stonefield.search.exam.solve.plays import TreeSize, count_plays
from stonefield.search.exam.solve.solver import Solver
from stonefield.search.exam.solve.strategies import Branch, strategy
from stonefield.search.exam.statements import answer_statement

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
