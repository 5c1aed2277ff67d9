"""CPython's bytecode, as a few instructions that are the same in every version.

Bytecode is what Python runs. A source may be missing, or changed since it was imported.
"""

import dis
import inspect
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from types import CodeType
from typing import Any, NamedTuple

from stonefield.search.tables.program import Untranslatable

_VERSION = sys.version_info[:2]
_NEWEST = (3, 15)

Step = tuple[str, Any]  # an instruction's name and argument
_NULL, _POP, _COPY = ("null", None), ("pop", None), ("copy", 1)
_JUMPS = ("jump", "jump_if_true", "jump_if_false", "next")
_IGNORED = ("RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "NOT_TAKEN", "COPY_FREE_VARS", "END_FOR")
_RENAMED = {
    "PUSH_NULL": "null",
    "POP_TOP": "pop",
    "COPY": "copy",
    "SWAP": "swap",
    "LOAD_FAST": "load",
    "LOAD_FAST_BORROW": "load",
    "LOAD_FAST_CHECK": "load",
    "LOAD_CLOSURE": "load",
    "LOAD_FAST_AND_CLEAR": "take",
    "STORE_FAST": "store",
    "MAKE_CELL": "make_cell",
    "LOAD_DEREF": "load_cell",
    "STORE_DEREF": "store_cell",
    "BINARY_SUBSCR": "item",
    "STORE_SUBSCR": "store_item",
    "BUILD_TUPLE": "tuple",
    "BUILD_LIST": "list",
    "BUILD_SLICE": "slice",
    "LIST_APPEND": "append",
    "LIST_EXTEND": "extend",
    "LIST_TO_TUPLE": "freeze",
    "IS_OP": "is",
    "CONTAINS_OP": "in",
    "CALL": "call",
    "CALL_KW": "call_with_names",
    "SET_FUNCTION_ATTRIBUTE": "function_attribute",
    "RETURN_VALUE": "return",
    "RETURN_GENERATOR": "generator",
    "YIELD_VALUE": "yield",
    "RAISE_VARARGS": "raise",
}
_UNARY = {"UNARY_NOT": "not", "UNARY_NEGATIVE": "-", "UNARY_INVERT": "~"}
_REFUSED = {  # by a word in the instruction's name
    "MAP": "a dict",
    "DICT": "a dict",
    "SET": "a set",
    "FORMAT": "a text",
    "STRING": "a text",
    "GLOBAL": "a change to a global",
    "IMPORT": "an import",
    "MATCH": "a pattern",
    "EXC": "`try` or `with`",
    "YIELD": "`yield from`",
}


class Instruction(NamedTuple):
    name: str
    argument: Any  # a jump's is the place of an instruction
    line: int


@dataclass(frozen=True, eq=False)
class Code:
    source: CodeType
    instructions: list[Instruction]
    joins: set[int]  # the places that more than one way leads to
    live: list[set[int]]  # at each place, the variables that may yet be used
    variables: int  # how many. The arguments come first, and those of enclosing functions last

    def only_raises_from(self, place: int) -> bool:
        """Whether all that is left is to make an error and raise it."""
        for instruction in self.instructions[place:]:
            if instruction.name in (*_JUMPS, "return", "yield", "raise"):
                return instruction.name == "raise"
        return False


def decode(source: CodeType) -> Code:
    if _VERSION > _NEWEST:
        raise Untranslatable(f"the bytecode of Python {_VERSION[0]}.{_VERSION[1]}")
    if source.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise Untranslatable("`async`")
    raw = list(dis.get_instructions(source))
    steps: list[Instruction] = []
    places, line = {}, source.co_firstlineno
    for at, each in enumerate(raw):
        places[each.offset] = len(steps)
        line = (each.positions and each.positions.lineno) or line
        steps += (Instruction(*step, line) for step in _steps(raw, at, source))
    if any(each.opname == "PUSH_EXC_INFO" for each in raw):  # no ordinary way leads to a handler
        steps[0] = Instruction("refuse", _REFUSED["EXC"], steps[0].line)
    steps = [s._replace(argument=places[s.argument]) if s.name in _JUMPS else s for s in steps]
    successors = [_successors(place, step) for place, step in enumerate(steps)]
    reached = {0}
    joins: set[int] = set()
    for place in (place for places_after in successors for place in places_after):
        (joins if place in reached else reached).add(place)
    variables = len({*source.co_varnames, *source.co_cellvars}) + len(source.co_freevars)
    return Code(source, steps, joins, _liveness(steps, successors), variables)


def _steps(raw: list[dis.Instruction], at: int, source: CodeType) -> list[Step]:
    name, number, value = raw[at].opname, raw[at].arg or 0, raw[at].argval
    if name == "CALL" and _first_of(reversed(raw[:at])) == "KW_NAMES":
        return [("call_with_names", number)]
    if name in _RENAMED:
        return [(_RENAMED[name], number)]
    if name in _UNARY:
        return [("unary", _UNARY[name])]
    if name in _IGNORED:
        return []
    if name.startswith("POP_JUMP") and name.endswith("NONE"):
        return [("constant", None), ("is", name.endswith("NOT_NONE")), ("jump_if_true", value)]
    if name.startswith("POP_JUMP"):
        return [("jump_if_true" if name.endswith("TRUE") else "jump_if_false", value)]
    if name.count("_FAST") == 2:  # two instructions in one
        first, second = (word.lower() for word in name.split("_") if word in ("LOAD", "STORE"))
        return [(first, number >> 4), (second, number & 15)]
    match name:
        case "LOAD_CONST" | "LOAD_SMALL_INT":
            return [("constant", value)]
        case "KW_NAMES":
            return [("constant", source.co_consts[number])]
        case "LOAD_COMMON_CONSTANT":
            return [("constant", vars(dis)["_common_constants"][number])]
        case "RETURN_CONST":
            return [("constant", value), ("return", None)]
        case "DELETE_FAST":
            return [_NULL, ("store", number)]
        case "LOAD_GLOBAL":
            return [_NULL, ("global", value)] if number & 1 else [("global", value)]
        case "LOAD_METHOD" | "LOAD_ATTR":
            to_call = name == "LOAD_METHOD" or (_VERSION >= (3, 12) and number & 1)
            return [("attribute", value), _NULL] if to_call else [("attribute", value)]
        case "STORE_ATTR":
            return [("store_attribute", value)]
        case "BINARY_OP":
            return [("item", None) if raw[at].argrepr == "[]" else ("binary", raw[at].argrepr)]
        case "COMPARE_OP":
            return [("binary", value)]
        case "TO_BOOL":
            tested = _first_of(raw[at + 1 :]).startswith("POP_JUMP")
            return [] if tested else [("unary", "not"), ("unary", "not")]
        case "CALL_INTRINSIC_1" if raw[at].argrepr == "INTRINSIC_LIST_TO_TUPLE":
            return [("freeze", None)]
        case "BINARY_SLICE":
            return [("slice", 2), ("item", None)]
        case "STORE_SLICE":
            return [("slice", 2), ("store_item", None)]
        case "UNPACK_SEQUENCE":
            return [("gather", None), ("unpack", number)]
        case "JUMP_FORWARD" | "JUMP_BACKWARD" | "JUMP_BACKWARD_NO_INTERRUPT":
            return [("jump", value)]
        case "JUMP_IF_TRUE_OR_POP":
            return [_COPY, ("jump_if_true", value), _POP]
        case "JUMP_IF_FALSE_OR_POP":
            return [_COPY, ("jump_if_false", value), _POP]
        case "GET_ITER":
            return [("iter", None), _NULL] if _VERSION >= (3, 15) else [("iter", None)]
        case "POP_ITER":
            return [_POP, _POP] if _VERSION >= (3, 15) else [_POP]
        case "FOR_ITER":  # `next` drops a spent iterator itself, so it skips what would do that
            after = [each.offset for each in raw if each.offset >= value]
            return [("next", after[min(_VERSION[1] - 11, 2)])]
        case "MAKE_FUNCTION":
            parts = [("function_attribute", flag) for flag in (8, 4, 2, 1) if number & flag]
            return [("function", None), *parts]
        case "CALL_FUNCTION_EX" if not number:
            no_keywords = [] if _VERSION >= (3, 14) else [_NULL]
            return [*no_keywords, ("call_with_star", None)]
    words = (_REFUSED[word] for word in name.split("_") if word in _REFUSED)
    return [("refuse", next(words, f"Python's instruction {name}"))]


def _first_of(raw: Iterable[dis.Instruction]) -> str:
    return next(each.opname for each in raw if each.opname not in _IGNORED)


def _successors(place: int, step: Instruction) -> list[int]:
    if step.name in ("return", "raise", "refuse"):
        return []
    if step.name == "jump":
        return [step.argument]
    return [place + 1, step.argument] if step.name in _JUMPS else [place + 1]


def _liveness(steps: list[Instruction], successors: list[list[int]]) -> list[set[int]]:
    live: list[set[int]] = [set() for _ in steps]
    changed = True
    while changed:
        changed = False
        for place in reversed(range(len(steps))):
            name, variable, _ = steps[place]
            used: set[int] = set().union(*(live[after] for after in successors[place]))
            if name == "store":
                used.discard(variable)
            elif name in ("load", "take", "make_cell", "load_cell", "store_cell"):
                used.add(variable)
            changed |= used != live[place]
            live[place] = used
    return live
