"""Draws formula.png, from the bounds that the shipped files prove."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from stonefield.cli.views import style
from stonefield.cli.views.palette import BLUE, VERMILION
from stonefield.results.formula import formula_bounds


def draw(axes: Axes, n: int) -> None:
    widths = range(2, n + 1)
    lower, upper = zip(*(formula_bounds(n, m) for m in widths), strict=True)
    axes.step(widths, lower, where="mid", c=BLUE, lw=2, zorder=3, label="proved lower bound")
    axes.step(widths, upper, where="mid", c=VERMILION, lw=1.2, label="best rule, where it differs")
    axes.fill_between(widths, lower, upper, step="mid", color=VERMILION, alpha=0.25, lw=0)
    for text, m, moves, side in (
        ("3N/2", 0.13, 1.56, "center"),
        ("N + 2M − 1", 0.44, 1.73, "left"),
        ("2N − 1", 0.75, 1.93, "center"),
    ):
        axes.text(m * n, moves * n, text, ha=side, va="center", size=12)
    axes.set(title=f"N = {n}", xlabel="most columns, M", xlim=(0, 1.02 * n))
    style.whole_ticks(axes.xaxis)
    style.whole_ticks(axes.yaxis)
    axes.grid(color="#E8E8E8")


if __name__ == "__main__":
    figure = Figure(figsize=(8.6, 4.2), dpi=110, layout="constrained")
    figure.suptitle("H*(N, M), the least horizon for every S ≥ 4")
    left, right = figure.subplots(1, 2)
    draw(left, 50)
    draw(right, 200)
    left.set_ylabel("moves")
    right.legend(loc="lower right", frameon=False)
    style.save(figure, Path(__file__).with_suffix(".png"))
