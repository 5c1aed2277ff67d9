"""Help and errors in Russian, for the commands that take `--lang ru`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NoReturn

import typer
from typer.core import TyperCommand

from stonefield.cli.output import Exit, say
from stonefield.models.errors import InputError, Message


class Bilingual(TyperCommand):
    """A command that looks for `--lang ru` first, since help and errors can cut parsing short."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        words = [word for arg in args for word in arg.split("=", 1)]
        default = "ru" if "--statement" in words else "en"
        ctx.meta["russian"] = dict(pairwise(words)).get("--lang", default) == "ru"
        ctx.meta["json"] = "--json" in args
        if not ctx.meta["russian"]:
            return super().parse_args(ctx, args)
        ctx.allow_extra_args = True  # Typer's error for them holds only English
        with self._russian_errors(ctx):
            extra = super().parse_args(ctx, args)
        if extra:
            _refuse(Message("unexpected words: {words}", words=" ".join(extra)))
        return extra

    def invoke(self, ctx: Any) -> Any:
        if not ctx.meta["russian"]:
            return super().invoke(ctx)
        with self._russian_errors(ctx):
            return super().invoke(ctx)

    def format_help(self, ctx: Any, formatter: Any) -> None:
        if not ctx.meta.get("russian"):
            super().format_help(ctx, formatter)
            return
        rows = []
        for parameter in self.get_params(ctx):
            if record := parameter.get_help_record(ctx):
                rows.append((record[0], _in_russian(getattr(parameter, "help", ""))))
        formatter.write_usage(ctx.command_path, "[ФЛАГИ] [АРГУМЕНТЫ]", "Вызов: ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(_in_russian(self.help or ""))
        with formatter.section("Аргументы и флаги"):
            formatter.write_dl(rows)

    @contextmanager
    def _russian_errors(self, ctx: Any) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            _refuse(error, ctx.meta["json"])
        except typer.TyperException as error:
            _refuse(self._usage_message(ctx, error))

    def _usage_message(self, ctx: Any, error: typer.TyperException) -> Message:
        """Typer's errors have no ids, so they are told apart by what they carry."""
        if isinstance(error, typer.BadParameter) and error.param:
            name = error.param.get_error_hint(ctx)
            if not error.message:
                return Message("missing argument {name}", name=name)
            return Message("invalid value for {name}", name=name)
        name = getattr(error, "option_name", "")
        if not name:
            return Message(error.format_message())
        if close := getattr(error, "possibilities", None):
            return Message(
                "no such option {name}: did you mean {close}?",
                name=name,
                close=", ".join(sorted(close)),
            )
        option = next((x for x in self.get_params(ctx) if name in x.opts), None)
        if option is None:
            return Message("no such option {name}", name=name)
        if getattr(option, "is_flag", False):
            return Message("{name!r} takes no value", name=name)
        return Message("{name!r} needs a value", name=name)


def _in_russian(text: Message | str) -> str:
    from stonefield.models.exam.words.voice import RUSSIAN

    return RUSSIAN.text(text) if isinstance(text, Message) else RUSSIAN(text)


def _refuse(message: Message, as_json: bool = False) -> NoReturn:
    say(f"Ошибка: {_in_russian(message)}")
    if as_json:  # scripts read it, in one language
        print(json.dumps({"error": str(message)}))
    raise typer.Exit(Exit.BAD_INPUT) from None
