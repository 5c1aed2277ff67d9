"""Long jobs that can be stopped, inspected and resumed."""

from .folder import Milestone, RunStatus, status
from .runner import Interrupted, RunOptions

__all__ = ["Interrupted", "Milestone", "RunOptions", "RunStatus", "status"]
