"""Seeing the field game: one game move by move, pictures, and the report of a run."""

from typing import TYPE_CHECKING

from ...models.lazy import lazy_names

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

__getattr__ = lazy_names(__name__)
