"""The tuning of the two exam engines. It decides how much is tried, and never what is true."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ScanTuning:
    """The default engine: a scan of the range, proofs on boxes, and solvers for single starts."""

    # The scan
    small_box: int = 4_096  # values that are tested one by one, and not halved again
    small_deep_box: int = 1 << 18  # the same at any depth, where one pass beats most proofs
    first_batch: int = 64  # values tested together; each later batch is twice as large
    most_sorted: int = 100_000  # values that are sorted by a question's formula before any test
    sample: int = 32  # starts that foretell whether a deep question is past the limit

    # Open ranges
    # A proof about the rest of a range is tried from each of these distances past its low end.
    tail_distances: tuple[int, ...] = tuple(2**n for n in (5, 8, 10, 12, 14, 16, 20, 32, 64, 128))
    unproved_starts: int = 10_000  # starts to try when nothing can be proved about the rest
    first_stretch: int = 128  # of those starts; each later stretch doubles what is done
    unproved_share: float = 0.2  # of the limit of positions, after which no stretch is begun

    # Proofs on boxes
    proof_depth: int = 60  # moves
    boxes_per_proof: int = 3_000
    boxes_in_all: int = 30_000
    few_amounts: int = 16  # a move with fewer is played once for each amount
    few_cases: int = 100  # remainders or boxes that show that there is always a move
    moves_to_the_end: int = 10_000  # that are tried to show that no play reaches the end

    # Single starts
    shallow_rank: int = 8  # up to here a rank is tested by looking ahead, which skips positions
    tries_per_move: int = 4  # rejected amounts that cost one move of the budget
    first_check: int = 16_000  # positions before retrograde analysis tries a partial graph
    last_resort: int = 200_000  # a smaller graph is tried once more when the budget runs out
    sieve_width: int = 32  # with fewer moves, retrograde analysis is as quick as the sieve
    looks_per_move: int = 8  # the sieve's looks at a list that cost one move of the budget


@dataclass(frozen=True)
class SecondOpinionTuning:
    """The CP-SAT engine. What is too large to unroll is tabulated, or else refused."""

    unrolled_depth: int = 8  # moves
    unrolled_moves: int = 8_000  # in the whole tree
    unrolled_amounts: int = 12  # of one move
    tabulated_positions: int = 50_000
    tabulated_moves: int = 500_000
    solutions: int = 100_000  # that are listed


BACKTRACK, CPSAT = ScanTuning(), SecondOpinionTuning()
