"""From a question to the numbers that answer it, searching no more than the pick needs."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, groupby, islice
from math import log10, prod
from typing import Literal

from stonefield.models import InputError
from stonefield.models.exam.arithmetic import evaluator, why_no_value
from stonefield.models.exam.classes import ANY, Class, is_deep
from stonefield.models.exam.game import TooLarge
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.settings import Sample
from stonefield.models.exam.questions import ExamQuestion
from stonefield.models.exam.task import Task, Values
from stonefield.search.exam.ranges.ending import end_is_out_of_reach
from stonefield.search.exam.ranges.prover import BoxProver
from stonefield.search.exam.ranges.reach import reach
from stonefield.search.exam.ranges.scan import (
    Box,
    among,
    box_of,
    qualifying,
    require_affordable,
    size,
    values_in,
)
from stonefield.search.exam.solve.lookahead import Lookahead
from stonefield.search.exam.tuning import BACKTRACK

EngineName = Literal["backtrack", "cpsat"]
Status = Literal["complete", "infinite", "undecided"]

_MOST_STARTS = 100_000  # that an answer lists
_MOST_DIGITS = 4_000  # of a product; Python prints no number that is much longer


@dataclass(frozen=True)
class Picked:
    """The answer's `items`, the `starts` behind them, and the values that were `searched`.

    With the status "infinite", every value past those qualifies too.
    """

    items: list[Values]
    starts: list[Values]
    status: Status
    searched: Box


class Picker:
    """Answers questions about one task, within one limit of positions."""

    def __init__(self, task: Task, max_positions: int, engine: EngineName = "backtrack") -> None:
        if engine not in ("backtrack", "cpsat"):
            raise InputError("the engine is backtrack or cpsat, not {given!r}", given=engine)
        self.task, self.engine = task, engine
        self.lookahead = Lookahead(task.game, max_positions)
        self._searched: Box = ()

    def require_a_game(self, must_end: bool) -> None:
        """Refuse rules that give no start or no end, or if it `must_end`, one out of reach."""
        prover = self._new_prover()
        where = reach(self.task, prover, ANY)
        starts = qualifying(self.task, self.lookahead, prover, ANY, where.box)
        if where.beyond == "none" and next(starts, None) is None:
            raise self.task.no_starts()
        if prover and prover.never_ends(list(self.task.unknowns.values())):
            raise InputError(
                "this game never ends: give --end, as in {example}",
                example=Sample("end", in_file=False),
            )
        if must_end and end_is_out_of_reach(self.task, where):
            raise InputError(
                "these moves never reach the end of the game: check its sign (≥ or ≤) and the moves"
            )

    def pick(self, question: ExamQuestion, wanted: Class) -> Picked:
        prover = self._new_prover()
        where = reach(self.task, prover, wanted)
        self._searched = box = where.box
        pick, take = question.pick, question.take
        in_order = len(box) == 1 and not question.measure and not question.order

        def boxes(rising: bool = True) -> Iterator[Box]:
            if where.beyond == "unknown" and len(box) == 1:
                return self._as_far_as_cheap(wanted, box[0])
            return self._boxes(prover, wanted, box, rising)

        if in_order and pick == "min":
            tail = zip(count(box[0].stop)) if where.beyond == "all" else ()
            found = list(islice(chain(values_in(boxes()), tail), take))
            proved = len(found) == take or where.beyond != "unknown"
            return Picked(found, found, "complete" if proved else "undecided", self._searched)
        if in_order and where.beyond == "all":
            return _endless(pick, self._listed(boxes()), box[0])
        if in_order and where.beyond == "none" and pick in ("max", "minmax"):
            least = islice(values_in(boxes()), 1 if pick == "minmax" else 0)
            found = sorted({*least, *islice(values_in(boxes(rising=False), rising=False), take)})
            return Picked(found, found, "complete", box)
        if where.beyond != "unknown":
            require_affordable(prover, wanted, box, self.lookahead.budget.limit)
            self._foresee(prover, wanted, box)
        if in_order and pick in ("count", "sum"):
            items, starts = _total(pick, list(boxes()))
        else:
            first = self._first_by_key(question, wanted, box) if where.beyond == "none" else None
            found = self._listed(boxes()) if first is None else first
            items, starts = self._reduce(question, found)
        status: Status = "complete" if where.beyond == "none" else "undecided"
        return Picked(items, starts, status, self._searched)

    def _first_by_key(self, question: ExamQuestion, wanted: Class, box: Box) -> list[Values] | None:
        """The qualifying values with the best keys, as for `min(K+S)`, with no others tested.

        None where a scan of the whole box is the better way.
        """
        one_end = question.pick in ("min", "max") and (question.measure or question.order)
        if (
            not one_end
            or self.engine == "cpsat"
            or is_deep(wanted)
            or size(box) > BACKTRACK.most_sorted
        ):
            return None
        try:
            key_of = self._keys(question, list(values_in([box])))
        except InputError:  # it may have a value wherever a start qualifies
            return None
        ordered = sorted(key_of, key=key_of.__getitem__, reverse=question.pick == "max")
        groups = (group for _, group in groupby(ordered, key_of.__getitem__))
        found = (among(self.task, self.lookahead, wanted, group) for group in groups)
        return sorted(chain(*islice(filter(None, found), question.take)))

    def _foresee(self, prover: BoxProver | None, wanted: Class, box: Box) -> None:
        """Judge a large question by starts that are spread evenly over its box."""
        if not BACKTRACK.sample**2 <= size(box) <= self.lookahead.budget.limit or not is_deep(
            wanted
        ):
            return
        if prover and prover.verdict([Range(s.start, s.stop - 1) for s in box], wanted) is not None:
            return
        parts = range(1, 2 * BACKTRACK.sample, 2)
        spread = [tuple(s[(s.stop - s.start) * i // parts.stop] for s in box) for i in parts]
        sample = [start for start in map(self.task.position, spread) if start is not None]
        self.lookahead.foresee(sample, size(box) * len(sample) // BACKTRACK.sample, wanted)

    def _new_prover(self) -> BoxProver | None:
        return BoxProver(self.task.machine, self.task.game) if self.task.machine else None

    def _listed(self, boxes: Iterable[Box]) -> list[Values]:
        found: list[Values] = []
        limit = self.lookahead.budget.limit
        for box in boxes:
            if len(found) + size(box) > limit:
                raise TooLarge(
                    "more than {limit:,} values qualify: ask for min, max or count", limit=limit
                )
            found += values_in([box])
        return sorted(found)

    def _boxes(
        self, prover: BoxProver | None, wanted: Class, box: Box, rising: bool = True
    ) -> Iterator[Box]:
        found = qualifying(self.task, self.lookahead, prover, wanted, box, rising)
        if self.engine == "backtrack":
            return found
        from stonefield.search.exam.cpsat.values import cpsat_values

        # "There are no others" is never taken on CP-SAT's word alone.
        proposed, confirmed = cpsat_values(self.task, wanted, box), self._listed(found)
        if proposed != confirmed:
            raise RuntimeError(f"the engines disagree on {sorted({*proposed} ^ {*confirmed})[:10]}")
        return map(box_of, proposed if rising else proposed[::-1])

    def _as_far_as_cheap(self, wanted: Class, span: range) -> Iterator[Box]:
        """Search ever longer stretches of an open range, and note how far that got."""
        done = span.start
        while done < span.stop and self.lookahead.budget.share_used < BACKTRACK.unproved_share:
            stop = min(done + max(done - span.start, BACKTRACK.first_stretch), span.stop)
            try:
                found = list(self._boxes(None, wanted, (range(done, stop),)))
            except TooLarge:
                if done == span.start:
                    raise
                return
            done, self._searched = stop, (range(span.start, stop),)
            yield from found

    def _reduce(
        self, question: ExamQuestion, found: list[Values]
    ) -> tuple[list[Values], list[Values]]:
        """The items that the pick makes of all the qualifying values, and the starts it used."""
        pick, take = question.pick, question.take
        key_of = self._keys(question, found)
        items = (
            sorted(set(key_of.values()))
            if question.measure
            else sorted(found, key=key_of.__getitem__)
        )
        if pick == "count":
            return [(len(items),)], found
        if pick in ("sum", "product"):  # over starts, even where several give the same number
            numbers = [(key_of[v] if question.measure else v)[0] for v in found]
            total: list[Values] = [(sum(numbers),)] if pick == "sum" else _product(numbers)
            return total, found
        ends = list(dict.fromkeys(items[:1] + items[-1:]))
        items = {"all": items, "min": items[:take], "max": items[-take:], "minmax": ends}[pick]
        if not question.measure:
            return items, items
        chosen = set(items)
        return items, [v for v in found if key_of[v] in chosen]

    def _keys(self, question: ExamQuestion, found: list[Values]) -> dict[Values, Values]:
        keys = [question.measure] if question.measure else question.order
        names = [name.lower() for name in self.task.unknowns]
        functions = [evaluator(key, names) for key in keys]
        try:
            return {v: tuple([function(v) for function in functions]) for v in found}
        except ArithmeticError as error:
            raise InputError(
                "the formula in the question has no value: {cause}", cause=why_no_value(error)
            ) from None


def _total(pick: str, boxes: list[Box]) -> tuple[list[Values], list[Values]]:
    """The count or the sum of one unknown's values, with those values, or of very many the ends."""
    how_many = sum(map(size, boxes))
    added = sum(size(box) * (box[0][0] + box[0][-1]) // 2 for box in boxes)
    if how_many > _MOST_STARTS:
        boxes = [(boxes[0][0][:1],), (boxes[-1][0][-1:],)]
    return [(how_many if pick == "count" else added,)], list(values_in(boxes))


def _product(numbers: list[int]) -> list[Values]:
    """Nothing for no numbers, where 1 would read as an answer."""
    if 0 in numbers:
        return [(0,)]
    if sum(log10(abs(number)) for number in numbers) >= _MOST_DIGITS:
        raise TooLarge(
            "the product has more than {limit} digits, past the limit", limit=_MOST_DIGITS
        )
    return [(prod(numbers),)] if numbers else []


def _endless(pick: str, found: list[Values], span: range) -> Picked:
    """The answer when every value past `span` qualifies."""
    stop = span.stop
    while found and found[-1] == (stop - 1,):
        (stop,) = found.pop()
    starts = [*found, (stop,)]
    if pick == "product" and starts[0] == (0,):
        return Picked([(0,)], starts, "complete", (span,))
    items = {"all": starts, "minmax": starts[:1]}.get(pick, [])
    return Picked(items, starts, "infinite", (range(span.start, stop),))
