"""What a night has brought, in sentences for `status` and the report."""

from datetime import timedelta
from os import PathLike

from stonefield.models import InputError
from stonefield.search.runs import Milestone, RunStatus


def progress(run: RunStatus, folder: str | PathLike[str]) -> list[str]:
    """Nothing, unless the run closes in on bounds."""
    before, idle = run.bounds_at_latest_start, run.seconds_since_improvement
    if before is None or idle is None:
        return []
    now, work = run.history[-1], duration(run.seconds - run.latest_start)
    lines = [f"Since the latest start, in {work} of work: {_gain(before, now)}."]
    if len(run.history) > 1:
        when = f", at {now.time}" if now.time else ""
        lines.append(f"A bound last moved {duration(idle)} of work ago{when}.")
    if run.targets:
        lines.append(f"Horizons under attack: {', '.join(map(str, run.targets))}.")
    return lines + _against_the_record(folder)


def duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 600 else str(timedelta(seconds=round(seconds)))


def _gain(before: Milestone, now: Milestone) -> str:
    gains = []
    if now.lower > before.lower:
        gains.append(f"the lower bound rose from {before.lower} to {now.lower}")
    if now.upper != before.upper:
        origin = "was set at" if before.upper is None else f"fell from {before.upper} to"
        gains.append(f"the upper bound {origin} {now.upper}")
    return ", and ".join(gains) or "no bound moved"


def _against_the_record(folder: str | PathLike[str]) -> list[str]:
    from stonefield.results.records import records
    from stonefield.search.field import AtlasResult, SearchResult, saved_result

    try:
        result = saved_result(folder)
    except InputError:  # a run of another problem has no record
        return []
    if isinstance(result, AtlasResult):
        known = records(result.min_s, None)
        cells = ((cell, known.get((cell.max_n, cell.max_m))) for cell in result.cells)
        words = [_compared(c.lower_bound, c.upper_bound, *record) for c, record in cells if record]
        counts = (f"{word} it in {words.count(word)}" for word in dict.fromkeys(sorted(words)))
        said = f"Of {len(words)} cells with a shipped record, it {', '.join(counts)}."
        return [said] if words else []
    if not isinstance(result, SearchResult) or result.conditions or result.lower_bound is None:
        return []
    games = result.instance
    record = records(games.min_s, games.max_s).get((games.max_n or 0, games.max_m or 0))
    if record is None:
        return ["No record is shipped for these games."]
    shown = " to ".join(dict.fromkeys(map(str, record)))
    word = _compared(result.lower_bound, result.worst_moves, *record)
    return [f"This {word} the shipped record, which is {shown} moves."]


def _compared(lower: int, upper: int | None, known_lower: int, known_upper: int | None) -> str:
    if lower > known_lower or (upper is not None and (known_upper is None or upper < known_upper)):
        return "beats"
    return "matches" if (lower, upper) == (known_lower, known_upper) else "falls short of"
