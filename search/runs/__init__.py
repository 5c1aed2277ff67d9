"""Long jobs that can be stopped, inspected and resumed."""

from stonefield.search.runs.folder import Milestone, RunStatus, find_runs, status
from stonefield.search.runs.runner import Interrupted, RunFailed, RunOptions

__all__ = [
    "Interrupted",
    "Milestone",
    "RunFailed",
    "RunOptions",
    "RunStatus",
    "find_runs",
    "status",
]
