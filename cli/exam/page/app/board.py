"""The HTML of a match: the choice of a start, the heaps, the moves and the result."""

from collections.abc import Iterator

import htpy as h

from stonefield.cli.exam.page.app.exercises import Exercise, ExerciseItem
from stonefield.cli.exam.page.app.matches import Match, Mistake
from stonefield.cli.exam.page.app.views import field, focusable, form
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.rules import ending_text, range_text, rules_text, special_rules
from stonefield.models.exam.words.russian import ordinal
from stonefield.search.exam.classroom.figures import ban_clause, step_text
from stonefield.search.exam.classroom.markup import unbroken
from stonefield.search.exam.classroom.reasons import Reasons

_MOST_BUTTONS, _MOST_STONES = 24, 120


def setup(exercise: Exercise, chosen: Values) -> Iterator[h.Renderable]:
    """A form for each different game of the exercise. Its boxes give no answer away."""
    games = _games(exercise)
    for rules, items in games.items():
        first, unknowns = items[0], items[0].task.unknowns
        values = dict(zip(unknowns, chosen, strict=False)) if len(games) == 1 else {}
        inputs = []
        for name, span in unknowns.items():
            box = field(name, values.get(name, ""), id=_box_id(first, name), inputmode="numeric")
            inputs.append(h.label[range_text(name, span), box])
        players = first.task.players
        title = ", ".join(item.title for item in items) if len(games) > 1 else None
        sides = [
            h.button(".main", name="side", value=side)[f"Играть за {player:acc}"]
            for side, player in enumerate(players)
        ]
        names = " и ".join(unknowns)
        suggest = h.button(".small", name="action", value="suggest")[f"Взять {names} из ответа"]
        what = f"Впишите {names} и выберите" if unknowns else "Выберите"
        yield form(
            ".question",
            "begin",
            h.h3[title or "Сыграйте против программы"],
            h.p(".tip")[f"{what}, за кого играть. Первым ходит {players.first}."],
            h.div(".row.starts")[inputs],
            h.div(".row")[sides],
            h.div(".row")[suggest] if unknowns and suggestion(exercise, first) else None,
            _rules(rules),
            question=exercise.items.index(first),
        )


def _games(exercise: Exercise) -> dict[str, list[ExerciseItem]]:
    """The questions about each game, by its rules."""
    games: dict[str, list[ExerciseItem]] = {}
    for item in exercise.items:
        games.setdefault(rules_text(item.task), []).append(item)
    return games


def _box_id(item: ExerciseItem, name: str) -> str:
    return f"start-{item.key}-{name}"


def suggestion(exercise: Exercise, first: ExerciseItem) -> dict[str, str]:
    """A start that is worth playing, by its boxes: that of task 20, or of the nearest question."""
    items = _games(exercise)[rules_text(first.task)]
    found = [item.answer.starts[0] for item in items if item.answer.starts]
    values = zip(first.task.unknowns, found[len(found) // 2], strict=True) if found else ()
    return {_box_id(first, name): str(value) for name, value in values}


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
        if bans := ban_clause(task, position, match.turn):
            yield h.p(".barred")[f"Сейчас {bans}."]
        yield _moves(item, match)
        yield h.p(".tip")[_limits(task), ending_text(task)]
        yield h.details[h.summary["Подсказка"], _hint(task, match, mistake)]
    else:
        yield h.p(".ending")[_ending(task, match)]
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


def _limits(task: Task) -> Iterator[str]:
    """The rules that take moves away."""
    for rule, clause in special_rules(task).items():
        if rule in ("no_repeat", "uses", "opening", "allowed"):
            yield f"{clause[0].upper()}{clause[1:]}. "


def _ending(task: Task, match: Match) -> str:
    """The rule by which the match is won."""
    mover, last = task.players[match.turn], task.players[1 - match.turn]
    if task.game.final_rank(match.line[-1]) is None:
        fate = "выигрывает" if match.winner == match.turn else "проигрывает"
        return f"У {mover:gen} нет хода, а игрок без хода {fate}."
    if match.winner != match.turn:
        return f"Ход {last:gen} заканчивает игру победой."
    rules = special_rules(task)
    return f"Ход {last:gen} заканчивает игру, но {rules.get('win_if') or rules['misere']}."


def _played(task: Task, match: Match, ply: int) -> str:
    return f"{task.players[ply % 2]}: {step_text(task, *match.line[ply : ply + 2])}"


def _back(label: str, ply: int, look: str = ".small") -> h.Renderable:
    return form("", "back", h.button(look)[label], ply=ply)


def _moves(item: ExerciseItem, match: Match) -> h.Renderable:
    task, choices, position = item.task, match.choices, match.line[-1]
    if len(choices) > _MOST_BUTTONS:
        example = f"например, {task.show(choices[0]).strip('()')}"
        box = field("to", "", id=f"to-{item.key}-{hash(match.line)}", placeholder=example)
        typed = h.label["Сколько камней станет", box]
        return form(".row", "move", typed, h.button(".main")["Сделать ход"])
    buttons = []
    for child in choices:  # a line may break before the arrow, and never inside a number
        label = step_text(task, position, child).replace("\N{NO-BREAK SPACE}→", " →")
        buttons.append(h.button(name="to", value=" ".join(map(str, child)))[label])
    return form(".choices", "move", buttons)


def _hint(task: Task, match: Match, mistake: Mistake | None) -> Iterator[h.Node]:
    position = match.line[-1]
    outcome = match.analyst.known_outcome(position)
    if outcome is None:
        near = "В ближайшие ходы никто не может обеспечить победу"
        yield h.p[f"{near}, а считать дальше программа не может: слишком много вариантов."]
        return
    move = step_text(task, position, match.analyst.best_move(position))
    lead, advice = {
        "W": ("У вас есть выигрыш", ""),
        "L": ("Позиция для вас проигрышная", f" Самая долгая защита: {move}."),
        "D": ("Гарантировать победу нельзя", f" Чтобы не проиграть, ходите {move}."),
    }[outcome.result]
    if outcome.result == "L" and all(task.game.leaf_rank(x) for x in match.choices):
        advice = ""  # every move loses at once
    yield h.p[f"{lead}: {_outlook(match, len(match.line) - 1)}.{advice}"]
    if mistake:
        yield h.p[_blame(task, match, mistake)]


def _outlook(match: Match, ply: int) -> str:
    return Reasons(match.analyst).outlook(match.line[ply], ply)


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
        outlook, winner = _outlook(match, 0 if first else match.side), task.players[1 - match.side]
        advice = f"Сыграйте за {winner:acc} и найдите выигрышную стратегию."
        yield h.p(".notice")[f"Ошибки не было: в этой начальной позиции {outlook}. {advice}"]
    else:
        yield h.p(".notice")["Игра слишком велика, чтобы найти в этой партии ошибку."]


def _blame(task: Task, match: Match, mistake: Mistake) -> Iterator[h.Node]:
    position, child = match.line[mistake.ply : mistake.ply + 2]
    before, after = map(match.analyst.known_outcome, (position, child))
    assert after is not None
    move = f"{ordinal(mistake.ply // 2 + 1, 'ым')} ходом: {step_text(task, position, child)}."
    if before is None or mistake.better is None:
        yield h.b[f"В проигрышную для себя позицию вы пришли {move}"]
        yield " Был ли ход лучше, неизвестно: игра слишком велика для расчёта."
        return
    if after.result == "D":
        yield h.b[f"Выигрыш вы упустили {move}"]
    else:
        yield h.b[f"Решающую ошибку вы сделали {move}"]
        if task.game.leaf_rank(child) is None:
            yield f" После этого {_outlook(match, mistake.ply + 1)}."
    kept = "К победе вёл" if before.result == "W" else "Ничью сохранял"
    yield f" {kept} ход {step_text(task, position, mistake.better)}."


def _record(task: Task, match: Match, mistake: Mistake | None) -> h.Renderable:
    moves = []
    for ply in range(len(match.line) - 1):
        text = _played(task, match, ply)
        if mistake and mistake.better and ply == mistake.ply:
            moves.append(h.li(".lost")[text, " — ошибка"])
        else:
            moves.append(h.li[text])
    return h.div(".record")[f"Начало: {task.show_start(match.line[0])}", h.ol[moves]]
