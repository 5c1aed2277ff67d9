"""Seeing the field game: one game move by move, pictures, and the report of a run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .atlas import plot_atlas
    from .charts import plot_bounds, plot_lengths, plot_longest
    from .films import save_trace
    from .report import write_report
    from .terminal import trace_text

__all__ = [
    "plot_atlas",
    "plot_bounds",
    "plot_lengths",
    "plot_longest",
    "save_trace",
    "trace_text",
    "write_report",
]

_HOMES = {
    "plot_atlas": ".atlas",
    "plot_bounds": ".charts",
    "plot_lengths": ".charts",
    "plot_longest": ".charts",
    "save_trace": ".films",
    "trace_text": ".terminal",
    "write_report": ".report",
}


def __getattr__(name: str) -> Any:
    """Each function comes on first use, so that `--help` does not load matplotlib."""
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
