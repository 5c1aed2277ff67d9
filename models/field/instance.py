"""Which games a table must win."""

import operator
from dataclasses import dataclass

from ..errors import InputError

MAX_SIDE = 1_000
MAX_STONES = 1_000_000
MAX_HORIZON = 100_000


@dataclass(frozen=True)
class Instance:
    """Every game on up to `max_n` rows and `max_m` columns with `min_s` to `max_s` stones, each
    to be won within `horizon` moves. `max_s=None` means every S. The defaults are the contest's."""

    max_n: int = 50
    max_m: int = 50
    min_s: int = 4
    max_s: int | None = 100
    horizon: int = 300

    def __post_init__(self) -> None:
        for name, low, high in (
            ("max_n", 1, MAX_SIDE),
            ("max_m", 1, MAX_SIDE),
            ("min_s", 1, MAX_STONES),
            ("max_s", 1, MAX_STONES),
            ("horizon", 0, MAX_HORIZON),
        ):
            if name != "max_s" or self.max_s is not None:
                flag = "--" + name.replace("_", "-")
                object.__setattr__(self, name, within(flag, getattr(self, name), low, high))
        if self.max_s is not None and self.max_s < self.min_s:
            raise InputError(f"--max-s {self.max_s} is below --min-s {self.min_s}: no game is left")

    @property
    def last_s(self) -> int:
        """`max_s`, or for every S the largest that can be played."""
        return MAX_STONES if self.max_s is None else self.max_s

    @property
    def games(self) -> int | None:
        """How many games there are, if finitely many."""
        if self.max_s is None:
            return None
        return self.max_n * self.max_m * (self.max_s - self.min_s + 1)

    @property
    def distance(self) -> int:
        """The moves from start to goal on the largest field. No table is faster."""
        return self.max_n + self.max_m - 2

    @property
    def flags(self) -> str:
        """The instance as it is typed on the command line."""
        return (
            f"--max-n {self.max_n} --max-m {self.max_m} --min-s {self.min_s} "
            f"--max-s {self.max_s or 'all'} --horizon {self.horizon}"
        )

    def __str__(self) -> str:
        stones = f"S = {self.min_s} to {self.max_s}" if self.max_s else f"every S >= {self.min_s}"
        return f"fields up to {self.max_n} x {self.max_m}, {stones}, H = {self.horizon}"


def within(name: str, value: int, low: int, high: int) -> int:
    """`value` as a plain integer, or an error that gives the limits of `name`."""
    try:
        if low <= operator.index(value) <= high:
            return int(value)
    except TypeError:
        pass
    raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
