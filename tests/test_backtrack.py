"""The backtracking core on random constraint problems, against trying every assignment."""

import itertools
import pickle
import random

import pytest

from stonefield.search.backtrack import Backtracker, Batch, solutions


class Nogoods:
    """Give each place a value, avoiding some combinations. Children come `page` at a time."""

    def __init__(self, places, values, nogoods, page=2, blames=True):
        self.places, self.values, self.nogoods = places, values, nogoods
        self.page, self.blames = page, blames

    @classmethod
    def random(cls, seed, **options):
        rng = random.Random(seed)
        places, values = rng.randint(2, 7), rng.randint(1, 3)
        nogoods = [
            {p: rng.randrange(values) for p in rng.sample(range(places), min(places, size))}
            for size in rng.choices((1, 2, 3), (1, 8, 3), k=rng.randint(0, 5 * values))
        ]
        return cls(places, values, nogoods, rng.randint(1, 3), **options)

    def broken(self, prefix):
        fits = (n for n in self.nogoods if max(n) < len(prefix))
        return next((n for n in fits if all(prefix[p] == v for p, v in n.items())), None)

    def every_solution(self):
        everything = itertools.product(range(self.values), repeat=self.places)
        return [each for each in everything if not self.broken(each)]

    def is_solution(self, prefix):
        return len(prefix) == self.places

    def expand(self, prefix, cursor):
        start = cursor[0] if cursor else 0
        stop = min(start + self.page, self.values)
        faults = {value: self.broken([*prefix, value]) for value in range(start, stop)}
        blame = {place for fault in faults.values() for place in fault or ()} - {len(prefix)}
        return Batch(
            [value for value, fault in faults.items() if not fault],
            (stop,) if stop < self.values else None,
            blame if self.blames else None,
        )


@pytest.mark.parametrize("blames", [True, False])
def test_every_solution_comes_once_and_in_order(blames):
    counts = set()
    for seed in range(400):
        problem = Nogoods.random(seed, blames=blames)
        expected = problem.every_solution()
        assert list(solutions(problem)) == expected, seed
        counts.add(len(expected))
    assert 0 in counts and max(counts) > 100


@pytest.mark.slow
def test_splitting_and_saving_at_any_moment_lose_and_repeat_nothing():
    splits = 0
    for seed in range(400):
        problem, rng = Nogoods.random(seed), random.Random(seed)
        trees, found = [Backtracker()], []
        while trees:
            tree = trees.pop(rng.randrange(len(trees)))
            found += itertools.islice(tree.advance(problem, rng.randint(1, 4)), rng.randint(1, 2))
            if rng.random() < 0.5 and (given := tree.split()):
                trees.append(given)
                splits += 1
            if not tree.exhausted:
                trees.append(pickle.loads(pickle.dumps(tree)))
        assert sorted(found) == problem.every_solution(), seed
    assert splits > 500


def test_a_late_failure_jumps_back_to_its_cause():
    def steps(blames):
        doomed = [{0: first, 11: last} for first in range(2) for last in range(2)]
        tree = Backtracker()
        assert not list(tree.advance(Nogoods(12, 2, doomed, blames=blames)))
        return tree.steps

    assert steps(blames=True) < 30 and steps(blames=False) > 4000


def test_a_budget_stops_the_search_without_ending_it():
    tree, problem = Backtracker(), Nogoods(10, 2, [])
    assert not list(tree.advance(problem, 5))
    assert tree.steps == 5 and not tree.exhausted
    assert len(list(tree.advance(problem))) == 1024 and tree.exhausted


def test_the_empty_prefix_can_be_the_solution():
    assert list(solutions(Nogoods(0, 2, []))) == [()]
    assert Backtracker().split() is None
