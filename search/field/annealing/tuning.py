"""The annealing engines' units of cost, and their tuning. Kernels build these numbers in."""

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
    known_pattern: float = 0.5  # the share of restarts that take the pattern of a hint
    from_hint: float = 0.03  # the share that start at a hint, once each hint has had one

    # Where a restart begins
    periods: tuple[int, ...] = (2, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 6, 8, 8, 12, 3, 5)
    sheds: tuple[int, ...] = (9, 13, 13, 13, 13, 19)  # the most stones that a class sheds
    zigzag_shed: int = 19  # and the most that one of a first zigzag does
    sliding_shed: float = 0.8  # the share of zigzags that shed a pile that goes wholly right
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


class StageTuning(NamedTuple):
    """The schedule of a core, or of a bridge."""

    length: int  # in work
    heat: int  # the first temperature, as a cost
    coldest: int  # see `moves.Walk`
    lean: float  # the weight that an S gains for each row that it is smaller
    gain: float  # and for each late slice in which it stays lost


class TailFirstTuning(NamedTuple):
    """Rows and sizes are counted from the first S."""

    delay: int = 300_000_000  # steps that the other engines have first

    # Which restart comes next
    head_start: int = 3_000_000_000  # work on cores, before the first bridge
    bridge_share: int = 3  # after that, bridges get so many times as much
    known_tail: float = 0.5  # the share of cores for a tail that has some already
    turned_tail: float = 0.4  # of those, the share that turn it: huge S cannot tell
    hinted_tail: float = 0.1  # of the rest, the share that take a hint's
    free_tail: float = 0.15  # of new zigzags, the share that the annealer may change at will
    periods: tuple[int, ...] = (2, 4, 4, 4, 4, 4, 4, 4)  # of the other zigzags

    # Cores
    exact: int = 5  # S that backtracking wins first
    core_sizes: tuple[int, int] = (13, 16)  # the range of how many more a core wins
    core_margin: int = 9  # rows past those that may leave the tail
    core: StageTuning = StageTuning(400_000_000, 60 * ONE * UNIT // 100, 40, 2, 8)

    # Bridges
    kept_rows: int = 9  # of the core
    bridge_rows: int = 37  # that may leave the tail: an S reads some 30 rows below its own
    bridge_margin: int = 23  # S past those that are sampled
    bridge: StageTuning = StageTuning(1_500_000_000, 28 * ONE * UNIT // 100, 31, 0.5, 2.5)

    # Both
    level_rows: int = 5  # the S of the last so many free rows, and those above, weigh alike
    length_cells: int = 1_000  # on a field with more cells, schedules are longer in proportion
    slices: int = 64  # in a schedule
    hurdles: tuple[int, ...] = (4, 8, 16, 32, 64, 128, 256)  # in slices
    clearing: float = 0.45  # the share of restarts that clear a hurdle
    nearly_won: int = 13 * ONE * UNIT // 10  # the most cost with which one outlasts its schedule
    fading: float = 0.92  # of gained weight, in each slice

    # The stock
    remembered: int = 200  # costs at each hurdle
    most_tails: int = 24
    most_cores: int = 60  # for each tail


TAIL_FIRST = TailFirstTuning()
