"""The short form for a usual task, to and from the text of a game file."""

import re
from collections.abc import Mapping

from stonefield.models.errors import InputError, Message
from stonefield.models.exam.files import RUSSIAN_KEYS
from stonefield.models.exam.parsing.settings import FileLine, Sample
from stonefield.models.exam.questions import EXAM_TASKS

ENDS = {
    "sum>=": "всего камней ≥",
    "sum<=": "всего камней ≤",
    "product>=": "произведение ≥",
    "max>=": "в какой-то куче ≥",
    "min<=": "в какой-то куче ≤",
}
PICKS = {
    "min": "наименьшее S",
    "max": "наибольшее S",
    "min2": "два наименьших S",
    "max2": "два наибольших S",
    "minmax": "оба крайних S",
    "all": "все S",
    "count": "количество S",
    "sum": "сумму всех S",
    "": "(задания нет)",
}
CLASSES = {
    "BAD": "Ваня после ошибки Пети",
    "W1": "Петя 1-м ходом",
    "L1": "Ваня 1-м ходом",
    "W2": "Петя 2-м ходом",
    "L2": "Ваня 1-м или 2-м ходом",
    "W3": "Петя 3-м ходом",
    "L3": "Ваня к 3-му ходу",
}
USUAL = {"19": ("min", "BAD"), "20": ("min2", "W2"), "21": ("min", "L2")}

# The lines of a game that the form wrote, in order, by the labels of their fields.
_LABELS = ("Камней в начале", "Ходы", "Конец игры", "Значения S")
_QUESTION = re.compile(rf"\[(?:({'|'.join(USUAL)})|\d)\]\nвопрос: (\w+):(\w+)")
_NUMBERS = EXAM_TASKS | {"W3": "20", "L3": "21"}  # where a question has none; else 19
_RULES = {
    "начало": r"(?P<start>[\dS, ]+)",
    "ходы": r"(?P<moves>.+)",
    "конец": r"(?P<end>\w+[<>]=)(?P<threshold>\d+)",
    "диапазон": r"(?:S=)?(?P<low>\d+)\.\.(?P<high>\d*)",
}


def with_russian_keys(game: str) -> str:
    lines = (line.partition(": ") for line in game.split("\n"))
    return "\n".join(RUSSIAN_KEYS.get(key, key) + colon + value for key, colon, value in lines)


def game_of(fields: Mapping[str, str]) -> str:
    """The game file that the form's fields describe. Without an S it has no questions."""

    def field(name: str, label: str, pattern: str, advice: str) -> str:
        text = " ".join(fields.get(name, "").split())
        if not re.fullmatch(pattern, text):
            raise InputError("поле «{label}»: {advice}", label=label, advice=advice)
        return text

    start = field("start", _LABELS[0], "[^#]+", "напишите S для одной кучи или 5, S для двух")
    start = start.translate(str.maketrans("sСс", "SSS"))  # on a Russian keyboard, S is С
    moves = field("moves", _LABELS[1], "[^#]+", "перечислите ходы через запятую: +1, *2")
    end = field("end", _LABELS[2], "|".join(ENDS), "выберите условие из списка")
    end += field("threshold", _LABELS[2], "[0-9]+", "напишите целое число, например 45")
    lines = [f"начало: {start}", f"ходы: {moves}", f"конец: {end}"]
    if "S" in start:
        advice = "напишите целые числа или оставьте поля пустыми"
        low, high = (field(name, _LABELS[3], "[0-9]*", advice) for name in ("low", "high"))
        lines.append(f"диапазон: {low or 1}..{high}")
        for number in USUAL:
            label, advice = f"Задание {number}", "выберите вопрос из списка"
            if pick := field(f"pick{number}", label, "|".join(PICKS), advice):
                wanted = field(f"class{number}", label, "|".join(CLASSES), advice)
                lines += ["", f"[{number}]", f"вопрос: {pick}:{wanted}"]
    return "".join(f"{line}\n" for line in lines)


def for_the_page(message: Message, by_form: bool) -> Message:
    """An error with no flags or English keys. If the form wrote the game, it names the field."""
    if isinstance(message, Sample):
        return Message(message.text if by_form else f"{RUSSIAN_KEYS[message.key]}: {message.text}")
    if isinstance(message, FileLine) and by_form and message.number <= len(_LABELS):
        return Message("поле «{label}»", label=_LABELS[message.number - 1])
    inner = {
        k: for_the_page(x, by_form) for k, x in message.values.items() if isinstance(x, Message)
    }
    return Message(message.id, **message.values | inner)


def fields_of(game: str) -> dict[str, str] | None:
    """The form's fields for a game file with Russian keys, or None if they cannot say all of it."""
    top, *questions = game.strip().split("\n\n")
    fields = {"low": "", "high": ""} | {f"pick{number}": "" for number in USUAL}
    rules = dict(_RULES)
    for key, _, value in (line.partition(": ") for line in top.split("\n")):
        if key not in rules or "#" in value or not (found := re.fullmatch(rules.pop(key), value)):
            return None
        fields |= found.groupdict()
    if rules.keys() - {"диапазон"} or ("S" not in fields["start"] and (questions or not rules)):
        return None
    if "," not in fields["start"]:
        fields["end"] = re.sub(r"^a\b", "sum", fields["end"])
    for question in questions:
        found = _QUESTION.fullmatch(question)
        if not found or found[2] not in PICKS or found[3] not in CLASSES:
            return None
        number = found[1] or _NUMBERS.get(found[3], "19")
        if fields[f"pick{number}"]:
            return None
        fields |= {f"pick{number}": found[2], f"class{number}": found[3]}
    return fields if fields["end"] in ENDS else None
