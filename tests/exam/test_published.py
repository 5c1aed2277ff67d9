"""Every published question gives its published key."""

import tomllib
from pathlib import Path

import pytest

from stonefield.models.exam import Game, Range, Task, heap_task, parse_game
from stonefield.search.exam import Solver, ask

GAMES = tomllib.loads((Path(__file__).parent / "data" / "published.toml").read_text("utf-8"))
QUESTIONS = {
    f"{name}-{number}": (game["rules"], question)
    for name, game in GAMES.items()
    for number, question in enumerate(game["questions"], 1)
}
# CP-SAT is slower, so it takes one game for each feature of the rules.
FOR_CPSAT = [
    f"{name}-{number}"
    for name in (
        *("pol-011", "pol-046", "pol-053", "pol-062", "pol-098", "pol-111", "pol-112", "pol-129"),
        *("pol-150", "pol-156", "kompege-471", "kompege-2865", "kompege-20965", "kompege-18958"),
    )
    for number in (1, 3)
]


@pytest.mark.parametrize(
    ("name", "engine"),
    [(name, "backtrack") for name in QUESTIONS] + [(name, "cpsat") for name in FOR_CPSAT],
)
def test_published_key(name, engine):
    rules, question = QUESTIONS[name]
    (part,) = parse_game(rules, name, question.get("with"))
    answer = ask(part.task, question["ask"], engine=engine, other_readings=False)
    assert answer.text == question.get("answer", question["published"])
    assert answer.status == "complete"


@pytest.mark.parametrize("engine", ["backtrack", "cpsat"])
def test_worked_examples(engine):
    one = heap_task("S", "+1,+4,*2", "sum>=57", range="1..56")
    two = heap_task("5,S", "+1,*2", "sum>=45", range="1..39")
    assert ask(one, "min:BAD", engine=engine).numbers == (15,)
    assert ask(one, "all:W1", engine=engine).numbers == tuple(range(29, 57))
    assert ask(two, "min:BAD", engine=engine).numbers == (10,)


def lay_a_card(position):
    """K. Polyakov, EGE tasks 19-21, no. 102: lay a card of the top card's rank, or one higher."""
    top, cards = position
    for index, card in enumerate(cards):
        if top is None or card in (top, top + 1):
            yield card, cards[:index] + cards[index + 1 :]


def winning_cards(*cards):
    return sorted(card for card, _ in Solver(Game(lay_a_card)).winning_moves((None, cards)))


def test_cards_winning_openings():
    assert winning_cards(7, 8, 8, 8, 9, 9) == [8]
    cards = winning_cards(5, 6, 6, 7, 7, 7, 8, 9, 9, 9, 10, 10)
    assert (cards[0], cards[-1]) == (5, 9)


def test_cards_sets_that_vanya_wins():
    def deal(*counts):
        return None, tuple(rank for rank, n in enumerate(counts, 4) for _ in range(n))

    task = Task(Game(lay_a_card), dict.fromkeys("PQRT", Range(1, 4)), deal)
    assert ask(task, "count:L").text == "16"


def test_digits_as_python_functions():
    game = Game(lambda n: [n - int(digit) for digit in str(n) if digit != "0"], lambda n: n == 0)
    assert Solver(game).outcome(2013).winner == "first"
    assert ask(Task(game, {"N": Range(1, 45)}), "all:L", engine="cpsat").text == "10 20 30 40"
