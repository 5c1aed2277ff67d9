"""ru.po has just the ids that the source uses, and ru.mo is compiled from it."""

import ast
import re
from pathlib import Path
from string import Formatter

import typer
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

from stonefield.cli.app import app

ROOT = Path(__file__).parents[2]
WORDS = ROOT / "models/exam/words"
TRANSLATED = """
    models/exam models/io models/expressions.py search/exam search/cpsat.py
    cli/exam cli/views/formats.py
"""
# The callables that take an id, with its place among their arguments.
TAKERS = {
    "InputError": 0,
    "TooLarge": 0,
    "Message": 0,
    "Unclear": 0,
    "Contradiction": 0,
    "__init__": 0,
    "error": 0,
    "pointing_at": 2,
}
VOICES = {"say": 0, "voice": 0, "self": 0}
# `page` has no --lang.
ENGLISH_ONLY = [f"cli/exam/page/{name}.py" for name in ("archive", "server", "site")]


def trees(places):
    for place in map(ROOT.joinpath, places.split()):
        for path in place.rglob("*.py") if place.is_dir() else [place]:
            if path.relative_to(ROOT).as_posix() not in ENGLISH_ONLY:
                yield ast.parse(path.read_text("utf-8"))


SOURCE = [node for tree in trees(TRANSLATED) for node in ast.walk(tree)]


def id_arguments(takers):
    for call in SOURCE:
        if isinstance(call, ast.Call):
            name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
            if name in takers:
                yield from call.args[takers[name] :][:1]


def help_texts():
    for name in ("exam", "bachet"):
        command = typer.main.get_command(app).commands[name]
        yield command.help
        yield from (parameter.help for parameter in command.get_params(typer.Context(command)))


def used_ids():
    """Those that need a translation: a message may be Russian already, or have no words."""
    ids = {x.value for x in id_arguments(TAKERS | VOICES) if isinstance(x, ast.Constant)}
    english = {x for x in ids if not re.search("[а-я]{3}", x)}
    return {x for x in english if re.search("[a-z]", re.sub("{.*?}", "", x))} | set(help_texts())


def entries(reader, name):
    with (WORDS / name).open("rb") as file:
        return [message for message in reader(file) if message.id]


def gaps(text):
    """A voice fills in the players wherever they are named."""
    return {name for _, name, _, _ in Formatter().parse(text) if name} - {"first", "second"}


def test_no_id_is_an_f_string():
    assert [ast.unparse(x) for x in id_arguments(TAKERS) if isinstance(x, ast.JoinedStr)] == []


def test_the_catalogue_has_the_ids_of_the_source_and_no_others():
    """Entries with a context are values, which the system may have worded."""
    listed = {x.id for x in entries(read_po, "ru.po") if not x.context}
    used = used_ids()
    assert (sorted(used - listed), sorted(listed - used)) == ([], [])


def test_each_translation_is_russian_and_fills_the_same_gaps():
    for entry in entries(read_po, "ru.po"):
        assert re.search("[а-я]", entry.string) and not entry.fuzzy, entry.id
        assert gaps(entry.string) == gaps(entry.id), entry.id


def test_the_compiled_catalogue_is_up_to_date():
    """If not, run the command at the top of models/exam/words/voice.py."""
    written = {(x.context, x.id): x.string for x in entries(read_po, "ru.po")}
    compiled = {(x.context, x.id): x.string for x in entries(read_mo, "ru.mo")}
    assert compiled == written
