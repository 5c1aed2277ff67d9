"""Calls: finding what is called, and giving a new frame its arguments."""

import inspect
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from stonefield.search.tables import library, prelude
from stonefield.search.tables.builder import Builder
from stonefield.search.tables.bytecode import Code, decode
from stonefield.search.tables.program import Untranslatable
from stonefield.search.tables.values import Frame, Function, Known, Method, described

_MOST_FRAMES = 40


@dataclass(frozen=True)
class Entered:
    """In place of a result: it is what this frame returns."""

    frame: Frame


class Caller:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.codes: dict[Known, Code] = {}

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(function, Method):
            given = dict(function.keywords) | keywords
            return self.call(function.function, [*function.arguments, *arguments], given)
        if isinstance(function, Function):
            return Entered(self.frame(function, arguments, keywords))
        if not isinstance(function, Known):
            raise Untranslatable(f"a call of {described(function)}")
        if function in library.PRIMITIVES:
            return library.call(self.builder, function, arguments, keywords)
        thing = library.STAND_INS.get(function, function.value)
        if isinstance(thing, FunctionType):
            return self.call(self.function(thing), arguments, keywords)
        if isinstance(method := inspect.getattr_static(type(thing), "__call__", 0), FunctionType):
            return self.call(Known(method), [function, *arguments], keywords)
        raise Untranslatable(f"a call of {described(function)}")

    def function(self, real: FunctionType) -> Function:
        value = self.builder.constants.value
        return Function(
            Known(real.__code__),
            Known(real),
            tuple(map(Known, real.__closure__ or ())),
            tuple(map(value, real.__defaults__ or ())),
            tuple((name, value(each)) for name, each in (real.__kwdefaults__ or {}).items()),
        )

    def frame(self, function: Function, arguments: list[Any], keywords: dict[str, Any]) -> Frame:
        source = function.code.value
        if function.code not in self.codes:
            self.codes[function.code] = decode(source)
        code, running = self.codes[function.code], self.builder.frames
        is_users = function.home.value.__globals__ is not vars(prelude)
        if len(running) > _MOST_FRAMES or (is_users and any(f.code is code for f in running)):
            raise Untranslatable(f"`{source.co_name}`, which calls itself")
        given = _bind(source, function, arguments, keywords)
        unbound = [None] * (code.variables - len(given) - len(function.cells))
        return Frame(code, function.home, [*given, *unbound, *function.cells])


def _bind(
    source: CodeType, function: Function, arguments: list[Any], keywords: dict[str, Any]
) -> list[Any]:
    """The values of the first variables."""
    count = source.co_argcount
    names = source.co_varnames[: count + source.co_kwonlyargcount]
    given = dict(zip(names[:count], arguments, strict=False))
    defaults = dict(zip(reversed(names[:count]), reversed(function.defaults), strict=False))
    values = defaults | dict(function.named_defaults) | given | keywords
    has_star = bool(source.co_flags & inspect.CO_VARARGS)
    if (
        source.co_flags & inspect.CO_VARKEYWORDS
        or (len(arguments) > count and not has_star)
        or not keywords.keys() <= set(names[source.co_posonlyargcount :]) - given.keys()
        or len(values) < len(names)
    ):
        raise Untranslatable(f"`{source.co_name.rstrip('_')}` with these arguments")
    bound = [values[name] for name in names]
    return [*bound, tuple(arguments[count:])] if has_star else bound
