import importlib.util
import itertools
from pathlib import Path

import numpy as np
import pytest
from random_tables import tier

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def example():
    def load(name):
        spec = importlib.util.spec_from_file_location(name, EXAMPLES / f"{name}.py")
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
        return module

    return load


@pytest.fixture
def machine_code():
    """With no plain opening, in which a small problem would end."""
    with tier(compiled=True, budget=10**7):
        yield


@pytest.fixture(scope="session")
def results_of():
    """For each whole table, what the function returns in each case."""

    def play_all(problem):
        for values in itertools.product(*map(range, problem.sizes.flat)):
            table = np.array(values, object).reshape(problem.sizes.shape)
            yield [problem.play(table, c, np.zeros(problem.memory, object)) for c in problem.cases]

    return lambda problem: list(play_all(problem))
