"""Play against the program, beside a plain minimax."""

from functools import cache
from random import Random

import pytest

from stonefield.cli.exam.page.app.matches import Match, Mistake
from stonefield.models.exam import heap_task
from stonefield.search.exam.solve.strategies import Analyst

GAME = "start: S\nmoves: +1, *2\nend: a>=29\n"
TASKS = {
    "two heaps": heap_task("3,S", "+1,*2", "sum>=25"),
    "window": heap_task("S", "+1,*2,*3", "a>=36", win_if="a<=60"),
    "misere": heap_task("S", "+1,+3,*2", "a>=30", misere=True),
    "no repeat": heap_task("S", "+1,+2,*2", "a>=30", no_repeat="opponent"),
    "stuck": heap_task("S", "-2,-3"),
}


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_the_program_wins_when_it_can_and_names_the_move_that_let_it(task):
    game, random, analyst, endings = task.game, Random(1), Analyst(task), set()

    @cache
    def wins(position):
        if game.end and game.end(position):
            return game.misere or bool(game.win_if and not game.win_if(position))
        return any(not wins(child) for child in game.moves(position))

    for _ in range(60):
        side, start = random.randrange(2), task.position((random.randint(2, 20),))
        match = Match(analyst, side, (start,)).answered()
        while match.winner is None:
            match = match.after(random.choice(match.choices)).answered()
        line, mistake = match.line, match.mistake()
        thrown = [i for i in range(len(line) - 1) if wins(line[i]) and wins(line[i + 1])]
        assert thrown == ([mistake.ply] if mistake else [])
        assert (match.winner == side) == (wins(start) == (side == 0) and not mistake)
        if mistake:
            assert mistake.ply % 2 == side
            assert mistake.better in game.moves(line[mistake.ply]) and not wins(mistake.better)
        endings.add((match.winner == side, bool(mistake)))
    assert len(endings) == 3


def test_no_move_is_blamed_in_a_game_too_large_to_solve():
    analyst = Analyst(heap_task("S", "+1,*2", "a>=1000"), max_positions=10)
    match = Match(analyst, 0, ((260,),))
    assert match.mistake() is None and match.analyst.best_move((260,)) == (261,)
    assert match.after((520,)).mistake() == Mistake(0, None)


def test_a_match_is_lost_taken_back_and_won(pupil):
    pupil.solve(GAME, "play")
    text = pupil("begin", question=0, S=13, side=0)
    assert "Ваш ход, Петя" in text and "Петя, сыграв +1 → 14, выигрывает своим вторым" in text
    text = pupil("move", to=26)
    assert "Вы проиграли" in text and "К победе вёл ход +1 → 14." in text
    pupil("back", ply=0)
    assert "Такого хода нет" in pupil("move", to=15)
    assert "Ваня: +1 → 15." in pupil("move", to=14)
    assert "Вы выиграли!" in pupil("move", to=30)
    assert "Играть за Ваню" in pupil("leave") and 'value="13"' in pupil.html


def test_a_start_that_is_lost_anyway_blames_no_move(pupil):
    pupil.solve(GAME, "play")
    assert "Петя: +1 → 14. Ваш ход, Ваня" in pupil("begin", question=0, S=13, side=1)
    assert "Ошибки не было: в этой начальной позиции Петя, сыграв +1 → 14," in pupil("move", to=15)
    assert "Ошибки не было" in pupil("begin", question=0, S=20, side=1)


def test_a_slow_win_is_pointed_out(pupil):
    pupil.solve("start: S\nmoves: +1, +5\nend: a>=7\n", "play")
    pupil("begin", question=0, S=1, side=1)
    assert "Отличная партия" in pupil("move", to=7)
    pupil.solve("start: S\nmoves: -1, -3\nend: a==0\n", "play")
    pupil("begin", question=0, S=3, side=0)
    pupil("move", to=2)
    assert "Можно было выиграть быстрее: первым ходом" in pupil("move", to=0)


def test_a_draw_is_kept_and_its_loss_is_named(pupil):
    pupil.solve("start: S\nrange: 1..9\nmoves: +1, -1\nallowed: a<=9\nend: a==0\n", "play")
    assert "Гарантировать победу нельзя" in pupil("begin", question=0, S=2, side=0)
    assert "Ничью сохранял ход +1 → 3." in pupil("move", to=1)


@pytest.mark.parametrize("typed", ["0", "29", "5 6", "пять", ""])
def test_a_start_outside_the_task_is_refused(pupil, typed):
    pupil.solve(GAME, "play")
    link = pupil.link
    pupil("begin", question=0, S=typed, side=0)
    assert pupil.refused and pupil.link == link


def test_one_of_very_many_moves_is_typed(pupil):
    pupil.solve("start: 100\nmoves: -1..30\nno-repeat: opponent\nend: a==0\n", "play")
    assert "Сколько камней станет" in pupil("begin", question=0, side=0)
    assert "Петя: −7 → 93" in pupil("move", to=93)
