"""The figures of a solution: the strip or grid of positions, a tree, and the table of moves."""

import re
from collections.abc import Iterator
from dataclasses import replace

import htpy as h

from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.russian import ordinal
from stonefield.models.exam.words.voice import RUSSIAN, Voice
from stonefield.search.exam.classroom.markup import scrolling
from stonefield.search.exam.explaining.charts import PositionGrid, Strip
from stonefield.search.exam.explaining.labels import Label, label
from stonefield.search.exam.explaining.legend import (
    axis_title,
    cell_text,
    legend,
    move_name,
    shade,
    turn_title,
)
from stonefield.search.exam.solve.strategies import Analyst, Branch

_MOST_PLIES, _MOST_LINES = 6, 40  # what fits across a sheet, and down it


def class_name(kind: Label) -> str:
    return cell_text(kind, RUSSIAN)


def _figure(caption: str, *content: h.Node) -> h.Renderable:
    return h.figure[h.figcaption[caption], content]


def chart_html(task: Task, chart: Strip | PositionGrid, depth: int | None) -> h.Renderable:
    keys = [
        h.li[h.span(f".key.{shade(kind)}")[class_name(kind)], h.span[meaning]]
        for kind, meaning in legend(chart.labels, depth, RUSSIAN)
    ]
    if isinstance(chart, Strip):
        caption, body = f"Позиции по значениям {chart.name}", _strip(chart)
        if chart.name == "a":
            caption = "Позиции по числу камней в куче"
        marked = any(cell and cell.mark is not None for cell in chart.cells)
    else:
        caption, body, marked = "Позиции вокруг ответа", _grid(chart), bool(chart.marks)
    frame = "значение из ответа и номер задания" if task.unknowns else "начальная позиция"
    key = h.li[h.span(".key.marked"), h.span[frame]] if marked else None
    return _figure(f"{caption} (для того, кто ходит)", body, h.ul(".legend")[keys, key])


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
    def cell(y: int | None, x: int | None) -> h.Renderable:
        if y is None or x is None or (y, x) not in grid.cells:
            return h.td(".gap")
        kind, mark = grid.cells[y, x], grid.marks.get((y, x))
        caption = h.small[mark] if mark else None
        return h.td(class_=[shade(kind), {"marked": mark is not None}])[class_name(kind), caption]

    def head(number: int | None, scope: str) -> h.Renderable:
        return h.th(".gap")["…"] if number is None else h.th(scope=scope)[number]

    down, across = (axis_title(name, RUSSIAN) for name in grid.names)
    rows = [
        h.tr[h.th(".axis", rowspan=2)[down, " ↓"], h.th(".axis", colspan=99)[across, " →"]],
        h.tr[[head(x, "col") for x in grid.columns]],
        *[h.tr[head(y, "row"), [cell(y, x) for x in grid.columns]] for y in grid.rows],
    ]
    return scrolling("Таблица позиций", h.table(".grid")[rows])


def first_moves_html(analyst: Analyst, start: Position, depth: int | None) -> h.Renderable:
    """What each of Petya's moves leaves to Vanya."""
    task, children = analyst.task, analyst.game.children(start)
    first, second = task.players
    rows = [h.tr[h.th[f"Ход {first:gen}"], h.th["Позиция"], h.th[f"Теперь ходит {second}"]]]
    for child in children[:_MOST_LINES]:
        ((kind, meaning),) = legend([label(analyst, child, depth)], depth, RUSSIAN)
        said = f"{class_name(kind)}: {meaning}" if isinstance(kind, Outcome) else meaning
        move = move_name(task.name_move(start, child))
        rows.append(h.tr[h.td[move], h.td[task.show(child)], h.td[said]])
    which = "Первые" if len(children) > _MOST_LINES else "Все"
    caption = f"{which} ходы из позиции {task.show(start)}"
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
    own = len(branch.move + task.show(branch.position)) if branch.children else 0
    return max([own, *(_widest(task, child) for child in branch.children)])


def _ending(branch: Branch, ply: int, say: Voice) -> str:
    """Why a line of play stops here."""
    if branch.note == "end":
        return f"победа {say.winner(branch.outcome, ply):gen}"
    if branch.note == "repeat":
        return "далее как в другой ветке"
    return f"это {class_name(branch.outcome)}, далее не показано"


def tree_html(task: Task, root: Branch, caption: str, named_root: bool = True) -> h.Renderable:
    """Play runs from left to right, with a line for each way that it can end."""
    say = Voice("ru", task.players)

    def node(branch: Branch, ply: int) -> h.Renderable:
        over = branch.note == "end"
        kind = shade("end" if over else branch.outcome)
        unnamed = over or not (ply or named_root)
        name = None if unnamed else h.span(f".key.{kind}")[class_name(branch.outcome)]
        box = h.span(class_=["node", {"over": over}])[task.show(branch.position), name]
        move = h.span(".move")[move_name(branch.move)] if ply else None
        below = [node(child, ply + 1) for child in branch.children]
        rest = h.ul[below] if below else h.span(".note")[_ending(branch, ply, say)]
        return h.li[h.div(class_=["ply", {"open": bool(below)}])[move, box], rest]

    titles = [h.span[turn_title(ply, say)] for ply in range(_plies(root) + 1)]
    widest = _widest(task, root)
    narrow = widest <= 6
    fitting = 7 if narrow else 5  # columns
    looks = {"narrow": narrow, "broad": widest > 10, "deep": len(titles) > fitting}
    tree = h.div(class_=["tree", looks])[h.div(".turns")[titles], h.ul[node(root, 0)]]
    return _figure(caption, scrolling("Дерево игры", tree))


def moves_table_html(task: Task, root: Branch, caption: str) -> h.Renderable:
    """The table of the exam's own model answers: a column for each move of the game."""
    plies, say = _plies(root), Voice("ru", task.players)

    def rows(branch: Branch, ply: int, text: str) -> Iterator[list[h.Element]]:
        below = branch.children
        shown = h.b(".final")[text] if branch.note == "end" else text
        note = None if below else h.small(f".{branch.note}-note")[_ending(branch, ply, say)]
        own = [h.td(rowspan=_leaves(branch))[shown, note]]
        if not below:
            yield own + [h.td] * (plies - ply)
        for child in below:
            for row in rows(child, ply + 1, _arithmetic(task, branch.position, child)):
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


def _arithmetic(task: Task, before: Position, after: Branch) -> str:
    """A move with its sum: `14 × 2 = 28`, or `17 × 2 → (5, 34)`."""
    move, result = move_name(after.move), task.show(after.position)
    heaps = list(zip(task.heaps(before), task.heaps(after.position), strict=True))
    changed = [(old, new) for old, new in heaps if old != new]
    plain = re.fullmatch(r"[^\W\d]?\s*([+−×÷])\s*(\d+)", move)
    if not plain or len(changed) != 1:
        return f"{move} → {result}" if move else result
    old, new = changed[0]
    sign, amount = plain.groups()
    exact = len(heaps) == 1 and (sign != "÷" or old == new * int(amount))
    return f"{old} {sign} {amount} {'=' if exact else '→'} {result}"


def outcome_text(outcome: Outcome | None, task: Task) -> str:
    """The class of a start, and what it means."""
    if outcome is None:
        return "за первые ходы никто не может обеспечить себе победу, а дальше игра слишком велика"
    meaning = winner_text(outcome, task)
    return meaning if outcome.moves is None else f"это {class_name(outcome)}: {meaning}"


def winner_text(outcome: Outcome, task: Task) -> str:
    if outcome.moves is None:
        return "выигрышной стратегии нет ни у одного из игроков"
    winner = Voice("ru", task.players).winner(outcome)
    if not outcome.moves:
        return f"{winner} выигрывает, не сделав ни одного хода"
    move = ordinal(outcome.moves, "ым")
    if outcome.moves > 1:
        move = f"не позже чем {move}"
    return f"{winner} выигрывает {move} ходом"
