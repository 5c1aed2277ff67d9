"""What was understood, as a game file and in plain Russian."""

from typing import NamedTuple

from stonefield.models.exam.statements.statement import Asked
from stonefield.models.exam.statements.syntax.facts import Said

SaidSettings = dict[str, list[Said]]

_LINES = {
    "start": "Камней в начале: {}",
    "range": "Значения: {}",
    "start-if": "Условие на начало: {}",
    "moves": "Ходы: {}",
    "opening": "Первым ходом можно только: {}",
    "no-repeat": "Нельзя повторять {}",
    "allowed": "Ход возможен, только если после него {}",
    "end": "Игра кончается, когда {}",
    "win-if": "Сделавший последний ход выигрывает, если {}, а иначе проигрывает",
    "misere": "Сделавший последний ход {}",
    "stuck": "Кто не может сделать ход, тот {}",
    "counting": "Счёт ходов: {}",
}


class Section(NamedTuple):
    """The whole game of one question."""

    settings: SaidSettings
    asked: Asked | None


def _shared(sections: list[Section]) -> SaidSettings:
    """The settings on which all questions agree. A range goes with its start."""
    first = sections[0].settings
    keys = {key for key in first if all(x.settings.get(key) == first[key] for x in sections)}
    if "start" not in keys:
        keys -= {"range", "start-if"}
    return {key: first[key] for key in keys}


def _own(section: Section, shared: SaidSettings) -> SaidSettings:
    return {key: said for key, said in section.settings.items() if key not in shared}


def game_file(sections: list[Section]) -> str:
    def lines(settings: SaidSettings) -> list[str]:
        return [
            f"{key}: {', '.join(x for x, _ in settings[key])}" for key in _LINES if key in settings
        ]

    text = lines(shared := _shared(sections))
    for section in sections:
        if section.asked:
            text += ["", f"[{section.asked.heading}]", *lines(_own(section, shared))]
            text.append(f"ask: {section.asked.ask}")
    return "".join(f"{line}\n" for line in text)


def account(sections: list[Section], names: tuple[str, ...]) -> str:
    def lines(settings: SaidSettings) -> list[str]:
        said = [
            x.format("; ".join(y for _, y in settings[key]))
            for key, x in _LINES.items()
            if key in settings
        ]
        if "end" in settings and not {"win-if", "misere"} & sections[0].settings.keys():
            said.append("Сделавший последний ход выигрывает")
        return [f"{line}." for line in said]

    renamed = "" if names == ("Петя", "Ваня") else " (в разборе они зовутся Петя и Ваня)"
    text = [f"Первый ход делает {names[0]}, второй — {names[1]}{renamed}."]
    text += lines(shared := _shared(sections))
    for section in sections:
        assert section.asked is not None
        title = "Задание" if section.asked.heading in ("19", "20", "21") else "Вопрос"
        text.append(f"{title} {section.asked.heading}: {section.asked.words}.")
        text += [f"  {line}" for line in lines(_own(section, shared))]
    return "\n".join(text)
