import pytest

from stonefield.results import load_table


@pytest.fixture(scope="session")
def published():
    return load_table("published")


@pytest.fixture(scope="session")
def awkward():
    """A file's name that means something to HTML, to a shell and to matplotlib."""
    return '_it\'s $x^{$ & <img src=x> {{ 7 }} "ы"'
