"""The commands of the field game."""

import typer

from ..contest import commands as contest
from ..runs import status
from . import reproducing, searching, verifying


def register(app: typer.Typer, crosscheck: typer.Typer) -> None:
    for command in (
        searching.search,
        verifying.verify,
        searching.count,
        verifying.export,
        verifying.check,
        reproducing.reproduce,
        reproducing.recheck,
        searching.atlas,
        status,
        searching.resume,
    ):
        app.command()(command)
    app.add_typer(contest.judge, name="judge")
    app.add_typer(contest.package, name="package")
    crosscheck.command("field")(verifying.crosscheck_field)
