"""A game as a file: an animated GIF, or a page with a player."""

import io
from os import PathLike
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch, Rectangle
from PIL import Image

from ...models.files import write_atomically
from ...verify.field.replay import Replay
from . import style
from .formats import FILMS, check_output
from .frames import Grid, heading, pause
from .pages import page

_MOST_BLOCKS = 100  # along each side
_LAST_PAUSE_MS = 2_500


class _Shade(NamedTuple):
    """How piles of `least` stones and more are drawn."""

    least: int
    label: str
    fill: str
    ink: str


# The smallest piles are a strategy's building blocks, so each has a colour to itself.
_SHADES = (
    _Shade(1, "1", style.SKY, "black"),
    _Shade(2, "2", style.ORANGE, "black"),
    _Shade(3, "3", style.BLUE, "white"),
    _Shade(4, "4 to 9", style.PURPLE, "black"),
    _Shade(10, "10 or more", "#000000", "white"),
)


def save_trace(game: Replay, path: str | PathLike[str], name: str = "") -> list[str]:
    """Write `game` as a .gif or an .html file, under the table's `name`.

    Gives the notes, also shown in the file, on what was left out to make it fit.
    """
    film = _gif if check_output(path, FILMS) == ".gif" else _player
    grid = Grid.fitting(game, _MOST_BLOCKS, _MOST_BLOCKS)
    write_atomically(path, film(grid, f"{name}: " * bool(name)))
    return grid.notes


def _player(grid: Grid, prefix: str) -> bytes:
    game, frames = grid.game, []
    for frame in game.frames:
        stones = grid.stones(frame).ravel()
        places = stones.nonzero()[0]
        frames.append([frame.move, places.tolist(), stones[places].tolist()])
    data = {
        "shape": grid.shape,
        "block": (grid.tall, grid.wide),
        "field": (game.n, game.m),
        "goal": style.GREEN,
        "pause": 1000 * pause(len(frames)),
        "shades": [shade._asdict() for shade in _SHADES],
        "frames": frames,
    }
    title = prefix + heading(game)
    return page("player.html", title=title, game=game, notes=grid.notes, data=data)


def _gif(grid: Grid, prefix: str) -> bytes:
    """The axes are drawn once, and each frame's stones over a copy of them."""
    game, (rows, columns) = grid.game, grid.shape
    height = min(max(4.8 * rows / columns, 0.6), 4.8) + 1.7 + 0.2 * len(grid.notes)
    figure, axes = style.new_figure("column", "row", (6.4, height))
    figure.set_dpi(100)
    canvas = FigureCanvasAgg(figure)
    figure.suptitle("\n".join([style.literal(prefix) + heading(game), *grid.notes]), size=10)
    image = style.paint(axes, np.zeros(grid.shape), "Greys")
    image.set_extent((0.5, columns * grid.wide + 0.5, rows * grid.tall + 0.5, 0.5))
    axes.set(xlim=(0.5, game.m + 0.5), ylim=(game.n + 0.5, 0.5))
    corner = ((columns - 1) * grid.wide + 0.5, (rows - 1) * grid.tall + 0.5)
    goal = Rectangle(corner, grid.wide, grid.tall, fc="none", ec=style.GREEN, lw=2, label="goal")
    axes.add_patch(goal)
    keys = [*(Patch(fc=shade.fill, label=shade.label) for shade in _SHADES), goal]
    figure.legend(handles=keys, loc="outside lower center", ncols=6, title="stones", fontsize=8)
    caption = axes.set_title("Move", size=11)
    number = axes.text(0, 0, "", ha="center", va="center", animated=True)
    with style.quiet_fonts():
        canvas.draw()
        figure.set_layout_engine("none")
        caption.set_text("")
        canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    room = min(axes.bbox.width / columns / len(str(game.s)), 0.6 * axes.bbox.height / rows)
    number.set_fontsize(min(room, 14))
    fills = to_rgba_array(["none", *(shade.fill for shade in _SHADES)])
    pictures: list[Image.Image] = []
    palette = _palette()
    for frame in game.frames:
        stones = grid.stones(frame)
        shades = np.digitize(stones, [shade.least for shade in _SHADES])
        image.set_data(fills[shades])
        caption.set_text(str(game) if frame is game.frames[-1] else f"Move {frame.move:,}")
        canvas.restore_region(background)
        for artist in (image, goal, caption):
            axes.draw_artist(artist)
        for i, j in np.argwhere(stones) if room >= 6 and grid.is_exact else ():
            number.set(x=j + 1, y=i + 1, text=stones[i, j], color=_SHADES[shades[i, j] - 1].ink)
            axes.draw_artist(number)
        picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        pictures.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
    pauses = [round(1000 * pause(len(pictures)))] * (len(pictures) - 1) + [_LAST_PAUSE_MS]
    file = io.BytesIO()
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=pauses, loop=0,
        optimize=False,
    )  # fmt: skip
    return file.getvalue()


def _palette() -> Image.Image:
    """The colours of stones, each in steps towards black and white for the edges of letters."""
    colours = to_rgba_array([style.GREEN, *(shade.fill for shade in _SHADES)])[:, :3]
    steps = [colours + (end - colours) * t for end in (0, 1) for t in np.linspace(0, 1, 8)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.rint(255 * np.array(steps)).astype(np.uint8).tobytes())
    return palette
