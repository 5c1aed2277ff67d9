import os
import shlex
import subprocess

import pytest
from PIL import Image, ImageColor

from stonefield.cli.views import save_trace, trace_text
from stonefield.cli.views.palette import SHADES
from stonefield.cli.views.terminal import pages
from stonefield.verify.field import replay

pytestmark = pytest.mark.slow


def test_a_small_game_is_shown_in_full(stonefield):
    done = stonefield("trace", "-", 1, 2, 2, stdin="0 1 0 0\n0 1 0 0\n")
    assert done.returncode == 0
    assert done.stdout == (
        "N = 1, M = 2, S = 2, H = 300\n\n"
        "Move 0\n2 .\n\nMove 1\n1 1\n\nMove 2\n. 2\n\nWon in 2 moves.\n"
    )


def test_the_command_that_verify_prints_shows_the_loss(stonefield):
    judged = stonefield("verify", "published", "--horizon", 120, "--jobs", 1)
    words = shlex.split(judged.stdout.partition("To see it: stonefield")[2])
    done = stonefield(*words, "--json")
    assert done.returncode == 1
    assert (done.json["wins"], done.json["moves"]) == (False, 120)
    assert done.json["reason"] in judged.stdout
    assert done.json["frames"][0] == {"move": 0, "piles": [[1, 1, done.json["s"]]]}


@pytest.mark.parametrize(("width", "height"), [(80, 24), (40, 20), (200, 50)])
def test_a_huge_game_fits_the_window_and_says_how(published, width, height):
    game = replay(published, 1000, 999, 5000, 100_000, frames=20)
    screens = pages(game, width, height)
    assert 10 <= len(screens) <= 20
    assert len({screen.count("\n") for screen in screens}) == 1
    for screen in screens:
        lines = screen.split("\n")
        assert len(lines) + 2 <= height
        assert max(map(len, lines)) <= width
        grid = screen.partition("Move ")[2].split("\n")[1:-1]
        assert sum(int(word) for word in " ".join(grid).split() if word != ".") == 5000
    text = " ".join(trace_text(game, width, height).split())
    assert "summed over blocks" in text
    assert f"one move in {game.stride} is shown" in text
    assert "Piles: 5000@(1000,999)" in text


def test_a_terminal_gets_each_position_drawn_over_the_last(command):
    ours, theirs = pytest.importorskip("pty").openpty()
    with os.fdopen(ours, "rb", buffering=0) as terminal, os.fdopen(theirs) as screen:
        arguments = [*command, "trace", "published", "1", "2", "1"]
        subprocess.run(arguments, stdout=screen, check=True, timeout=300)
        shown = b""
        while b"Won in 1 move." not in shown:
            shown += terminal.read(4096)
    first, second = shown.split(b"\x1b[4F")
    assert first.count(b"\n") == 4
    assert b"1 ." in first
    assert b". 1" in second


def test_the_gif_has_a_frame_for_each_position(published, tmp_path, awkward):
    game = replay(published, 3, 4, 12)
    assert save_trace(game, tmp_path / "game.GIF", awkward) == []
    with Image.open(tmp_path / "game.GIF") as film:
        assert film.n_frames == game.moves + 1
        for frame, at in ((0, (0.2, 0.2)), (game.moves, (0.95, 0.7))):
            film.seek(frame)
            pixel = film.convert("RGB").getpixel((at[0] * film.width, at[1] * film.height))
            assert pixel == ImageColor.getrgb(SHADES[4].fill)


def test_a_game_of_no_moves_makes_a_gif(stonefield, tmp_path):
    done = stonefield("trace", "published", 1, 1, 4, "--out", "game.gif")
    assert (done.returncode, done.stdout) == (0, "Won in 0 moves.\nWrote game.gif\n")
    with Image.open(tmp_path / "game.gif") as film:
        assert film.n_frames == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("published 2 2 4 --out game.mp4", "game.mp4: the name must end in .gif or .html"),
        ("published 2 2 4 --out nowhere/game.gif", "there is no folder"),
        ("published 2 2 0", "S must be"),
        ("- 2 2 4", "standard input ends at row 1, but S = 4 needs row 4"),
    ],
)
def test_bad_input_is_named(stonefield, arguments, cause):
    done = stonefield("trace", *arguments.split(), stdin="0 1 0 0\n")
    assert done.returncode == 2
    assert cause in done.stderr
