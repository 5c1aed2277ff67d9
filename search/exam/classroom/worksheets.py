"""Variants of tasks 19 to 21, each with a confirmed key."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import prod
from random import Random

import htpy as h

from stonefield.models import InputError
from stonefield.models.exam.files import Part, parse_game
from stonefield.models.exam.parsing.ranges import Range
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.questions import lists_values, question_text
from stonefield.models.exam.words.rules import rules_text
from stonefield.search.exam.answers import Answer, ask
from stonefield.search.exam.classroom import families
from stonefield.search.exam.classroom.families import Draft, Kind, Size
from stonefield.search.exam.classroom.markup import rendered, unbroken
from stonefield.search.exam.explaining.labels import last_value
from stonefield.verify.exam.naive import naive_values

MOST_VARIANTS = 200

_NUMBERS = (19, 20, 21)
# How many drafts in a row may fail before a family counts as barren, or later as used up.
_FIRST_PATIENCE, _PATIENCE = 60, 300
_MOST_STARTS, _MOST_NUMBERS, _MOST_POSITIONS = 3_000, 4, 200_000
_PICKS: dict[str, Callable[[list[int], int], list[int]]] = {
    "all": lambda found, _: found,
    "min": lambda found, take: found[:take],
    "max": lambda found, take: found[-take:],
    "minmax": lambda found, _: found[:1] + found[-1:],
    "count": lambda found, _: [len(found)],
    "sum": lambda found, _: [sum(found)],
    "product": lambda found, _: [prod(found)],
}


@dataclass(frozen=True)
class Variant:
    """A `statement` in Russian, the text of its `game` file, and the `answers` to its three tasks.

    The statement has four lines: the rules, and tasks 19, 20 and 21. `label` names its set, so that
    a lost key can be made again.
    """

    statement: str
    game: str
    answers: tuple[str, ...]
    label: str = ""


def worksheet(
    count: int = 30,
    seed: int = 0,
    *,
    kind: Kind = "one-heap",
    size: Size = "medium",
    like: Sequence[Part] | None = None,
) -> list[Variant]:
    """Variants whose keys all differ, of one `kind` and `size` or else `like` a game file's parts.

    The same arguments give the same variants, and a larger `count` only adds more. Errors are in
    Russian.
    """
    if not 1 <= count <= MOST_VARIANTS:
        raise InputError(
            "вариантов может быть от 1 до {limit}, а не {given}", limit=MOST_VARIANTS, given=count
        )
    kinds = list(families.THRESHOLDS) if kind == "mixed" else [kind]
    if kinds[0] not in families.THRESHOLDS:
        raise InputError(
            "вид игры — {kinds} или mixed, а не {given!r}",
            kinds=", ".join(families.THRESHOLDS),
            given=kind,
        )
    if size not in families.SIZES:
        raise InputError("размер чисел — small, medium или large, а не {given!r}", given=size)
    sources = [families.like(like)] if like else [families.usual(name, size) for name in kinds]
    label = f"Работа № {seed}, тип {families.KINDS.index(kind) + 1}"
    label += f", уровень {families.SIZES.index(size) + 1}"
    if like:
        label = f"Работа № {seed}, тип {len(families.KINDS) + 1}"
    random, tried = Random(seed), set[str]()
    variants: dict[tuple[str, ...], Variant] = {}
    failures = 0
    while len(variants) < count:
        if failures == (_PATIENCE if variants else _FIRST_PATIENCE):
            advice = "Измените ходы или вопросы" if like else "Возьмите числа побольше"
            if variants:
                advice += " или уменьшите число вариантов"
            raise InputError(
                "разных вариантов, в которых у всех трёх заданий есть однозначный ответ, нашлось "
                "{found} из {count}. {advice}",
                found=len(variants),
                count=count,
                advice=advice,
            )
        family = sources[len(variants) % len(sources)]
        draft = family(random)
        failures += 1
        if draft is None or (statement := _statement(draft)) in tried:
            continue
        tried.add(statement)
        answers = _well_posed(draft)
        if answers and (key := tuple(answer.text for answer in answers)) not in variants:
            _confirm(draft, answers)
            variants[key] = Variant(statement, _read_back(draft, statement), key, label)
            failures = 0
    return list(variants.values())


def _statement(draft: Draft) -> str:
    lines = [rules_text(draft.task)]
    for number, text in zip(_NUMBERS, draft.questions, strict=True):
        question = parse_question(text, draft.task)
        order = " Запишите их в порядке возрастания." if lists_values(question) else ""
        lines.append(f"Задание {number}. {question_text(question, draft.task)}{order}")
    return "\n".join(lines)


def _well_posed(draft: Draft) -> list[Answer]:
    """The answers, if each is proved, short, the same in every usual reading, and worth finding.

    A value at the lower bound of the range is not: it can be guessed.
    """
    answers = {}
    for text in reversed(draft.questions):  # the last is the likeliest to have no answer
        answer = answers[text] = ask(
            draft.task, text, max_positions=_MOST_POSITIONS, other_readings=draft.any_counting
        )
        if answer.status != "complete" or answer.warnings or not answer.starts:
            return []
        is_a_value = parse_question(text, draft.task).pick not in ("count", "sum", "product")
        at_the_edge = is_a_value and answer.numbers[0] == draft.task.unknowns["S"].low
        if at_the_edge or len(answer.numbers) > _MOST_NUMBERS:
            return []
    return [answers[text] for text in draft.questions]


def _confirm(draft: Draft, answers: Sequence[Answer]) -> None:
    """Find each answer again with the naive solver."""
    task, span = draft.task, draft.task.unknowns["S"]
    for answer in answers:
        question = parse_question(answer.question, task)
        if question.wanted is None or question.measure or question.order:
            raise InputError(
                "вопрос {question} не годится для вариантов: спросите о самом S",
                question=question.text,
            )
        high = span.high
        if question.pick == "min":
            high = answer.numbers[-1]
        elif high is None:  # that no larger start qualifies is proved on intervals
            high = 2 * (last_value(task, question.wanted) or span.low)
        if high - span.low > _MOST_STARTS:
            raise InputError(
                "ключ проверяется перебором, а значений S больше {limit}: уменьшите числа",
                limit=_MOST_STARTS,
            )
        rules = replace(task.rules, unknowns={"s": Range(span.low, high)})
        found = [value for (value,) in naive_values(rules, question.wanted)]
        if tuple(_PICKS[question.pick](found, question.take)) != answer.numbers:
            raise RuntimeError(f"the naive solver disagrees on {question.text}: {rules_text(task)}")


def _read_back(draft: Draft, statement: str) -> str:
    """The game file that the statement reader makes of the statement, once it is the same game."""
    from stonefield.models.exam import NotUnderstood, read_statement  # a handout needs no reader

    advice = "Возьмите игру с обычными для экзамена ходами и вопросами"
    try:
        game = read_statement(statement).game
    except NotUnderstood as refusal:
        raise InputError(
            "условие такой игры не удаётся проверить. {advice}.\n{cause}",
            advice=advice,
            cause=refusal,
        ) from None
    read = [(part.task, text) for part in parse_game(game) for text in part.questions]
    meant = [(draft.task, text) for text in draft.questions]
    if [_meaning(*pair) for pair in read] != [_meaning(*pair) for pair in meant]:
        raise InputError(
            "условие такой игры можно понять иначе. {advice}.\n{statement}",
            advice=advice,
            statement=statement,
        )
    return game


def _meaning(task: Task, text: str) -> object:
    """A game and a question, apart from how they were spelled and where."""
    rules, question = task.rules, parse_question(text, task)
    return replace(rules, moves=()), set(rules.moves), question.pick, question.take, question.wanted


def worksheet_html(variants: Sequence[Variant]) -> str:
    """The variants with boxes for the answers, and then the key on a sheet of its own."""
    heads = ("Вариант", *(f"Задание {number}" for number in _NUMBERS))
    rows = [
        h.tr[h.th(scope="row")[number], [h.td[text] for text in variant.answers]]
        for number, variant in enumerate(variants, 1)
    ]
    table = h.table[h.thead[h.tr[[h.th[head] for head in heads]]], rows]
    labels = [h.p(".label")[x] for x in dict.fromkeys(variant.label for variant in variants)]
    key = h.section(".key-sheet")[h.h1["Ответы (для учителя)"], table, labels]
    sections = [_variant(number, variant) for number, variant in enumerate(variants, 1)]
    return rendered(h.article(".sheet", lang="ru")[sections, key])


def _variant(number: int, variant: Variant) -> h.Renderable:
    rules, *tasks = variant.statement.split("\n")
    split = (task.partition(". ") for task in tasks)
    return h.section(".variant")[
        h.h2[f"Вариант {number}", h.span["Фамилия, имя, класс: " + "_" * 28]],
        h.p[unbroken(rules)],
        [h.p[h.b[f"{title}. "], text] for title, _, text in split],
        h.p(".blanks")[[h.span[f"Ответ {task}:"] for task in _NUMBERS]],
        h.p(".label")[variant.label],
    ]
