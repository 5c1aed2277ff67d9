"""Knowing a problem again in a run folder of format 2, which kept only a digest of its data."""

import hashlib
import pickle
from contextlib import suppress
from itertools import combinations
from typing import Any

import joblib

from stonefield.search.backtrack import Problem
from stonefield.search.problems.identity import attributes, named_outside

_MOST_COUNTERS = 3


def names_of(problem: Problem[Any]) -> set[str]:
    """What format 2 may have called it. That left out the variables that its methods assign."""
    held = [_digest(item) for item in attributes(problem).items() if not callable(item[1])]
    outside = [
        _digest((f"outside {name}", value))
        for name, value in named_outside(problem).items()
        if isinstance(value, int | float | str | tuple | set | frozenset)
    ]
    sizes = range(max(len(outside) - _MOST_COUNTERS, 0), len(outside) + 1)
    wholes = (sorted([*held, *some]) for size in sizes for some in combinations(outside, size))
    return {f"{type(problem).__name__} <data {_hash(whole)[:12]}>" for whole in wholes}


def _digest(value: object) -> str:
    if isinstance(value, dict):
        return _hash(sorted(map(_digest, value.items())))
    if isinstance(value, set | frozenset):
        return _hash(sorted(map(_digest, value)))
    if isinstance(value, list | tuple):
        return _hash(list(map(_digest, value)))
    if isinstance(value, int | float | str):
        return _hash(value)
    with suppress(TypeError, AttributeError, pickle.PicklingError):
        return _hash(joblib.hash(value))
    return _hash(type(value).__name__)


def _hash(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
