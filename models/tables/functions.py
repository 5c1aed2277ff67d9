"""What a user's function names outside itself, and the function without Numba's decorators."""

import inspect
from contextlib import suppress
from types import CellType, CodeType, FunctionType
from typing import Any


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that it names, in comprehensions and inner functions too."""
    return set(code.co_names).union(*map(names_in, filter(inspect.iscode, code.co_consts)))


def globals_of(function: FunctionType) -> dict[str, Any]:
    names = names_in(function.__code__) & function.__globals__.keys()
    return {name: function.__globals__[name] for name in names}


def enclosed_by(function: FunctionType) -> dict[str, Any]:
    """Its variables of enclosing functions, but for those that have no value yet."""
    values = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            values[name] = cell.cell_contents
    return values


def uncompiled(play: Any) -> Any:
    """`play`, or a copy in which it and its helpers have lost any `numba.njit`.

    Such a helper could not be given the table, and its integers would wrap round unseen.
    """
    reached = [play]
    for value in reached:
        if isinstance(function := _undecorated(value), FunctionType):
            named = (globals_of(function) | enclosed_by(function)).values()
            helpers = (each for each in named if _is_helper(each, function))
            reached += (each for each in helpers if each not in reached)
    return _copied(play, {}) if any(map(_is_jitted, reached)) else play


def _is_jitted(value: object) -> bool:
    return type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def _undecorated(value: Any) -> Any:
    return value.py_func if _is_jitted(value) else value


def _is_helper(value: object, caller: FunctionType) -> bool:
    beside = isinstance(value, FunctionType) and value.__globals__ is caller.__globals__
    return beside or _is_jitted(value)


def _copied(value: Any, copies: dict[FunctionType, FunctionType]) -> FunctionType:
    function = _undecorated(value)
    if function in copies:
        return copies[function]
    names, code = dict(function.__globals__), function.__code__
    cells = {name: CellType() for name in code.co_freevars}
    copy = FunctionType(code, names, None, function.__defaults__, tuple(cells.values()))
    copy.__kwdefaults__, copies[function] = function.__kwdefaults__, copy
    for name, named in globals_of(function).items():
        names[name] = _copied(named, copies) if _is_helper(named, function) else named
    for name, named in enclosed_by(function).items():
        cells[name].cell_contents = _copied(named, copies) if _is_helper(named, function) else named
    return copy
