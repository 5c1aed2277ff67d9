"""From the text of a statement to its likeliest reading, with every rival of that reading."""

from dataclasses import replace

from stonefield.models.errors import Message
from stonefield.models.exam.players import Players
from stonefield.models.exam.statements.meaning.reader import Reading
from stonefield.models.exam.statements.statement import MAX_LENGTH, Gap, NotUnderstood, Statement
from stonefield.models.exam.statements.syntax.facts import (
    Clause,
    Contradiction,
    Doubt,
    Doubts,
    Unclear,
)
from stonefield.models.exam.statements.syntax.grammar import grammar
from stonefield.models.exam.statements.syntax.parser import Parse, parse
from stonefield.models.exam.statements.text.pastes import has_variants
from stonefield.models.exam.statements.text.vocabulary import vocabulary
from stonefield.models.exam.statements.text.words import Lexer

_MOST_READINGS = 60
_GAME_WORDS = {"ход", "ходить", "выиграть", "выиграл", "стратегия"}


def load_reader() -> None:
    """Do now the loading that the first `read_statement` would do."""
    vocabulary()
    grammar().rule("clause")


def read_statement(text: str) -> Statement:
    """Read the Russian text of exam tasks 19 to 21, or raise `NotUnderstood`."""
    try:
        if len(text) > MAX_LENGTH:
            raise Unclear("текст длиннее {limit} знаков: вставьте одну игру", limit=MAX_LENGTH)
        lexer = Lexer(text)
        if not any(token.senses.keys() & _GAME_WORDS for token in lexer.tokens):
            raise Unclear("это не похоже на условие игры: в тексте нет ни ходов, ни выигрыша")
        if has_variants(lexer.dropped):
            raise Unclear("в тексте несколько игр: вставьте одну")
        parsed = parse(lexer.text, lexer.tokens)
    except Unclear as refusal:
        raise NotUnderstood([Gap(refusal)]) from None
    dropped = tuple(dict.fromkeys(lexer.dropped))
    readings = [(x, replace(y, dropped=dropped)) for x, y in _readings(lexer.players, parsed)]
    (_, main), *rivals = readings
    different = {(x.game, x.questions): (clause, x) for clause, x in rivals}
    different.pop((main.game, main.questions), None)
    return replace(main, rivals=tuple(different.values()))


def _readings(players: Players, parsed: Parse) -> list[tuple[str, Statement]]:
    """Every reading that makes a game, the likeliest first, each with the clause where it parts.

    Those after the first differ from it in one clause, and in any doubt that this opens up. Until
    there is a first, each reading with fewer gaps than all before it has its alternatives tried.
    Only a contradiction rules a reading out: any other gap may be in the one that was meant.
    """
    waiting = [("", Doubts())]
    readings: list[tuple[str, Statement]] = []
    refusals: list[NotUnderstood] = []
    settled: set[Doubt] = set()
    for _ in range(_MOST_READINGS):
        clause, doubts = waiting.pop(0)
        outcome = Reading(players, doubts, _untied(parsed, doubts)).outcome()
        if isinstance(outcome, NotUnderstood) and not _contradicts_itself(outcome):
            raise outcome
        if readings or isinstance(outcome, Statement):
            waiting = [*doubts.alternatives(settled), *waiting]
            settled |= doubts.met.keys()
            if isinstance(outcome, Statement):
                readings.append((clause, outcome))
        elif not refusals or len(outcome.gaps) < len(refusals[-1].gaps):
            refusals.append(outcome)
            if not any(x.fact.has("gap") for x in parsed.clauses):
                waiting = [*doubts.alternatives(), *waiting]
        if not waiting:
            break
    if not readings:
        raise refusals[-1]
    if waiting:
        cause = Message("слишком многое можно понять по-разному")
        raise readings[0][1].refusal(cause, waiting[-1][0])
    return readings


def _contradicts_itself(refusal: NotUnderstood) -> bool:
    return any(isinstance(gap.cause, Contradiction) for gap in refusal.gaps)


def _untied(parsed: Parse, doubts: Doubts) -> list[Clause]:
    """The clauses, with a doubt for each place that has a second parse."""
    clauses, free = [*parsed.clauses], len(parsed.clauses)
    for span, others in sorted(parsed.ties, key=lambda tie: -tie[0].stop):
        text = (others + parsed.clauses[span])[0].text
        if span.stop <= free and doubts.either(text, None, others) is not None:
            clauses[span], free = others, span.start
    return clauses
