"""The settings of the search for a table. None of them changes an answer."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TableTuning:
    """A plain step is a read or a play. A compiled one is a play or a turn of a loop."""

    opening_steps: int = 5_000  # are always plain, so a small problem waits for no compiler
    stint_steps: int = 200  # are plain, whenever compiled code hands a case back
    plain_weight: int = 200  # compiled steps that take as long as a plain one
    first_steps: int = 4_000_000  # a round's budget starts at this, and doubles
    exchange_steps: int = 20_000  # taking up a subtree and putting it down take as long
    slice_steps: int = 4_000_000  # between two looks at the clock
    task_seconds: float = 0.5  # of plain Python in one task
    replay_seconds: float = 1.0  # in one task
    subtrees_per_task: int = 16  # most are soon exhausted
    repeat_every: int = 16  # after the opening, one plain play in so many is played twice
    samples: int = 24  # plays that are kept, to know the function again
    sample_seconds: float = 0.002  # a longer play is not kept

    levels: tuple[int, ...] = (64, 256, 1024, 4096)  # the open choices that machine code can hold
    rooms: tuple[int, ...] = (256, 16_384, 1 << 20)  # and the lengths of lists
    most_blocks: int = 1_500  # in a program
    most_unrolled_turns: int = 8  # of short loops, one within another, that are written out
    most_unrolled_blocks: int = 250  # beyond this no loop is
    most_cone_cells: int = 4_096  # of memory, each of which carries a cone
    most_snapshot_bytes: int = 64 << 20  # beyond this a case is played from its start
    most_screened: int = 8  # values of an entry that are tried at once against a guard
    most_guessed: int = 32  # values of an entry that the processor is left to guess among
    most_copied_blocks: int = 6  # for each of them
    most_guessing_reads: int = 4  # in a program that guesses
    guess_after_steps: int = 4_000_000

    most_tallies: int = 1 << 16  # kinds of partial table that a count keeps apart by itself
    most_proof_nodes: int = 100_000_000


TUNING = TableTuning()
