"""Error messages in Russian.

Errors are raised in English, by code that knows no language. Each line of a message is looked up
here. `{}` stands for text that is kept, and `{+}` for a message that is translated in its turn.
"""

import re
from functools import cache

from stonefield.models.exam.words.voice import Language, Voice

# The first entry that fits is used, so the general ones come last.
_RUSSIAN = {
    "For example: {}": "Например: {}",
    "a statement has its own rules and questions: drop the others": (
        "в условии уже есть правила и вопросы: уберите остальные"
    ),
    # Files
    "cannot read standard input: it is closed": "стандартный ввод закрыт",
    "cannot read {}: {+}": "не удаётся прочитать {}: {}",
    "cannot write {}: {+}": "не удаётся записать {}: {}",
    "No such file or directory": "такого файла нет",
    "Permission denied": "нет доступа",
    "Is a directory": "это папка",
    "it is a folder": "это папка",
    "there is no folder {}": "нет папки {}",
    "the folder {} is read-only": "папка {} доступна только для чтения",
    "the name must end in {+}": "имя должно оканчиваться на {}",
    "{+} is not a text file: save it as plain text or CSV, in UTF-8": (
        "{} — не текстовый файл: сохраните его как обычный текст в UTF-8"
    ),
    "{+} is too large: the limit is {} MiB": "{}: файл больше {} МиБ",
    "{+} is damaged: `xz` cannot unpack it": "{}: архив xz повреждён",
    "standard input": "стандартный ввод",
    "the game": "игра",
    "{+}, line {}: {+}": "{}, строка {}: {}",
    "expected 'key: value', as in 'moves: +1,*2', or a comment after #": (
        "нужна строка вида «ключ: значение», например «ходы: +1,*2», или комментарий после #"
    ),
    "unknown key {}: did you mean {}?": "неизвестный ключ {}: может быть, {}?",
    "unknown key {}: use {}": "неизвестный ключ {}: есть ключи {}",
    "unknown setting {}: use {}": "неизвестное правило {}: есть правила {}",
    "this release reads game files of format {}, not {}": (
        "эта версия читает файлы формата {}, а не {}"
    ),
    "no start": "не задано начало игры (start)",
    "no moves": "не заданы ходы (moves)",
    # Rules
    "--{}: {+}": "--{}: {}",
    "the game needs its start, as in {}": "задайте начало игры, например {}",
    "the game needs its moves, as in {}": "задайте ходы, например {}",
    "this game never ends: give --end, as in {}": (
        "эта игра никогда не кончается: задайте условие конца, например {}"
    ),
    "{} is given twice": "правило {} задано дважды",
    "a game has at most {} heaps": "куч может быть не больше {}",
    "a heap cannot be negative": "число камней не может быть отрицательным",
    "there is a range but no unknown: put S in the start": (
        "диапазон задан, а неизвестной нет: поставьте S в начальную позицию"
    ),
    "the game has no unknown {}": "в игре нет неизвестной {}",
    "this condition names no heap: use sum, product, min, max or a": (
        "в условии нет ни одной кучи: используйте слова сумма, произведение, мин, макс или a"
    ),
    "{} is unclear here: write sum, {} for the heaps as they are now, or {} for its value at the "
    "start": "непонятно, что здесь значит {}: кучи по ходу игры — это сумма, {}, а в начале — {}",
    "{} is not one of the moves of the game": "среди ходов игры нет хода {}",
    "counting must be 'window' or 'real', not {}": "counting — это window или real, а не {}",
    "stuck must be 'loses' or 'wins', not {}": "stuck — это loses или wins, а не {}",
    "misere means that the last mover never wins: drop it, or win-if": (
        "в поддавках последний ход всегда проигрывает: уберите misere или win-if"
    ),
    "win-if judges final positions, so it needs an end, as in sum>=45": (
        "win-if проверяется в конце игры, поэтому задайте условие конца, например sum>=45"
    ),
    "{+}: check the {} against the end of the game": "{}: сверьте {} с условием конца игры",
    "every start is already final": "во всех начальных позициях игра уже окончена",
    "the start is already final": "в начальной позиции игра уже окончена",
    "every start fails this condition, or is already final": (
        "этому условию не отвечает ни одна позиция, с которой можно начать игру"
    ),
    "{} has no value at {}: {+}": "условие {} нельзя вычислить в позиции {}: {}",
    # Moves
    "{+}: a move is +n, -n, *n, /n or /^n": "{}: ход записывают как +n, -n, *n, /n или /^n",
    "unknown move {}": "непонятный ход {}",
    "a move is missing": "пропущен ход",
    "'heap' and 'other' are unclear in this move: name the heaps": (
        "непонятно, где в этом ходе «куча», а где «другая»: назовите кучи буквами a и b"
    ),
    "a move in brackets gives a formula for every heap, as in (a+1,b)": (
        "в скобках нужна формула для каждой кучи, например (a+1,b)"
    ),
    "this move changes nothing: write pass if you mean that": (
        "этот ход ничего не меняет: если так и задумано, напишите «пропуск»"
    ),
    "this move divides by zero": "в этом ходе деление на ноль",
    "put commas between moves, as in +1,*2, and dots in a range, as in +1..3": (
        "ходы разделяют запятыми (+1,*2), а диапазон пишут через две точки (+1..3)"
    ),
    "expected a range with both ends, as in 1..3": "нужны обе границы диапазона, например 1..3",
    "expected a new letter and its range, as in 'for k in 1..3'": (
        "нужна новая буква и её диапазон, например «для k из 1..3»"
    ),
    "a move has one range: write 'a-k and b+k for k in 1..3'": (
        "в ходе может быть только один диапазон: напишите «a-k и b+k для k из 1..3»"
    ),
    "this move changes the same heap twice": "этот ход дважды меняет одну и ту же кучу",
    "name every heap that this move changes, as in 'a-1 and b+1'": (
        "назовите все кучи, которые меняет ход, например «a-1 и b+1»"
    ),
    # Ranges
    "this range is backwards: write {}": "границы перепутаны: напишите {}",
    "the range {} is backwards: write {}": "в диапазоне {} перепутаны границы: напишите {}",
    "a range needs one lower bound, and at most one upper bound": (
        "у диапазона должна быть одна нижняя граница и не больше одной верхней"
    ),
    "a second range for the same unknown: name them, as in K=1..5, S=1..9": (
        "второй диапазон для той же неизвестной: назовите их, например K=1..5, S=1..9"
    ),
    "a range starts at 0 or above": "диапазон не может начинаться с отрицательного числа",
    "expected the letter of an unknown, from K to Z": "нужна латинская буква от K до Z",
    # Questions
    "a question is PICK:CLASS, or for one start {}": (
        "вопрос пишут как ВЫБОР:КЛАСС, а про одну позицию спрашивают {}"
    ),
    "this is a question about one start: give numbers in place of unknowns": (
        "это вопрос про одну позицию: замените неизвестные числами"
    ),
    "the start has no unknown: put S in it, or ask {}": (
        "в начальной позиции нет неизвестной: поставьте в неё S или спросите {}"
    ),
    "unknown pick {}: use {}": (
        "непонятный выбор {}: напишите все, мин, макс, минмакс, мин2, макс2, количество, сумма или "
        "произведение"
    ),
    "unknown class {}: use {}": "неизвестный класс {}: есть В1, В2, П1, П2, …, В, П, Н и BAD",
    "expected a class, such as W2, L1 or BAD": "нужен класс, например В2, П1 или BAD",
    "join classes with &, | and not": "классы соединяют словами «и», «или», «не»",
    "some and one nest at most {} deep": "вложенных «есть» и «один» может быть не больше {}",
    "name a formula, as in {}": "укажите формулу, например {}",
    "a pick with a formula sorts by that formula: drop 'by'": (
        "выбор с формулой по ней и сортирует: уберите «по»"
    ),
    "the formula in the question has no value: {+}": "формулу в вопросе нельзя вычислить: {}",
    # Formulas
    "unknown name {}: use a number": "неизвестное имя {}: здесь нужно число",
    "unknown name {}: use {}": "неизвестное имя {}: здесь можно писать {}",
    "unexpected {}": "здесь не может стоять {}",
    "expected a number or a name": "здесь нужно число или имя",
    "expected a number or a name, not {}": "здесь нужно число или имя, а не {}",
    "expected a condition, with a sign such as >= or ==": "нужно условие со знаком вроде >= или ==",
    "expected a number": "здесь нужно число",
    "expected ')'": "не хватает закрывающей скобки",
    "expected {} or {}": "напишите {} или {}",
    "{} takes one number": "у функции {} один аргумент",
    "these brackets hold more than one value": "в этих скобках больше одного значения",
    "brackets nest more than {} deep": "вложенных скобок больше {}",
    "the expression has more than {} parts": "в выражении больше {} частей",
    "this number is too large": "слишком большое число",
    "this has no value": "это нельзя вычислить",
    "a negative power": "отрицательная степень",
    "the root of a negative number": "корень из отрицательного числа",
    "{} by zero": "деление на ноль",
    # Limits
    "this question is past the limit of {} positions and {} moves: {}": (
        "для ответа мало {} позиций и {} ходов: игра слишком велика или бесконечна. Сузьте "
        "диапазон, спросите про класс вроде В2 или увеличьте --max-positions"
    ),
    "this question is past the CP-SAT engine's limit of {} positions and {} moves: {}": (
        "CP-SAT принимает не больше {} позиций и {} ходов: сузьте диапазон или уберите --engine"
    ),
    "the CP-SAT engine lists fewer than {} values": "CP-SAT перечисляет меньше {} значений",
    "CP-SAT needs the package ortools{}": "для CP-SAT нужен пакет ortools: уберите --engine",
    "this game is past the limit of {} positions": "в этой игре больше {} позиций",
    "this game reaches numbers of more than {} digits, past the limit": (
        "в этой игре встречаются слишком большие числа: длиннее {} цифр"
    ),
    "this game reaches primes of 25 digits or more, past the limit": (
        "в этой игре встречаются слишком большие простые числа: от 25 цифр"
    ),
    "a move has more than {} amounts, past the limit": "у одного хода больше {} вариантов",
    "the product has more than {} digits, past the limit": "в произведении больше {} цифр",
    "more than {} values qualify: ask for min, max or count": (
        "подходит больше {} значений: спросите мин, макс или количество"
    ),
    "the heap must be at least 1, not {}": "в куче должен быть хотя бы один камень, а не {}",
    "the largest move must be at least 1, not {}": "за ход берут хотя бы один камень, а не {}",
    # The command line
    "No such option: {} (Possible options: {})": "нет флага {}: может быть, {}?",
    "No such option: {}": "нет флага {}",
    "Option {} requires an argument.": "после {} нужно значение",
    "Option {} does not take a value.": "флаг {} пишут без значения",
    "Missing argument {}.": "не хватает аргумента {}",
    "Got unexpected extra argument{} ({})": "лишние слова: {1}. Текст с пробелами берут в кавычки",
    "Invalid value for {}: {}": "недопустимое значение для {}: см. --help --lang ru",
    "{+}: {+}": "{}: {}",
    ".{} or {+}": ".{} или {}",
}


@cache
def _patterns() -> list[tuple[re.Pattern[str], list[str], str]]:
    gap = r"\{\+?\}"
    return [
        (
            re.compile("(.*?)".join(map(re.escape, re.split(gap, english)))),
            re.findall(gap, english),
            russian,
        )
        for english, russian in _RUSSIAN.items()
    ]


def _spaced(text: str) -> str:
    """A limit such as 1,000,000 without its commas, which in Russian mark a fraction."""
    return text.replace(",", " ") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text


def _translated(text: str, depth: int = 4) -> str:
    for pattern, gaps, russian in _patterns() if depth else ():
        if match := pattern.fullmatch(text):
            parts = zip(gaps, match.groups(), strict=True)
            return russian.format(
                *(_spaced(x) if gap == "{}" else _translated(x, depth - 1) for gap, x in parts)
            )
    return text


def error_text(error: Exception | str, lang: Language = "en") -> str:
    """The message of an error about an exam game. Quoted input and unknown lines are kept."""
    if not Voice(lang).russian:
        return str(error)
    lines = str(error).split("\n")
    return "\n".join(line if line.startswith(" ") else _translated(line) for line in lines)
