"""The list of commands.

Command modules import NumPy, Numba, OR-Tools and matplotlib only inside the commands that use
them, which keeps `--help` and the small commands quick.
"""

from collections.abc import Callable
from typing import Annotated

import typer

from stonefield.cli.contest import commands as contest
from stonefield.cli.exam import commands as exam
from stonefield.cli.exam.page.command import page
from stonefield.cli.exam.russian import Bilingual
from stonefield.cli.exam.worksheets import worksheet
from stonefield.cli.field import reproducing, searching, verifying
from stonefield.cli.field.status import status
from stonefield.cli.rectangles import commands as rectangles
from stonefield.cli.views import commands as views

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("stonefield", version("stonefield"))
        raise typer.Exit


@app.callback()
def _stonefield(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A constraint and search engine for strategy discovery.

    Exit codes: 0 yes, 1 a definite no, 2 bad input, 3 undecided, 130 interrupted.
    """


def _add_group(name: str, text: str, **commands: Callable[..., None]) -> None:
    group = typer.Typer(no_args_is_help=True, help=text)
    for word, command in commands.items():
        group.command(word)(command)
    app.add_typer(group, name=name)


app.command()(searching.search)
app.command()(verifying.verify)
app.command()(searching.count)
app.command()(searching.prefixes)
app.command()(verifying.export)
app.command()(verifying.check)
app.command()(reproducing.reproduce)
app.command()(reproducing.recheck)
app.command()(searching.atlas)
app.command()(status)
app.command()(searching.resume)
app.command()(views.trace)
app.command()(views.report)
app.command(cls=Bilingual, no_args_is_help=True)(exam.exam)
app.command(cls=Bilingual)(exam.bachet)
app.command(context_settings={"ignore_unknown_options": True})(exam.minimax)  # a leaf such as -1
app.command()(worksheet)
app.command()(page)
app.command()(rectangles.rectangles)
_add_group(
    "judge",
    "Judge a program by the contest's rules.",
    field=contest.judge_field,
    rectangles=contest.judge_rectangles,
)
_add_group(
    "package",
    "Write a problem package in the Kattis format.",
    field=contest.package_field,
    rectangles=contest.package_rectangles,
)
_add_group(
    "plot",
    "Draw tables, runs and the atlas.",
    lengths=views.lengths,
    longest=views.longest,
    bounds=views.bounds,
    atlas=views.atlas,
)
_add_group(
    "crosscheck",
    "Compare independent solvers.",
    field=verifying.crosscheck_field,
    exam=exam.crosscheck_exam,
    rectangles=rectangles.crosscheck_rectangles,
)
