"""Every command and public function, on a small input and on a large one that nothing was tuned to.

    python benchmarks/survey.py [commands] [functions]

It lists the slowest first, to show where to profile next. Its only target is that none is missing.
The small inputs come first, so they also pay for any kernel that has yet to be compiled or loaded.
"""

import inspect
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import chdir
from importlib import import_module
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from measuring import ANY_VERDICT, COMMAND, main, measure
from typer.main import get_command
from untuned import FORWARDS, grown

from stonefield.cli.app import app
from stonefield.models.rectangles import format_points
from stonefield.search import LOST, TableProblem

PACKAGES = """
    models models.field verify.field search search.field search.runs results cli.views models.exam
    search.exam search.exam.classroom cli.exam models.rectangles verify.rectangles
    search.rectangles cli.contest
"""

# Each line is run twice: with the left side of every <small|large>, and with the right. Later
# lines use what earlier ones made.
COMMANDS = """
search <--max-n 7 --max-m 9 --max-s 30|--max-n 190 --horizon 900 --max-s 5000>
search --max-n <5|30> --max-m <4|37> --max-s <20|300> --minimize --certificate c<1|2> --run <1|2>
verify <1|2>.txt --max-s <30|3000> --horizon 500
verify 2.txt --max-n <60|400> --max-m <70|300> --max-s 200 --horizon 9000
count --max-n <3|6> --max-m <4|9> --max-s <7|11> --horizon 40
prefixes --rows <3|5> --max-n 9 --max-m 8 --horizon 30 --max-s 40
export <1.txt|middle --max-s 1000000> --as python --out table.py
check <1|2>.txt --max-s <30|500> --horizon 500
check c<1|2>
reproduce
recheck --quick
atlas --max-n <3|5> --max-m <3|5> --run atlas<1|2> --evidence evidence<1|2>
status <1|2>
resume <1|2>
report <1|2>
trace <1.txt 3 4 9|2.txt 50 50 3000> --horizon 500 --out game.html
trace <1.txt 3 4 9|2.txt 50 50 3000> --horizon 500 --out game.gif
exam --start 7,S --moves +1,+3,*2 --end 'sum≥<61|700>' --range 1..<50|690> --ask all:L3
exam --start S --moves +2,+5,*3 --end ≥<90|200000> --range 1..<89|199999> --ask count:L
exam <1|2>.game --explain --tree --table --picture game.png --handout game.html
exam --statement <1|2>.statement
bachet <17|123456789012345678> <4|98765>
minimax '{trees[<1|2>]}'
worksheet --count <2|200> --seed 5 --out variants.html
page site
rectangles <1|2>.points
judge field --solver 'cat <1|2>.txt' --max-s <30|3000> --horizon 500
judge rectangles --solver '{stonefield} rectangles' --max-points <100|100000>
package field field<1|2> --table <1|2>.txt --max-s <30|3000> --horizon 500
package rectangles points<1|2> --max-points <100|100000>
plot lengths 2.txt <30|3000 --max-n 400 --max-m 300> --horizon 9000
plot longest <1|2>.txt --max-s <30|3000> --horizon 500
plot bounds <1|2>
plot atlas atlas<1|2>
crosscheck field --cases <20|20000> --seed 7
crosscheck exam --cases <3|300> --seed 7
crosscheck rectangles --seed 7 <--cases 5 --grid 2 --max-points 100|>
"""
FUNCTIONS = """
instance = Instance(max_s=<30|3000>, horizon=500)
few_fields = Instance(max_n=<3|6>, max_m=<4|9>, max_s=<7|11>, horizon=40)
derived_requirements(instance)
parse_requirement("z>=7: right=2, down=z-3")
parse_table(Path("<1|2>.txt").read_text())
table = read_table("<1|2>.txt")
load_table("middle", <30|10**6>)
verify(table, instance)
game_lengths(table, instance, instance.max_s)
winning_rows(table.first(<20|2000>), [(0, a, <20|2000> - a, 0) for a in range(<9|999>)], instance)
winning_tables(np.array([table.array(instance.max_s)[1:]] * <3|300>), instance)
claim_of_win(table, instance)
check_table(table, Instance(max_s=<30|500>, horizon=500))
crosscheck_field(<20|20000>, seed=7)
game = replay(table, <3, 4|50, 50>, instance.max_s, horizon=500)
trace_text(game)
save_trace(game, Path("game.html"))
plot_lengths(table, instance, instance.max_s)
plot_longest({"table": table}, instance)
package_field(Path("field<1|2>"), instance, table=table)
search(instance)
least = search(Instance(max_n=<5|30>, max_m=<4|37>, max_s=<20|300>), minimize=True, run="run<1|2>")
check_certificate(certify(least))
count(few_fields)
prefixes(few_fields, <3|5>)
status("run<1|2>"), find_runs(".")
resume("run<1|2>"), saved_result("run<1|2>")
plot_bounds("run<1|2>")
write_report("run<1|2>")
cells = atlas(<3, 3|5, 5>)
write_evidence(cells, Path("evidence<1|2>"))
plot_atlas(cells)
refute_fields("(3*n-2)/2", least_n=<10|40>, least_m=<2|7>)
refute_squares(max_s=<5|7>)
formula_bounds(<7, 9|900, 170>)
reproduce()
recheck(quick=True)
find_solution(ring(differ, <5|2001>))
count_solutions(ring(differ, <5|14>))
best_solution(ring(highest, <5|41>), certificate="ring.npz")
check_proof(ring(highest, <5|41>), "ring.npz")
task = heap_task("7,S", "+1,+3,*2", "sum>=<61|700>", range="1..<50|690>")
answer = ask(task, "all:L3")
explain(task, answer)
strategy(task, answer.numbers[0]), strategy_text(task, answer.numbers[0])
exam.table(task)
count_plays(task.game, task.position((1,)))
save_picture(task, Path("game.png"))
value_html(task, "all:L3", (20,))
parts = read_game("<1|2>.game")
parse_game(Path("<1|2>.game").read_text())
document("game", solution_html(parts)), stylesheet()
handout(parts)
answer_statement(read_statement(Path("<1|2>.statement").read_text()))
error_text(InputError("a text"), "ru")
bachet(<17, 4|10**18, 98765>)
minimax(trees[<1|2>])
worksheet_html(worksheet(<2|200>, seed=5))
exam.crosscheck(<3|300>, seed=7)
points = read_points("<1|2>.points")
parse_points(format_points(points))
count_rectangles(points)
good_rectangles([*points][:<9|60>])
[*grid_subsets(<2, 2|4, 4>)]
crosscheck(seed=7, <cases=5, grid=2, max_points=100|>)
judge_rectangles(stonefield + " rectangles", max_points=<100|100000>)
package_rectangles(Path("points<1|2>"), max_points=<100|100000>)
"""
GAME = "start: 7, S\nmoves: +1, +3, *2\nend: sum >= {0}\nrange: 1..{1}\nask: min:BAD\nask: all:W2\n"
STATEMENT = """Петя и Ваня ходят по очереди. За ход можно добавить в любую кучу 3 камня или удвоить
любую кучу. Игра кончается, когда в кучах вместе не менее {0} камней. Вначале в первой куче 7
камней, во второй S, 1 ≤ S ≤ {1}. Найдите все S, при которых у Пети есть выигрышная стратегия."""


def write_inputs() -> dict[str, Any]:
    """Write the files that the lines name, and give the other things that they name."""
    rng, trees = np.random.default_rng(7), {}
    for name, rows, points, end, depth in (1, 30, 100, 61, 2), (2, 3000, 10**6, 400, 9):
        table = grown(FORWARDS["any cut, H = 500"], rows, seed=7).array(rows)[1:]
        np.savetxt(f"{name}.txt", table, "%d")
        taken = rng.random((isqrt(points), isqrt(points))) < 0.9
        Path(f"{name}.points").write_text(format_points(np.argwhere(taken).tolist()))
        Path(f"{name}.game").write_text(GAME.format(end, end - 8))
        Path(f"{name}.statement").write_text(STATEMENT.format(end, end - 8))
        trees[name] = str(rng.integers(99, size=(3,) * depth).tolist())
    return {"trees": trees, "stonefield": shlex.join(COMMAND)}


def differ(colours: Any, edge: tuple[int, int], memory: Any) -> Any:
    return colours[edge[0]] != colours[edge[1]]


def highest(colours: Any, edge: tuple[int, int], memory: Any) -> Any:
    a, b = colours[edge[0]], colours[edge[1]]
    return LOST if a == b else max(a, b)


def ring(play: Callable[..., Any], nodes: int) -> TableProblem:
    return TableProblem(play, [4] * nodes, [(k, (k + 1) % nodes) for k in range(nodes)])


def survey(lines: str, names: Iterable[str], seconds: Callable[[str], float]) -> bool:
    times: dict[str, list[float]] = {line: [] for line in lines.strip().splitlines()}
    for side in (r"\1", r"\2"):
        for line, taken in times.items():
            taken.append(seconds(re.sub(r"<([^|]*)\|([^>]*)>", side, line)))
            print(f"{taken[-1]:9.3f} {line}", file=sys.stderr, flush=True)
    print(f"{'small, s':>9}{'large, s':>9}")
    for line, (small, large) in sorted(times.items(), key=lambda item: -max(item[1])):
        print(f"{small:>9.3f}{large:>9.3f}  {line}")
    if missing := [name for name in names if not re.search(rf"\b{name}\b", lines)]:
        print("Not timed:", ", ".join(missing))
    return not missing


def commands(folder: Path) -> bool:
    def seconds(line: str) -> float:
        return measure(folder, [*COMMAND, *shlex.split(line.format_map(inputs))], ANY_VERDICT)[0]

    groups: Any = get_command(app)
    names = [
        f"{word} {second}".strip()
        for word, command in groups.commands.items()
        for second in getattr(command, "commands", [""])
    ]
    with chdir(folder):
        inputs = write_inputs()
        return survey(COMMANDS, names, seconds)


def functions(folder: Path) -> bool:
    def seconds(line: str) -> float:
        started = time.perf_counter()
        exec(line, scope)  # noqa: S102
        return time.perf_counter() - started

    packages = [import_module(f"stonefield.{name}") for name in PACKAGES.split()]
    public = {name: getattr(package, name) for package in packages for name in package.__all__}
    names = [name for name, thing in public.items() if inspect.isfunction(thing)]
    with chdir(folder):
        scope = (
            globals() | public | write_inputs() | {"exam": import_module("stonefield.search.exam")}
        )
        return survey(FUNCTIONS, names, seconds)


if __name__ == "__main__":
    main(__doc__, (commands, functions))
