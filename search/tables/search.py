"""The search for a table. This one text runs as plain Python and as machine code.

Cases are played in turn. Reading an unset entry makes a choice, and the play goes on with its first
value. A lost case names a blame, and the search jumps back to the deepest level in it: this is
conflict-directed backjumping (Prosser, 1993). Killers, which are cases that were lost lately, are
also played out of turn. They make no choices, since a hard case that chose before the easy ones
could cost without limit.

Every blame keeps one promise: no table that is still sought agrees with the present values of all
its levels. So the levels that a jump passes over hide nothing.

- A lost case blames the reasons of what it read. With the same values read, the function does the
  same again. cones.py says why compiled code may blame less.
- A solution blames every level. Once it is counted, it is sought no more.
- While a level has values left, its entry's reason is that level.
- Its last value is no choice: the conflict of the others forces it. So the conflict becomes the
  reason, and the level is given up. A jump therefore always lands on a value to try.
"""

from stonefield.models.tables import LOST, UNSET
from stonefield.search.tables.blame import above, deepest, only
from stonefield.search.tables.state import KILLERS, NEAR, State

NOWHERE = -1  # in place of a level or a case

# Why a search stops. `play` may give one of the last three in place of a cost.
PAUSED, SOLVED, EXHAUSTED = 0, 1, 2
NEEDS_PYTHON, NEEDS_LEVELS, NEEDS_ROOM = LOST + 1, LOST + 2, LOST + 3


def search(s: State) -> int:
    level = NOWHERE  # the one to go on from
    while s.steps > 0:
        if s.position == s.cases:
            if not s.tallying:
                return SOLVED
            tally(s)
            s.blame = above(s.depth)
        else:
            case = s.killers[s.probe] if is_probing(s) else s.position
            cost = s.play(case, level)
            if cost > LOST:
                return cost
            if cost < (s.bound if s.costs else LOST):
                go_past(s, cost)
                level = NOWHERE
                continue
            note_loss(s, case)
        level = jump_back(s)
        if level == NOWHERE:
            return EXHAUSTED
        if not s.resumable[level]:
            level = NOWHERE
    return PAUSED


def is_probing(s: State) -> bool:
    """Whether a killer is being played out of turn. It may lose, but it may choose nothing."""
    return s.cases > NEAR and s.probe < KILLERS


def go_past(s: State, cost: int) -> None:
    """A case was not lost. If it made a choice, the killers come next."""
    if is_probing(s):
        probe = s.probe + 1
    else:
        probe = 0 if s.position == s.front else KILLERS
        s.position += 1
        if s.costs:
            s.worst = max(s.worst, cost)
    if s.cases > NEAR:
        while probe < KILLERS and s.killers[probe] < s.position + NEAR:
            probe = KILLERS if s.killers[probe] == NOWHERE else probe + 1
        s.probe = probe


def note_loss(s: State, case: int) -> None:
    """A case that is lost long after the latest choice becomes the first killer."""
    if s.recording:
        write(s, case)
    if s.cases > NEAR and case > s.front + NEAR:
        moved = case
        for at in range(KILLERS):
            moved, s.killers[at] = s.killers[at], moved
            if moved == case or moved == NOWHERE:  # noqa: SIM109 - `in` would be a loop
                break
    s.probe = KILLERS


def choose(s: State, entry: int, first: int, last: int, others: int) -> None:
    """Try the values from `first` to `last`. The blame `others` rules out the rest."""
    s.value[entry] = first
    s.trail[s.length] = entry
    if first == last:
        s.reason[entry] = others
    else:
        level = s.depth
        s.reason[entry] = only(level)
        s.place[level] = s.length
        s.entry[level] = entry
        s.last[level] = last
        s.conflict[level] = others
        s.resumable[level] = 1
        s.position_at[level] = s.position
        if s.costs:
            s.worst_at[level] = s.worst
        if s.recording:
            s.proof_at[level] = s.written
        s.depth = level + 1
    s.length += 1
    s.front = s.position


def jump_back(s: State) -> int:
    """Give the deepest blamed level its next value, and return that level.

    A shared level is kept to its end, so that a blame shows whether other subtrees fall with this
    one. So is every level of a proof, which must say whether it needs the split.
    """
    while True:
        level = deepest(s.blame)
        if s.recording:
            drop_splits_below(s, level)
        if level == NOWHERE:
            return NOWHERE
        place = s.place[level]
        entry = s.entry[level]
        conflict = s.conflict[level] | (s.blame ^ only(level))
        s.conflict[level] = conflict
        value = s.value[entry] + 1
        if value <= s.last[level]:
            break
        if level < s.shared:
            return NOWHERE
        if s.recording:
            write(s, -1 - entry)
        s.blame, s.depth = conflict, level
    unset_from(s, place)
    forced = (value == s.last[level]) & (level >= s.shared) & (not s.recording)
    s.value[entry] = value
    s.reason[entry] = conflict if forced else only(level)
    s.length = place + 1
    s.depth = level + 1 - forced
    s.position = s.front = s.position_at[level]
    if s.costs:
        s.worst = s.worst_at[level]
    if s.recording:
        s.proof_at[level] = s.written
    return level


def unset_from(s: State, place: int) -> None:
    """Four at a time, since a processor cannot foresee how many there are."""
    at = s.length
    while True:
        s.value[s.trail[max(at - 1, place)]] = UNSET
        s.value[s.trail[max(at - 2, place)]] = UNSET
        s.value[s.trail[max(at - 3, place)]] = UNSET
        s.value[s.trail[max(at - 4, place)]] = UNSET
        at -= 4
        if at <= place:
            return


def tally(s: State) -> None:
    """Solutions whose chosen entries have the same sizes stand for equally many whole tables."""
    kind = 0
    for place in range(s.length):
        kind += s.weight[s.trail[place]]
    s.tally[kind] += 1


def write(s: State, node: int) -> None:
    s.proof[s.written] = node
    s.written += 1


def drop_splits_below(s: State, level: int) -> None:
    """The latest subproof needs no deeper level, so it replaces all that was written for them."""
    start = 0 if level == NOWHERE else s.proof_at[level]
    latest = 0 if s.depth == 0 else s.proof_at[s.depth - 1]
    if start < latest:
        end, s.written = s.written, start
        for at in range(latest, end):
            write(s, s.proof[at])
