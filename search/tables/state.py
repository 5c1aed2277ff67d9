"""All that the search keeps. Machine code has the same fields, under the same names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

KILLERS = 32  # how many are remembered
NEAR = 8  # a case that is so few turns away is never played out of turn


class Integers(Protocol):
    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


@dataclass(slots=True)
class State:
    # Settings, which are built into machine code.
    cases: int  # how many
    costs: bool  # whether a won case has a cost
    tallying: bool  # whether a solution is tallied, or else ends the search
    recording: bool  # whether a proof is written

    # `play(case, level)` gives a cost, and leaves in `blame` the levels that the cost rests on. It
    # calls `choose` for each unset entry that it reads, or in a probe gives -LOST. With a level, it
    # may go on from that choice.
    play: Callable[[int, int], int]

    # For each entry.
    value: Integers
    reason: Integers  # the blame for its having that value
    weight: Integers  # what it adds to a solution's place in `tally`

    # For each level, which is a choice with values left to try.
    entry: Integers
    place: Integers  # of that on the trail
    last: Integers  # value
    conflict: Integers  # the blame of the values that have failed, less this level
    resumable: Integers  # whether `play` can go on from it
    position_at: Integers  # `position` when it was made
    worst_at: Integers  # and `worst`
    proof_at: Integers  # where the proof for its present value starts

    trail: Integers  # the entries that were chosen, oldest first
    killers: Integers  # the cases that were lost lately, the latest first
    tally: Integers
    proof: Integers  # a tree in post-order

    steps: int = 0  # left to spend
    length: int = 0  # of the trail
    depth: int = 0  # how many levels there are
    shared: int = 0  # how many of the first levels have values in other subtrees
    position: int = 0  # the case whose turn it is. Those before it are won
    worst: int = 0  # their highest cost
    bound: int = 0  # a case that costs this much is lost
    front: int = 0  # the position of the latest choice
    probe: int = KILLERS  # the killer to play next, if there is such a one
    blame: int = 0
    written: int = 0  # the length of the proof


BY_ENTRY = ("value", "reason", "weight", "trail")
BY_LEVEL = (
    "entry",
    "place",
    "last",
    "conflict",
    "resumable",
    "position_at",
    "worst_at",
    "proof_at",
)
REGISTERS = (
    *("steps", "length", "depth", "shared", "position"),
    *("worst", "bound", "front", "probe", "blame", "written"),
)
BLAMES = ("reason", "conflict", "blame")
