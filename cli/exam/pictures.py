"""A picture of the positions around a game's answers, above the play that shows each answer."""

import re
from collections.abc import Sequence
from os import PathLike

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from stonefield.cli.views.formats import PICTURES, check_output
from stonefield.cli.views.style import literal, save
from stonefield.models.exam import Task
from stonefield.models.exam.classes import Class
from stonefield.models.exam.task import Values
from stonefield.models.exam.words.voice import Language, Voice
from stonefield.search.exam import Answer
from stonefield.search.exam.explaining.charts import PositionGrid, Strip, chart
from stonefield.search.exam.explaining.labels import Label, class_of, depth_of, marks_of
from stonefield.search.exam.explaining.legend import (
    axis_title,
    bans,
    branch_note,
    cell_text,
    legend,
    move_name,
    shade,
    turn_title,
)
from stonefield.search.exam.solve.strategies import Analyst, Branch

_MOST_NODES, _MOST_TREES = 90, 4
# Everything is measured in cells. The sheet is this many across, and a ply of a tree takes some.
_CELL_INCHES, _WIDTH, _PLY, _LINE = 0.36, 27, 4.6, 0.75
_FILLS = {"won": "#DEDEDE", "lost": "#6B6B6B", "lost-soon": "black"}


def save_picture(
    task: Task,
    path: str | PathLike[str],
    values: Values | None = None,
    lang: Language = "en",
    answers: Sequence[Answer] = (),
) -> None:
    """Draw the positions of `task`, and the strategy from the start that `values` give."""
    check_output(path, PICTURES)
    save(draw(task, values, lang, answers), path)


def draw(
    task: Task, values: Values | None = None, lang: Language = "en", answers: Sequence[Answer] = ()
) -> Figure:
    """The strategy is drawn from `values`, and from the first start of each of the `answers`."""
    sheet, analyst = _Sheet(Voice(lang, task.players)), Analyst(task)
    depth = depth_of(task, answers)
    captions = [sheet.named(a).rpartition(":")[2] if task.unknowns else "" for a in answers]
    marks = marks_of(zip(captions, answers, strict=True))
    plays: list[tuple[Values, Class | None]] = [
        (answer.starts[0], class_of(task, answer)) for answer in answers if answer.starts
    ]
    if values is not None:
        marks, plays = {values: ""} | marks, [(values, None), *plays]
    for answer in answers:
        text = answer.text if len(answer.text) < 40 else answer.text[:36].rpartition(" ")[0] + " …"
        undecided = " ?" if answer.status == "undecided" else ""
        question = literal(sheet.named(answer))
        sheet.heading(f"{question} = {text or sheet.say('none')}{undecided}", 12, 0)
    if positions := chart(task, analyst, marks, depth):
        sheet.heading(sheet.say("Positions, for the player to move"))
        if isinstance(positions, Strip):
            sheet.strip(positions)
        else:
            sheet.grid(positions)
        sheet.legend(legend(positions.labels, depth, sheet.say))
    for chosen, wanted in list(dict.fromkeys(plays))[:_MOST_TREES]:
        start = task.position(chosen)
        if start is not None and (root := analyst.witness(start, wanted, _MOST_NODES)):
            sheet.tree(task, root)
    return sheet.finished()


class _Sheet:
    """Draws one thing under another. `y` is where the next one starts."""

    def __init__(self, say: Voice) -> None:
        self.say, self.y, self.width = say, 0.0, float(_WIDTH)
        self.figure = Figure(dpi=130)
        self.axes: Axes = self.figure.add_axes((0, 0, 1, 1))

    def named(self, answer: Answer) -> str:
        """The question, with its classes under the names that the cells have."""
        return re.sub(r"\b[WLD]\d*\b", lambda name: self.say.label(name[0]), answer.question)

    def finished(self) -> Figure:
        self.axes.set_axis_off()
        self.axes.set(xlim=(-0.7, self.width + 0.3), ylim=(self.y + 0.5, -0.5))
        self.figure.set_size_inches((self.width + 1) * _CELL_INCHES, (self.y + 1) * _CELL_INCHES)
        return self.figure

    def text(self, x: float, y: float, text: str, ha: str = "center", **style: object) -> None:
        self.axes.text(x, y, text, {"size": 9, "va": "center", "ha": ha, **style})

    def heading(self, text: str, size: int = 10, above: float = 0.6) -> None:
        self.y += above + 0.8
        self.text(0, self.y - 0.4, text, "left", size=size, weight="bold")

    def cell(
        self,
        x: float,
        y: float,
        label: Label,
        width: float = 1,
        height: float = 0.8,
        marked: bool = False,
    ) -> None:
        look = shade(label)
        fill, ink = _FILLS.get(look, "white"), "white" if "lost" in look else "black"
        self.axes.add_patch(Rectangle((x, y), width, height, fc=fill, ec="#555555", lw=0.6))
        if marked:  # inside the cell, or one between two answers would look framed too
            size = width - 0.16, height - 0.16
            self.axes.add_patch(Rectangle((x + 0.08, y + 0.08), *size, fill=False, ec=ink, lw=2.2))
        name = cell_text(label, self.say)
        self.text(
            x + width / 2, y + height / 2, name, color=ink, size=min(9, 30 / (len(name) or 1))
        )

    def strip(self, strip: Strip) -> None:
        x = 1.0
        self.text(0, self.y + 0.4, strip.name, "left", style="italic")
        for cell in strip.cells:
            values = cell.values if cell else range(0)
            number = " … ".join(map(str, dict.fromkeys([*values[:1], *values[-1:]]))) or "…"
            width = max(1, 0.2 + 0.21 * len(number))
            if x + width > _WIDTH:
                x, self.y = 1, self.y + 2.2
            self.text(x + width / 2, self.y + 0.4, number)
            if cell:
                self.cell(x, self.y + 0.7, cell.label, width, marked=cell.mark is not None)
                self.text(x + width / 2, self.y + 1.85, literal((cell.mark or "")[:12]), size=7)
            x += width
        self.y += 2.2

    def grid(self, grid: PositionGrid) -> None:
        down, across = (axis_title(name, self.say) for name in grid.names)
        self.text(0, self.y + 0.35, f"↓ {down}     → {across}", "left", style="italic")
        digits = max(len(str(number)) for number in grid.rows + grid.columns if number is not None)
        width = max(1, 0.2 + 0.21 * digits)
        lefts = [width]
        for column in grid.columns:
            step = 0.6 if column is None else width
            self.text(lefts[-1] + step / 2, self.y + 1.1, "…" if column is None else str(column))
            lefts.append(lefts[-1] + step)
        self.width, self.y = max(self.width, lefts[-1]), self.y + 1.4
        for row in grid.rows:
            height = 0.45 if row is None else 0.8
            self.text(width - 0.2, self.y + height / 2, "…" if row is None else str(row), "right")
            for column, x in zip(grid.columns, lefts, strict=False):
                if row is not None and column is not None and (row, column) in grid.cells:
                    marked = (row, column) in grid.marks
                    self.cell(x, self.y, grid.cells[row, column], width, marked=marked)
            self.y += height
        self.y += 0.3

    def legend(self, lines: Sequence[tuple[Label, str]]) -> None:
        rows = (len(lines) + 1) // 2
        for index, (label, meaning) in enumerate(lines):
            x, y = index // rows * _WIDTH / 2, self.y + index % rows * _LINE
            self.cell(x, y, label, height=0.6)
            self.text(x + 1.3, y + 0.3, meaning, "left")
        self.y += rows * _LINE

    def tree(self, task: Task, root: Branch) -> None:
        """Play runs from left to right, with one line for each way that it can end."""
        say, winner = self.say, self.say.player(0 if root.mover_wins else 1)
        title = say(
            "How {player} wins from {position}",
            player=winner,
            position=task.show_start(root.position),
        )
        if root.outcome.result != "L" and not root.mover_wins:
            title = say("{title} after a bad move", title=title)
        self.heading(title.replace("$", r"\$"))
        top, self.y, plies = self.y + 0.35, self.y + 0.8, 0

        def place(branch: Branch, ply: int) -> float:
            nonlocal plies
            below = [place(child, ply + 1) for child in branch.children]
            plies, x = max(plies, ply), ply * _PLY
            if below:
                y = (below[0] + below[-1]) / 2
            else:
                self.y += _LINE
                y = self.y - _LINE / 2
            for other in below:
                bend = x + _PLY - 0.3
                self.axes.plot(
                    [x + 1, bend, bend, bend + 1.3], [y, y, other, other], c="black", lw=0.7
                )
            text = task.show(branch.position)
            if branch.move:
                text = f"{move_name(branch.move)} → {text}"
            over = branch.note == "end"
            if over:
                text += "  " + say("{player} wins", player=say.winner(branch.outcome, ply))
            else:
                text += f"  {say.label(branch.outcome)}"
                text += branch_note(branch, say)
                if barred := bans(task, branch.position, ply, say):
                    text += "\n" + move_name("; ".join(barred))
            look = "end" if over else shade(branch.outcome)
            box = {"fc": _FILLS.get(look, "white"), "lw": 1.4 if over else 0.6, "pad": 2}
            ink = "white" if "lost" in look else "black"
            self.text(x, y, text, "left", size=8, color=ink, bbox=box, parse_math=False)
            self.width = max(self.width, x + 0.2 * len(text))
            return y

        place(root, 0)
        for ply in range(plies + 1):
            self.text(ply * _PLY, top, turn_title(ply, say), "left", style="italic")
