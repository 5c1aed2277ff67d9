"""A game as a file: an animated GIF, or a page with a player."""

from os import PathLike

from stonefield.cli.views.formats import FILMS, check_output
from stonefield.cli.views.frames import BlockGrid, heading, pause
from stonefield.cli.views.pages import page
from stonefield.cli.views.palette import GOAL, SHADES
from stonefield.models.io.files import write_atomically
from stonefield.verify.field.replaying import Replay

_MOST_BLOCKS = 100  # along each side


def save_trace(game: Replay, path: str | PathLike[str], name: str = "") -> list[str]:
    """Write `game` as a .gif or an .html file, under the table's `name`.

    Gives the notes, also shown in the file, on what was left out to make it fit.
    """
    grid = BlockGrid.fitting(game, _MOST_BLOCKS, _MOST_BLOCKS)
    if check_output(path, FILMS) == ".gif":
        from stonefield.cli.views.gif import animation  # only this needs matplotlib

        write_atomically(path, animation(grid, name))
    else:
        write_atomically(path, _player(grid, name))
    return grid.notes


def _player(grid: BlockGrid, name: str) -> bytes:
    game, frames = grid.game, []
    for frame in game.frames:
        stones = grid.stones(frame).ravel()
        places = stones.nonzero()[0]
        frames.append([frame.move, places.tolist(), stones[places].tolist()])
    data = {
        "shape": grid.shape,
        "block": (grid.tall, grid.wide),
        "field": (game.n, game.m),
        "goal": GOAL,
        "pause": 1000 * pause(len(frames)),
        "shades": [shade._asdict() for shade in SHADES],
        "frames": frames,
    }
    title = f"{name}: {heading(game)}" if name else heading(game)
    return page("player.html", title=title, game=game, notes=grid.notes, data=data)
