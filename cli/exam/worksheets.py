"""The `worksheet` command."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..output import Exit, JsonFlag, Seed, finish


class Kind(StrEnum):
    one_heap = "one-heap"
    two_heaps = "two-heaps"
    shrinking = "shrinking"
    mixed = "mixed"


class Size(StrEnum):
    small = "small"
    medium = "medium"
    large = "large"


def worksheet(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="A game file or an example, whose numbers to vary."),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many variants.")] = 30,
    seed: Seed = 0,
    kind: Annotated[Kind | None, typer.Option(help="The game. [default: one-heap]")] = None,
    size: Annotated[Size | None, typer.Option(help="Its numbers. [default: medium]")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page to print.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make variants of exam tasks 19 to 21 in Russian, with their key.

    \b
    stonefield worksheet --count 30 --seed 1 --kind two-heaps --out test.html
    """
    from ...models import InputError
    from ...models.exam import read_game
    from ...models.files import write_atomically
    from ...search.exam import classroom
    from ...search.exam.text.errors import error_text
    from ..views.formats import check_output

    if file is not None and (kind or size):
        raise InputError("файл уже задаёт игру и размер чисел: уберите --kind и --size или файл")
    try:
        if out:
            check_output(out, (".html",))
        variants = classroom.worksheet(
            count,
            seed,
            kind=(kind or Kind.one_heap).value,
            size=(size or Size.medium).value,
            like=None if file is None else read_game(file),
        )
    except InputError as error:
        raise InputError(error_text(error, "ru")) from None
    numbered = list(enumerate(variants, 1))
    blocks = [f"Вариант {number}\n{variant.statement}" for number, variant in numbered]
    key = "\n".join(f"Вариант {n}: {'; '.join(variant.answers)}" for n, variant in numbered)
    if out:
        write_atomically(
            out, classroom.document("Задания 19–21", classroom.worksheet_html(variants))
        )
    text = "\n\n".join([*([] if out else blocks), f"Ответы\n{key}"])
    finish(Exit.YES, text, {"variants": list(map(asdict, variants))}, as_json)
