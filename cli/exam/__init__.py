"""The commands for exam games, and their pictures."""

from os import PathLike
from typing import TYPE_CHECKING, Literal

import typer

from . import commands
from .page.command import page as page_command
from .worksheets import worksheet

if TYPE_CHECKING:
    from ...models.exam import Task

__all__ = ["register", "save_picture"]


def register(app: typer.Typer, crosscheck: typer.Typer) -> None:
    """Add this package's commands to the program."""
    commands.register(app, crosscheck)
    app.command()(worksheet)
    app.command("page")(page_command)


def save_picture(
    task: "Task",
    path: str | PathLike[str],
    values: tuple[int, ...] | None = None,
    lang: Literal["en", "ru"] = "en",
) -> None:
    """Draw the positions of `task`, and the strategy from the start that `values` give."""
    from .pictures import save

    save(task, path, values, lang)
