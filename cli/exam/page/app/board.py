"""The HTML of a match: the choice of a start, the heaps, the moves and the result."""

from collections.abc import Iterator

import htpy as h

from stonefield.cli.exam.page.app.exercises import Exercise, ExerciseItem
from stonefield.cli.exam.page.app.matches import Match, Mistake
from stonefield.cli.exam.page.app.views import field, focusable, form
from stonefield.models.exam.game import Position
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.rules import ending_text, range_text, rules_text
from stonefield.models.exam.words.russian import ordinal
from stonefield.models.exam.words.voice import RUSSIAN
from stonefield.search.exam.classroom.markup import unbroken
from stonefield.search.exam.explaining.legend import move_name

_MOST_BUTTONS, _MOST_STONES = 24, 120


def setup(exercise: Exercise, chosen: Values) -> Iterator[h.Renderable]:
    """A form for each different game of the exercise."""
    games: dict[str, list[int]] = {}
    for index, item in enumerate(exercise.items):
        games.setdefault(rules_text(item.task), []).append(index)
    for rules, indexes in games.items():
        items = [exercise.items[index] for index in indexes]
        unknowns = items[0].task.unknowns
        values = chosen if len(games) == 1 and len(chosen) == len(unknowns) else _start(items)
        inputs = [
            h.label[range_text(name, span), field(name, value, inputmode="numeric")]
            for (name, span), value in zip(unknowns.items(), values, strict=True)
        ]
        players = items[0].task.players
        title = ", ".join(item.title for item in items) if len(games) > 1 else None
        yield form(
            ".question",
            "begin",
            h.h3[title or "Сыграйте против программы"],
            h.p(".tip")[f"Выберите начало игры и за кого играть. Первым ходит {players.first}."],
            h.div(".row.starts")[inputs],
            h.div(".row")[
                [
                    h.button(".main", name="side", value=side)[f"Играть за {player:acc}"]
                    for side, player in enumerate(players)
                ]
            ],
            _rules(rules),
            question=indexes[0],
        )


def _start(items: list[ExerciseItem]) -> Values:
    """A start that is worth playing: that of task 20, or of the question nearest to it."""
    found = [item.answer.starts[0] for item in items if item.answer.starts]
    if found:
        return found[len(found) // 2]
    return tuple(span.low for span in items[0].task.unknowns.values())


def board(item: ExerciseItem, match: Match) -> Iterator[h.Renderable]:
    task, position = item.task, match.line[-1]
    last = f"{_played(task, match, len(match.line) - 2)}. " if len(match.line) > 1 else ""
    if match.winner is None:
        status = f"Ваш ход, {task.players[match.side]}"
    else:
        status = "Вы выиграли!" if match.winner == match.side else "Вы проиграли"
    yield h.h3(".turn", focusable("turn"))[h.small[last], status]
    yield h.div(".heaps")[[_heap(size) for size in task.heaps(position)]]
    mistake = match.mistake()
    if match.winner is None:
        yield _moves(task, match)
        yield h.p(".tip")[ending_text(task)]
        yield h.details[h.summary["Подсказка"], _hint(task, match, mistake)]
    else:
        yield from _review(task, match, mistake)
    if len(match.line) > 1:
        yield _record(task, match, mistake if match.winner is not None else None)
    own = range(match.side, len(match.line) - 1, 2)
    undo = _back("Отменить ход", own[-1]) if own else None
    yield h.div(".row")[undo, form("", "leave", h.button(".small")["Новая партия"])]
    yield _rules(rules_text(item.task))


def _rules(text: str) -> h.Renderable:
    return h.details[h.summary["Правила"], h.p[unbroken(text)]]


def _heap(size: int) -> h.Renderable:
    stones = [h.i] * size if size <= _MOST_STONES else None
    return h.div(".heap")[h.b[size], h.div(aria_hidden="true")[stones]]


def _step(task: Task, position: Position, child: Position) -> str:
    reached = f" → {task.show(child)}".replace(" ", "\N{NO-BREAK SPACE}")
    return move_name(RUSSIAN.move(task.name_move(position, child))) + reached


def _played(task: Task, match: Match, ply: int) -> str:
    return f"{task.players[ply % 2]}: {_step(task, *match.line[ply : ply + 2])}"


def _back(label: str, ply: int, look: str = ".small") -> h.Renderable:
    return form("", "back", h.button(look)[label], ply=ply)


def _moves(task: Task, match: Match) -> h.Renderable:
    choices, position = match.choices, match.line[-1]
    if len(choices) > _MOST_BUTTONS:
        example = f"например, {task.show(choices[0]).strip('()')}"
        typed = h.label["Сколько камней станет", field("to", "", placeholder=example)]
        return form(".row", "move", typed, h.button(".main")["Сделать ход"])
    buttons = [
        h.button(name="to", value=" ".join(map(str, child)))[_step(task, position, child)]
        for child in choices
    ]
    return form(".choices", "move", buttons)


def _hint(task: Task, match: Match, mistake: Mistake | None) -> Iterator[h.Node]:
    position = match.line[-1]
    outcome = match.analyst.known_outcome(position)
    if outcome is None:
        yield h.p["Близкой победы нет ни у кого, а дальше игра слишком велика для расчёта."]
        return
    move = _step(task, position, match.analyst.best_move(position))
    advice = {
        "W": f"У вас есть выигрыш. Быстрее всего: {move}.",
        "L": f"При верной игре соперника вы проиграете. Самая долгая защита: {move}.",
        "D": f"Выиграть наверняка нельзя, но и не проиграть можно: {move}.",
    }
    yield h.p[f"{task.show(position)} — это {RUSSIAN.label(outcome)}. ", advice[outcome.result]]
    if mistake:
        yield h.p[_blame(task, match, mistake)]


def _review(task: Task, match: Match, mistake: Mistake | None) -> Iterator[h.Renderable]:
    first = match.analyst.known_outcome(match.line[0])
    if match.winner == match.side:
        made = len(match.line[match.side + 1 :: 2])
        praise = "Отличная партия."
        if first and first.moves and made > first.moves:
            praise = f"Можно было выиграть быстрее: {ordinal(first.moves, 'ым')} ходом или раньше."
        yield h.p(".notice.right")[praise]
    elif mistake:
        yield h.p(".notice.wrong")[_blame(task, match, mistake)]
        yield h.div(".row")[_back("Вернуться к этому ходу", mistake.ply, ".main")]
    elif (given := match.analyst.known_outcome(match.line[match.side])) and given.result == "L":
        winner = task.players[1 - match.side]
        text = f"Ошибки не было: с такого начала {winner} выигрывает при любой игре соперника."
        yield h.p(".notice")[text, " Поменяйтесь местами и найдите, как."]
    else:
        yield h.p(".notice")["Игра слишком велика, чтобы найти в этой партии ошибку."]


def _blame(task: Task, match: Match, mistake: Mistake) -> Iterator[h.Node]:
    position, child = match.line[mistake.ply : mistake.ply + 2]
    before, after = map(match.analyst.known_outcome, (position, child))
    assert after is not None
    move = f"{ordinal(mistake.ply // 2 + 1, 'ым')} ходом: {_step(task, position, child)}."
    if before is None or mistake.better is None:
        yield h.b[f"В проигрышную для себя позицию вы пришли {move}"]
        yield " Был ли ход лучше, неизвестно: игра слишком велика для расчёта."
        return
    if after.result == "D":
        yield h.b[f"Выигрыш вы упустили {move}"]
    else:
        yield h.b[f"Решающую ошибку вы сделали {move}"]
        yield f" Эта позиция выигрышная для соперника: {RUSSIAN.label(after)}."
    kept = "К победе вёл" if before.result == "W" else "Ничью сохранял"
    yield f" {kept} ход {_step(task, position, mistake.better)}."


def _record(task: Task, match: Match, mistake: Mistake | None) -> h.Renderable:
    moves = []
    for ply in range(len(match.line) - 1):
        text = _played(task, match, ply)
        if mistake and mistake.better and ply == mistake.ply:
            moves.append(h.li(".lost")[text, " — ошибка"])
        else:
            moves.append(h.li[text])
    return h.div(".record")[f"Начало: {task.show_start(match.line[0])}", h.ol[moves]]
