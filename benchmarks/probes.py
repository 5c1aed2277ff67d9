"""Single figures that `field.py` takes from this checkout and from older ones.

python benchmarks/probes.py ENGINE|minimize|large|up|left
"""

import pkgutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any
from unittest.mock import patch

from stonefield.models.field import Instance, parse_table
from stonefield.search.field import search
from stonefield.verify.field import verify

# No engine finishes this in seconds, so they all reject at full speed.
HARD = Instance(max_m=5, horizon=76)

# The periodic engine found these with `--require`. Most of their games read the row that goes back.
FROM_FIVE = Instance(min_s=5)
BACKWARDS = {
    "up": "1: 0 0 1 0\n2: 0 1 1 0\n3: 1 0 2 0\n4: 0 4 0 0\nz>=5: 0 1 z-1 0",
    "left": "1: 0 1 0 0\n2: 0 1 0 1\n3: 0 3 0 0\n4: 0 0 4 0\n5: 0 4 1 0\n"
    "6, 9, ...: 0 1 z-4 0\n7, 10, ...: 0 z-1 1 0\n8, 11, ...: 0 z-1 1 0",
}


def _screened(result: Any, *_: Any) -> int:
    return int(result.seen - len(result.survivors))


def _descended(_: Any, descent: Any, *__: Any) -> int:
    rejected, descent.rejected = descent.rejected, 0
    return int(rejected)


# Where candidates are rejected, in any release, and how many a call rejected.
_COUNTERS: dict[str, Callable[..., int]] = {
    "verify.field.referee:Referee.screen": _screened,
    "verify.field.kernels.screen:Screener.screen": _screened,
    "search.field.rows.descent:Descent.advance": _descended,
}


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
        for name, count in _COUNTERS.items():
            with suppress(ImportError, AttributeError):
                function = pkgutil.resolve_name(f"stonefield.{name}")
                where = f"stonefield.{name.replace(':', '.')}"
                stack.enter_context(patch(where, counting(function, count)))
        run(0.5)  # loads the last kernels
        return run(seconds)


def seconds(job: Callable[[Instance], Any], small: Instance, instance: Instance) -> float:
    """The processor time of a job, once a `small` one has loaded its kernels."""
    job(small)
    started = time.process_time()
    job(instance)
    return time.process_time() - started


def minimize() -> float:
    def job(instance: Instance) -> None:
        assert search(instance, minimize=True, jobs=1).status == "optimal"

    return seconds(job, Instance(), Instance())


def large() -> float:
    def job(instance: Instance) -> None:
        assert search(instance, jobs=1).status == "found"

    return seconds(job, Instance(horizon=120), Instance(1000, 1000, horizon=6000))


def backwards(name: str) -> float:
    def job(instance: Instance) -> None:
        assert verify(parse_table(BACKWARDS[name]), instance, jobs=1)

    return seconds(job, Instance(5, 5, 5), FROM_FIVE)


if __name__ == "__main__":
    probes = {"minimize": minimize, "large": large} | {k: partial(backwards, k) for k in BACKWARDS}
    print(probes.get(sys.argv[1], partial(rejection_rate, sys.argv[1]))())
