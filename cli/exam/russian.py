"""Help and errors in Russian, for the commands that take `--lang ru`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand

from stonefield.cli.output import Exit, say
from stonefield.models import InputError

# By the name of a command, or of a parameter.
HELP = {
    "exam": "Решает задания 19–21 ЕГЭ про игру с кучами камней.\n\n\b\n"
    "stonefield exam --statement задача.txt\n"
    'stonefield exam --start 5,S --moves "+1,*2" --end "сумма>=45" --ask мин:В2 --lang ru',
    "bachet": "Решает игру Баше: находит проигрышные позиции и выигрышный ход.",
    "file": "Файл с игрой, название примера или - для стандартного ввода.",
    "statement": "Файл с условием задачи или - для стандартного ввода.",
    "start": "Кучи в начале игры, S — неизвестная: 5,S.",
    "span": "Значения S: 1..39, «от 1 до 39» или 20.. По умолчанию 1..",
    "start_if": "Условие на начальные позиции: K+S<=43.",
    "moves": "Ходы: +n, -n, *n, /n, /^n, +1..3, 2x, «/2 если even(куча)».",
    "end": "Условие конца игры: сумма>=45, «не меньше 57».",
    "win_if": "Последний ход выигрывает, только если верно и это условие.",
    "misere": "Поддавки: кто сделал последний ход, тот проиграл.",
    "no_repeat": "Нельзя повторять ход: «соперник», «свой» или, для одного хода, «свой *2».",
    "allowed": "Ходить можно только в такие позиции.",
    "opening": "Из чего Петя выбирает самый первый ход.",
    "counting": "Считать ли проигрышный ход соперника за ход победителя: window — да, real — нет.",
    "stuck": "Игрок, у которого нет хода, «проигрывает» или «выигрывает».",
    "ask": "Вопрос ВЫБОР:КЛАСС, можно несколько. Выбор: все, мин, макс, минмакс, мин2, макс2, "
    "количество, сумма, произведение. Класс: В1, В2, … (выигрывает Петя), П1, П2, … (Ваня), В, П, "
    "Н, BAD (неудачный ход). Про одну позицию: победитель, класс, ход, партии, вершины.",
    "explain": "Объяснить, почему ответ подходит, а соседние значения нет.",
    "table": "Показать таблицу позиций.",
    "tree": "Показать дерево выигрышной стратегии.",
    "picture": "Нарисовать позиции и стратегию в PNG, SVG или PDF.",
    "handout": "Записать подробное решение для печати в файл HTML.",
    "lang": "Язык объяснений, ошибок и справки.",
    "engine": "cpsat проверяет ответ вторым способом.",
    "max_positions": "Сколько позиций можно рассмотреть. По умолчанию 1000000.",
    "examples": "Перечислить готовые файлы с играми.",
    "as_json": "Напечатать один объект JSON.",
    "stones": "Сколько камней в куче.",
    "most": "Сколько камней можно взять за ход самое большее.",
    "help": "Показать эту справку.",
}
_USAGE_ERROR: Any = typer.BadParameter.__base__  # Typer does not export it


class Bilingual(TyperCommand):
    """A command that looks for `--lang ru` first, since help and errors can cut parsing short."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [word for arg in args for word in arg.split("=", 1)]
        default = "ru" if "--statement" in words else "en"
        ctx.meta["russian"] = dict(pairwise(words)).get("--lang", default) == "ru"
        ctx.meta["json"] = "--json" in args
        with _errors(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _errors(ctx):
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        if not ctx.meta.get("russian"):
            super().format_help(ctx, formatter)
            return
        rows = {p: p.get_help_record(ctx) for p in self.get_params(ctx)}
        formatter.write_usage(ctx.command_path, "[ФЛАГИ] [АРГУМЕНТЫ]", "Вызов: ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(HELP.get(self.name or "", self.help))
        with formatter.section("Аргументы и флаги"):
            formatter.write_dl(
                [(row[0], HELP.get(p.name or "", row[1])) for p, row in rows.items() if row]
            )


@contextmanager
def _errors(ctx: Any) -> Iterator[None]:
    try:
        yield
    except (InputError, _USAGE_ERROR) as error:
        if not ctx.meta["russian"]:
            raise
        from stonefield.models.exam.words.errors import error_text

        message = getattr(error, "format_message", error.__str__)()
        say(f"Ошибка: {error_text(message, 'ru')}")
        if ctx.meta["json"] and isinstance(error, InputError):  # scripts read it, in one language
            print(json.dumps({"error": message}))
        raise typer.Exit(Exit.BAD_INPUT) from None
