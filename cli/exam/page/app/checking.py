"""Whether a pupil's answer is right, and what is wrong with it if not."""

import re
from dataclasses import dataclass
from typing import Literal

from stonefield.cli.exam.page.app.exercises import ExerciseItem
from stonefield.models import InputError
from stonefield.models.exam.task import Values
from stonefield.models.exam.words.russian import agreeing
from stonefield.models.signs import INVISIBLE, SIGNS
from stonefield.search.exam.solve.lookahead import Lookahead

Mark = Literal["right", "miswritten", "wrong", "undecided"]

_LONGEST, _LONGEST_RUN, _MOST_SHOWN, _MOST_NAMED = 4_000, 10_000, 2, 10
_BETTER = {
    "min": "есть меньшее подходящее значение",
    "max": "есть большее подходящее значение",
    "minmax": "это не наименьшее и не наибольшее из подходящих значений",
}
_TOTALS = {
    "count": "Подходящих значений {}. Проверьте крайние из них.",
    "sum": "Сумма подходящих значений {}. Проверьте, какие значения вы складывали.",
    "product": "Произведение подходящих значений {}. Проверьте, какие значения вы перемножали.",
}


@dataclass(frozen=True)
class Marked:
    """The `mark`, its `reason`, and the `starts` whose play shows it.

    "miswritten" is for the right values in the wrong order or form. Only a right mark may tell the
    answer. The reason is empty only where each start has a sentence of its own.
    """

    mark: Mark
    reason: str = ""
    starts: tuple[Values, ...] = ()


def read_numbers(typed: str) -> list[int]:
    """Whole numbers as people type them: `17 19`, `S = 17, S = 19`, `(4; 7)` or `10..38`."""
    text = typed.translate(str.maketrans(SIGNS | dict.fromkeys(INVISIBLE, "")))
    text = re.sub(r"\b[^\W\d]\s*=|\bи\b|[,;()]|(?<!\.)\.\s*$", " ", text)
    numbers: list[int] = []
    for word in re.sub(r"\s*\.{2,3}\s*|(?<=\d)-", "..", text).split():
        found = re.fullmatch(r"(-?[0-9]+)(?:\.\.([0-9]+))?", word[:_LONGEST])
        if not found or not 0 <= int(found[2] or found[1]) - int(found[1]) < _LONGEST_RUN:
            raise InputError(
                "«{word}» — не число. Напишите целые числа через пробел", word=word[:30]
            )
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
        if len(word) > _LONGEST or len(numbers) > _LONGEST_RUN:
            raise InputError("это слишком длинно. Напишите только нужные числа")
    if not numbers:
        raise InputError("здесь пусто. Напишите целое число или несколько через пробел")
    return numbers


def check(item: ExerciseItem, typed: str) -> Marked:
    answer, text = item.answer, " ".join(typed.lower().split())
    if item.question.pick in ("winner", "class"):
        return _check_word(item, text.rstrip("."))
    says_none, says_endless = text.rstrip(".") in ("нет", "таких нет"), text.startswith("бесконеч")
    if answer.status == "undecided":
        reason = "Программа просмотрела не все значения, поэтому верного ответа не знает."
        return Marked("undecided", f"{reason} Задайте верхнюю границу значений.")
    if text and text == answer.text:
        return _right(item)
    if answer.status == "infinite":
        if says_endless:
            return _right(item)
        return Marked("wrong", "Подходящих значений бесконечно много.")
    if says_endless:
        return Marked("wrong", "Подходящих значений не бесконечно много.")
    if says_none:
        return Marked("wrong", "Подходящие значения есть.") if answer.numbers else _right(item)
    return _check_numbers(item, read_numbers(typed))


def _right(item: ExerciseItem, note: str = "") -> Marked:
    answer, starts = item.answer, item.answer.starts
    if item.question.pick in ("plays", "nodes"):
        return Marked("right", "Столько их в полном дереве игры.")
    if answer.status == "infinite":
        return Marked("right", "Подходят все достаточно большие значения.")
    if not starts:
        return Marked("right", "Условию не удовлетворяет ни одна начальная позиция.")
    if item.question.wanted and not _lists_starts(item):
        named = "; ".join(map(item.task.name, starts[:_MOST_NAMED]))
        more = " и так далее" if starts[_MOST_NAMED:] else ""
        return Marked("right", f"{note} Условию удовлетворяют: {named}{more}.".lstrip())
    return Marked("right", note, starts[:_MOST_SHOWN])


def _lists_starts(item: ExerciseItem) -> bool:
    """Whether the numbers of the answer are values of the unknowns."""
    question = item.question
    return question.wanted is not None and not question.measure and question.pick not in _TOTALS


def _check_word(item: ExerciseItem, text: str) -> Marked:
    if item.question.pick == "winner":
        first, second = item.task.players
        winners = {
            first.lower(): "first",
            second.lower(): "second",
            "никто": "draw",
            "ничья": "draw",
        }
        if text not in winners:
            raise InputError(
                "напишите «{first}», «{second}» или «никто»", first=first, second=second
            )
        if winners[text] == item.answer.text:
            return _right(item)
        named = {"first": first, "second": second}.get(winners[text])
        if named is None:
            return Marked("wrong", "У одного из игроков выигрышная стратегия есть.")
        return Marked("wrong", f"У {named:gen} нет выигрышной стратегии.")
    latin = str.maketrans("вbпн", "wwld", " ")
    if not re.fullmatch(r"[wl]\d+|d", text.translate(latin)):
        raise InputError("напишите класс позиции, например В2 или П1, а для ничьей — Н")
    given, right = text.translate(latin), item.answer.text.lower().translate(latin)
    if given == right:
        return _right(item)
    if given[0] == right[0]:
        return Marked("wrong", "Победитель назван верно, а число его ходов — нет.")
    return Marked("wrong", "При правильной игре обоих игроков исход партии другой.")


def _check_numbers(item: ExerciseItem, numbers: list[int]) -> Marked:
    answer, pick = item.answer, item.question.pick
    right = list(answer.numbers[::-1] if item.falling else answer.numbers)
    if numbers == right or (pick == "minmax" and len(right) == 1 and numbers == right * 2):
        spaced = len(right) == 1 or not answer.text.isdigit()
        return _right(item, "" if spaced else f"По условию числа пишут слитно: {answer.text}.")
    glued = "".join(map(str, right))
    if len(numbers) == 1 and len(right) > 1 and len(str(numbers[0])) == len(glued):
        digits = iter(str(numbers[0]))
        apart = ["".join(next(digits) for _ in str(number)) for number in right]
        if apart == list(map(str, right)):
            return Marked("miswritten", "Числа верные, но их нужно отделить друг от друга.")
        if answer.text == glued and numbers[0] >= 0:
            numbers = list(map(int, apart))
    width = len(item.task.unknowns) if _lists_starts(item) else 1
    if pick == "move" and item.task.machine:
        width = len(item.task.machine.heaps)
    if len(numbers) % width:
        raise InputError(
            "каждое значение здесь состоит из нескольких чисел: пишите их по {width}", width=width
        )
    given, wanted = _grouped(numbers, width), _grouped(right, width)
    if set(given) == set(wanted):
        order = "убывания" if item.falling else "возрастания"
        how = (
            "в том порядке, какой указан в вопросе" if item.question.order else f"в порядке {order}"
        )
        return Marked("miswritten", f"Значения верные, но их пишут {how} и без повторов.")
    if _lists_starts(item):
        return _wrong_starts(item, list(dict.fromkeys(given)), wanted)
    if not right:
        return Marked("wrong", "Подходящих значений нет.")
    if pick == "move" and set(given) < set(wanted):
        return Marked("wrong", "Названы не все выигрышные ходы.")
    if pick == "move":
        return Marked("wrong", "Не в каждую из названных позиций ведёт выигрышный ход.")
    if len(numbers) != len(right):
        return Marked("wrong", f"Чисел в ответе должно быть {len(right)}, а у вас {len(numbers)}.")
    if len(right) > 1:
        fitting = len(set(numbers) & set(right))
        return Marked("wrong", f"Верных чисел среди названных: {fitting} из {len(right)}.")
    direction = "больше" if right[0] > numbers[0] else "меньше"
    return Marked("wrong", _TOTALS.get(pick, "Верный ответ {}.").format(direction))


def _grouped(numbers: list[int], width: int) -> list[Values]:
    return [tuple(numbers[at : at + width]) for at in range(0, len(numbers), width)]


def _wrong_starts(item: ExerciseItem, given: list[Values], wanted: list[Values]) -> Marked:
    task, question, lookahead = item.task, item.question, Lookahead(item.task.game)

    def qualifies(values: Values) -> bool:
        assert question.wanted is not None
        start = task.position(values) if task.in_range(values) else None
        return start is not None and lookahead.holds(start, question.wanted)

    right = set(wanted)
    extra = [values for values in given if values not in right][:_MOST_SHOWN]
    if unfit := tuple(values for values in extra if not qualifies(values)):
        return Marked("wrong", starts=unfit)
    if not extra:
        missing = len(wanted) - len(given)
        more = f"{missing} {agreeing(missing, 'значение', 'значения', 'значений')}"
        return Marked("wrong", f"Всё названное подходит, но нужно найти ещё {more}.")
    better = "по условию выбирают другое" if question.order else _BETTER[question.pick]
    return Marked("wrong", f"{task.name(extra[0])} подходит, но {better}.", (extra[0],))
