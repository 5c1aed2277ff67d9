"""Which games a table must win."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stonefield.models.errors import InputError
from stonefield.models.field.horizon import MAX_COEFFICIENT, parse_horizon
from stonefield.models.limits import within

MAX_SIDE = 1_000
MAX_STONES = 1_000_000
MAX_HORIZON = 100_000


class _InstanceBase:
    """What both kinds of instance derive from their five values."""

    max_n: int | None
    max_m: int | None
    min_s: int
    max_s: int | None
    horizon: int | str

    @property
    def games(self) -> int | None:
        """How many games there are, if finitely many."""
        if self.max_n and self.max_m and self.max_s:
            return self.max_n * self.max_m * (self.max_s - self.min_s + 1)
        return None

    @property
    def last_s(self) -> int:
        """`max_s`, or for every S the largest that can be played."""
        return self.max_s or MAX_STONES

    @property
    def flags(self) -> str:
        """The instance as words of the command line. A shell needs a formula in quotes."""
        return (
            f"--max-n {self.max_n or 'all'} --max-m {self.max_m or 'all'} --min-s {self.min_s} "
            f"--max-s {self.max_s or 'all'} --horizon {self.horizon}"
        )

    def __str__(self) -> str:
        if self.max_n and self.max_m:
            fields = f"fields up to {self.max_n} x {self.max_m}"
        elif self.max_n or self.max_m:
            fields = f"every field with {'N' if self.max_n else 'M'} <= {self.max_n or self.max_m}"
        else:
            fields = "every field"
        stones = f"S = {self.min_s} to {self.max_s}" if self.max_s else f"every S >= {self.min_s}"
        return f"{fields}, {stones}, H = {self.horizon}"


@dataclass(frozen=True)
class Instance(_InstanceBase):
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
            raise InputError(
                "--max-s {max_s} is below --min-s {min_s}: no game is left",
                max_s=self.max_s,
                min_s=self.min_s,
            )

    @property
    def distance(self) -> int:
        """The moves from start to goal on the largest field. No table is faster."""
        return self.max_n + self.max_m - 2


@dataclass(frozen=True)
class GeneralInstance(_InstanceBase):
    """An instance whose `horizon` is an expression in N and M, and whose fields may be of any
    size. None for a bound means that there is none."""

    max_n: int | None = None
    max_m: int | None = None
    min_s: int = 4
    max_s: int | None = None
    horizon: str = "2*max(N,M)"

    def __post_init__(self) -> None:
        n, m = (1 if side is None else side for side in (self.max_n, self.max_m))
        numbers = Instance(n, m, self.min_s, self.max_s)
        for name in ("max_n", "max_m", "min_s", "max_s"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, getattr(numbers, name))
        object.__setattr__(self, "horizon", parse_horizon(str(self.horizon)).text)
        if self.max_n and self.max_m:
            longest = int(self.horizons(self.max_n, self.max_m).max())
            within(f"the largest value of --horizon {self.horizon}", longest, 0, MAX_HORIZON)

    def horizon_at(self, n: int, m: int) -> int:
        """The most moves allowed on the n x m field."""
        return parse_horizon(self.horizon)(n, m)

    def horizons(self, max_n: int, max_m: int) -> NDArray[np.int64]:
        """The horizon of the n x m field at [n - 1, m - 1]."""
        return parse_horizon(self.horizon).on_fields(max_n, max_m)

    def corner(self, max_n: int, max_m: int) -> Instance | None:
        """Its games on fields up to max_n x max_m, each with the longest of their horizons. What
        wins this instance wins that one. None if that horizon is past the limit."""
        n, m = min(max_n, self.max_n or max_n), min(max_m, self.max_m or max_m)
        longest = max(0, int(self.horizons(n, m).max()))
        return Instance(n, m, self.min_s, self.max_s, longest) if longest <= MAX_HORIZON else None


def make_instance(
    max_n: int | None = 50,
    max_m: int | None = 50,
    min_s: int = 4,
    max_s: int | None = 100,
    horizon: int | str = 300,
) -> Instance | GeneralInstance:
    """An ordinary instance if these values make one, and otherwise a general one."""
    parsed = parse_horizon(str(horizon))
    if max_n is not None and max_m is not None and parsed.is_constant:
        return Instance(max_n, max_m, min_s, max_s, parsed(1, 1))
    if parsed.is_constant:
        within("--horizon", parsed(1, 1), 0, MAX_COEFFICIENT)
    return GeneralInstance(max_n, max_m, min_s, max_s, parsed.text)
