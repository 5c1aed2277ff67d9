"""The figures of a solution: the strip or grid of positions, a tree, and the table of moves."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import htpy as h

from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.rules import special_rules
from stonefield.models.exam.words.russian import ordinal
from stonefield.models.exam.words.voice import RUSSIAN, Voice
from stonefield.search.exam.classroom.markup import scrolling
from stonefield.search.exam.explaining.charts import PositionGrid, Strip
from stonefield.search.exam.explaining.labels import Label, label
from stonefield.search.exam.explaining.legend import (
    axis_title,
    bans,
    cell_text,
    legend,
    move_name,
    shade,
    turn_title,
)
from stonefield.search.exam.solve.strategies import Analyst, Branch

_MOST_PLIES, _MOST_LINES = 6, 40  # what fits across a sheet, and down it
_MOST_REPLIES = 8  # in one cell
_PHONE_COLUMNS = 7  # of a grid


def class_name(kind: Label) -> str:
    return cell_text(kind, RUSSIAN)


def has_bans(task: Task) -> bool:
    """Whether earlier play can bar a move."""
    return bool({"no_repeat", "uses"} & special_rules(task).keys())


def _figure(caption: str, *content: h.Node) -> h.Renderable:
    return h.figure[h.figcaption[caption], content]


def _keys(labels: Iterable[Label], depth: int | None) -> list[h.Element]:
    return [
        h.li[h.span(f".key.{shade(kind)}")[class_name(kind)], h.span[meaning]]
        for kind, meaning in legend(labels, depth, RUSSIAN)
    ]


def legend_html(root: Branch) -> h.Renderable:
    """What the classes in a tree mean."""

    def labels(branch: Branch) -> Iterator[Label]:
        if branch.note != "end" and branch.outcome.moves is not None:
            yield branch.outcome
        for child in branch.children:
            yield from labels(child)

    return h.ul(".legend")[_keys(labels(root), None)]


def chart_html(task: Task, chart: Strip | PositionGrid, depth: int | None) -> h.Renderable:
    if isinstance(chart, Strip):
        caption, body = f"Позиции по значениям {chart.name}", _strip(chart)
        if chart.name == "a":
            caption = "Позиции по числу камней в куче"
        marked = any(cell and cell.mark is not None for cell in chart.cells)
    else:
        caption, body, marked = "Позиции вокруг ответа", _grid(chart), bool(chart.marks)
    frame = "значение из ответа и номер задания" if task.unknowns else "начальная позиция"
    key = h.li[h.span(".key.marked"), h.span[frame]] if marked else None
    if has_bans(task):
        caption += " в начале игры, пока ни один ход не запрещён"
    keys = h.ul(".legend")[_keys(chart.labels, depth), key]
    return _figure(f"{caption} (для того, кто ходит)", body, keys)


def _strip(strip: Strip) -> h.Renderable:
    cells = []
    for cell in strip.cells:
        if cell is None:
            cells.append(h.li(".gap")["…"])
            continue
        values, marked = cell.values, cell.mark is not None
        number = f"{values[0]} … {values[-1]}" if len(values) > 1 else values[0]
        box = h.span(class_=["cell", shade(cell.label), {"marked": marked}])[class_name(cell.label)]
        cells.append(h.li[h.span(".number")[number], box, h.span(".mark")[cell.mark]])
    return h.ol(".strip")[cells]


def _grid(grid: PositionGrid) -> h.Renderable:
    def cell(y: int | None, x: int | None, look: str) -> h.Renderable:
        if y is None or x is None or (y, x) not in grid.cells:
            return h.td(class_=["gap", look])
        kind, mark = grid.cells[y, x], grid.marks.get((y, x))
        box = h.td(class_=[shade(kind), look, {"marked": mark is not None}])
        return box[class_name(kind), h.small[mark] if mark else None]

    def head(number: int | None, scope: str, look: str = "") -> h.Renderable:
        if number is None:
            return h.th(class_=["gap", look])["…"]
        return h.th(class_=[look], scope=scope)[number]

    down, across = (axis_title(name, RUSSIAN) for name in grid.names)
    columns = list(_columns(grid))
    rows = [
        h.tr[h.th(".axis", rowspan=2)[down, " ↓"], h.th(".axis", colspan=99)[across, " →"]],
        h.tr[[head(x, "col", look) for x, look in columns]],
        *[h.tr[head(y, "row"), [cell(y, *column) for column in columns]] for y in grid.rows],
    ]
    return scrolling("Таблица позиций", h.table(".grid")[rows])


def _columns(grid: PositionGrid) -> Iterator[tuple[int | None, str]]:
    """Each with its look. A phone hides those far from the answers, and has gaps of its own."""
    values = [x for x in grid.columns if x is not None]
    marked = {x for _, x in grid.marks} or set(values[:1])
    nearest = sorted(values, key=lambda x: (min(abs(x - mark) for mark in marked), -x))
    kept = nearest[: max(_PHONE_COLUMNS, len(marked))]
    for is_kept, run in groupby(grid.columns, kept.__contains__):
        yield from ((x, "" if is_kept else "not-on-phone") for x in run)
        if not is_kept:
            yield None, "only-on-phone"


def first_moves_html(analyst: Analyst, start: Position, depth: int | None) -> h.Renderable:
    """Who wins after each first move, looking `depth` moves past it, or to the end."""
    task = analyst.task

    def said(child: Position) -> str:
        if isinstance(kind := label(analyst, child, depth), Outcome):
            return winner_text(kind, task, made=1)
        return "за три своих хода никто не может обеспечить победу"

    return _after_each_move(task, start, "Что будет при правильной игре", said)


def replies_html(task: Task, start: Position) -> h.Renderable:
    """Where the second player can go after each first move, if no reply wins at once."""

    def said(child: Position) -> str:
        replies = [task.show(reply) for reply in task.game.children(child)]
        more = ["…"] if replies[_MOST_REPLIES:] else []
        return f"нет, может получить только {', '.join(replies[:_MOST_REPLIES] + more)}"

    return _after_each_move(task, start, f"Может ли {task.players.second} сразу выиграть?", said)


def _after_each_move(
    task: Task, start: Position, title: str, said: Callable[[Position], str]
) -> h.Renderable:
    first, children = task.players.first, task.game.children(start)
    rows = [h.tr[h.th[f"Ход {first:gen}"], h.th[title]]]
    for child in children[:_MOST_LINES]:
        rank = task.game.leaf_rank(child)
        text = said(child) if rank is None else _end_text(task, child, Outcome.of_rank(rank), 1)
        rows.append(h.tr[h.td[step_text(task, start, child, 0)], h.td[text]])
    which = "Первые" if len(children) > _MOST_LINES else "Все"
    caption = f"{which} ходы из позиции {task.show_start(start)}"
    return _figure(caption, scrolling(f"Ходы {first:gen}", h.table[rows]))


def pruned(root: Branch) -> Branch:
    """A strategy whole if it fits on a sheet, or else up to the winner's first or second move."""

    def cut(branch: Branch, plies: int) -> Branch:
        if plies == 0 and branch.children:
            return replace(branch, children=[], note="cut")
        return replace(branch, children=[cut(child, plies - 1) for child in branch.children])

    if _plies(root) <= _MOST_PLIES and _leaves(root) <= _MOST_LINES:
        return root
    return cut(root, 3 if root.mover_wins else 2)


def _plies(branch: Branch) -> int:
    return 1 + max(map(_plies, branch.children), default=-1)


def _leaves(branch: Branch) -> int:
    return sum(map(_leaves, branch.children)) or 1


def _widest(task: Task, branch: Branch) -> int:
    """The most characters in a position that play goes on from, with its move."""
    moves = [(_move_text(task, branch.position, x.position), x) for x in branch.children]
    widths = [len(move + task.show(child.position)) for move, child in moves if child.children]
    return max([len(task.show(branch.position)), *widths, *(_widest(task, x) for _, x in moves)])


def ban_texts(task: Task, position: Position, made: int) -> list[str]:
    return [move_name(ban) for ban in bans(task, position, made, Voice("ru", task.players))]


def ban_clause(task: Task, position: Position, made: int) -> str:
    """All its bans, in full words for a sentence."""
    return ", а ".join(ban_texts(task, position, made)).replace(" нельзя ", " нельзя ходить ")


def _bans(task: Task, position: Position, made: int) -> list[h.Element]:
    return [h.small(".ban")[ban] for ban in ban_texts(task, position, made)]


def _end_text(task: Task, position: Position, outcome: Outcome, ply: int) -> str:
    """Who has won, and why if it is not the player who has just ended the game."""
    winner = f"победа {Voice('ru', task.players).winner(outcome, ply):gen}"
    if task.game.final_rank(position) is None:
        return f"ходов нет, {winner}"
    return f"ход проигрывает, {winner}" if outcome.result == "W" else winner


def _ending(task: Task, branch: Branch, ply: int) -> str:
    """Why a line of play stops here."""
    if branch.note == "end":
        return _end_text(task, branch.position, branch.outcome, ply)
    if branch.note == "repeat":
        return "далее как в другой ветке"
    return f"это {class_name(branch.outcome)}, далее не показано"


def tree_html(task: Task, root: Branch, caption: str, named_root: bool = True) -> h.Renderable:
    """Play runs from left to right, with a line for each way that it can end."""
    say = Voice("ru", task.players)

    def node(branch: Branch, ply: int, made: str = "") -> h.Renderable:
        over = branch.note == "end"
        kind = shade("end" if over else branch.outcome)
        unnamed = over or not (ply or named_root)
        name = None if unnamed else h.span(f".key.{kind}")[class_name(branch.outcome)]
        position = h.span[task.show(branch.position), _bans(task, branch.position, ply)]
        box = h.span(class_=["node", {"over": over}])[position, name]
        move = h.span(".move")[made] if ply else None
        below = [
            node(child, ply + 1, _move_text(task, branch.position, child.position))
            for child in branch.children
        ]
        rest = h.ul[below] if below else h.span(".note")[_ending(task, branch, ply)]
        return h.li[h.div(class_=["ply", {"open": bool(below)}])[move, box], rest]

    titles = [h.span[turn_title(ply, say)] for ply in range(_plies(root) + 1)]
    widest = _widest(task, root)
    narrow = widest <= 6 and not has_bans(task)
    fitting = 7 if narrow else 5  # columns
    looks = {
        "narrow": narrow,
        "broad": widest > 10 or has_bans(task),
        "deep": len(titles) > fitting,
    }
    tree = h.div(class_=["tree", looks])[h.div(".turns")[titles], h.ul[node(root, 0)]]
    return _figure(caption, scrolling("Дерево игры", tree))


def moves_table_html(task: Task, root: Branch, caption: str) -> h.Renderable:
    """The table of the exam's own model answers: a column for each move of the game."""
    plies, say = _plies(root), Voice("ru", task.players)

    def rows(branch: Branch, ply: int, text: str) -> Iterator[list[h.Element]]:
        below = branch.children
        shown = h.b(".final")[text] if branch.note == "end" else text
        note = None if below else h.small(f".{branch.note}-note")[_ending(task, branch, ply)]
        own = [h.td(rowspan=_leaves(branch))[shown, _bans(task, branch.position, ply), note]]
        if not below:
            yield own + [h.td] * (plies - ply)
        for child in below:
            for row in rows(child, ply + 1, _arithmetic(task, branch.position, child.position)):
                yield own + row
                own = []

    def title(ply: int) -> h.Renderable:
        if not ply:
            return h.th[turn_title(ply, say)]
        by_petya, petya_wins = ply % 2 == 1, root.outcome.result == "W"
        which = "по стратегии" if by_petya == petya_wins else "все ходы"
        return h.th[turn_title(ply, say), h.small[which]]

    head = h.thead[h.tr[[title(ply) for ply in range(plies + 1)]]]
    body = [h.tr[row] for row in rows(root, 0, task.show(root.position))]
    return _figure(caption, scrolling("Таблица ходов", h.table(".moves")[head, body]))


def _move_text(task: Task, before: Position, after: Position, with_heap: bool = False) -> str:
    """A move such as `×2`. Among several heaps it begins with the one it changes: `17 × 2`."""
    move = move_name(RUSSIAN.move(task.name_move(before, after)))
    heaps = list(zip(task.heaps(before), task.heaps(after), strict=True))
    changed = [old for old, new in heaps if old != new]
    plain = re.fullmatch(r"[^\W\d]?\s*([+−×÷])\s*(\d+)", move)
    if plain and len(changed) == 1 and (with_heap or len(heaps) > 1):
        return f"{changed[0]} {plain[1]} {plain[2]}"
    return move


def step_text(task: Task, before: Position, after: Position, made: int | None = None) -> str:
    """A move with where it leads. If it follows `made` moves, also with the bans there."""
    step = f"{_move_text(task, before, after)} → {task.show(after)}".lstrip()
    if len(step) < 30:
        step = step.replace(" ", "\N{NO-BREAK SPACE}")
    barred = "" if made is None else ban_clause(task, after, made + 1)
    return f"{step} (теперь {barred})" if barred else step


def _arithmetic(task: Task, before: Position, after: Position) -> str:
    """A move with its sum: `14 × 2 = 28`, or `17 × 2 → (5, 34)`. Only the arrow can break it."""
    move, result = _move_text(task, before, after, with_heap=True), task.show(after)
    is_a_sum = len(task.heaps(before)) == 1 and move != _move_text(task, before, after)
    is_rounded = is_a_sum and "÷" in move and before[0] != after[0] * int(move.split()[-1])
    sides = [move, f"{'=' if is_a_sum and not is_rounded else '→'} {result}"] if move else [result]
    return " ".join(side.replace(" ", "\N{NO-BREAK SPACE}") for side in sides)


def winner_text(outcome: Outcome, task: Task, made: int = 0) -> str:
    """Who wins, and by which move, in a position that the first player has `made` 0 or 1 to."""
    if outcome.moves is None:
        return "выигрышной стратегии нет ни у одного из игроков"
    winner = Voice("ru", task.players).winner(outcome, made)
    number = outcome.moves + made if outcome.result == "L" else outcome.moves
    if not number:
        return f"{winner} выигрывает, не сделав ни одного хода"
    move = ordinal(number, "ым")
    if number > 1:
        move = f"не позже чем {move}"
    return f"{winner} выигрывает {move} ходом"
