"""The registry of the field game's engines. Reading their names loads none of them."""

from importlib import import_module
from typing import TYPE_CHECKING

from stonefield.models import InputError

if TYPE_CHECKING:
    from stonefield.search.field.engines.base import Engine

# The name for `--engine`, which is also that of the module, and the class.
ENGINES = {
    "backtrack": "Backtracking",
    "cpsat": "CpSat",
    "periodic": "Periodic",
    "beam": "Beam",
    "anneal": "Anneal",
    "tailfirst": "TailFirst",
}


def engine_class(name: str) -> "type[Engine]":
    if name not in ENGINES:
        raise InputError(
            "--engine must be one of {engines}, not {name!r}", engines=", ".join(ENGINES), name=name
        )
    return getattr(import_module(f".{name}", __name__), ENGINES[name])


def require_complete(name: str | None, purpose: str) -> None:
    """Refuse an engine that cannot show that no table exists."""
    if name and not engine_class(name).complete:
        raise InputError(
            "{purpose} needs a complete engine, {complete}, not {engine}",
            purpose=purpose,
            complete=" or ".join(other for other in ENGINES if engine_class(other).complete),
            engine=name,
        )
