"""A game whose end no play reaches is refused, and no other game is."""

from itertools import product
from random import Random

import pytest

from stonefield.models import InputError
from stonefield.models.exam import heap_task
from stonefield.search.exam import ask
from stonefield.verify.exam.samples import Sample, random_sample


@pytest.mark.parametrize(
    ("start", "moves", "end"),
    [
        ("S", "-3,-5,/4", "sum>=30"),
        ("S", "+1,*2", "sum<=30"),
        ("5,S", "-1..3,/2", "product>=70"),
        ("9,S", "+1,*2", "min<=3"),
        ("7", "-2", "a==0"),
    ],
)
def test_an_end_out_of_reach_is_refused(start, moves, end):
    with pytest.raises(InputError, match="never reach the end"):
        ask(heap_task(start, moves, end), "min:L1" if "S" in start else "winner")


def test_it_is_played_if_the_rules_say_that_a_player_with_no_move_loses():
    assert ask(heap_task("7", "-2", "a==0", stuck="loses"), "winner").text == "first"


def test_the_command_refuses_it_and_answers_with_the_other_sign(stonefield):
    game = ("exam", "--start", "S", "--moves", "-3,-5,/4", "--ask", "min:L1", "--end")
    done = stonefield(*game, "S>=30")
    assert (done.returncode, done.stdout) == (2, "") and "(≥ or ≤)" in done.stderr
    assert stonefield(*game, "S<=30").stdout == "124\n"


def test_no_refused_game_has_a_play_that_ends():
    random, refused = Random(29), 0
    for _ in range(150):
        flags = random_sample(random).flags
        if random.random() < 0.5:
            flags["end"] = flags["end"].translate(str.maketrans("<>", "><"))
        try:
            ask(task := Sample(flags, "").task(), "min:W1", other_readings=False)
        except InputError as error:
            if "never reach the end" not in str(error):
                continue
            refused += 1
            spans = [range(span.low, span.high + 1) for span in task.unknowns.values()]
            level = set(task.positions(product(*spans)).values())
            for _ in range(4):
                level = {child for position in level for child in task.game.moves(position)}
                assert all(task.game.final_rank(child) is None for child in level), flags
    assert refused > 20
