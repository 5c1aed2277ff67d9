"""A picture of a game's positions, above the tree of a winning strategy."""

from collections.abc import Mapping
from os import PathLike

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from matplotlib.ticker import MaxNLocator

from ...models.exam import Outcome, Task
from ...models.files import write_atomically
from ...search.exam.solve.strategies import Analyst, Branch
from ...search.exam.text.phrases import Language, Voice
from ...search.exam.text.survey import classify, heap_plane, starts_in, window
from ..views import palette
from ..views.formats import PICTURES, check_output
from ..views.style import encoded

Outcomes = Mapping[tuple[int, ...], Outcome | None]

_MOST_NODES, _WIDTH = 90, 11

# Cold colours for won positions, warm for lost ones.
_COLOURS = {
    "W1": palette.SKY,
    "W2": palette.BLUE,
    "W": palette.GREEN,
    "L1": palette.YELLOW,
    "L2": palette.ORANGE,
    "L": palette.VERMILION,
    "D": palette.PURPLE,
    "?": "#BBBBBB",
}


def save(
    task: Task, path: str | PathLike[str], values: tuple[int, ...] | None, lang: Language
) -> None:
    kind = check_output(path, PICTURES).removeprefix(".")
    write_atomically(path, encoded(draw(task, values, lang), kind))


def draw(task: Task, values: tuple[int, ...] | None = None, lang: Language = "en") -> Figure:
    say, analyst = Voice(lang), Analyst(task)
    start = None if values is None else task.position(values)
    root = None if start is None else analyst.tree(start, _MOST_NODES)
    heights = [5.5] if root is None else [5.5, max(3, 1.2 + 0.4 * _leaves(root))]
    figure = Figure(dpi=130, figsize=(_WIDTH, sum(heights)), layout="constrained")
    panels = figure.subplots(len(heights), squeeze=False, height_ratios=heights)[:, 0]
    _positions(panels[0], task, analyst, say)
    if root is not None:
        _tree(panels[1], task, root, say)
        figure.set_figwidth(max(_WIDTH, 1.6 * len(panels[1].get_xticks())))
    return figure


def _group(outcome: Outcome | None) -> str:
    if outcome is None:
        return "?"
    return outcome.result + (str(outcome.moves or 1) if outcome.moves in (0, 1, 2) else "")


def _positions(axes: Axes, task: Task, analyst: Analyst, say: Voice) -> None:
    starts, names = starts_in(task, window(task)), list(task.unknowns)
    marks = []
    if plane := heap_plane(task, starts):
        outcomes = classify(analyst, plane)
        if task.machine and len(task.machine.heaps) == 1:
            _bars(axes, outcomes, say("heap", name="a"), say)
        else:
            _cells(axes, outcomes, say("heap", name="a"), say("heap", name="b"))
            if len(names) < 2:
                squares = [_square(*start[:2]) for start in starts.values()]
                axes.add_collection(PatchCollection(squares, fc="none", ec="black", lw=0.8))
                marks = [Patch(fc="none", ec="black", label=say("start"))]
    else:
        outcomes = classify(analyst, starts)
        if len(names) == 2:
            _cells(axes, outcomes, *names)
        elif len(names) == 1:
            _bars(axes, outcomes, names[0], say)
        else:
            numbered: Outcomes = {(i,): outcome for i, outcome in enumerate(outcomes.values(), 1)}
            _bars(axes, numbered, say("start number"), say)
    groups = {_group(outcome) for outcome in outcomes.values()}
    names_of = {"W": "W3+", "L": "L3+"}
    names_of |= {
        f"{o.result}1": f"{o.result}0, {o.result}1" for o in outcomes.values() if o and o.moves == 0
    }
    keys = [
        Patch(fc=colour, label=say.label(names_of.get(group, group)))
        for group, colour in _COLOURS.items()
        if group in groups
    ]
    axes.legend(handles=keys + marks, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes.set_title(say("positions"))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _square(row: int, column: int) -> Rectangle:
    return Rectangle((column - 0.5, row - 0.5), 1, 1)


def _cells(axes: Axes, outcomes: Outcomes, rows: str, columns: str) -> None:
    colours = [_COLOURS[_group(outcome)] for outcome in outcomes.values()]
    squares = [_square(*cell) for cell in outcomes]
    axes.add_collection(PatchCollection(squares, fc=colours, ec="white", lw=0.2))
    axes.autoscale_view()
    axes.set(xlabel=columns, ylabel=rows)


def _bars(axes: Axes, outcomes: Outcomes, name: str, say: Voice) -> None:
    """Wins point up and losses down. A start with no winner is a stub across the axis."""
    bars = []
    for (x,), outcome in outcomes.items():
        low, height = -0.2, 0.4
        if outcome and outcome.moves is not None:
            low, height = 0, (outcome.moves or 0.2) * (1 if outcome.result == "W" else -1)
        bars.append(Rectangle((x - 0.5, low), 1, height))
    colours = [_COLOURS[_group(outcome)] for outcome in outcomes.values()]
    axes.add_collection(PatchCollection(bars, fc=colours, ec="white", lw=0.5 * (len(bars) < 200)))
    axes.autoscale_view()
    axes.axhline(0, color="black", lw=0.8)
    axes.yaxis.set_major_formatter(lambda y, _: f"{abs(y):.0f}")
    axes.set(xlabel=name, ylabel=say("winner's moves"))


def _leaves(branch: Branch) -> int:
    return sum(map(_leaves, branch.children)) or 1


def _tree(axes: Axes, task: Task, root: Branch, say: Voice) -> None:
    """Play runs from left to right, with one row for each way that it can end."""
    rows = depth_reached = 0

    def place(branch: Branch, depth: int) -> float:
        nonlocal rows, depth_reached
        below = [place(child, depth + 1) for child in branch.children]
        rows, depth_reached = rows + (not below), max(depth_reached, depth)
        row = (below[0] + below[-1]) / 2 if below else rows
        for other in below:
            bend = depth + 0.5
            axes.plot([depth, bend, bend, depth + 1], [row, row, other, other], c="#777777", lw=1)
        text = f"{branch.move} → " * bool(branch.move) + task.show(branch.position)
        edge = "black" if branch.note == "end" else _COLOURS[_group(branch.outcome)]
        if branch.note != "end":
            text += f"  {say.label(branch.outcome)}"
        if branch.note in ("repeat", "cut"):
            text += f"\n{say(branch.note)}"
        box = {"boxstyle": "round,pad=0.25", "fc": "white", "ec": edge, "lw": 1.6}
        axes.text(depth, row, text, ha="center", va="center", size=8, bbox=box, parse_math=False)
        return row

    place(root, 0)
    movers = [say("start"), *(f"{n + 1}: {say.player(n)}" for n in range(depth_reached))]
    axes.set_xticks(range(depth_reached + 1), movers)
    winner = say.player(root.outcome.result == "L")
    axes.set_title(
        say("strategy", player=winner, position=task.show_start(root.position)), parse_math=False
    )
    axes.set(xlim=(-0.5, depth_reached + 0.5), ylim=(rows + 0.7, 0.3), yticks=[])
    axes.set(xlabel=say("moves made"), ylabel=say("branches"))
