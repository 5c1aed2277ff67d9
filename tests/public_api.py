"""The public names, parameters and flags of the installed Stonefield, one to a line.

`python tests/public_api.py > tests/data/api/COMMIT.txt` records a release.
"""

import dataclasses
import enum
import importlib
import inspect

import typer

from stonefield.cli.app import app

PACKAGES = """
    cli cli.views models models.exam models.field models.rectangles results search search.exam
    cli.contest search.exam.classroom verify.programs search.field search.rectangles
    search.runs verify.exam verify.field verify.rectangles
""".split()  # noqa: SIM905
SHOWN_IN_THE_MANUAL = {"search.backtrack": ("Batch", "solutions")}


def parameters(name, function):
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, each in enumerate(found):
        if each.kind is each.VAR_KEYWORD:
            for typed in getattr(each.annotation, "__args__", ()):
                yield from (f"{name}({key}=)" for key in typed.__annotations__)
        elif not each.name.startswith("_"):
            yield f"{name}({each.name}=)"
            if each.kind is not each.KEYWORD_ONLY:
                yield f"{name}({each.name} at {place})"
            if each.default is each.empty:
                yield f"{name}({each.name} is required)"
            elif isinstance(each.default, int | float | str | None):
                yield f"{name}({each.name} defaults to {each.default!r})"


def members(name, value):
    yield name
    if callable(value) and not isinstance(value, enum.EnumType):
        yield from parameters(name, value)
    if inspect.isclass(value):
        ours = [base for base in value.__mro__ if base.__module__.startswith("stonefield")]
        keys = {key for base in ours for key in (*vars(base), *inspect.get_annotations(base))}
        if dataclasses.is_dataclass(value):
            keys |= {field.name for field in dataclasses.fields(value)}
        for key in sorted(key for key in keys if not key.startswith("_")):
            yield f"{name}.{key}"
            if inspect.isfunction(method := getattr(value, key, None)):
                yield from parameters(f"{name}.{key}", method)


def flags(name, command):
    yield name
    for place, each in enumerate(p for p in command.params if p.param_type_name == "argument"):
        yield f"{name} argument {place}"
        if each.required:
            yield f"{name} argument {place} is required"
    for each in (p for p in command.params if p.param_type_name == "option"):
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{name} {flag}"
            if each.required:
                yield f"{name} {flag} is required"
    for word, inner in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", inner)


def public_api():
    for package in (*PACKAGES, *SHOWN_IN_THE_MANUAL):
        module = importlib.import_module(f"stonefield.{package}")
        for name in SHOWN_IN_THE_MANUAL.get(package) or getattr(module, "__all__", ()):
            yield from members(f"{package}.{name}", getattr(module, name))
    yield from flags("stonefield", typer.main.get_command(app))


if __name__ == "__main__":
    print(*public_api(), sep="\n")
