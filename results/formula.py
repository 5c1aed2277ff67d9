"""The formula for H* with MINS = 4: what the shipped files prove for all fields."""

from typing import NamedTuple

from stonefield.models.field import GeneralInstance
from stonefield.models.field.horizon import parse_horizon


class TooFew(NamedTuple):
    """From these n and m on, no table wins every S on the fields up to n x m within `horizon`."""

    horizon: str
    least_n: int
    least_m: int


# By shipped name: each rule with the games that it wins, and each certificate with what it refutes.
# No horizon here falls as a side grows.
RULES = {
    "50x11-in-75": GeneralInstance(max_m=11, horizon="max((3*N+1)/2, 75)"),
    "middle": GeneralInstance(horizon="max((3*N+6)/2, N+2*M-1, 78, 4*M)"),
    "50x25-in-98": GeneralInstance(50, 25, horizon="98"),
    "wide": GeneralInstance(horizon="max(2*N-1, 2*M+1)"),
    "every-s-100": GeneralInstance(horizon="2*max(N,M)"),
}
REFUTATIONS = {
    "lower-narrow": TooFew("(3*n-2)/2", 2, 2),
    "lower-middle": TooFew("min(2*n-3, n+2*m-2)", 5, 5),
    "lower-wide": TooFew("min(2*n-2, n+2*m-3)", 4, 4),
}
MIN_S = 4

_LEAST_SQUARE = 4  # from here on, not-2n-1.cert


def formula_bounds(max_n: int, max_m: int) -> tuple[int, int]:
    """A lower and an upper bound on H*(max_n, max_m). They are close once a side is 50 or more."""
    n, m = max(max_n, max_m), min(max_n, max_m)
    if m == 1:
        return n - 1, n - 1
    lower = [2 * n if n == m >= _LEAST_SQUARE else n + m - 2]
    for horizon, least_n, least_m in REFUTATIONS.values():
        if n >= least_n and m >= least_m:
            lower.append(parse_horizon(horizon)(n, m) + 1)
    upper = (
        games.horizon_at(n, m)
        for games in RULES.values()
        if n <= (games.max_n or n) and m <= (games.max_m or m)
    )
    return max(lower), min(upper)
