"""Worked solutions and worksheets in Russian, as HTML. All of it is pure Python."""

from stonefield.search.exam.classroom.markup import document, stylesheet
from stonefield.search.exam.classroom.solutions import handout, solution_html, value_html
from stonefield.search.exam.classroom.worksheets import Variant, worksheet, worksheet_html

__all__ = [
    "Variant",
    "document",
    "handout",
    "solution_html",
    "stylesheet",
    "value_html",
    "worksheet",
    "worksheet_html",
]
