"""The plain checker on several cores: each process checks one share of the fields or leaves."""

import re
import time
from concurrent.futures import Future
from contextlib import suppress

from stonefield.verify.field import plain
from stonefield.verify.runtime.workers import awaited, deaf_to_terminal, private_executor

PATIENCE = 1.0  # seconds: a check that ends sooner starts no workers


class _Slow(Exception):
    pass


def check_in_shares(text: str, progress: plain.Progress, jobs: int) -> str:
    """What `plain.check` says, except that of several faults it may name any."""
    if jobs == 1:
        return plain.check(text, progress)
    deadline = time.monotonic() + PATIENCE

    def hurry(done: int) -> None:
        if time.monotonic() >= deadline:
            raise _Slow

    with suppress(_Slow):
        return plain.check(text, hurry)
    others: list[Future[str]] = []

    def watch(done: int) -> None:
        """The shares interleave, so this process's progress stands for all."""
        progress(done)
        for other in others if done % 256 == 0 else ():
            if other.done():
                other.result()

    executor = private_executor(jobs - 1)
    try:
        with deaf_to_terminal():
            shares = (slice(k, None, jobs) for k in range(1, jobs))
            others += (executor.submit(plain.check, text, share=share) for share in shares)
        return _merged([plain.check(text, watch, slice(0, None, jobs)), *map(awaited, others)])
    finally:
        executor.shutdown(kill_workers=True)


def _merged(messages: list[str]) -> str:
    """Shares differ only in their longest game and their last S. The whole has the larger."""
    pieces = zip(*(re.split(r"(\d+)", message) for message in messages), strict=True)
    return "".join(max(piece, key=lambda each: (len(each), each)) for piece in pieces)
