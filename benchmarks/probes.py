"""How fast an engine rejects candidates, for `field.py`."""

import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any
from unittest.mock import patch

from stonefield.models.field import Instance
from stonefield.search.field import search
from stonefield.search.field.rows.descent import Descent
from stonefield.verify.field.kernels.screen import Screener

# No engine finishes this in seconds, so they all reject at full speed.
HARD = Instance(max_m=5, horizon=76)


def _screened(result: Any, *_: Any) -> int:
    return int(result.seen - len(result.survivors))


def _descended(_: Any, descent: Any, *__: Any) -> int:
    rejected, descent.rejected = descent.rejected, 0
    return int(rejected)


# The methods in which candidates are rejected, and how many a call rejected.
_COUNTERS = ((Screener, "screen", _screened), (Descent, "advance", _descended))


def rejection_rate(engine: Any, seconds: float = 4) -> float:
    """Candidates rejected in a second of processor time."""
    rejected = 0

    def counting(function: Callable[..., Any], count: Callable[..., int]) -> Callable[..., Any]:
        def counted(*arguments: Any) -> Any:
            nonlocal rejected
            result = function(*arguments)
            rejected += count(result, *arguments)
            return result

        return counted

    def run(seconds: float) -> float:
        def stop(*_: Any) -> None:
            if time.process_time() > started + seconds:
                raise KeyboardInterrupt

        started, before = time.process_time(), rejected
        with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
            search(HARD, engine=engine, jobs=1, run=folder, progress=stop)
        return (rejected - before) / (time.process_time() - started)

    search(Instance(5, 5, 4, 20), engine=engine, jobs=1)
    with ExitStack() as stack:
        for owner, method, count in _COUNTERS:
            counted = counting(getattr(owner, method), count)
            stack.enter_context(patch.object(owner, method, counted))
        run(0.5)  # loads the last kernels
        return run(seconds)
