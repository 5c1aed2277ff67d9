"""A game as an animated GIF. The axes are drawn once, and each frame over a copy of them."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle
from numpy.typing import NDArray
from PIL import Image

from stonefield.cli.views import style
from stonefield.cli.views.frames import BlockGrid, heading, pause
from stonefield.cli.views.palette import GOAL, SHADES

_LAST_PAUSE_MS = 2_500
_SMALLEST_FONT = 6


def animation(grid: BlockGrid, name: str) -> bytes:
    game, (rows, columns) = grid.game, grid.shape
    figure, axes, goal = _empty_field(grid, name)
    canvas, caption = FigureCanvasAgg(figure), axes.set_title("Move", size=11)
    with style.quiet_fonts():
        canvas.draw()
        figure.set_layout_engine("none")
        caption.set_text("")
        canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    background, (left, bottom, right, top) = pixels.copy(), np.rint(axes.bbox.extents).astype(int)
    field = pixels[len(pixels) - top + 1 : len(pixels) - bottom, left + 1 : right, :3]
    down, across = _blocks(len(field), rows), _blocks(field.shape[1], columns)
    room = min(axes.bbox.width / columns / len(str(game.s)), 0.6 * axes.bbox.height / rows)
    number = axes.text(0, 0, "", ha="center", va="center", size=min(room, 14))
    fills, palette = _bytes(to_rgba_array(["white", *(s.fill for s in SHADES)])), _palette()
    pictures = []
    for frame in game.frames:
        stones = grid.stones(frame)
        shades = np.digitize(stones, [shade.least for shade in SHADES])
        pixels[:] = background
        field[:] = fills[np.pad(shades, (0, 1))].take(across, 1).take(down, 0)
        caption.set_text(str(game) if frame is game.frames[-1] else f"Move {frame.move:,}")
        axes.draw_artist(goal)
        axes.draw_artist(caption)
        for i, j in np.argwhere(stones) if room >= _SMALLEST_FONT else ():
            centre = ((j + 0.5) * grid.wide + 0.5, (i + 0.5) * grid.tall + 0.5)
            number.set(position=centre, text=stones[i, j], color=SHADES[shades[i, j] - 1].ink)
            axes.draw_artist(number)
        picture = Image.fromarray(pixels).convert("RGB")
        pictures.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
    pauses = [round(1000 * pause(len(pictures)))] * (len(pictures) - 1) + [_LAST_PAUSE_MS]
    file, first, rest = io.BytesIO(), pictures[0], pictures[1:]
    timing = pauses if rest else _LAST_PAUSE_MS
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=timing, loop=0, optimize=False
    )
    return file.getvalue()


def _empty_field(grid: BlockGrid, name: str) -> tuple[Figure, Axes, Rectangle]:
    """The figure without stones, its axes, and the outline of the goal."""
    rows, columns = grid.shape
    lines = [style.literal(name)] if name else []
    lines += [heading(grid.game), *grid.notes]
    height = min(max(5.4 * rows / columns, 0.6), 5.4) + 1.5 + 0.2 * len(lines)
    figure, axes = style.new_figure("column", "row", (6.4, height))
    figure.set_dpi(100)
    figure.suptitle("\n".join(lines), size=10)
    corner = (columns * grid.wide + 0.5, rows * grid.tall + 0.5)
    axes.set(xlim=(0.5, corner[0]), ylim=(corner[1], 0.5))
    goal = Rectangle(corner, -grid.wide, -grid.tall, fc="none", ec=GOAL, lw=2, label="goal")
    axes.add_patch(goal)
    keys = [*(Patch(fc=shade.fill, label=shade.label) for shade in SHADES), goal]
    figure.legend(
        handles=keys,
        loc="outside lower center",
        ncols=len(keys),
        title="stones",
        fontsize=8,
        columnspacing=1,
        frameon=False,
    )
    return figure, axes, goal


def _blocks(pixels: int, blocks: int) -> NDArray[np.int64]:
    """The block under each pixel of a side, or -1 for the gap between two blocks."""
    under = np.arange(pixels) * blocks // pixels
    return np.where(np.diff(under, prepend=0), -1, under)


def _bytes(colours: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.rint(255 * colours[..., :3]).astype(np.uint8)


def _palette() -> Image.Image:
    """The colours in use, each in steps towards black and white for the edges of letters."""
    colours = to_rgba_array([GOAL, *(shade.fill for shade in SHADES)])
    steps = [colours + (end - colours) * t for end in (0, 1) for t in np.linspace(0, 1, 8)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(_bytes(np.array(steps)).tobytes())
    return palette
