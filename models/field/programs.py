"""A table as the source of a short program that prints it."""

from stonefield.models.errors import InputError
from stonefield.models.field.formula import Formula
from stonefield.models.field.instance import MAX_STONES
from stonefield.models.field.table import Table
from stonefield.models.limits import within

Lines = list[str]


def table_program(table: Table, max_s: int, language: str) -> str:
    """A program in "python" or "cpp" that prints rows 1 to `max_s`. A rule's tail stays a rule."""
    if language not in _WRITERS:
        raise InputError(
            "--as must be {languages}, not {language!r}",
            languages=" or ".join(_WRITERS),
            language=language,
        )
    table = table.shortest()
    if within("--max-s", max_s, 1, MAX_STONES) <= table.plain or not table.period:
        table = table.first(max_s)
    return "\n".join(_WRITERS[language](table, max_s)) + "\n"


def _python(table: Table, max_s: int) -> Lines:
    lines = ["# Line z says how many of z stones go up, right, down and left."]
    if table.plain:
        lines += ["for row in [", *(f"    ({row})," for row in _plain(table)), "]:"]
        lines.append("    print(*row)")
    if table.period:
        lines.append(f"for z in range({table.plain + 1}, {max_s + 1}):")
    for turn, row in _tail(table, "//"):
        lines += [f"    if {turn}:", f"        print({row})"] if turn else [f"    print({row})"]
    return lines


def _cpp(table: Table, max_s: int) -> Lines:
    lines = [
        "// Line z says how many of z stones go up, right, down and left.",
        "#include <cstdio>",
        "",
        "void row(long long up, long long right, long long down, long long left) {",
        '    std::printf("%lld %lld %lld %lld\\n", up, right, down, left);',
        "}",
        "",
        "int main() {",
    ]
    if table.plain:
        lines += [
            "    static const int rows[][4] = {",
            *(f"        {{{r}}}," for r in _plain(table)),
        ]
        lines += ["    };", "    for (const int* r : rows) row(r[0], r[1], r[2], r[3]);"]
    if table.period:
        lines.append(f"    for (long long z = {table.plain + 1}; z <= {max_s}; z++) {{")
        for turn, row in _tail(table, "/"):  # no entry is negative, so this rounds down too
            lines.append(f"        if ({turn}) row({row});" if turn else f"        row({row});")
        lines.append("    }")
    return [*lines, "}"]


_WRITERS = {"python": _python, "cpp": _cpp}


def _plain(table: Table) -> Lines:
    return [", ".join(map(str, row)) for row in table.array(table.plain)[1:].tolist()]


def _tail(table: Table, divide: str) -> list[tuple[str, str]]:
    """For each tail row, the test that it is z's turn, if there are turns, and its entries."""
    return [
        (
            f"z % {table.period} == {z % table.period}" if table.period > 1 else "",
            ", ".join(_expression(entry, divide) for entry in row),
        )
        for z, row in enumerate(table.tail, table.plain + 1)
    ]


def _expression(entry: Formula, divide: str) -> str:
    if not entry.slope:
        return str(entry(0))
    line = "z" if entry.slope == 1 else f"{entry.slope} * z"
    if entry.offset:
        line += f" {'-' if entry.offset < 0 else '+'} {abs(entry.offset)}"
    return line if entry.divisor == 1 else f"({line}) {divide} {entry.divisor}"
