"""Everything that answers and explanations say, in English and in Russian."""

from typing import Literal

from stonefield.models import InputError
from stonefield.models.exam.game import Outcome

Language = Literal["en", "ru"]

_PHRASES = {
    "player 0": ("Petya", "Петя"),
    "player 1": ("Vanya", "Ваня"),
    "none": ("none", "нет"),
    "infinite": ("infinite", "бесконечно"),
    "nothing": ("no value qualifies", "подходящих значений нет"),
    "too few": (
        "{wanted} values were asked for, but only {found} found",
        "запрошено значений: {wanted}, а найдено только {found}",
    ),
    "unproved": (
        "not proved complete: looked at {ranges} only, and larger values may qualify",
        "полнота не доказана: просмотрены только {ranges}, бо́льшие значения тоже могут подойти",
    ),
    "endless": ("every {name} from {low} on qualifies", "подходит любое {name}, начиная с {low}"),
    "bad reading": (
        "BAD counts any move that lets Vanya win at once. If your task means that Petya throws "
        "away a position that was not lost (BAD & not L), the answer is: {other}",
        "неудачным считается любой ход, после которого Ваня сразу выигрывает. Если по условию "
        "Петя упускает непроигранную позицию (BAD & не П), ответ такой: {other}",
    ),
    "real reading": (
        "a move that loses for its maker counts as a win on the opponent's next move. If only "
        "moves really made count (--counting real), the answer is: {other}",
        "ход, проигрышный для сделавшего его, засчитан как выигрыш соперника следующим ходом. "
        "Если считать только сделанные ходы (--counting real), ответ такой: {other}",
    ),
    "window reading": (
        "only moves that the winner really makes count. If a move that loses for its maker counts "
        "as a win on the opponent's next move (--counting window), the answer is: {other}",
        "считаются только ходы, сделанные победителем. Если проигрышный ход засчитывать как "
        "выигрыш соперника следующим ходом (--counting window), ответ такой: {other}",
    ),
    "name reading": (
        "В is read as won for Petya (W), and П as lost (L). If you mean В for Vanya and П for "
        "Petya, the answer is: {other}",
        "В означает выигрыш Пети, П — его проигрыш. Если у вас В — это Ваня, а П — Петя, ответ "
        "такой: {other}",
    ),
    "dead ends": (
        "{other} more plays stop without a move before the end, and are not counted",
        "не учтены партии, в которых ходы кончились раньше конца игры: {other}",
    ),
    "task": ("Task {number}", "Задание {number}"),
    "about BAD": (
        "Vanya wins at once after a bad move",
        "Ваня сразу выигрывает после неудачного хода",
    ),
    "about L1": ("Vanya wins with his first move", "Ваня выигрывает первым ходом"),
    "about W2": ("Petya wins with his second move", "Петя выигрывает вторым ходом"),
    "about L2": ("Vanya wins by his second move", "Ваня выигрывает первым или вторым ходом"),
    "qualifies": ("{values} qualifies.", "{values} подходит."),
    "fails": ("{values} does not qualify.", "{values} не подходит."),
    "over": ("The game is over before it starts.", "Игра окончена ещё до первого хода."),
    "more": ("Values not shown: {count}.", "Не показано значений: {count}."),
    "play": (
        "From {position}, {winner} wins after {moves}.",
        "Из {position} {winner} выигрывает так: {moves}.",
    ),
    "play, then gift": (
        "From {position}, {winner} wins after {moves}, since every reply loses.",
        "Из {position} {winner} выигрывает так: {moves}, и любой ответ соперника проигрывает.",
    ),
    "moves to": (
        "From {position}, the moves to a position of class {label}: {moves}.",
        "Ходы из {position} в позицию класса {label}: {moves}.",
    ),
    "no start": ("The rules give no such start.", "Такой начальной позиции по условию нет."),
    "some": ("some", "есть"),
    "one": ("one", "один"),
    "and": ("and", "и"),
    "or": ("or", "или"),
    "not": ("not", "не"),
    "given": (
        "{position} is {label}: {winner} wins without making a move.",
        "{position} — это {label}: {winner} выигрывает, не сделав ни одного хода.",
    ),
    "no bad move": (
        "From {position}, no move of Petya lets Vanya win at once.",
        "Из {position} у Пети нет хода, после которого Ваня сразу выигрывает.",
    ),
    "no play": (
        "From {position}, no play is won by move number {length}.",
        "Из {position} нет партии, выигранной ходом номер {length}.",
    ),
    "won": (
        "{position} is {label}: Petya wins by his move {moves} and cannot force it sooner.",
        "{position} — это {label}: Петя выигрывает своим {moves} ходом при любой игре Вани, "
        "а раньше выиграть наверняка не может.",
    ),
    "won at once": (
        "{position} is {label}: Petya wins with his first move.",
        "{position} — это {label}: Петя выигрывает первым ходом.",
    ),
    "lost at once": (
        "{position} is {label}: Vanya wins with his first move, whatever Petya does.",
        "{position} — это {label}: Ваня выигрывает первым ходом при любом ходе Пети.",
    ),
    "lost": (
        "{position} is {label}: Vanya wins by his move {moves} and cannot force it sooner.",
        "{position} — это {label}: Ваня выигрывает своим {moves} ходом или раньше при любой игре "
        "Пети, но выиграть раньше наверняка не может.",
    ),
    "drawn": (
        "{position} is {label}: neither player can force a win.",
        "{position} — это {label}: никто не может добиться победы.",
    ),
    "unsolved": (
        "From {position}, neither player can force a win in {moves} moves.",
        "Из {position} никто не может добиться победы за {moves} хода.",
    ),
    "stuck": ("There is no move.", "Ходов нет."),
    "wins": ("{player} wins", "{player} выиграл"),
    "repeat": ("as in another branch", "как в другой ветке"),
    "cut": ("not shown further", "дальше не показано"),
    "class": ("Class", "Класс"),
    "best move": ("Best move", "Лучший ход"),
    "bad move": ("Bad move", "Неудачный ход"),
    "a move": ("Move", "Ход"),
    "position": ("Position", "Позиция"),
    "shown": ("Only {ranges} is shown.", "Показано только {ranges}."),
    "question mark": (
        "? is not decided in {moves} moves of each player.",
        "? — исход не определён за {moves} хода каждого игрока.",
    ),
    "positions": ("Positions, for the player to move", "Позиции для того, кто ходит"),
    "strategy": ("How {player} wins from {position}", "Как {player} выигрывает из {position}"),
    "legend": (
        "Wk: the player to move wins by his move k. Lk: he loses to the opponent's move k. "
        "D: a draw.",
        "Обозначения: В1, В2, … — тот, кто ходит, выигрывает первым, вторым, … ходом; "
        "П1, П2, … — так выигрывает его соперник; Н — ничья.",
    ),
    "means first": ("Petya wins", "выигрывает Петя"),
    "means second": ("Vanya wins", "выигрывает Ваня"),
    "means draw": ("neither player can force a win", "ничья"),
    "means infinite": ("there is no finite answer", "конечного ответа нет"),
    "warning": ("Warning", "Внимание"),
    "lost heaps": ("Lost for the player to move: {heaps}", "Проигрышные позиции: {heaps}"),
    "bachet won": ("Petya wins: take {take}.", "Выигрывает Петя: нужно взять {take}."),
    "bachet lost": ("Vanya wins, whatever Petya takes.", "Выигрывает Ваня при любом ходе Пети."),
}
_ORDINALS = ("перв", "втор", "трет", "четвёрт", "пят", "шест", "седьм", "восьм", "девят", "десят")
_SOFT = {"ой": "ьей", "ую": "ью", "ым": "ьим"}  # the endings of «третий»
_SCHOOL_NAMES = str.maketrans("WLD", "ВПН")


def ordinal(number: int, ending: str) -> str:
    """A Russian ordinal number with this ending."""
    if not 0 < number <= len(_ORDINALS):
        return f"{number}-{ending[-1]}"
    return _ORDINALS[number - 1] + (_SOFT[ending] if number == 3 else ending)


class Voice:
    """Call it with the name of a phrase and the values for its gaps."""

    def __init__(self, lang: Language) -> None:
        if lang not in ("en", "ru"):
            raise InputError(f"the language is en or ru, not {lang!r}")
        self.russian = lang == "ru"

    def __call__(self, phrase: str, /, **values: object) -> str:
        return _PHRASES[phrase][self.russian].format(**values)

    def player(self, moves_made: int) -> str:
        return self(f"player {moves_made % 2}")

    def winner(self, outcome: Outcome, moves_made: int = 0) -> str:
        """Who wins a position of this class."""
        return self.player(moves_made + (outcome.result == "L"))

    def ordinal(self, number: int) -> str:
        """The number of a move, as in "by his move 2" or «своим вторым ходом»."""
        return ordinal(number, "ым") if self.russian else str(number)

    def move(self, text: str) -> str:
        """A move as the user wrote it, but a pass as a verb that can follow a player's name."""
        if text.lower() in ("pass", "пропуск"):
            return "пропускает ход" if self.russian else "passes"
        return text

    def label(self, name: object) -> str:
        """A class such as W1, under its school name in Russian."""
        return str(name).translate(_SCHOOL_NAMES) if self.russian and name != "BAD" else str(name)


RUSSIAN = Voice("ru")
