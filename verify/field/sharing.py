"""The plain checker on several cores: each process checks one share of the S or the leaves."""

import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from stonefield.verify.field import plain
from stonefield.verify.runtime.workers import parallel_map

PATIENCE = 2.0  # seconds: a check that ends sooner starts no workers

_SHARES_OF_SIZES = 8  # for each worker. Progress is shown as each share ends


class _Slow(Exception):
    pass


def check_in_shares(text: str, progress: plain.Progress, jobs: int, literal: bool) -> plain.Proved:
    """What `plain.check` says, except that of several faults it may name any."""
    if jobs == 1:
        return plain.check(text, progress, literal=literal)
    deadline = time.monotonic() + PATIENCE

    def hurry(done: int) -> None:
        if time.monotonic() >= deadline:
            raise _Slow

    with suppress(_Slow):
        return plain.check(text, hurry, literal=literal)
    _, kind = plain.read_claim(filter(None, map(plain.split_line, text.split("\n"))))
    # Every share of the leaves walks the whole case split, so there are few of those.
    count = jobs * _SHARES_OF_SIZES if kind == "wins" else jobs
    shares = [slice(k, None, count) for k in range(count)]
    parts: list[plain.Proved] = []
    games = 0
    with closing(parallel_map(partial(_check_share, text, literal), shares, jobs)) as results:
        for part in results:
            parts.append(part)
            games += part.games
            progress(games)
    return replace(
        parts[0],
        games=games,
        worst_moves=max(part.worst_moves for part in parts),
        played_to=max(part.played_to for part in parts),
    )


def _check_share(text: str, literal: bool, share: slice) -> plain.Proved:
    return plain.check(text, share=share, literal=literal)
