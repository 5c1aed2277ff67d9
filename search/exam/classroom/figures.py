"""The figures of a solution: the strip or grid of positions, a tree, and the table of moves."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from stonefield.models.exam.game import Outcome, Position
from stonefield.models.exam.task import Task
from stonefield.models.exam.words.voice import RUSSIAN, ordinal
from stonefield.search.exam.classroom.markup import Content, Html, join, scrolling, tag
from stonefield.search.exam.explaining.charts import Grid, Label, Strip, label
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


def _figure(caption: str, *content: Content) -> Html:
    return tag("figure", tag("figcaption", caption), *content)


def chart_html(task: Task, chart: Strip | Grid, depth: int | None) -> Html:
    keys = (
        tag("li", tag(f"span.key.{shade(kind)}", class_name(kind)), tag("span", meaning))
        for kind, meaning in legend(chart.labels, depth, RUSSIAN)
    )
    if isinstance(chart, Strip):
        caption, body = f"Позиции по значениям {chart.name}", _strip(chart)
        if chart.name == "a":
            caption = "Позиции по числу камней в куче"
        marked = any(cell and cell.mark is not None for cell in chart.cells)
    else:
        caption, body, marked = "Позиции вокруг ответа", _grid(chart), bool(chart.marks)
    frame = "значение из ответа и номер задания" if task.unknowns else "начальная позиция"
    key = tag("li", tag("span.key.marked"), tag("span", frame)) if marked else None
    return _figure(f"{caption} (для того, кто ходит)", body, tag("ul.legend", keys, key))


def _strip(strip: Strip) -> Html:
    cells = []
    for cell in strip.cells:
        if cell is None:
            cells.append(tag("li.gap", "…"))
            continue
        values, marked = cell.values, "marked" * (cell.mark is not None)
        number = f"{values[0]} … {values[-1]}" if values[1:] else values[0]
        box = tag(f"span.cell.{shade(cell.label)}.{marked}", class_name(cell.label))
        cells.append(tag("li", tag("span.number", number), box, tag("span.mark", cell.mark)))
    return tag("ol.strip", cells)


def _grid(grid: Grid) -> Html:
    def cell(y: int | None, x: int | None) -> Html:
        if y is None or x is None or (y, x) not in grid.cells:
            return tag("td.gap")
        kind, mark = grid.cells[y, x], grid.marks.get((y, x))
        marked = "marked" * (mark is not None)
        return tag(f"td.{shade(kind)}.{marked}", class_name(kind), mark and tag("small", mark))

    def head(number: int | None, scope: str) -> Html:
        return tag("th.gap", "…") if number is None else tag("th", number, scope=scope)

    down, across = (axis_title(name, RUSSIAN) for name in grid.names)
    rows = [
        tag("tr", tag("th.axis", down, " ↓", rowspan=2), tag("th.axis", across, " →", colspan=99)),
        tag("tr", (head(x, "col") for x in grid.columns)),
        *(tag("tr", head(y, "row"), (cell(y, x) for x in grid.columns)) for y in grid.rows),
    ]
    return scrolling("Таблица позиций", tag("table.grid", rows))


def first_moves_html(analyst: Analyst, start: Position, depth: int | None) -> Html:
    """What each of Petya's moves leaves to Vanya."""
    task, children = analyst.task, analyst.game.children(start)
    rows = [tag("tr", map(partial(tag, "th"), ("Ход Пети", "Позиция", "Теперь ходит Ваня")))]
    for child in children[:_MOST_LINES]:
        ((kind, meaning),) = legend([label(analyst, child, depth)], depth, RUSSIAN)
        said = f"{class_name(kind)}: {meaning}" if isinstance(kind, Outcome) else meaning
        cells = move_name(task.name_move(start, child)), task.show(child), said
        rows.append(tag("tr", map(partial(tag, "td"), cells)))
    caption = f"{'Первые' if children[_MOST_LINES:] else 'Все'} ходы из позиции {task.show(start)}"
    return _figure(caption, scrolling("Ходы Пети", tag("table", rows)))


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
    own = len(branch.move + task.show(branch.position)) * bool(branch.children)
    return max([own, *(_widest(task, child) for child in branch.children)])


def _ending(branch: Branch, ply: int) -> str:
    """Why a line of play stops here."""
    if branch.note == "end":
        return f"выиграл {RUSSIAN.winner(branch.outcome, ply)}"
    if branch.note == "repeat":
        return "далее как в другой ветке"
    return f"это {class_name(branch.outcome)}, далее не показано"


def tree_html(task: Task, root: Branch, caption: str, named_root: bool = True) -> Html:
    """Play runs from left to right, with a line for each way that it can end."""

    def node(branch: Branch, ply: int) -> Html:
        over = branch.note == "end"
        kind = shade("end" if over else branch.outcome)
        unnamed = over or not (ply or named_root)
        name = None if unnamed else tag(f"span.key.{kind}", class_name(branch.outcome))
        box = tag(f"span.node.{'over' * over}", task.show(branch.position), name)
        move = tag("span.move", move_name(branch.move)) if ply else None
        below = [node(child, ply + 1) for child in branch.children]
        rest = tag("ul", below) if below else tag("span.note", _ending(branch, ply))
        return tag("li", tag(f"div.ply.{'open' * bool(below)}", move, box), rest)

    titles = [tag("span", turn_title(ply, RUSSIAN)) for ply in range(_plies(root) + 1)]
    widest = _widest(task, root)
    width = "narrow" if widest <= 6 else "broad" if widest > 10 else ""
    deep = "deep" * (len(titles) > (7 if width == "narrow" else 5))
    tree = tag(f"div.tree.{width}.{deep}", tag("div.turns", titles), tag("ul", node(root, 0)))
    return _figure(caption, scrolling("Дерево игры", tree))


def moves_table_html(task: Task, root: Branch, caption: str) -> Html:
    """The table of the exam's own model answers: a column for each move of the game."""
    plies = _plies(root)

    def rows(branch: Branch, ply: int, text: str) -> Iterator[list[Html]]:
        below = branch.children
        shown = tag("b.final", text) if branch.note == "end" else text
        note = None if below else tag(f"small.{branch.note}-note", _ending(branch, ply))
        own = [tag("td", shown, note, rowspan=_leaves(branch))]
        if not below:
            yield own + [tag("td")] * (plies - ply)
        for child in below:
            for row in rows(child, ply + 1, _arithmetic(task, branch.position, child)):
                yield own + row
                own = []

    def title(ply: int) -> Html:
        wins = (ply % 2 == 1) == (root.outcome.result == "W")
        which = tag("small", "по стратегии" if wins else "все ходы") if ply else None
        return tag("th", turn_title(ply, RUSSIAN), which)

    head = tag("thead", tag("tr", map(title, range(plies + 1))))
    body = (tag("tr", row) for row in rows(root, 0, task.show(root.position)))
    return _figure(caption, scrolling("Таблица ходов", tag("table.moves", head, join(body))))


def _arithmetic(task: Task, before: Position, after: Branch) -> str:
    """A move with its sum: `14 × 2 = 28`, or `17 × 2 → (5, 34)`."""
    move, result = move_name(after.move), task.show(after.position)
    heaps = list(zip(task.heaps(before), task.heaps(after.position), strict=True))
    changed = [(old, new) for old, new in heaps if old != new]
    plain = re.fullmatch(r"[^\W\d]?\s*([+−×÷])\s*(\d+)", move)
    if not plain or len(changed) != 1:
        return f"{move} → {result}" if move else result
    ((old, new),), (sign, amount) = changed, plain.groups()
    exact = len(heaps) == 1 and (sign != "÷" or old == new * int(amount))
    return f"{old} {sign} {amount} {'=' if exact else '→'} {result}"


def outcome_text(outcome: Outcome | None) -> str:
    if outcome is None:
        return "за первые ходы никто не может обеспечить себе победу, а дальше игра слишком велика"
    if outcome.moves is None:
        return "выигрышной стратегии нет ни у одного из игроков"
    winner = RUSSIAN.winner(outcome)
    if not outcome.moves:
        return f"это {class_name(outcome)}: {winner} выигрывает, не сделав ни одного хода"
    move = "не позже чем " * (outcome.moves > 1) + ordinal(outcome.moves, "ым")
    return f"это {class_name(outcome)}: {winner} выигрывает {move} ходом"
