"""The annealing engine's units of cost, and its tuning. Kernels build these numbers in."""

from typing import NamedTuple

from stonefield.verify.runtime.compiler import opaque

ONE = 1_000  # the cost of one edge that fails
REJECTED = 1 << 40  # any cost above the cap
NO_CAP = opaque(REJECTED - 1)
UNIT = 10  # the usual weight of a sampled S


class AnnealTuning(NamedTuple):
    """*Work* counts moves of piles in streams. A *heat* is in tenths of what one lost edge costs.
    Each restart draws one value from a tuple."""

    # The engine in its team
    delay: int = 20_000_000  # steps that the other engines have first
    delay_for_a_cell: int = 100_000  # and more for each cell of the largest field
    work_in_a_step: int = 4
    call_steps: int = 40_000  # what Python's share of one call is worth
    start_steps: int = 200_000  # and of one restart

    # Which restart comes next
    remembered: int = 50  # restarts that a new one is compared with
    promising: int = 17  # S won, before a restart is retried or remembered
    most_retries: int = 5
    elite: int = 3  # patterns that are kept
    known_pattern: float = 0.5  # the share of restarts that take an elite pattern, or a hint's
    from_hint: float = 0.03  # the share that start at a hint, once each hint has had one

    # Where a restart begins
    periods: tuple[int, ...] = (2, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 6, 8, 8, 12, 3, 5)
    sheds: tuple[int, ...] = (9, 13, 13, 13, 13, 19)  # the most stones that a class sheds
    exceptional: tuple[int, int] = (24, 36)  # the range of how many rows may be exceptions
    most_plain: int = 128  # a finite table up to this size may be all exceptions
    far: int = 170  # how far past the exceptions one period of S is sampled
    watched: int = 5  # the first last columns, and twice as many last rows
    listing_steps: int = 30_000_000  # for listing the first rows that win the smallest S
    most_listed: int = 500

    # The schedule
    heats: tuple[int, ...] = (8, 14, 14, 20)
    reheats: tuple[int, ...] = (4, 7, 5, 10, 6, 14)  # for the retries, in turn
    length: int = 80_000_000  # in work
    length_cells: int = 1_500  # it is that much longer for each so many cells of the field
    move_work: int = 1_500  # for each move, besides its replays
    most_sampled: int = 256  # values of S
    longest_period: int = 12

    # Costs
    late_cost: int = 300  # of being late at all
    exception_cost: int = ONE * UNIT // 10  # of a row that leaves the pattern


TUNING = AnnealTuning()
