"""Questions in, answers out, with a warning wherever the answer could mislead."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from stonefield.models.errors import Message
from stonefield.models.exam.classes import (
    BAD,
    After,
    Class,
    EventualResult,
    Junction,
    Rank,
    atoms,
    rewrite,
)
from stonefield.models.exam.game import MAX_POSITIONS, Outcome, TooLarge
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.parsing.settings import Sample
from stonefield.models.exam.questions import ExamQuestion, parse_question
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.voice import Language, Voice
from stonefield.search.exam.picks import EngineName, Picked, Picker, Status
from stonefield.search.exam.ranges.scan import Box
from stonefield.search.exam.solve.plays import count_plays
from stonefield.search.exam.solve.solver import Solver

Reading = tuple[Message, Task, Class]  # another way to read a question, after the words for it

_POSITIONS_FOR_READINGS = 40_000  # a warning must not make a quick question slow
_LONGEST_QUOTE = 80


class OtherAnswer(NamedTuple):
    """The `text` of the answer under another `reading` of its question, and the `warning` of it.

    The text is cut short if it is long, and empty if no value qualifies.
    """

    reading: Message
    text: str
    warning: str


@dataclass(frozen=True)
class Answer:
    """The bare `text` of an answer, and the `numbers` in it.

    `status` is "complete" when the answer is proved, "infinite" when every large enough value
    qualifies, and "undecided" when it holds only for the `searched` part of an open range.
    `starts` are the values of the unknowns that the answer rests on; of a count or sum of over
    100,000 values, only the first and the last. `outcome` is that of a single start. `others`
    are behind those of the `warnings` that tell of another reading. `promised` is how many numbers
    a statement says that there are.
    """

    question: str
    text: str
    numbers: tuple[int, ...]
    status: Status
    starts: tuple[Values, ...]
    searched: dict[str, Range]
    warnings: tuple[str, ...] = ()
    outcome: Outcome | None = field(default=None, repr=False)
    others: tuple[OtherAnswer, ...] = field(default=(), repr=False, compare=False)
    promised: int | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


def ask(
    task: Task,
    question: str,
    *,
    engine: EngineName = "backtrack",
    lang: Language = "en",
    max_positions: int = MAX_POSITIONS,
    other_readings: bool = True,
) -> Answer:
    """Answer a question such as `min:BAD`. `lang` is the language of the warnings.

    With `other_readings`, it warns when the asker may well mean a reading with another answer.
    """
    say, parsed = Voice(lang, task.players), parse_question(question, task)
    picker = Picker(task, max_positions, engine)
    picker.require_a_game(must_end=parsed.pick not in ("plays", "nodes"))
    if parsed.wanted is None:
        return _fact(picker, parsed, say)
    picked = picker.pick(parsed, parsed.wanted)
    text = _text(parsed, picked)
    warnings = list(_shortfalls(task, parsed, picked, say))
    limit = min(max_positions, max(_POSITIONS_FOR_READINGS, 2 * picker.lookahead.budget.positions))
    numbers = tuple(number for item in picked.items for number in item)
    searched = ranges_of(task, picked.searched)
    answer = Answer(parsed.text, text, numbers, picked.status, (*picked.starts,), searched)
    others: list[OtherAnswer] = []
    if other_readings:
        readings = [*_counting_reading(task, parsed)]
        if picked.status == "complete" and (warnings or not picked.starts):  # too few values
            readings += _name_reading(task, parsed)
        others += _other_answers(readings, parsed, answer, limit, say)
    return replace(answer, warnings=(*warnings, *(x.warning for x in others)), others=(*others,))


def without_unlikely_readings(answers: Sequence[Answer]) -> list[Answer]:
    """The answers to one task, with no warning of a reading that leaves some question no values."""
    unlikely = {other.reading.id for x in answers for other in x.others if not other.text}
    kept = []
    for answer in answers:
        dropped = [other.warning for other in answer.others if other.reading.id in unlikely]
        warnings = tuple(x for x in answer.warnings if x not in dropped)
        others = tuple(x for x in answer.others if x.warning not in dropped)
        kept.append(replace(answer, warnings=warnings, others=others))
    return kept


def other_answers(task: Task, answer: Answer, lang: Language) -> list[str]:
    """What the unlikely readings of the question would give, which `ask` does not warn of."""
    question = parse_question(answer.question, task)
    readings = [*_bad_reading(task, question), *_name_reading(task, question)]
    say = Voice(lang, task.players)
    others = _other_answers(readings, question, answer, _POSITIONS_FOR_READINGS, say)
    return [other.warning for other in others if other.warning not in answer.warnings]


def _other_answers(
    readings: Iterable[Reading], question: ExamQuestion, answer: Answer, limit: int, say: Voice
) -> Iterator[OtherAnswer]:
    for reading, task, wanted in readings:
        with suppress(TooLarge):
            other = Picker(task, limit).pick(question, wanted)
            if other.status == "undecided" and ranges_of(task, other.searched) != answer.searched:
                continue
            if (quote := _text(question, other)) != answer.text:
                if len(quote) > _LONGEST_QUOTE:
                    quote = quote[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
                warning = say(
                    "{reading}, the answer is: {other}",
                    reading=say(reading.id, **reading.values),
                    other=quote or say("none"),
                )
                yield OtherAnswer(reading, quote, warning)


def ranges_of(task: Task, box: Box) -> dict[str, Range]:
    spans = zip(task.unknowns, box, strict=True)
    return {name: Range(span.start, max(span.start, span.stop - 1)) for name, span in spans}


def show_ranges(ranges: dict[str, Range]) -> str:
    return ", ".join(f"{name} = {span}" for name, span in ranges.items())


def _join(items: Iterable[Values]) -> str:
    """`4 7` for single numbers, and `4 7; 5 6` for pairs."""
    listed = list(items)
    separator = "; " if listed and len(listed[0]) > 1 else " "
    return separator.join(" ".join(map(str, item)) for item in listed)


def _text(question: ExamQuestion, picked: Picked) -> str:
    text = _join(picked.items)
    if picked.status != "infinite":
        return text
    return f"{text}.." if question.pick == "all" else f"{text} infinite".lstrip()


def _shortfalls(task: Task, question: ExamQuestion, picked: Picked, say: Voice) -> Iterator[str]:
    if picked.status == "infinite":
        yield say(
            "every {name} from {low} on qualifies",
            name=next(iter(task.unknowns)),
            low=picked.searched[0].stop,
        )
        return
    if picked.status == "undecided":
        yield say(
            "not proved complete: looked at {ranges} only, and larger values may qualify",
            ranges=show_ranges(ranges_of(task, picked.searched)),
        )
    wanted = {"min": question.take, "max": question.take, "minmax": 2, "product": 1}.get(
        question.pick, 0
    )
    if picked.items and len(picked.items) < wanted:
        yield say(
            "{wanted} values were asked for, but only {found} found",
            wanted=wanted,
            found=len(picked.items),
        )
    elif wanted and not picked.items and picked.status == "complete":
        yield say("no value qualifies")


def _bad_reading(task: Task, question: ExamQuestion) -> Iterator[Reading]:
    if (wanted := question.wanted) and BAD in atoms(wanted):
        blunder = Junction("and", (BAD, Junction("not", (EventualResult("L"),))))
        words = Message(
            "BAD counts any move that lets {second} win at once. If your task means that {first} "
            "throws away a position that was not lost (BAD & not L)"
        )
        yield words, task, rewrite(wanted, lambda atom: blunder if atom == BAD else atom)


def _counting_reading(task: Task, question: ExamQuestion) -> Iterator[Reading]:
    wanted, game = question.wanted, task.game
    assert wanted is not None
    counts_moves = any(isinstance(atom, Rank | After) for atom in atoms(wanted))
    if game.counting or not game.has_gifts or not counts_moves:
        return
    if game.gift_rank == 1:
        other = replace(game, counting="real")
        words = Message(
            "a move that loses for its maker counts as a win on the opponent's next move. If only "
            "moves really made count ({setting})",
            setting=Sample("counting", in_file=False, text="real"),
        )
    else:
        other = replace(game, counting="window")
        words = Message(
            "only moves that the winner really makes count. If a move that loses for its maker "
            "counts as a win on the opponent's next move ({setting})",
            setting=Sample("counting", in_file=False, text="window"),
        )
    yield words, replace(task, game=other), wanted


def _name_reading(task: Task, question: ExamQuestion) -> Iterator[Reading]:
    if question.wanted and question.school_names:
        words = Message(
            "В is read as won for Petya (W), and П as lost (L). If you mean В for Vanya and П for "
            "Petya"
        )
        yield words, task, rewrite(question.wanted, _for_the_other_player)


def _for_the_other_player(atom: Class) -> Class:
    if isinstance(atom, Rank):
        return Rank(atom.rank + (1 if atom.rank % 2 else -1))
    swapped: dict[Class, Class] = {
        EventualResult("W"): EventualResult("L"),
        EventualResult("L"): EventualResult("W"),
    }
    return swapped.get(atom, atom)


def _fact(picker: Picker, question: ExamQuestion, say: Voice) -> Answer:
    """The answer about a single start."""
    task, limit = picker.task, picker.lookahead.budget.limit
    values = tuple(span.low for span in task.unknowns.values())
    start = task.position(values)
    answer = Answer(question.text, "", (), "complete", (values,), dict(task.unknowns))
    if question.pick in ("plays", "nodes"):
        size = count_plays(task.game, start, limit)
        number = size.plays if question.pick == "plays" else size.nodes
        if question.pick == "plays" and size.dead_ends != 0:
            other = say("infinite") if size.dead_ends is None else Decimal(size.dead_ends)
            warning = say(
                "{other} more plays stop without a move before the end, and are not counted",
                other=other,
            )
            answer = replace(answer, warnings=(warning,))
        if number is None:
            return replace(answer, text="infinite", status="infinite")
        return replace(answer, text=str(Decimal(number)), numbers=(number,))  # no limit on digits
    solver = Solver(task.game, limit)
    outcome = solver.outcome(start)
    if picker.engine == "cpsat":  # raises unless the second opinion is the same
        exact = EventualResult("D") if outcome.rank is None else Rank(outcome.rank)
        picker.pick(replace(question, pick="all"), exact)
    if question.pick != "move":
        text = outcome.winner if question.pick == "winner" else say.label(outcome)
        return replace(answer, text=text, outcome=outcome)
    children = solver.winning_moves(start) if outcome.result == "W" else []
    if task.machine is None:
        return replace(answer, text="; ".join(map(str, children)))
    heaps = sorted(set(map(task.heaps, children)))
    return replace(answer, text=_join(heaps), numbers=tuple(x for item in heaps for x in item))
