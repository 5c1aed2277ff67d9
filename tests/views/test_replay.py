import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stonefield.models import InputError
from stonefield.models.field import Table
from stonefield.verify.field import Reason, plain, replaying

replay = replaying.replay
REASONS = {"stuck": Reason.STUCK, "late": Reason.HORIZON, "leaves": Reason.LEAVES}


@st.composite
def tables(draw):
    rows, ways = [], draw(st.sampled_from([(1, 2), (1, 2, 4), (0, 1, 2, 3, 4)]))
    for z in range(1, draw(st.integers(1, 7)) + 1):
        chosen = draw(st.lists(st.sampled_from(ways), min_size=z, max_size=z))
        rows.append([chosen.count(way) for way in range(4)])
    return Table(rows)


@given(tables(), st.integers(1, 4), st.integers(1, 4), st.integers(0, 25), st.integers(2, 30))
@example(Table([(0, 1, 0, 0)]), 1, 4, 3, 2)  # won on the last move
@example(Table([(0, 1, 0, 0)]), 1, 4, 2, 2)  # one move short
@example(Table([(0, 1, 0, 0)]), 2, 4, 3, 2)  # stuck on the last move
@example(Table([(0, 1, 0, 0), (0, 1, 0, 1)]), 1, 1, 3, 2)  # a blocked part is no move
@example(Table([(0, 1, 0, 0), (0, 0, 0, 0), (0, 2, 0, 1)]), 1, 2, 9, 3)
def test_it_plays_as_the_plain_checker_does(table, n, m, horizon, most):
    s = table.plain
    game = replay(table, n, m, s, horizon, frames=most)
    ending = plain.play(table.row, n, m, s, horizon)
    assert game.reason == REASONS.get(ending)
    assert game.moves == ending or not game.wins
    positions = [{(1, 1): s}]
    for _ in range(game.moves):
        positions.append(plain.move(positions[-1], table.row, n, m)[0])
    for move, piles in game.frames:
        assert piles.tolist() == sorted([*cell, z] for cell, z in positions[move].items())
    assert [f.move for f in game.frames] == [*range(0, game.moves, game.stride), game.moves]
    assert len(game.frames) <= most
    assert (game.stride == 1) == (game.moves < most)


def test_stones_that_meet_in_the_goal_and_leave_it_lose():
    table = Table([(0, 1, 0, 0), (0, 1, 0, 0), (0, 2, 0, 1)])
    game = replay(table, 1, 2, 3)
    assert (game.reason, game.moves) == (Reason.LEAVES, 2)


def test_full_positions_are_kept_more_rarely(published, monkeypatch):
    whole = replay(published, 50, 50, 100)
    monkeypatch.setattr(replaying, "_MOST_PILES", 500)
    thin = replay(published, 50, 50, 100)
    assert whole.stride == 1 < thin.stride
    assert sum(len(frame.piles) for frame in thin.frames) <= 500
    assert (thin.wins, thin.moves) == (True, whole.moves)


@pytest.mark.parametrize(
    ("game", "name"),
    [((0, 1, 1), "N"), ((1, 1001, 1), "M"), ((1, 1, 0), "S"), ((1, 1, 1, -1), "--horizon")],
)
def test_a_game_out_of_bounds_is_refused(published, game, name):
    with pytest.raises(InputError, match=f"^{name} must be"):
        replay(published, *game)
