"""Packages whose names load on first use, so that small commands skip the heavy libraries."""

import ast
import inspect
from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_names(package: str) -> Callable[[str], Any]:
    """The `__getattr__` of `package`. It carries out the imports under `if TYPE_CHECKING:`."""

    def load(name: str) -> Any:
        if name in (module := import_module(package)).__all__:
            for node in ast.walk(ast.parse(inspect.getsource(module))):
                if isinstance(node, ast.ImportFrom) and name in (each.name for each in node.names):
                    return getattr(import_module(f".{node.module}", package), name)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return load
