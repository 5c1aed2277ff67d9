"""The tail-first engine, the order of work under `--minimize`, and the deepest winner."""

import random
from dataclasses import replace

import pytest

from stonefield.models.field import Instance, parse_requirement, read_table
from stonefield.results import load_table
from stonefield.search.field import resume, search
from stonefield.search.field.annealing.stock import Outcome, Stock
from stonefield.search.field.annealing.tuning import TAIL_FIRST
from stonefield.search.field.engines import ENGINES
from stonefield.search.field.proofs.deepest import Deepest, Reach
from stonefield.search.field.proofs.entries import EntrySearch
from stonefield.search.field.question import Question
from stonefield.verify.field import verify

UNSETTLED = Instance(12, 4, 4, 1000, 19)


@pytest.mark.slow
@pytest.mark.parametrize("sides", [(20, 3), (3, 20)])
def test_it_bridges_a_core_to_its_tail_either_way_round(sides):
    instance = Instance(*sides, 4, None, 38)
    require = "z>=9: stay<=2"
    found = search(instance, engine="tailfirst", require=require, jobs=1)
    assert verify(found.table, instance, jobs=1).worst_moves == found.worst_moves <= 38
    assert all(parse_requirement(require).allows(found.table[z], z) for z in range(1, 300))


def test_the_stock_stays_bounded_and_keeps_its_most_promising_tail():
    stock, rng, best = Stock(), random.Random(0), [[1, -1, 1]]
    stock.record(Outcome(best, False, 1, [5], [[0, 1, 1]]))
    for _ in range(2000):
        pattern = rng.choice((best, [[-1, rng.randrange(100), 0]]))
        stock.record(Outcome(pattern, False, 1, [5, 4], [[0, 1, 1]]))
        stock.record(Outcome(pattern, True, 1, [9, 8, 7] if pattern == best else [9]))
    assert len(stock.tails) == TAIL_FIRST.most_tails and stock.tails[0].pattern == best
    assert len(stock.tails[0].cores) <= TAIL_FIRST.most_cores + 1
    assert len(stock.bridges.costs[0]) <= TAIL_FIRST.remembered + 1
    assert stock.bridges.clears(0, 9) and not stock.bridges.clears(0, 10)


def test_minimizing_settles_the_loosest_horizon_first():
    said = []
    result = search(
        Instance(min_s=3), minimize=True, jobs=1, progress=lambda _, text: said.append(text)
    )
    assert result.status == "impossible" and len(set(said)) <= 5


def test_a_table_for_a_smaller_mins_serves_but_its_bound_does_not():
    easier = search(Instance(4, 4, 7, 7, 30), minimize=True, jobs=1)
    harder = search(Instance(4, 4, 4, 7, 30), minimize=True, jobs=1)
    assert (easier.status, easier.worst_moves, harder.worst_moves) == ("optimal", 6, 8)


@pytest.mark.slow
def test_minimizing_from_twelve_stones_soon_reaches_100(stop_after):
    result = stop_after(25, search, Instance(min_s=12, max_s=None), minimize=True, jobs=1)
    assert result.worst_moves <= 100
    assert verify(result.table, result.instance, jobs=1).worst_moves == result.worst_moves


def test_the_search_over_entries_plays_every_last_row():
    games = EntrySearch(Question(Instance(20, 2, 4, 4, 30))).games
    assert {(width, length) for _, length, width, *_ in games} >= {(n, 2) for n in range(1, 20)}


@pytest.mark.parametrize("engine", [None, *sorted(set(ENGINES) - {"periodic"})])
def test_a_stopped_search_hands_over_its_deepest_winner(engine, tmp_path, stop_after):
    instance, folder = UNSETTLED, tmp_path / "run"
    keywords = {"engine": engine, "require": "z>=11: stay<=2", "run": folder, "jobs": 1}
    result = stop_after(4, search, instance, **keywords)
    assert not result.table and result.wins_up_to >= 4
    assert read_table(folder / "partial.txt") == result.partial
    assert all(sum(row) >= z - 2 for z, row in enumerate(result.partial[11:], 11))
    assert verify(result.partial, replace(instance, max_s=result.wins_up_to), jobs=1)
    assert stop_after(1, resume, folder).wins_up_to >= result.wins_up_to


def test_an_engines_word_on_its_depth_is_not_taken():
    rule, deepest = load_table("published"), Deepest()
    instance = Instance(max_s=1000, horizon=150)
    deepest.waiting = Reach(900, rule)
    deepest.review(Question(instance), None)
    assert deepest.wins_up_to == verify(rule, instance, jobs=1).failure.s - 1 >= 4
    barred = Deepest(waiting=Reach(900, rule))
    barred.review(Question(instance, (parse_requirement("z=2: up=2"),)), None)
    assert barred.wins_up_to is None


def test_the_commands_show_the_deepest_winner(stonefield, tmp_path):
    folder, flags = tmp_path / "run", ["--max-n", 7, "--max-m", 3, "--horizon", 11]
    depth = stonefield("search", *flags, "--run", folder, "--json").json["wins_up_to"]
    assert 4 <= depth < 18 and f"wins up to S = {depth}" in stonefield("status", folder).stdout
    stonefield("report", folder, "--out", tmp_path / "report.html")
    assert "partial.txt" in (tmp_path / "report.html").read_text()
    assert stonefield("search", "--horizon", 97, "--json").json["wins_up_to"] is None
