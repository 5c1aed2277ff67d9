"""The `worksheet` command."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from stonefield.cli.output import Exit, JsonFlag, Seed, argument, finish, option

Kind = Literal["one-heap", "two-heaps", "shrinking", "mixed"]
Size = Literal["small", "medium", "large"]


def worksheet(
    file: Annotated[
        str | None, argument("FILE", "A game file or an example, whose numbers to vary.")
    ] = None,
    count: Annotated[int, option("N", "How many variants.")] = 30,
    seed: Seed = 0,
    kind: Annotated[Kind | None, typer.Option(help="The game. [default: one-heap]")] = None,
    size: Annotated[Size | None, typer.Option(help="Its numbers. [default: medium]")] = None,
    out: Annotated[Path | None, option("FILE.html", "Write a page to print.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make variants of exam tasks 19 to 21 in Russian, with their key.

    \b
    stonefield worksheet --count 30 --seed 1 --kind two-heaps --out test.html
    """
    from stonefield.cli.views.formats import check_output
    from stonefield.models import InputError
    from stonefield.models.exam import read_game
    from stonefield.models.exam.words.voice import error_text
    from stonefield.models.io.files import write_atomically
    from stonefield.search.exam import classroom

    if file is not None and (kind or size):
        raise InputError("файл уже задаёт игру и размер чисел: уберите --kind и --size или файл")
    try:
        if out:
            check_output(out, (".html",))
        like = None if file is None else read_game(file)
        kind, size = kind or "one-heap", size or "medium"
        variants = classroom.worksheet(count, seed, kind=kind, size=size, like=like)
    except InputError as error:
        raise InputError(error_text(error, "ru")) from None
    numbered = list(enumerate(variants, 1))
    blocks = [f"Вариант {number}\n{variant.statement}" for number, variant in numbered]
    key = "\n".join(f"Вариант {n}: {'; '.join(variant.answers)}" for n, variant in numbered)
    if out:
        sheet = classroom.worksheet_html(variants)
        write_atomically(out, classroom.document("Задания 19–21", sheet))
    text = f"Ответы\n{key}"
    if not out:
        text = "\n\n".join([*blocks, text])
    finish(Exit.YES, text, {"variants": list(map(asdict, variants))}, as_json)
