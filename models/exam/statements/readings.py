"""From the text of a statement to its likeliest reading, with every rival of that reading."""

from contextlib import suppress
from dataclasses import replace

from stonefield.models.errors import Message
from stonefield.models.exam.statements.meaning.reader import Reading
from stonefield.models.exam.statements.statement import MAX_LENGTH, NotUnderstood, Statement
from stonefield.models.exam.statements.syntax.facts import Clause, Doubt, Doubts, Unclear
from stonefield.models.exam.statements.syntax.grammar import grammar
from stonefield.models.exam.statements.syntax.parser import Parse, parse
from stonefield.models.exam.statements.text.vocabulary import vocabulary
from stonefield.models.exam.statements.text.words import Lexer

_MOST_READINGS = 60


def load_reader() -> None:
    """Do now the loading that the first `read_statement` would do."""
    vocabulary()
    grammar().rule("clause")


def read_statement(text: str) -> Statement:
    """Read the Russian text of exam tasks 19 to 21, or raise `NotUnderstood`."""
    if len(text) > MAX_LENGTH:
        raise NotUnderstood(
            Message(
                "текст длиннее {limit} знаков: вставьте одну игру с её вопросами", limit=MAX_LENGTH
            )
        )
    lexer = Lexer(text)
    if not any(
        token.senses.keys() & {"ход", "выиграть", "выиграл", "стратегия"} for token in lexer.tokens
    ):
        raise NotUnderstood("это не похоже на условие игры: в тексте нет ни ходов, ни выигрыша")
    try:
        parsed = parse(lexer.text, lexer.tokens)
    except Unclear as refusal:
        raise NotUnderstood(refusal.cause) from None
    if parsed.stuck:
        so_far = Reading(lexer.names, Doubts())
        with suppress(Unclear):
            so_far.read(parsed.clauses)
        raise so_far.refusal(parsed.stuck)
    (_, main), *rivals = _readings(lexer.names, parsed)
    different = {(x.game, x.questions): (clause, x) for clause, x in rivals}
    different.pop((main.game, main.questions), None)
    dropped = "; ".join(f"«{x}»" for x in dict.fromkeys([parsed.title, *lexer.dropped]) if x)
    note = f"\nНе относится к условию: {dropped}." if dropped else ""
    rivals = [(clause, replace(x, account=x.account + note)) for clause, x in different.values()]
    return replace(main, account=main.account + note, rivals=tuple(rivals))


def _readings(names: tuple[str, ...], parsed: Parse) -> list[tuple[str, Statement]]:
    """Every reading that makes a game, the likeliest first, each with the clause where it parts.

    Those after the first differ from it in one doubt, and in any that this opens up. Until there
    is a first, each reading that gets further than all before it has its alternatives tried.
    """
    waiting, furthest = [("", Doubts())], (-1, 0)
    readings: list[tuple[str, Statement]] = []
    settled: set[Doubt] = set()
    refusal, tried = NotUnderstood(""), 0
    while waiting:
        clause, doubts = waiting.pop(0)
        reading = Reading(names, doubts)
        outcome = reading.outcome(_untied(parsed, doubts))
        if readings or isinstance(outcome, Statement):
            waiting = [*doubts.alternatives(settled), *waiting]
            settled |= doubts.met.keys()
            if isinstance(outcome, Statement):
                readings.append((clause, outcome))
        elif reading.progress > furthest:
            waiting, furthest = [*doubts.alternatives(), *waiting], reading.progress
            refusal = outcome
        tried += 1
        if tried + len(waiting) > _MOST_READINGS:
            raise reading.refusal(Unclear("слишком многое можно понять по-разному", waiting[-1][0]))
    if not readings:
        raise refusal
    return readings


def _untied(parsed: Parse, doubts: Doubts) -> list[Clause]:
    """The clauses, with a doubt for each place that has a second parse."""
    clauses, free = [*parsed.clauses], len(parsed.clauses)
    for span, others in sorted(parsed.ties, key=lambda tie: -tie[0].stop):
        text = (others + parsed.clauses[span])[0].text
        if span.stop <= free and doubts.either(text, None, others) is not None:
            clauses[span], free = others, span.start
    return clauses
