"""The commands for exam games, and their pictures."""

from typing import TYPE_CHECKING

import typer

from ...models.lazy import lazy_names
from . import commands
from .page.command import page as page_command
from .worksheets import worksheet

if TYPE_CHECKING:
    from .pictures import save_picture

__all__ = ["register", "save_picture"]

__getattr__ = lazy_names(__name__)


def register(app: typer.Typer, crosscheck: typer.Typer) -> None:
    """Add this package's commands to the program."""
    commands.register(app, crosscheck)
    app.command()(worksheet)
    app.command("page")(page_command)
