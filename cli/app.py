"""The list of commands.

Command modules import NumPy, Numba, OR-Tools and matplotlib only inside the commands that use
them, which keeps `--help` and the small commands quick.
"""

from typing import Annotated

import typer

from .exam import register as register_exam
from .field import register as register_field
from .rectangles import crosscheck_rectangles, rectangles
from .views.commands import register as register_views

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
crosscheck = typer.Typer(no_args_is_help=True, help="Compare independent solvers.")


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


register_field(app, crosscheck)
register_views(app)
register_exam(app, crosscheck)
app.command()(rectangles)
crosscheck.command("rectangles")(crosscheck_rectangles)
app.add_typer(crosscheck, name="crosscheck")
