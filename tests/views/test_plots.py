import html
import json
import subprocess
import sys

import numpy as np
import pytest

from stonefield.cli.views import plot_atlas, plot_bounds, plot_lengths, plot_longest
from stonefield.cli.views.style import encoded
from stonefield.models import InputError
from stonefield.models.field import Instance, Table, parse_table
from stonefield.search.field import AtlasResult, Cell, atlas, search, write_evidence
from stonefield.verify.field import plain, playing

pytestmark = pytest.mark.slow


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def shown(image):
    return image.get_array().filled(-1).tolist()


def length(table, n, m, s, horizon):
    ending = plain.play(table.row, n, m, s, horizon)
    return -1 if isinstance(ending, str) else ending


def test_lengths_are_those_of_the_plain_checker_and_losses_are_marked(published):
    figure = plot_lengths(published, Instance(5, 7, horizon=12), 9)
    expected = [[length(published, n, m, 9, 12) for m in range(1, 8)] for n in range(1, 6)]
    assert shown(figure.axes[0].images[0]) == expected
    assert legend(figure) == [f"lost: {np.sum(np.array(expected) < 0)} of 35 fields"]


def test_the_longest_game_is_drawn_past_losses_and_to_a_short_table_s_end(published):
    tables = {"rule": published, "short": published.first(6)}
    figure = plot_longest(tables, Instance(4, 4, 3, 30, 13), jobs=1)
    fields = [(n, m) for n in range(1, 5) for m in range(1, 5)]
    games = {s: [length(published, n, m, s, 13) for n, m in fields] for s in range(3, 31)}
    line, crosses, short = figure.axes[0].lines[:3]
    expected = [np.nan if -1 in each else max(each) for each in games.values()]
    np.testing.assert_equal(line.get_ydata(), expected)
    assert list(crosses.get_xdata()) == [s for s in games if -1 in games[s]]
    assert list(short.get_xdata()) == [3, 4, 5, 6]
    assert "short (played to S = 6)" in legend(figure)


@pytest.mark.parametrize("idle", [None, 500])
def test_a_periodic_tail_is_played_only_until_its_games_repeat(idle, monkeypatch):
    monkeypatch.setattr(playing, "BATCH_STEPS", 0)
    rule = parse_table(
        "0 1 0 0\n0 2 0 0\n3, 6, ...: 0 z-2 0 0\n4, 7, ...: 0 z-1 0 0\n5, 8, ...: 0 z 0 0"
    )
    table = Table((0, 0, 0, 0) if z == idle else rule.row(z) for z in range(1, 1001))
    played = []
    figure = plot_longest({"": table}, Instance(1, 5, 4, 1000, 30), jobs=1, progress=played.append)
    games = [[length(table, 1, m, s, 30) for m in range(1, 6)] for s in range(4, 1001)]
    expected = [np.nan if -1 in each else max(each) for each in games]
    np.testing.assert_equal(figure.axes[0].lines[0].get_ydata(), expected)
    assert len(set(expected[-3:])) > 1 and max(played) < 600


def test_a_table_that_always_loses_is_not_played_to_the_end():
    figure = plot_longest({"idle": Table([(0, 0, 0, 0)] * 3000)}, Instance(2, 2, 1, 3000), jobs=1)
    assert legend(figure)[0] == "idle (played to S = 1,000)"


def test_what_cannot_be_drawn_is_refused(published):
    with pytest.raises(InputError, match="finite --max-s"):
        plot_longest({"rule": published}, Instance(max_s=None))
    with pytest.raises(InputError, match="short ends at row 2"):
        plot_longest({"short": published.first(2)}, Instance())


def test_names_stay_text(published, awkward):
    instance = Instance(2, 2, 4, 5)
    for figure in (
        plot_lengths(published, instance, 4, awkward),
        plot_longest({awkward: published, "not UTF-8 \udcff": published}, instance, jobs=1),
    ):
        drawn = html.unescape(encoded(figure, "svg").decode())  # each label is there as a comment
        assert awkward in drawn


def test_bounds_end_at_the_result(tmp_path):
    result = search(Instance(4, 4, 4, 6, 30), minimize=True, run=tmp_path, jobs=1)
    upper, lower = (line.get_ydata() for line in plot_bounds(tmp_path).axes[0].lines)
    assert lower[0] == result.instance.distance
    assert lower[-1] == upper[-1] == result.worst_moves


def test_bounds_name_the_conditions_that_they_rest_on(tmp_path):
    search(Instance(2, 2, 4, 4), minimize=True, require="z=1: down=1", run=tmp_path, jobs=1)
    assert 'with rows that meet "z=1: down=1"' in plot_bounds(tmp_path).axes[0].get_title()


def test_a_plain_search_has_neither_bounds_nor_an_atlas(tmp_path):
    search(Instance(2, 2, 4, 4), run=tmp_path, jobs=1)
    with pytest.raises(InputError, match="has no bounds"):
        plot_bounds(tmp_path)
    with pytest.raises(InputError, match="not an atlas"):
        plot_atlas(tmp_path)


def test_a_run_and_its_evidence_give_the_same_atlas(tmp_path):
    result = atlas(1, 3, run=tmp_path / "run", jobs=1)
    write_evidence(result, tmp_path / "evidence")
    for source in ("run", "evidence", "evidence/atlas.json"):
        settled = plot_atlas(tmp_path / source).axes[0].images[1]
        assert shown(settled) == [[cell.upper_bound for cell in result.cells]]


def test_evidence_is_mirrored_and_open_cells_show_their_bounds(tmp_path):
    keys = ("max_n", "max_m", "lower_bound", "upper_bound")
    cells = [dict(zip(keys, c, strict=True)) for c in ((1, 1, 0, 0), (1, 2, 1, 4), (2, 2, 2, None))]
    cells = [c | {"rule": None, "certified_lower_bound": 0, "certificate": None} for c in cells]
    (tmp_path / "atlas.json").write_text(json.dumps({"format": 1, "min_s": 4, "cells": cells}))
    axes = plot_atlas(tmp_path).axes[0]
    assert [shown(image) for image in axes.images] == [[[-1, 3], [3, -1]], [[0, -1], [-1, -1]]]
    assert sorted(text.get_text() for text in axes.texts) == ["0", "1..4", "1..4", "2..?"]


def test_a_large_atlas_marks_its_open_cells():
    uppers = {7: 9, 20: None}
    cells = tuple(Cell(1, m, m, uppers.get(m, m), None) for m in range(1, 21))
    lines = plot_atlas(AtlasResult(4, cells, finished=False)).axes[0].lines
    marks = {line.get_label(): line.get_xydata().tolist() for line in lines}
    assert marks == {"open": [[7, 1]], "open, with no rule yet": [[20, 1]]}


def test_a_folder_without_a_sound_atlas_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no atlas"):
        plot_atlas(tmp_path)
    (tmp_path / "atlas.json").write_text('{"format": 1, "min_s": 4, "cells": [{"max_n": 0}]}')
    with pytest.raises(InputError, match=r"atlas\.json is not .*cells\[0\]\.max_n"):
        plot_atlas(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        ("lengths published", "lengths.png", b"\x89PNG"),
        ("longest published published --label a --label b --jobs 1 --out a.pdf", "a.pdf", b"%PDF"),
    ],
)
def test_the_command_writes_the_picture(stonefield, tmp_path, arguments, name, start):
    assert stonefield("plot", *arguments.split(), "--json").json == {"picture": name}
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("atlas --out atlas.bmp", "atlas.bmp: the name must end in"),
        ("longest published published", "two tables are called published"),
        ("longest published --label a --label b", "one --label for each table"),
    ],
)
def test_bad_usage_is_named(stonefield, arguments, cause):
    done = stonefield("plot", *arguments.split())
    assert done.returncode == 2
    assert cause in done.stderr


def test_listing_the_commands_loads_nothing_heavy():
    code = "import sys, stonefield.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", code], text=True).split()
    assert "stonefield.cli.views.commands" in loaded
    assert not {"numpy", "numba", "matplotlib", "jinja2"} & set(loaded)
