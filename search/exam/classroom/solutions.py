"""The worked solution of a game's questions, in Russian."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, repeat
from math import inf

import htpy as h

from stonefield.models.exam.classes import BAD, Class, Rank
from stonefield.models.exam.files import Part
from stonefield.models.exam.game import MAX_POSITIONS, Outcome, Position, TooLarge
from stonefield.models.exam.questions import parse_question
from stonefield.models.exam.task import Task, Values
from stonefield.models.exam.words.algebra import among
from stonefield.models.exam.words.questions import pick_text, question_text
from stonefield.models.exam.words.rules import changed_sentences, counting_text, rules_text
from stonefield.search.exam.answers import Answer
from stonefield.search.exam.classroom.figures import (
    chart_html,
    first_moves_html,
    has_bans,
    legend_html,
    moves_table_html,
    pruned,
    replies_html,
    tree_html,
)
from stonefield.search.exam.classroom.markup import document, folded, paragraphs, rendered, unbroken
from stonefield.search.exam.classroom.reasoning import Reasoning
from stonefield.search.exam.classroom.reasons import NEAR, Reasons
from stonefield.search.exam.classroom.solved import Solved, ask_all
from stonefield.search.exam.explaining.charts import chart
from stonefield.search.exam.explaining.labels import depth_of, marks_of
from stonefield.search.exam.solve.plays import count_plays
from stonefield.search.exam.solve.strategies import Analyst, Branch

_TITLE = "Игра с камнями: решение"
_TOTALS = ("count", "sum", "product")
_STRATEGY_NODES, _MOST_LISTED, _MOST_REASONS = 100, 40, 4
_WHOLE_TREE_PLAYS, _WHOLE_TREE_NODES = 48, 150  # as much as one sheet holds
_METHOD = (
    "Размечаем позиции от конца игры. Буквы В и П — не имена: это выигрыш и проигрыш того, чья "
    "очередь ходить. Позиция выигрышная (В), если из неё можно сразу выиграть или пойти в "
    "проигрышную, и проигрышная (П), если все ходы ведут в выигрышные{gifts}. Число после буквы — "
    "сколько своих ходов нужно победителю при лучшей защите соперника."
)
_BANS = "Под позицией записано, какой ход в ней запрещён: от этого зависит, выигрышная ли она."


def handout(
    parts: Sequence[Part],
    *,
    statement: str | None = None,
    answers: Sequence[Answer] | None = None,
    max_positions: int = MAX_POSITIONS,
) -> str:
    """`solution_html` as a whole page, ready to print."""
    return document(_TITLE, rendered(sheet(ask_all(parts, answers, max_positions), statement)))


def solution_html(
    parts: Sequence[Part],
    *,
    statement: str | None = None,
    answers: Sequence[Answer] | None = None,
    max_positions: int = MAX_POSITIONS,
) -> str:
    """The statement, the answers, the positions, and each question's reasoning and strategy.

    A `statement` is shown in place of the rules in Stonefield's words. `answers`, one for each
    question in order, are used as they are. A part with no questions gets tasks 19 to 21.
    """
    return rendered(sheet(ask_all(parts, answers, max_positions), statement))


def sheet(asked: Sequence[Solved], statement: str | None = None) -> h.Renderable:
    games = [list(group) for _, group in groupby(asked, lambda item: rules_text(item.task))]
    content: list[h.Node] = [h.h1[_TITLE]]
    if text := statement or rules_text(asked[0].task):
        content.append(h.div(".statement")[[h.p[unbroken(x)] for x in paragraphs(text)]])
    key = [h.div[h.dt[item.title], h.dd[folded(item.answer_text)]] for item in asked]
    content.append(h.dl(".answers")[key])
    task = asked[0].task
    marking = _METHOD.format(gifts=" или сразу проигрывают" if task.game.has_gifts else "")
    method = marking, counting_text(task), _BANS if has_bans(task) else ""
    content.append(h.p[" ".join(filter(None, method))])
    for group in games:
        if group is not games[0]:
            content += _changes(task, group)
        content += _game(group)
    return h.article(".sheet", lang="ru")[content]


def value_html(task: Task, question: str, values: Values) -> str:
    """Whether the start that `values` give is of the question's class, and the play that shows it.

    This says nothing of whether it is the least or the greatest such start.
    """
    wanted, reasons = parse_question(question, task).wanted, Reasons(Analyst(task))
    content = reason_html(reasons, wanted, values), evidence(reasons, wanted, values)
    return rendered(h.article(".sheet", lang="ru")[content])


def reason_html(reasons: Reasons, wanted: Class | None, values: Values) -> h.Renderable:
    verdict, reason = reasons.verdict(wanted, values)
    return h.p(".reason")[h.b[verdict], reason]


def evidence(reasons: Reasons, wanted: Class | None, values: Values) -> list[h.Renderable]:
    """The tables behind the reason for one start."""
    analyst, start = reasons.analyst, reasons.task.position(values)
    if start is None or not reasons.task.in_range(values):
        return []
    fits = wanted is None or analyst.near.holds(start, wanted)
    if fits and (shown := [*_strategy(analyst, wanted, values, with_tree=True, with_legend=True)]):
        return shown
    found = reasons.outcome(start, wanted)
    if wanted != BAD and isinstance(found, Outcome) and found.moves is not None:
        return [*_strategy(analyst, None, values, with_tree=True, with_legend=True)]
    if not analyst.game.children(start):
        return []
    if wanted == BAD:
        return [replies_html(reasons.task, start)]
    return [first_moves_html(analyst, start, None if found == Outcome("D") else NEAR - 1)]


def _changes(first: Task, asked: Sequence[Solved]) -> Iterator[h.Renderable]:
    """How the game of these questions differs from the first."""
    text = " ".join(changed_sentences(first, asked[0].task)) or "Снова те же, что в начале."
    yield h.h2[f"Условия: {', '.join(item.title for item in asked)}"]
    yield h.p[unbroken(text)]


def _game(asked: Sequence[Solved]) -> Iterator[h.Node]:
    """The questions about one game, which share its chart and the steps of the reasoning."""
    task, answers = asked[0].task, [item.answer for item in asked]
    analyst, depth = Analyst(task), depth_of(task, answers)
    captions = [item.caption for item in asked]
    marks = marks_of(zip(captions if task.unknowns else repeat(""), answers, strict=False))
    if positions := chart(task, analyst, marks, depth):
        yield chart_html(task, positions, depth)
    reasoning, reasons = Reasoning(analyst), Reasons(analyst)
    shown = set[tuple[Values, Class | None]]()
    for item in asked:
        wanted, starts = item.question.wanted, item.answer.starts
        content = [*_question(item, reasoning)]
        ends = starts[:1] + starts[-1:]
        for values in starts if len(starts) <= _MOST_REASONS else ends:
            if (values, wanted) not in shown:
                shown.add((values, wanted))
                content.append(reason_html(reasons, wanted, values))
                if values in ends:
                    content += _strategy(analyst, wanted, values, with_tree=values == starts[0])
        yield h.section[content]
    if starts := answers[-1].starts:
        yield _whole_tree(analyst, task.position(starts[0]))


def _question(item: Solved, reasoning: Reasoning) -> Iterator[h.Renderable]:
    question, wanted, answer = item.question, item.question.wanted, item.answer
    yield h.h2[item.title]
    yield h.p(".question")[question_text(question, item.task, answer.promised)]
    if wanted is not None and reasoning.covers(wanted):
        yield from reasoning.steps(wanted)
        found = reasoning.members(wanted)
        if found and not isinstance(wanted, Rank) and wanted != BAD:
            yield h.p[f"Всё условие выполняется при {among(reasoning.name, found)}."]
        if found and found != set(answer.numbers) and not question.measure:
            yield h.p(".lead")[f"В ответ записываем {pick_text(question)}."]
    elif 0 < len(answer.starts) <= _MOST_LISTED and (question.measure or question.pick in _TOTALS):
        found_at = "; ".join(map(item.task.name, answer.starts))
        yield h.p[f"Условию удовлетворяют: {found_at}."]
    yield h.div(".answer")["Ответ: ", h.b[folded(item.answer_text)]]
    if answer.status == "undecided":
        yield h.p["Просмотрены не все значения: бо́льшие тоже могут подойти."]


def _strategy(
    analyst: Analyst,
    wanted: Class | None,
    values: Values,
    with_tree: bool,
    with_legend: bool = False,
) -> Iterator[h.Renderable]:
    task = analyst.task
    start = task.position(values)
    where = f"при {task.name(values)}" if values else f"из позиции {task.show(start)}"
    root = analyst.witness(start, wanted, _STRATEGY_NODES)
    if root is None or not root.children:
        return
    root = pruned(root)
    if wanted and analyst.lead(start, wanted):
        if with_tree:
            yield tree_html(task, root, f"Как может пойти игра {where}", named_root=False)
            root = root.children[0]
    else:
        winner = task.players.first if root.outcome.result == "W" else task.players.second
        yield moves_table_html(task, root, f"Стратегия {winner:gen} {where}")
        if with_tree:
            yield tree_html(task, root, "Та же стратегия в виде дерева")
    if with_legend:
        yield legend_html(root)


def _whole_tree(analyst: Analyst, start: Position) -> h.Renderable | None:
    task, game = analyst.task, analyst.game

    def grown(position: Position, move: str, ply: int) -> Branch:
        outcome = analyst.known_outcome(position)
        if outcome is None or ply > (8 if len(task.show(position)) < 4 else 6):
            raise TooLarge("the tree is too deep")
        if game.leaf_rank(position) is not None:
            return Branch(position, outcome, move, note="end")
        below = [grown(c, task.name_move(position, c), ply + 1) for c in game.moves(position)]
        return Branch(position, outcome, move, below)

    with suppress(TooLarge):
        size = count_plays(game, start, _WHOLE_TREE_NODES)
        plays = (size.plays or 0) + (size.dead_ends or 0)
        if (size.nodes or inf) <= _WHOLE_TREE_NODES and plays <= _WHOLE_TREE_PLAYS:
            caption = f"Все партии из позиции {task.show_start(start)}"
            tree = tree_html(task, grown(start, "", 0), caption)
            return h.section[h.h2["Полное дерево игры"], tree]
    return None
