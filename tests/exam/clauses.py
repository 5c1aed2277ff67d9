"""A plain statement, of which a test replaces some clauses."""

from stonefield.models.exam import read_statement
from stonefield.search.exam import answer_statement

CLAUSES = {
    "players": "Петя и Ваня играют в игру. Первым ходит Петя.",
    "moves": "За ход можно положить в кучу 1 камень или удвоить её.",
    "end": "Игра кончается, когда в куче не менее 30 камней.",
    "winner": "Побеждает тот, кто ходил последним.",
    "start": "Вначале в куче S камней, 1 ≤ S ≤ 29.",
    "ask": "Найдите наименьшее S, при котором Петя выигрывает первым ходом.",
}
TWO_HEAPS = {
    "end": "Игра кончается, когда в кучах вместе не менее 45 камней.",
    "start": "Вначале в первой куче 5 камней, а во второй S, 1 ≤ S ≤ 39.",
}


def statement(**changes):
    return " ".join((CLAUSES | changes).values())


def answers(text):
    return [answer.text for answer in answer_statement(read_statement(text))]


def lines(**changes):
    return read_statement(statement(**changes)).game.splitlines()
