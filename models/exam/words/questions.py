"""A question, and the class that it asks about, in Russian."""

from stonefield.models.exam.classes import (
    BAD,
    After,
    Class,
    EventualResult,
    Junction,
    Play,
    Rank,
    atoms,
)
from stonefield.models.exam.players import PETYA_AND_VANYA, Players
from stonefield.models.exam.questions import ExamQuestion
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.algebra import written
from stonefield.models.exam.words.russian import agreeing, ordinal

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
    "move": "В какие позиции {0} может пойти первым ходом, чтобы выиграть?",
    "plays": "Сколько различных партий возможно в этой игре?",
    "nodes": "Сколько вершин в полном дереве этой игры?",
}
_RESULTS = {
    "W": "у {0:gen} есть выигрышная стратегия",
    "L": "у {1:gen} есть выигрышная стратегия",
    "D": "выигрышной стратегии нет ни у одного из игроков",
}
_RANKS = {
    -1: "{0} выигрывает, не сделав ни одного хода",
    0: "{1} выигрывает, не сделав ни одного хода",
    1: "{0} может выиграть своим первым ходом",
    2: "{0} не может выиграть за один ход, но при любом ходе {0:gen} {1} может выиграть своим "
    "первым ходом",
    3: "{0} не может выиграть за один ход, но может выиграть своим вторым ходом при любой игре "
    "{1:gen}",
    4: "{1} может выиграть первым или вторым ходом при любой игре {0:gen}, но не может "
    "гарантированно выиграть первым ходом",
}
_BAD = "Известно, что после неудачного первого хода Пети Ваня выиграл своим первым ходом."


def class_text(wanted: Class, players: Players) -> str:
    """What it means that a start is of this class, as a clause."""
    first, second = players
    match wanted:
        case Rank(rank) if rank in _RANKS:
            return _RANKS[rank].format(*players)
        case Rank(rank):
            winner, loser = players if rank % 2 else players.swapped()
            move = f"не позже чем своим {ordinal((rank + 1) // 2, 'ым')} ходом"
            not_sooner = "но не может гарантированно выиграть раньше"
            return f"{winner} может выиграть {move} при любой игре {loser:gen}, {not_sooner}"
        case EventualResult(letter):
            return _RESULTS[letter].format(*players)
        case Play(2):
            return f"после неудачного первого хода {first:gen} {second} выигрывает первым ходом"
        case Play(length):
            winner, move = first if length % 2 else second, ordinal((length + 1) // 2, "ым")
            return f"возможна партия, в которой {winner} выигрывает своим {move} ходом"
        case After(then, only):
            move = "ровно один ход" if only else "ход"
            return f"у {first:gen} есть {move}, после которого {sequel_text(then, players)}"
        case Junction("not", (Play(2),)):
            return f"ни после какого хода {first:gen} {second} не может выиграть первым ходом"
        case Junction("not", (part,)):
            return f"неверно, что {_nested(part, players)}"
        case Junction(operator, parts):
            word = "; и при этом " if operator == "and" else "; или "
            return word.join(_nested(part, players) for part in parts)
    raise AssertionError(wanted)


def sequel_text(then: Class, players: Players) -> str:
    """What it means that the first player's move leads to a position of this class."""
    if then == Rank(0):
        return f"{players.first} сразу выигрывает"
    counts = any(isinstance(x, Play) or (isinstance(x, Rank) and x.rank > 0) for x in atoms(then))
    text = _nested(then, players.swapped())
    return f"{text} (считая ходы от новой позиции)" if counts else text


def _nested(wanted: Class, players: Players) -> str:
    text = class_text(wanted, players)
    return f"({text})" if isinstance(wanted, Junction) and wanted.operator != "not" else text


def pick_text(question: ExamQuestion) -> str:
    """Which of the values that qualify are wanted, in the accusative."""
    stem, take = "наименьш" if question.pick == "min" else "наибольш", question.take
    return _PICKS.get(question.pick) or _values(take, f"{stem}ее " if take == 1 else f"{stem}их ")


def _values(count: int, kind: str = "") -> str:
    many = {1: "", 2: "два ", 3: "три ", 4: "четыре "}.get(count, f"{count} ")
    return f"{many}{kind}{agreeing(count, 'значение', 'значения', 'значений')}"


def question_text(question: ExamQuestion, task: Task, promised: int | None = None) -> str:
    """The question, without the order in which its values are written.

    Where a statement has `promised` how many numbers qualify, it asks for so many, not for all.
    """
    if question.wanted is None:
        return _FACTS[question.pick].format(*task.players)
    name = ", ".join(task.unknowns)
    name = f"({name})" if len(task.unknowns) > 1 else name
    name = written(question.measure) if question.measure else name
    wanted, single = pick_text(question), question.pick not in _PICKS and question.take == 1
    if promised and question.pick == "all":
        count = promised if question.measure else promised // len(task.unknowns)
        wanted, single = _values(count), count == 1
    find = f"Найдите {wanted} {name}, при {'котором' if single else 'которых'}"
    text = f"{find} {class_text(question.wanted, task.players)}."
    if question.wanted == BAD and task.players == PETYA_AND_VANYA:  # «выиграл» needs a gender
        text = f"{_BAD} {find} это возможно."
    if question.order:
        return f"{text} Сравнивайте их по {', затем по '.join(map(written, question.order))}."
    return text


def lists_values(question: ExamQuestion) -> bool:
    """Whether the answer may have several values, which rise."""
    return (question.pick in ("all", "minmax") or question.take > 1) and not question.order
