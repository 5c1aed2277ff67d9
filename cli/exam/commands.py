"""The flags of `exam`, `bachet`, `minimax` and `crosscheck exam`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from stonefield.cli.output import (
    Exit,
    JsonFlag,
    Seed,
    argument,
    finish,
    option,
    progress_bar,
    switch,
)
from stonefield.models import InputError

Language = Literal["en", "ru"]


def exam(
    file: Annotated[
        str | None, argument("FILE", "A game file, - or the name of an example.")
    ] = None,
    statement: Annotated[
        str | None, option("FILE", "A task's Russian text, or -, in place of rules and questions.")
    ] = None,
    start: Annotated[
        list[str] | None, option("HEAPS", "Heaps, with S for the unknown: 5,S.")
    ] = None,
    span: Annotated[
        list[str] | None, option("RANGE", "Values of S: 1..39 or 20.. [default: 1..]", "--range")
    ] = None,
    start_if: Annotated[
        list[str] | None, option("CONDITION", "Only such starts count: K+S<=43.")
    ] = None,
    moves: Annotated[
        list[str] | None, option("MOVES", "+n, -n, *n, /n, /^n, +1..3, '/2 if even(heap)'.")
    ] = None,
    end: Annotated[
        list[str] | None, option("CONDITION", "On sum, product, min, max, a, b: sum>=45.")
    ] = None,
    win_if: Annotated[
        list[str] | None, option("CONDITION", "The last mover wins only if this holds too.")
    ] = None,
    misere: Annotated[bool, switch("--misere", "The last mover loses.")] = False,
    no_repeat: Annotated[
        list[str] | None,
        option("opponent|own", "Ban that player's last move, or just one: 'own *2'."),
    ] = None,
    allowed: Annotated[
        list[str] | None, option("CONDITION", "Moves may lead only to such positions.")
    ] = None,
    opening: Annotated[list[str] | None, option("MOVES", "Petya's first moves.")] = None,
    counting: Annotated[
        str | None, option("window|real", "Whether a self-losing move adds a move to the win.")
    ] = None,
    stuck: Annotated[str | None, option("loses|wins", "The fate of a player with no move.")] = None,
    ask: Annotated[
        list[str] | None,
        option(
            "PICK:CLASS",
            "Print the bare answer; repeatable. PICK is all, min, max, minmax, min2, max2, count, "
            "sum or product. CLASS is W1, W2, L1, L2, ..., W, L, D, BAD, some(CLASS) or "
            "one(CLASS), joined by &. For one start, ask winner, class, move, plays or nodes.",
        ),
    ] = None,
    explain: Annotated[bool, switch("--explain", "Say why, and why neighbours fail.")] = False,
    table: Annotated[bool, switch("--table", "Show the table of positions.")] = False,
    tree: Annotated[bool, switch("--tree", "Show the winning strategy as a tree.")] = False,
    picture: Annotated[
        Path | None, option("FILE", "Draw positions and strategy, as PNG, SVG or PDF.")
    ] = None,
    handout: Annotated[
        Path | None, option("FILE.html", "Write the worked solution in Russian, to print.")
    ] = None,
    lang: Annotated[
        Language | None,
        typer.Option(help="Of explanations, errors and help. [default: en; for a statement ru]"),
    ] = None,
    engine: Annotated[
        Literal["backtrack", "cpsat"], typer.Option(help="cpsat is a second opinion.")
    ] = "backtrack",
    max_positions: Annotated[
        int | None, option("N", "The limit. [default: 1000000]", min=1, max=10**8)
    ] = None,
    examples: Annotated[bool, switch("--examples", "List the example game files.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Answer exam tasks 19 to 21 about a heap game.

    \b
    stonefield exam --statement task.txt
    stonefield exam --start 5,S --range 1..39 --moves "+1,*2" --end "sum>=45" --ask min:BAD
    """
    from stonefield.cli.exam import report

    if examples:
        report.list_examples(as_json)
    flags = {
        "start": start,
        "range": span and [", ".join(span)],
        "start-if": start_if,
        "moves": moves,
        "end": end,
        "win-if": win_if,
        "misere": "yes" if misere else None,
        "no-repeat": no_repeat,
        "allowed": allowed,
        "opening": opening,
        "counting": counting,
        "stuck": stuck,
        "ask": ask,
    }
    given = {key: [x] if isinstance(x, str) else x for key, x in flags.items() if x is not None}
    lang = lang or ("en" if statement is None else "ru")
    wishes = report.Wishes(explain, table, tree, picture, lang, engine, max_positions, handout)
    if statement is None:
        report.answer(file, given, wishes, as_json)
    if file is not None or given:
        raise InputError("a statement has its own rules and questions: drop the others")
    report.answer_pasted(statement, wishes, as_json)


def bachet(
    stones: Annotated[int, typer.Argument(help="The size of the heap.")],
    most: Annotated[int, typer.Argument(help="A move takes from 1 to this many.")],
    misere: Annotated[bool, switch("--misere", "Whoever takes the last stone loses.")] = False,
    lang: Annotated[Language, typer.Option(help="The language of the output.")] = "en",
    as_json: JsonFlag = False,
) -> None:
    """Solve Bachet's game: the lost heaps and the winning move."""
    from stonefield.models.exam.words.voice import Voice
    from stonefield.search.exam import course

    solved, say = course.bachet(stones, most, misere), Voice(lang)
    lost = solved.lost
    many = bool(lost[30:])  # `len` fails on a huge range
    listed = [*lost[:3], "…", lost[-1]] if many else [*lost]
    heaps = say("Lost for the player to move: {heaps}", heaps=" ".join(map(str, listed)))
    if solved.take is None:
        verdict = say("Vanya wins, whatever Petya takes.")
    else:
        verdict = say("Petya wins: take {take}.", take=solved.take)
    text = f"{heaps}\n{verdict}"
    progression = {"first": lost.start, "last": lost[-1], "step": lost.step}
    data = {"winner": solved.winner, "take": solved.take, "lost": progression}
    finish(Exit.YES, text, data, as_json)


def minimax(
    tree: Annotated[str, typer.Argument(help='Such as "((3,5),(2,9))", or - for standard input.')],
    minimize: Annotated[bool, switch("--min", "The first player minimizes.")] = False,
    explain: Annotated[bool, switch("--explain", "Show the value of every node.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find the value of a game tree with numbers in its leaves."""
    from stonefield.models.io.text import read_text
    from stonefield.search.exam import course
    from stonefield.search.exam.explaining.explanations import outline

    root = course.minimax(read_text(tree) if tree == "-" else tree, not minimize)
    lines, line = [f"{root.value:f}"], [root]
    for move in root.line:
        line.append(line[-1].children[move - 1])

    def label(node: course.Minimax, depth: int) -> str:
        text = f"{node.value:f}"
        if node.children:
            text = f"max {text}" if node.maximizing else f"min {text}"
        on_the_line = 0 < depth < len(line) and line[depth] is node
        return f"{text} ←" if on_the_line else text

    if explain:
        lines += outline(root, lambda node: node.children, label)
    value = int(root.value) if root.value == int(root.value) else float(root.value)
    data = {"value": value, "best_moves": root.best_moves, "line": root.line}
    finish(Exit.YES, "\n".join(lines), data, as_json)


def crosscheck_exam(
    cases: Annotated[int, option("N", "Random games to try.", min=1)] = 100,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Compare the exam engines and a naive recursion on random games."""
    from stonefield.search.exam import crosscheck

    with progress_bar("games") as progress:
        result = crosscheck(cases, seed, progress)
    text = f"{', '.join(result.solvers)} agree on {result.cases} random games"
    if found := result.counterexample:
        text = f"{found.command}\nnaive: {found.expected}\n{found.solver}: {found.got}"
    data = {"agree": result.agree, **asdict(result)}
    finish(Exit.YES if result.agree else Exit.NO, text, data, as_json)
