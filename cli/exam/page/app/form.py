"""The short form for a usual task, to and from the text of a game file."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from stonefield.models.errors import InputError
from stonefield.models.exam.files import Section, marked_gaps, read_sections
from stonefield.models.exam.parsing.ranges import parse_ranges
from stonefield.models.exam.parsing.syntax import Fragment, canonical, plain_words
from stonefield.models.exam.questions import EXAM_TASKS
from stonefield.models.expressions import Name, Number, Operation

ENDS = {
    "": "(выберите)",
    "sum>=": "всего камней ≥",
    "sum<=": "всего камней ≤",
    "product>=": "произведение ≥",
    "max>=": "в какой-то куче ≥",
    "min<=": "в какой-то куче ≤",
}
PICKS = {
    "": "(задания нет)",
    "min": "наименьшее S",
    "max": "наибольшее S",
    "min2": "два наименьших S",
    "max2": "два наибольших S",
    "minmax": "наим. и наиб. S",
    "all": "все S",
    "count": "количество значений S",
    "sum": "сумму всех S",
}
CLASSES = {
    "": "(выберите)",
    "BAD": "Ваня после неудачного хода",
    "W1": "Петя 1-м ходом",
    "L1": "Ваня 1-м ходом",
    "W2": "Петя 2-м ходом",
    "L2": "Ваня 1-м или 2-м ходом",
    "W3": "Петя 3-м ходом",
    "L3": "Ваня не позже 3-го хода",
}
USUAL = {"19": "", "20": "W2", "21": "L2"}  # of an untouched form; task 19 has two usual kinds

_START, _RANGE, _MOVES, _END = "Камней в начале", "S от … до", "Ходы", "Конец игры"
_NUMBERS = EXAM_TASKS | {"W3": "20", "L3": "21"}  # where a question has none; else 19
_BLANK = dict.fromkeys(("start", "low", "high", "moves", "end", "threshold", "gaps", "done"), "")
_BLANK |= {f"{name}{number}": "" for name in ("pick", "class") for number in USUAL}


def lines_of(fields: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The lines of the game file that the form describes, each after the label of its field."""

    def field(name: str, label: str, pattern: str, advice: str) -> str:
        text = " ".join(fields.get(name, "").split())
        if not re.fullmatch(pattern, text):
            raise InputError("поле «{label}»: {advice}", label=label, advice=advice)
        return text

    if fields.get("gaps") and not fields.get("done"):
        raise InputError(
            "часть условия не понята и не попала в форму. Внесите её сами и поставьте галочку "
            "«Это учтено в форме»"
        )
    start = field("start", _START, "[^#]+", "для одной кучи напишите «S», для двух — «5, S»")
    start = start.translate(str.maketrans("sСс", "SSS"))  # on a Russian keyboard, S is С
    yield _START, f"начало: {start}"
    advice = "напишите целые числа или оставьте поля пустыми"
    low, high = (field(name, _RANGE, "[0-9]*", advice) for name in ("low", "high"))
    if low or high:
        yield _RANGE, f"диапазон: {low or 1}..{high}"
    moves = field("moves", _MOVES, "[^#]+", "перечислите ходы через запятую: +1, *2")
    yield _MOVES, f"ходы: {moves}"
    end = field("end", _END, _one_of(ENDS), "выберите условие из списка")
    end += field("threshold", _END, "[0-9]+", "напишите целое число, например 45")
    yield _END, f"конец: {end}"
    asked = [number for number in USUAL if fields.get(f"pick{number}")]
    has_unknown = any(map(str.isalpha, start))
    if has_unknown and not asked:
        raise InputError("выберите хотя бы в одном задании, что нужно найти")
    if asked and not has_unknown:
        advice = "поставьте S вместо числа или выберите во всех заданиях «задания нет»"
        raise InputError("поле «{label}»: {advice}", label=_START, advice=advice)
    for number in asked:
        label = f"Задание {number}"
        pick = field(f"pick{number}", label, _one_of(PICKS), "выберите, что нужно найти")
        wanted = field(f"class{number}", label, _one_of(CLASSES), "выберите, кто выиграет")
        yield from ((label, line) for line in ("", f"[{number}]", f"вопрос: {pick}:{wanted}"))


def _one_of(choices: Mapping[str, str]) -> str:
    return "|".join(filter(None, choices))


def editor_values(game: str) -> dict[str, str]:
    """The fields of «Форма» and «Запись» for a game, whole or not. No earlier value is left."""
    fields = None
    with suppress(InputError):
        fields = fields_of(read_sections(game))
    if fields is None:
        return _BLANK | {"source": "game", "game": game}
    gaps = "\n".join(f"«{clause}»" for clause in marked_gaps(game).values())
    return _BLANK | fields | {"source": "form", "game": game, "gaps": gaps}


def fields_of(sections: list[Section]) -> dict[str, str] | None:
    """The fields that these sections of a game file fill, or None if the form cannot say all."""
    (_, top), *parts = sections
    if top.keys() - {"start", "range", "moves", "end"} or any(x[1:] for x in top.values()):
        return None
    texts = {key: Fragment(settings[0].text) for key, settings in top.items()}
    fields: dict[str, str] = {key: texts[key].text for key in ("start", "moves") if key in texts}
    heaps = texts["start"].items() if "start" in texts else []
    letters = {canonical(x) for x in fields.get("start", "") if x.isalpha()}
    if heaps and not letters and (parts or "range" in texts):
        return None
    if "range" in texts:
        (letter, span), *others = parse_ranges(texts["range"]).items()
        if others or (letter and letters - {letter}):
            return None
        fields |= {"low": str(span.low), "high": "" if span.high is None else str(span.high)}
    if "end" in texts:
        if (end := _end_fields(texts["end"], len(heaps))) is None:
            return None
        fields |= end
    for heading, settings in parts:
        if [*settings] != ["ask"] or settings["ask"][1:]:
            return None
        pick, _, wanted = settings["ask"][0].text.partition(":")
        number = _NUMBERS.get(wanted, "19") if heading in [*"123456789"] else heading
        is_listed = bool(pick and wanted) and pick in PICKS and wanted in CLASSES
        if not is_listed or number not in USUAL or f"pick{number}" in fields:
            return None
        fields |= {f"pick{number}": pick, f"class{number}": wanted}
    return fields


def _end_fields(text: Fragment, heaps: int) -> dict[str, str] | None:
    words = plain_words("sum", "product", "min", "max")
    match text.condition(words | {"a": Name("sum")} if heaps == 1 else words):
        case Operation(sign, (Name(gauge), Number(threshold))) if gauge + sign in ENDS:
            return {"end": gauge + sign, "threshold": str(threshold)}
    return None
