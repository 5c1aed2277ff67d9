"""What a problem holds, by which a run knows it again. sample.py compares what it does."""

import inspect
from typing import Any

from stonefield.search.backtrack import Problem
from stonefield.verify.runtime.digest import digest


def name_of(problem: Problem[Any]) -> str:
    """Its class, and a digest of its attributes."""
    held = {key: value for key, value in attributes(problem).items() if not inspect.ismethod(value)}
    return f"{type(problem).__name__} <attributes {digest(held)[:12]}>"


def numbers_outside(problem: Problem[Any]) -> dict[str, int]:
    """The whole numbers that its methods name, in their module or in an enclosing function.

    A limit that moves by one changes too few prefixes for a sample to be sure of seeing it.
    """
    return {name: value for name, value in named_outside(problem).items() if type(value) is int}


def attributes(problem: Problem[Any]) -> dict[str, Any]:
    return {key: getattr(problem, key, None) for key in dir(problem) if not key.startswith("__")}


def named_outside(problem: Problem[Any]) -> dict[str, Any]:
    """The variables that its methods name, in comprehensions and inner functions too."""
    named: dict[str, Any] = {}
    for method in attributes(problem).values():
        if inspect.isfunction(function := getattr(method, "__func__", method)):
            outside = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
            codes = [function.__code__]
            for code in codes:
                codes += filter(inspect.iscode, code.co_consts)
                names = (*code.co_names, *code.co_freevars)
                named |= {name: outside[name] for name in names if name in outside}
    return named
