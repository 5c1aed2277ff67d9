"""A question, and the class that it asks about, in Russian."""

import re
from collections.abc import Sequence

from stonefield.models.exam.classes import BAD, After, Class, EventualResult, Junction, Play, Rank
from stonefield.models.exam.questions import ExamQuestion
from stonefield.models.exam.words.algebra import written
from stonefield.models.exam.words.russian import agreeing, ordinal

IN_ORDER = " Запишите их в порядке возрастания."
_PICKS = {
    "all": "все значения",
    "count": "количество значений",
    "sum": "сумму значений",
    "product": "произведение значений",
    "minmax": "наименьшее и наибольшее значения",
}
_FACTS = {
    "winner": "Кто выигрывает при правильной игре?",
    "class": "Кто выигрывает при правильной игре и каким ходом?",
    "move": "В какие позиции Петя может пойти первым ходом, чтобы выиграть?",
    "plays": "Сколько различных партий возможно в этой игре?",
    "nodes": "Сколько вершин в полном дереве этой игры?",
}
_RESULTS = {
    "W": "у Пети есть выигрышная стратегия",
    "L": "у Вани есть выигрышная стратегия",
    "D": "выигрышной стратегии нет ни у одного из игроков",
}
_RANKS = {
    -1: "Петя выигрывает, не сделав ни одного хода",
    0: "Ваня выигрывает, не сделав ни одного хода",
    1: "Петя может выиграть своим первым ходом",
    2: "Петя не может выиграть за один ход, но при любом ходе Пети Ваня может выиграть своим "
    "первым ходом",
    3: "Петя не может выиграть за один ход, но может выиграть своим вторым ходом при любой игре "
    "Вани",
    4: "Ваня может выиграть первым или вторым ходом при любой игре Пети, но не может "
    "гарантированно выиграть первым ходом",
}


def class_text(wanted: Class) -> str:
    """What it means that a start is of this class, as a clause."""
    match wanted:
        case Rank(rank) if rank in _RANKS:
            return _RANKS[rank]
        case Rank(rank):
            player, other = ("Петя", "Вани") if rank % 2 else ("Ваня", "Пети")
            move = f"не позже чем своим {ordinal((rank + 1) // 2, 'ым')} ходом"
            return f"{player} может выиграть {move} при любой игре {other}, а быстрее не может"
        case EventualResult(letter):
            return _RESULTS[letter]
        case Play(2):
            return "после неудачного первого хода Пети Ваня может выиграть своим первым ходом"
        case Play(length):
            player, move = "Петя" if length % 2 else "Ваня", ordinal((length + 1) // 2, "ым")
            return f"возможна партия, в которой {player} выигрывает своим {move} ходом"
        case After(then, only):
            move = "ровно один ход" if only else "ход"
            return f"у Пети есть {move}, после которого {_after(then)}"
        case Junction("not", (part,)):
            return f"неверно, что {_nested(part)}"
        case Junction(operator, parts):
            return ("; и при этом " if operator == "and" else "; или ").join(map(_nested, parts))
    raise AssertionError(wanted)


def _after(wanted: Class) -> str:
    """The class of a position in which Vanya is to move: the players change places."""
    swap = {"Пет": "Ван", "Ван": "Пет"}
    text = re.sub("Пет|Ван", lambda name: swap[name[0]], _nested(wanted))
    return f"(ходы считаем заново) {text}" if "ходом" in text else text


def _nested(wanted: Class) -> str:
    compound = isinstance(wanted, Junction) and wanted.operator != "not"
    return f"({class_text(wanted)})" if compound else class_text(wanted)


def pick_text(question: ExamQuestion) -> str:
    """Which of the values that qualify are wanted, in the accusative."""
    stem, take = "наименьш" if question.pick == "min" else "наибольш", question.take
    many = {2: "два", 3: "три", 4: "четыре"}.get(take, take)
    several = f"{many} {stem}их {agreeing(take, 'значение', 'значения', 'значений')}"
    return _PICKS.get(question.pick, f"{stem}ее значение" if take == 1 else several)


def question_text(question: ExamQuestion, unknowns: Sequence[str]) -> str:
    if question.wanted is None:
        return _FACTS[question.pick]
    name = unknowns[0] if len(unknowns) == 1 else f"({', '.join(unknowns)})"
    name = written(question.measure) if question.measure else name
    pick = question.pick
    single = pick not in _PICKS and question.take == 1
    find = f"Найдите {pick_text(question)} {name}, при {'котором' if single else 'которых'}"
    text = f"{find} {class_text(question.wanted)}."
    if question.wanted == BAD:
        known = "Известно, что после неудачного первого хода Пети Ваня выиграл своим первым ходом."
        text = f"{known} {find} это возможно."
    if question.order:
        return f"{text} Сравнивайте их по {', затем по '.join(map(written, question.order))}."
    in_order = not single and pick in ("all", "min", "max", "minmax")
    return text + IN_ORDER if in_order else text
